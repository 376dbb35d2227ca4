// Runs several of Cucumber's test cases at once in this process.
import { AsyncLocalStorage } from 'node:async_hooks';
import { messageOf } from '../core/errors.js';
import type { Pace } from '../run/schedule.js';
import { currentScenario, type Idler, type Wait } from '../system/idling.js';
import { idleShareMeter } from '../system/processor-load.js';
import { type FailStep, interceptRuntime, type TestCase } from './cucumber-internals/runtime.js';
import { Room } from './room.js';

const MEASURE_EVERY_MS = 250;

/** One scenario, with its retries. */
interface Lane extends Idler {
  testCase: TestCase;
  /** Set while a step or hook runs. */
  failStep?: FailStep;
  /** Errors that came between two steps. */
  waiting: unknown[];
  /** Undefined while it is at work. */
  wait?: Wait;
}

/** Hears of an error that no step can take. `from` is the scenario whose code it came from, where that is known. */
export type OnStrayError = (error: unknown, from: TestCase | undefined) => void;

class SideBySide {
  private readonly currentLane = currentScenario as AsyncLocalStorage<Lane>;
  private readonly lanes = new Set<Lane>();

  constructor(
    private readonly pace: Pace,
    private readonly onStrayError: OnStrayError,
  ) {}

  /** Promises whether all passed. */
  runAll(testCases: TestCase[], runOne: (testCase: TestCase) => Promise<boolean>): Promise<boolean> {
    const queue = testCases.slice();
    let allPassed = true;
    const room = new Room(this.pace);
    const waits = () => [...this.lanes].map(({ wait }) => wait);
    let measuring: NodeJS.Timeout;
    return new Promise<boolean>((resolve, reject) => {
      const startMore = () => {
        while (queue.length > 0 && room.fitsOneMore(waits())) start(queue.shift() as TestCase);
        if (this.lanes.size === 0) resolve(allPassed);
      };
      // Or a scenario would inherit the step of the one whose wait made room for it.
      const outsideLanes = AsyncLocalStorage.bind(startMore);
      const start = (testCase: TestCase) => {
        const onIdle = (wait: Wait | undefined) => {
          lane.wait = wait;
          if (wait) outsideLanes();
        };
        const lane: Lane = { testCase, waiting: [], onIdle };
        this.lanes.add(lane);
        this.currentLane.run(lane, runOne, testCase).then((passed) => {
          allPassed &&= passed;
          this.lanes.delete(lane);
          for (const error of lane.waiting) this.onStrayError(error, testCase);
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

  onStepStart(failStep: FailStep): void {
    const lane = this.currentLane.getStore();
    if (!lane) return;
    lane.failStep = failStep;
    if (lane.waiting.length > 0) failStep(lane.waiting.shift());
  }

  onStepEnd(failStep: FailStep): void {
    for (const lane of this.lanes) if (lane.failStep === failStep) lane.failStep = undefined;
  }

  /** Node calls this in the context of the code that threw, or whose promise nobody awaited. */
  readonly onUncaught = (error: unknown): void => {
    const lane = this.currentLane.getStore();
    if (lane?.failStep) lane.failStep(error);
    else if (lane && this.lanes.has(lane)) lane.waiting.push(error);
    else if (lane) this.onStrayError(error, lane.testCase);
    else this.failAll(error);
  };

  /**
   * Any scenario that is under way may be the cause, so each fails. The run fails too, because the cause may be a scenario
   * that has ended, and retrying the others would then hide the error.
   */
  private failAll(error: unknown): void {
    this.onStrayError(error, undefined);
    const untraced = new Error(`This error may come from another scenario in the same process: ${messageOf(error)}`);
    for (const lane of this.lanes) lane.failStep?.(untraced);
  }
}

/** While `runCucumber` is under way, its test cases run side by side, and an uncaught error fails only its own. */
export async function sideBySide<T>(pace: Pace, onStrayError: OnStrayError, runCucumber: () => Promise<T>): Promise<T> {
  const runtime = new SideBySide(pace, onStrayError);
  const restore = interceptRuntime(runtime);
  process.on('uncaughtException', runtime.onUncaught);
  try {
    return await runCucumber();
  } finally {
    process.off('uncaughtException', runtime.onUncaught);
    restore();
  }
}
