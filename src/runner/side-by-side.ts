// Runs several of Cucumber's test cases at once in this process.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Pace } from '../run/schedule.js';
import { currentScenario, type Idler, type Wait } from '../system/idling.js';
import { idleShareMeter } from '../system/processor-load.js';
import { interceptTestCaseLoop, type RunTestCase } from './cucumber-internals/runtime.js';
import { Room } from './room.js';

const MEASURE_EVERY_MS = 250;

/** One scenario, with its retries. */
interface Lane extends Idler {
  /** Undefined while it is at work. */
  wait?: Wait;
}

/** Promises whether all passed. */
function runAll(pace: Pace, testCases: RunTestCase[]): Promise<boolean> {
  const queue = testCases.slice();
  const lanes = new Set<Lane>();
  let allPassed = true;
  const room = new Room(pace);
  const waits = () => [...lanes].map(({ wait }) => wait);
  let measuring: NodeJS.Timeout;
  return new Promise<boolean>((resolve, reject) => {
    const startMore = () => {
      while (queue.length > 0 && room.fitsOneMore(waits())) start(queue.shift() as RunTestCase);
      if (lanes.size === 0) resolve(allPassed);
    };
    // Or a scenario would inherit the step of the one whose wait made room for it.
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
      room.adjust(waits(), idleShare());
      startMore();
    }, MEASURE_EVERY_MS).unref();
    startMore();
  }).finally(() => clearInterval(measuring));
}

/** While `runCucumber` is under way, its test cases run side by side. */
export function sideBySide<T>(pace: Pace, runCucumber: () => Promise<T>): Promise<T> {
  const restore = interceptTestCaseLoop((testCases) => runAll(pace, testCases));
  return runCucumber().finally(restore);
}
