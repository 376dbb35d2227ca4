// Runs several of Cucumber's test cases at once in this process.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ConcurrencyLimits } from '../run/schedule.js';
import { currentScenario, type Idler, type Wait } from '../system/idling.js';
import { idleShareMeter } from '../system/processor-load.js';
import { ConcurrencyLimiter } from './concurrency-limiter.js';
import { interceptTestCaseLoop, type RunTestCase } from './cucumber-internals/runtime.js';

const MEASURE_EVERY_MS = 250;

/** One scenario, with its retries. */
interface Lane extends Idler {
  /** Undefined while it is at work. */
  wait?: Wait;
}

/** Promises whether all passed. */
function runAll(limits: ConcurrencyLimits, testCases: RunTestCase[]): Promise<boolean> {
  const queue = testCases.slice();
  const lanes = new Set<Lane>();
  let allPassed = true;
  const limiter = new ConcurrencyLimiter(limits);
  const waits = () => [...lanes].map(({ wait }) => wait);
  let measuring: NodeJS.Timeout;
  return new Promise<boolean>((resolve, reject) => {
    const startMore = () => {
      while (queue.length > 0 && limiter.fitsOneMore(waits())) start(queue.shift() as RunTestCase);
      if (lanes.size === 0) resolve(allPassed);
    };
    // Start each scenario outside the caller's async context.
    const outsideLanes = AsyncLocalStorage.bind(startMore);
    const start = (runTestCase: RunTestCase) => {
      const onIdle = (wait: Wait | undefined) => {
        lane.wait = wait;
        if (wait) outsideLanes();
      };
      const lane: Lane = { onIdle };
      lanes.add(lane);
      currentScenario.run(lane, runTestCase).then((passed) => {
        allPassed &&= passed;
        lanes.delete(lane);
        outsideLanes();
      }, reject);
    };
    const idleShare = idleShareMeter();
    measuring = setInterval(() => {
      limiter.adjust(waits(), idleShare());
      startMore();
    }, MEASURE_EVERY_MS).unref();
    startMore();
  }).finally(() => clearInterval(measuring));
}

/** While `runCucumber` is under way, its test cases run side by side. */
export function sideBySide<T>(
  limits: ConcurrencyLimits,
  runCucumber: () => Promise<T>,
): Promise<T> {
  const restore = interceptTestCaseLoop((testCases) => runAll(limits, testCases));
  return runCucumber().finally(restore);
}
