import { CheckClient } from '../browser/check-client.js';
import type { CallRun } from '../browser/protocol.js';
import { type JoinedRun, SCRIPT_SOURCE } from '../browser/registry.js';
import { loadSettings } from '../config/settings.js';
import { UserError } from '../core/errors.js';
import { EXIT } from '../core/exit-codes.js';
import { hostOf } from '../core/host.js';
import type { RunSummary } from '../core/run-summary.js';
import { Run } from '../run/run.js';
import { countRows, summarizeRun } from '../run/summarize.js';
import { WorkerServer } from '../run/worker-server.js';

/** A run that a plain script drives through the API, with no Cucumber and no browser of ours. */
export async function openScriptRun(): Promise<{ run: JoinedRun; end(): Promise<RunSummary> }> {
  const host = hostOf(process);
  const run = await Run.open(loadSettings(host), host);
  try {
    run.begin({ command: 'script', smokePasses: !run.nested });
  } catch (error) {
    await run.finish();
    throw error;
  }
  const onExitWithoutEnd = (code: number) => {
    if (code !== EXIT.passed) return;
    run.terminal.warn('The script ended before its run did. Await endRun() as its last step.');
    process.exitCode = summarizeRun(run.ledger.entries).exitCode;
  };
  process.on('exit', onExitWithoutEnd);
  const methods = new WorkerServer(run).methodsFor();
  const call = (async (method, argument) => {
    const result = await (methods[method] as (argument: unknown) => unknown)(argument);
    if (!run.stopReason) return result;
    // Ctrl-C at a prompt is only a key there, so the script must be told.
    await run.finish();
    throw new UserError(run.stopReason.message);
  }) as CallRun;
  const link = { call, settings: run.settings, runId: run.ledger.runId };
  const checks = new CheckClient(link, SCRIPT_SOURCE);
  return {
    run: { ...link, checksFor: () => checks },
    async end() {
      const results = await run.finish();
      process.off('exit', onExitWithoutEnd);
      process.exitCode ||= results?.exitCode;
      if (!results || run.stopReason)
        throw new UserError(run.stopReason?.message ?? 'The run never began.');
      return countRows(results, run.ledger.path);
    },
  };
}
