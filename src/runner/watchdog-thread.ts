// Tells the thread that runs the steps when its event loop has stopped turning. See
// endless-loops.ts.

import { Session } from 'node:inspector';
import { runInNewContext } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';
import { isRunning } from '../system/is-running.js';
import type { Stall, WatchdogData } from './endless-loops.js';

const { heartbeat, intervalMs, handler, threadId, runPid }: WatchdogData = workerData;
const SHORTEST_STALL_MS = 1500;

let [beat, stalledMs, wasInterrupted] = [-1, 0, false];

/**
 * The inspector runs an expression even while the thread is busy. It reaches other threads through
 * the main one.
 */
function evaluateInWatchedThread(expression: string): void {
  const session = new Session();
  session.connectToMainThread();
  if (threadId === 0) {
    session.post('Runtime.evaluate', { expression });
    session.disconnect();
    return;
  }
  const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } });
  session.on('NodeWorker.attachedToWorker', ({ params: { sessionId } }) =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message }),
  );
  session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  setTimeout(() => session.disconnect(), intervalMs);
}

/** Time is counted in intervals, so that a machine that slept has not stalled. */
function checkHeartbeat(): void {
  const now = Atomics.load(heartbeat, 0);
  [beat, stalledMs] = [now, now === beat ? stalledMs + intervalMs : 0];
  if (stalledMs < SHORTEST_STALL_MS) return;
  const stall: Stall = {
    threadId,
    beat,
    ms: stalledMs,
    isStopping: wasInterrupted || !isRunning(runPid),
  };
  evaluateInWatchedThread(`globalThis[Symbol.for('${handler}')]?.(${JSON.stringify(stall)})`);
}

/**
 * `breakOnSigint` is the only way for a thread to hear of Ctrl-C. It takes the signal from the main
 * thread, so we pass it on.
 */
function hearingSigint(work: () => void): never {
  for (;;) {
    try {
      runInNewContext('work()', { work }, { breakOnSigint: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_INTERRUPTED') throw error;
      wasInterrupted = true;
      parentPort?.postMessage('SIGINT');
    }
  }
}

function watchBlocking(): void {
  const neverChanges = new Int32Array(new SharedArrayBuffer(4));
  while (Atomics.wait(neverChanges, 0, 0, intervalMs)) checkHeartbeat();
}

// Nested, since a second Ctrl-C would kill the process in the moment that no script hears it.
if (threadId === 0) hearingSigint(() => hearingSigint(watchBlocking));
else setInterval(checkHeartbeat, intervalMs);
