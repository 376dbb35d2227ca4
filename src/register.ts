// For those who start `cucumber-js` themselves. It has no top-level await, so that `require` can
// load it too.
import fs from 'node:fs';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { After, AfterAll, Status } from '@cucumber/cucumber';
import { registry } from './browser/registry.js';
import { explain, UserError } from './core/errors.js';
import { EXIT } from './core/exit-codes.js';
import { hostOf } from './core/host.js';
import { runFile } from './core/project-paths.js';
import { printable } from './core/text.js';
import { showBanner } from './report/banner.js';
import type { Ending } from './run/execute-run.js';
import type { Run } from './run/run.js';
import { attachToCucumber } from './runner/attach.js';
import { builtInStep, isOtherCucumberError } from './runner/cucumber-internals/definitions.js';
import { ExternalCucumberRun } from './runner/external-run.js';
import { watchProcess } from './system/process-events.js';

const NOT_UNDER_CUCUMBER =
  'cabinet-verify/register was loaded outside the Cucumber that is running. Import it from a support file, not with `node --import`, and see that `npm ls @cucumber/cucumber` shows one copy.';

/**
 * Ends the process with a user's error. Thrown at Cucumber, it would come out as a stack trace and
 * exit code 1.
 */
function giveUp(error: unknown): never {
  const message = explain(error);
  if (!message) throw error;
  fs.writeSync(2, `${printable(message)}\n`);
  process.exit(EXIT.couldNotRun);
}

function reportOnExit(
  { terminal, settings, host }: Run,
  { results, stop, exitCode }: Ending,
  early: boolean,
): void {
  // On exit, so that it follows Cucumber's own summary. What Cucumber alone saw fail, a formatter
  // say, still fails.
  process.on('exit', (cucumberCode) => {
    if (results)
      showBanner(
        terminal,
        results,
        path.relative(host.cwd, runFile(settings.paths, results.start.runId)),
      );
    else terminal.text(stop?.message ?? '', { paint: terminal.c.red });
    process.exitCode = exitCode || cucumberCode;
  });
  if (early) process.exit();
}

function register(): void {
  if (process.env.CUCUMBER_WORKER_ID !== undefined || !isMainThread) {
    throw new UserError(
      'cabinet-verify/register cannot run under `cucumber-js --parallel`: the workers would each need the one ledger and question queue. Drop --parallel, or use `cabinet-verify run --workers N`.',
    );
  }
  const external = new ExternalCucumberRun({
    host: hostOf(process),
    watch: () => watchProcess(process),
    giveUp,
    onEnd: reportOnExit,
  });
  // Defined before the others, so these run last. An I throws nothing, and Cucumber must not show
  // its scenario green.
  After(builtInStep({ name: 'cabinet-verify verdicts' }), ({ result }) => {
    const { failure, incomplete } = external.takeScenarioResult();
    if (result?.status === Status.FAILED) return undefined;
    if (failure) throw Object.assign(new Error(failure), { stack: failure });
    return incomplete ? 'pending' : undefined;
  });
  AfterAll(builtInStep({ timeout: -1 }), () => external.end());
  attachToCucumber({
    env: process.env,
    stepTimeoutMs: external.settings.config.stepTimeoutMs,
    address: () => external.start(),
    onStepError: (error) => external.redactError(error),
  });
}

// Under `cabinet-verify run` all is in place already, so a support file may import this for
// editors' sake.
if (!registry.attached) {
  try {
    register();
  } catch (error) {
    giveUp(isOtherCucumberError(error) ? new UserError(NOT_UNDER_CUCUMBER) : error);
  }
}
