import { loadSettings } from '../config/settings.js';
import { type RunSummary, summaryOf } from '../coordinator/digest.js';
import { Run } from '../coordinator/run.js';
import { UserError } from '../core/errors.js';
import { hostOf } from '../core/host.js';
import { Desk } from '../walkthrough/desk.js';
import type { CallRun } from '../walkthrough/protocol.js';
import { Walk } from '../walkthrough/walk.js';

/** A run that a plain script drives through the API, with no Cucumber and no browser of ours. */
export async function openScriptRun(): Promise<{ desk: Desk; end(): Promise<RunSummary> }> {
  const host = hostOf(process);
  const run = await Run.open(loadSettings(host), host);
  try {
    run.begin({ command: 'script', smokePasses: !run.nested });
  } catch (error) {
    await run.finish();
    throw error;
  }
  const methods = new Walk(run, { scenariosAt: () => [] }).methodsFor();
  const call = (async (method, argument) => {
    const result = await (methods[method] as (argument: unknown) => unknown)(argument);
    if (!run.stopReason) return result;
    // Ctrl-C at a prompt is only a key there, so the script must be told.
    await run.finish();
    throw new UserError(run.stopReason.message);
  }) as CallRun;
  return {
    desk: new Desk(call, run.settings, run.ledger.runId),
    async end() {
      const digest = await run.finish();
      if (!digest || run.stopReason) throw new UserError(run.stopReason?.message ?? 'The run never began.');
      return summaryOf(digest, run.ledger.path);
    },
  };
}
