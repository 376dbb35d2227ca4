// Gives each uncaught error to the scenario whose code it came from. Cucumber gives it to whichever step is running.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { world as callersWorld } from '@cucumber/cucumber';
import { messageOf } from '../core/errors.js';
import { type FailStep, interceptStepListeners } from './cucumber-internals/runtime.js';

const ATTEMPT = Symbol('cabinet-verify attempt');

const describe = (error: unknown, when: string) =>
  `An error was thrown ${when}, perhaps by a promise that nobody awaited: ${messageOf(error)}`;

/** The uncaught errors of one attempt at a scenario. */
class AttemptErrors {
  /** Set while a step or hook runs. */
  private failStep: FailStep | undefined;
  /** Errors that came while no step could take them. */
  private readonly held: unknown[] = [];
  private isClosing = false;

  constructor(
    readonly name: string,
    readonly sharesProcess: boolean,
  ) {}

  fail(error: unknown): void {
    if (this.failStep) this.failStep(error);
    else this.held.push(error);
  }

  onStepStart(failStep: FailStep): void {
    if (this.isClosing) return;
    this.failStep = failStep;
    if (this.held.length > 0) failStep(this.held.shift());
  }

  onStepEnd(): void {
    this.failStep = undefined;
  }

  /** No error may cut the closing short. Gives the errors that no step has taken. */
  async holdDuring(close: () => Promise<void>): Promise<unknown[]> {
    this.isClosing = true;
    this.failStep = undefined;
    await close();
    // Node reports a rejection that nobody handles only when the current turn is over.
    await nextTurn();
    return this.held;
  }
}

/** The attempt on whose behalf the calling code runs. Node calls `uncaughtException` listeners as part of the code that threw. */
function callersAttempt(): AttemptErrors | undefined {
  try {
    return Reflect.get(callersWorld, ATTEMPT);
  } catch {
    // Cucumber throws where there is no scenario.
    return undefined;
  }
}

export class UncaughtErrors {
  private readonly underWay = new Set<AttemptErrors>();
  /** By message, so that a timer that keeps throwing gets one row. */
  private readonly reports = new Map<string, Promise<void>>();
  private restoreCucumber: (() => void) | undefined;

  /** `failRun` records a failure that belongs to no scenario that is under way. */
  constructor(private readonly failRun: (message: string) => Promise<void>) {}

  begin(world: object, name: string, { sharesProcess }: { sharesProcess: boolean }): void {
    const attempt = new AttemptErrors(name, sharesProcess);
    Object.defineProperty(world, ATTEMPT, { value: attempt, configurable: true });
    this.underWay.add(attempt);
    if (this.restoreCucumber) return;
    process.on('uncaughtException', this.onUncaught);
    this.restoreCucumber = interceptStepListeners({
      onStepStart: (failStep) => callersAttempt()?.onStepStart(failStep),
      onStepEnd: () => callersAttempt()?.onStepEnd(),
    });
  }

  /**
   * Ends an attempt with `close`. Closing a browser context rejects every call on it that nobody awaited, so this promises the
   * message of the first error that no step has taken.
   */
  async end(world: object, close: () => Promise<void>): Promise<string | undefined> {
    const attempt: AttemptErrors = Reflect.get(world, ATTEMPT);
    const errors = await attempt.holdDuring(close).finally(() => this.underWay.delete(attempt));
    if (errors.length === 0) return undefined;
    return describe(errors[0], 'as the scenario ended');
  }

  /** Leaves uncaught errors to Cucumber again, once all that were reported have their rows. */
  async stop(): Promise<void> {
    await nextTurn();
    await Promise.all(this.reports.values());
    process.off('uncaughtException', this.onUncaught);
    this.restoreCucumber?.();
    this.restoreCucumber = undefined;
  }

  private readonly onUncaught = (error: unknown): void => {
    const source = callersAttempt();
    if (source && this.underWay.has(source)) source.fail(error);
    else this.onStray(error, source);
  };

  /** The run fails whatever else does, or a retry of the wrong scenario would hide the error. */
  private onStray(error: unknown, source: AttemptErrors | undefined): void {
    const when = source ? `after "${source.name}" had ended, by its code` : 'by code that belongs to no known scenario';
    const message = describe(error, when);
    if (!this.reports.has(message)) this.reports.set(message, this.failRun(message));
    // A scenario that has the process to itself may be using what an earlier one set up, such as a mock server.
    const suspects = [...this.underWay].filter(({ sharesProcess }) => !source || !sharesProcess);
    const failure = new Error(message, { cause: error });
    for (const attempt of suspects) attempt.fail(failure);
  }
}
