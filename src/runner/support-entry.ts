// The one support file that Cucumber imports, in the run's own process and in each worker.

import { isMainThread } from 'node:worker_threads';
import { loadPlaywright } from '../browser/playwright-internals.js';
import { attachToCucumber } from './attach.js';
import { endEndlessLoops } from './endless-loops.js';
import { loadSteps } from './load-steps.js';
import { stepFiles } from './step-files.js';
import { WORKER_VARIABLE, type WorkerLaunch } from './worker-launch.js';

const launch: WorkerLaunch = JSON.parse(process.env[WORKER_VARIABLE] ?? '{}');
const isOwnProcess = isMainThread && launch.pid !== process.pid;
const isWorker = isOwnProcess || !isMainThread;

if (isOwnProcess) {
  // Ctrl-C reaches every process of the terminal. The run decides what it means, and stops us in
  // our turn.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  // Before the channel is open, this is the only sign that the run has gone.
  process
    .on('error', () => {})
    .on('disconnect', () => setTimeout(() => process.exit(1), 3000).unref());
}

// Before tsx, which would scan Playwright's bundles. The run's own process must wait: the project's
// files may set variables that Playwright reads as it loads. A worker inherits them.
if (isWorker) loadPlaywright();

attachToCucumber({
  env: process.env,
  stepTimeoutMs: launch.stepTimeoutMs,
  address: () => launch.address,
  startsAtOnce: isWorker,
  onOrphaned: isOwnProcess ? () => process.exit(1) : undefined,
});
if (launch.logsToStderr) globalThis.console = new console.Console(process.stderr);
if (stepFiles(launch.projectDir).length > 0)
  endEndlessLoops({ runPid: launch.pid, stepTimeoutMs: launch.stepTimeoutMs });
await loadSteps(launch.projectDir, launch.loader);
