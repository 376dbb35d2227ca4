// The one support file that Cucumber imports, in the run's own process and in each worker.
import { isMainThread } from 'node:worker_threads';
import { WORKER_VARIABLE, type WorkerLaunch } from '../protocol.js';
import { attachToCucumber } from './attach.js';
import { loadGlue } from './glue.js';

const launch: WorkerLaunch = JSON.parse(process.env[WORKER_VARIABLE] ?? '{}');
const isOwnProcess = isMainThread && launch.pid !== process.pid;

if (isOwnProcess) {
  // Ctrl-C reaches every process of the terminal. The run decides what it means, and stops us in our turn.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  // Before the channel is open, this is the only sign that the run has gone.
  process.on('error', () => {}).on('disconnect', () => setTimeout(() => process.exit(1), 3000).unref());
}

attachToCucumber({
  env: process.env,
  stepTimeoutMs: launch.stepTimeoutMs,
  address: () => launch.address,
  // The run's own process has yet to validate the steps, and may run no scenario itself.
  startsAtOnce: isOwnProcess || !isMainThread,
  onOrphaned: isOwnProcess ? () => process.exit(1) : undefined,
});
await loadGlue(launch.projectDir, launch.loader);
