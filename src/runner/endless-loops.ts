// A step that never yields blocks this thread's timers and signal handlers, so only another thread
// can end it.

import { Session } from 'node:inspector';
import { isMainThread, threadId, Worker } from 'node:worker_threads';
import { runningSteps } from '../browser/step-clock.js';
import { duration } from '../core/text.js';
import { expectInternals } from '../system/internals.js';
import { builtFile } from '../system/package-info.js';

/** What the watchdog thread starts with. */
export interface WatchdogData {
  /**
   * Its one number goes up at each interval, for as long as the watched thread's event loop turns.
   */
  heartbeat: Int32Array;
  intervalMs: number;
  /** The name, for `Symbol.for`, of the global function that takes a `Stall`. */
  handler: string;
  /** Of the watched thread: 0 for the main one. */
  threadId: number;
  /** The run's process. */
  runPid: number;
}

export interface Stall {
  threadId: number;
  /** The heartbeat that has not changed since. */
  beat: number;
  ms: number;
  /** Ctrl-C was pressed, or the run has gone. */
  isStopping: boolean;
}

const INTERVAL_MS = 250;
const HANDLER = 'cabinet-verify.stall';
/**
 * For timers and listeners, which have no time limit of their own. A busy machine must not reach
 * it.
 */
const SHORTEST_LIMIT_OUTSIDE_STEPS_MS = 10_000;

/** Ends the JavaScript that is running, with no `catch` or `finally`. The event loop goes on. */
function terminateRunningCode(): void {
  // Node aborts if a callback never leaves its async context. Only its handling of an uncaught
  // error resets that.
  process.setUncaughtExceptionCaptureCallback(() => {});
  (process as unknown as { _fatalException(error: Error): void })._fatalException(
    new Error('terminated'),
  );
  process.setUncaughtExceptionCaptureCallback(null);
  const session = new Session();
  session.connect();
  session.post('Runtime.terminateExecution');
}

/**
 * From now on, code of a step that holds this thread is ended once the step's time is up, or on
 * Ctrl-C.
 */
export function endEndlessLoops({
  runPid,
  stepTimeoutMs,
}: {
  runPid: number;
  stepTimeoutMs: number;
}): void {
  expectInternals('Node', process, ['_fatalException']);
  const heartbeat = new Int32Array(new SharedArrayBuffer(4));
  setInterval(() => Atomics.add(heartbeat, 0, 1), INTERVAL_MS).unref();
  const workerData: WatchdogData = {
    heartbeat,
    intervalMs: INTERVAL_MS,
    handler: HANDLER,
    threadId,
    runPid,
  };
  const watchdog = new Worker(builtFile('runner/watchdog-thread'), {
    workerData,
    execArgv: [],
    env: {},
  });
  // Without a watchdog, as under Node's permission model, the steps still run.
  watchdog.on('error', () => {});
  if (isMainThread) watchdog.on('message', () => process.emit('SIGINT', 'SIGINT'));
  watchdog.unref();

  // The inspector calls this in the midst of the code that holds the thread, and so in its async
  // context.
  const onStall = (stall: Stall) => {
    const step = runningSteps.getStore();
    if (!step || stall.threadId !== threadId || stall.beat !== Atomics.load(heartbeat, 0)) return;
    const isOverdue = step.over
      ? stall.ms > Math.max(stepTimeoutMs, SHORTEST_LIMIT_OUTSIDE_STEPS_MS)
      : step.isOverdue;
    if (!isOverdue && !stall.isStopping) return;
    Atomics.add(heartbeat, 0, 1);
    // A step that is still running fails by its own clock.
    if (step.over && !stall.isStopping) {
      setImmediate(() => {
        throw new Error(
          `A callback ran for ${duration(stall.ms)} without awaiting, and was ended.`,
        );
      });
    }
    // Node loses count of its timers if one is cut short, and could then exit while one is pending.
    watchdog.ref();
    terminateRunningCode();
  };
  Reflect.set(globalThis, Symbol.for(HANDLER), onStall);
}
