// Gives each uncaught error to the scenario whose code it came from. Cucumber gives it to whichever
// step is running.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { world as callersWorld } from '@cucumber/cucumber';
import type { UncaughtError } from '../browser/protocol.js';
import { type RunningStep, runningSteps } from '../browser/step-clock.js';
import { messageOf, orUndefined } from '../core/errors.js';
import { duration } from '../core/text.js';
import { within } from '../system/waiting.js';
import { type FailStep, interceptStepListeners } from './cucumber-internals/runtime.js';
import { PendingWork } from './pending-work.js';

const ATTEMPT = Symbol('cabinet-verify attempt');

/** Pending work gets as long as a step, up to this. */
const MOST_PENDING_WORK_MS = 30_000;
const TELL_OF_WAIT_AFTER_MS = 2000;

const describe = (error: unknown, when: string) =>
  `An error was thrown ${when}, perhaps by a promise that nobody awaited: ${messageOf(error)}`;

/** Where some code was started. */
interface Source {
  attempt: AttemptErrors;
  step: RunningStep | undefined;
  place: UncaughtError['place'];
}

interface Thrown {
  error: unknown;
  place?: UncaughtError['place'];
}

/** The uncaught errors of one attempt at a scenario. */
class AttemptErrors {
  /** The run's number for it, once it has one. */
  id: number | undefined;
  /** Set while a step or hook runs. */
  private failStep: FailStep | undefined;
  /** Errors that came while no step could take them. */
  private readonly held: Thrown[] = [];
  private isClosing = false;

  constructor(
    readonly name: string,
    readonly sharesProcess: boolean,
  ) {}

  get inHook(): UncaughtError['place'] {
    return this.id === undefined ? undefined : { attempt: this.id, step: -1 };
  }

  fail(thrown: Thrown): void {
    if (this.failStep) this.failStep(thrown.error);
    else this.held.push(thrown);
  }

  onStepStart(failStep: FailStep): void {
    if (this.isClosing) return;
    this.failStep = failStep;
    if (this.held.length > 0) failStep(this.held.shift()?.error);
  }

  onStepEnd(): void {
    this.failStep = undefined;
  }

  /** No error may cut the closing short. Gives the errors that no step has taken. */
  async holdDuring(close: () => Promise<void>): Promise<Thrown[]> {
    this.isClosing = true;
    this.failStep = undefined;
    await close();
    // Node reports a rejection that nobody handles only when the current turn is over.
    await nextTurn();
    return this.held;
  }
}

/**
 * The attempt on whose behalf the calling code runs. Node calls `uncaughtException` listeners as
 * part of the code that threw.
 */
function callersAttempt(): AttemptErrors | undefined {
  // Cucumber throws where there is no scenario.
  return orUndefined(() => Reflect.get(callersWorld, ATTEMPT));
}

function callersSource(): Source | undefined {
  const attempt = callersAttempt();
  if (!attempt) return undefined;
  const step = runningSteps.getStore();
  return {
    attempt,
    step,
    place: step?.place && 'attempt' in step.place ? step.place : attempt.inHook,
  };
}

export class UncaughtErrors {
  private readonly underWay = new Set<AttemptErrors>();
  /** By message, so that a timer that keeps throwing gets one row. */
  private readonly reports = new Map<string, Promise<void>>();
  private readonly pendingWork = new PendingWork(callersSource);
  /** The attempts that an error has failed after their end. */
  private readonly failedLate = new WeakSet<AttemptErrors>();
  private restoreCucumber: (() => void) | undefined;

  constructor(private readonly record: (error: UncaughtError) => Promise<void>) {}

  begin(
    world: object,
    name: string,
    { sharesProcess }: { sharesProcess: boolean },
  ): { id: number | undefined } {
    const attempt = new AttemptErrors(name, sharesProcess);
    Object.defineProperty(world, ATTEMPT, { value: attempt, configurable: true });
    this.underWay.add(attempt);
    return attempt;
  }

  /**
   * Takes over from Cucumber. Call it before the first scenario's first hook, which would else get
   * the errors of every other scenario.
   */
  start(): void {
    if (this.restoreCucumber) return;
    process.on('uncaughtException', this.onUncaught);
    this.pendingWork.start();
    this.restoreCucumber = interceptStepListeners({
      onStepStart: (failStep) => callersAttempt()?.onStepStart(failStep),
      onStepEnd: () => callersAttempt()?.onStepEnd(),
    });
  }

  /**
   * Ends an attempt with `close`. Closing a browser context rejects every call on it that nobody
   * awaited, so this promises the first error that no step has taken.
   */
  async end(world: object, close: () => Promise<void>): Promise<UncaughtError | undefined> {
    const attempt: AttemptErrors = Reflect.get(world, ATTEMPT);
    const [first] = await attempt.holdDuring(close).finally(() => this.underWay.delete(attempt));
    if (!first) return undefined;
    return {
      place: first.place ?? attempt.inHook,
      notes: describe(first.error, 'as the scenario ended'),
    };
  }

  /**
   * Lets what the scenarios left pending come to its end, or fails the scenario that started it.
   */
  async awaitPendingWork(stepTimeoutMs: number, onLongWait: (text: string) => void): Promise<void> {
    const limitMs = Math.min(stepTimeoutMs, MOST_PENDING_WORK_MS);
    const hasNotFailed = ({ attempt, step }: Source) =>
      !step?.timedOut && !this.failedLate.has(attempt);
    const settling = this.pendingWork.settle(limitMs, hasNotFailed);
    const [slow] = (await within(TELL_OF_WAIT_AFTER_MS, settling))
      ? []
      : this.pendingWork.pending(limitMs, hasNotFailed);
    if (slow)
      onLongWait(`Waiting for ${slow.what} that "${slow.owner.attempt.name}" left pending.`);
    for (const { owner, what } of await settling) {
      const notes = `"${owner.attempt.name}" left ${what} pending for ${duration(limitMs)} after the last scenario, so a check may never have ended. Put \`await\` before the call that starts it, end it in an After hook, or \`unref()\` it.`;
      this.report(notes, owner);
    }
  }

  /** Leaves uncaught errors to Cucumber again, once all that were reported have their rows. */
  async stop(): Promise<void> {
    this.pendingWork.stop();
    await nextTurn();
    await Promise.all(this.reports.values());
    process.off('uncaughtException', this.onUncaught);
    this.restoreCucumber?.();
    this.restoreCucumber = undefined;
  }

  private readonly onUncaught = (error: unknown): void => {
    const source = callersSource();
    if (!source || !this.underWay.has(source.attempt)) {
      this.onStray(error, source);
      return;
    }
    source.attempt.fail({ error, place: source.place });
    // The step that takes the error may be a later one, and the check that it came from must not
    // stay passed.
    if (source.place && source.step?.over)
      void this.record({
        place: source.place,
        notes: describe(error, 'after this check'),
        onlyIfPassed: true,
      });
  };

  /** The run fails whatever else does, or a retry of the wrong scenario would hide the error. */
  private onStray(error: unknown, source: Source | undefined): void {
    const when = source
      ? `after "${source.attempt.name}" had ended, by its code`
      : 'by code that belongs to no known scenario';
    const message = describe(error, when);
    this.report(message, source);
    // A scenario that has the process to itself may be using what an earlier one set up, such as a
    // mock server.
    const suspects = [...this.underWay].filter(({ sharesProcess }) => !source || !sharesProcess);
    const failure = new Error(message, { cause: error });
    for (const attempt of suspects) attempt.fail({ error: failure });
  }

  private report(notes: string, source: Source | undefined): void {
    const key = `${source?.attempt.id} ${notes}`;
    if (source) this.failedLate.add(source.attempt);
    if (!this.reports.has(key)) this.reports.set(key, this.record({ place: source?.place, notes }));
  }
}
