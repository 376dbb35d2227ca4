// Playwright's main process loads the test files, and so this module, before it starts a worker.
// That is how a run learns of its end with no reporter in the config.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { adapterFile } from './entry-points.js';
import { playwrightCli } from './running-copy.js';

/** Holds a `Runner` as JSON, for the workers. */
export const RUNNER_VARIABLE = 'CABINET_VERIFY_PLAYWRIGHT_RUNNER';

/** The main process of one `playwright test`. */
export interface Runner {
  pid: number;
  cwd: string;
  args: string[];
  /** Playwright's `cli.js`. */
  cli: string;
}

export function runnerIn(env: NodeJS.ProcessEnv, pid: number): Runner | undefined {
  const runner: Runner | undefined = JSON.parse(env[RUNNER_VARIABLE] || 'null') ?? undefined;
  return runner?.pid === pid ? runner : undefined;
}

/** UI mode, watch mode and editors keep one process for many runs, and `--list` runs nothing. */
function runsTestsOnce({ argv, env }: NodeJS.Process): boolean {
  const [, program = '', command, ...args] = argv;
  return (
    command === 'test' &&
    /^(playwright|cli\.js)$/.test(path.basename(program)) &&
    !env.PWTEST_WATCH &&
    !args.some((arg) => /^--(list$|ui($|-))/.test(arg))
  );
}

/** Closes the ledger before Playwright exits. */
export function finishRunOnExit(process: NodeJS.Process): void {
  const { pid, env } = process;
  if (!runsTestsOnce(process) || runnerIn(env, pid)) return;
  const runner: Runner = {
    pid,
    cwd: process.cwd(),
    args: process.argv.slice(3),
    cli: playwrightCli(),
  };
  env[RUNNER_VARIABLE] = JSON.stringify(runner);
  process.on('exit', (code) => {
    const args = [adapterFile('api/playwright/finish'), String(pid), String(code)];
    // Standard output may hold a reporter's JSON.
    const { status } = spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
    process.exitCode = status ?? (code || 1);
  });
}
