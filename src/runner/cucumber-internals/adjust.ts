// Changes the support code that Cucumber has loaded: its defaults, which step wins, the order of
// hooks, and timeouts.

import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type IWorld,
  type IWorldOptions,
  setDefaultTimeout,
  setWorldConstructor,
  supportCodeLibraryBuilder,
  World,
} from '@cucumber/cucumber';
import type { Place } from '../../browser/protocol.js';
import { RunningStep } from '../../browser/step-clock.js';
import { readPhrase } from '../../scenarios/flows/phrases.js';
import { expectInternals } from '../../system/internals.js';
import { hasFlowMark } from '../flow-mark.js';
import type { Code, Definition, StepDefinition, SupportLibrary } from './definitions.js';
import { builtInStep, isBuiltIn, isLibraryStep } from './definitions.js';
import { expectRuntimeInternals } from './runtime.js';

const builder = supportCodeLibraryBuilder as unknown as {
  World: unknown;
  defaultTimeout: number;
  finalize(...args: unknown[]): SupportLibrary;
};

const LIBRARY_FIELDS: (keyof SupportLibrary)[] = [
  'defaultTimeout',
  'stepDefinitions',
  'beforeTestCaseHookDefinitions',
  'afterTestCaseHookDefinitions',
  'beforeTestRunHookDefinitions',
  'afterTestRunHookDefinitions',
];

const CUCUMBER_TIMEOUT_MS = 5000;

/**
 * With `cabinet-verify/register`, the project's files may have been loaded first. What they chose
 * stays.
 */
export function setDefaults(
  world: new (options: IWorldOptions) => IWorld,
  timeoutMs: number,
): void {
  expectInternals('Cucumber', builder, ['World', 'defaultTimeout', 'finalize']);
  if (builder.World === World) setWorldConstructor(world);
  if (builder.defaultTimeout === CUCUMBER_TIMEOUT_MS) setDefaultTimeout(timeoutMs);
}

/**
 * In a feature file the project's steps win, then the baseline's, then the library's. A flow's are
 * always the library's.
 */
function rankDefinitions({ stepDefinitions }: SupportLibrary): void {
  const theirs = stepDefinitions.filter((definition) => !isBuiltIn(definition));
  const others = stepDefinitions.filter((definition) => !isLibraryStep(definition));
  const anyMatches = (definitions: StepDefinition[], text: string) =>
    definitions.some((one) => one.matchesStepName(text));
  for (const definition of others) {
    const matches = definition.matchesStepName.bind(definition);
    const betters = isBuiltIn(definition) ? theirs : [];
    definition.matchesStepName = (text) =>
      !hasFlowMark(text) && matches(text) && !anyMatches(betters, text);
  }
  for (const definition of stepDefinitions.filter(isLibraryStep)) {
    definition.matchesStepName = (text) =>
      hasFlowMark(text) || (readPhrase(text) !== undefined && !anyMatches(others, text));
  }
}

/** Cucumber runs Before hooks in this order, and After hooks in its reverse. */
function encloseProjectHooks(library: SupportLibrary): void {
  for (const hooks of [
    library.beforeTestCaseHookDefinitions,
    library.afterTestCaseHookDefinitions,
    library.beforeTestRunHookDefinitions,
    library.afterTestRunHookDefinitions,
  ])
    hooks.sort((a, b) => Number(isBuiltIn(b)) - Number(isBuiltIn(a)));
}

/** Runs a definition under a clock of ours in place of Cucumber's. */
function retime(
  definition: Definition,
  defaultMs: number,
  around: (run: (place?: Place) => Promise<unknown>, world: unknown) => Promise<unknown>,
): void {
  const { code } = definition;
  const limitMs = definition.options.timeout ?? defaultMs;
  const timed: Code = function (...args) {
    // In a turn of its own, so that ending an endless loop in it does not end Cucumber's code too.
    const run = (work: () => unknown) =>
      around((place) => new RunningStep(place, limitMs).run(() => nextTurn().then(work)), this);
    // Cucumber always passes a callback last, and waits for it if the code declares that parameter.
    if (code.length !== args.length) return run(() => code.apply(this, args));
    const done = args.pop() as (error: unknown, result?: unknown) => void;
    const viaCallback = () =>
      new Promise((resolve, reject) =>
        code.call(this, ...args, (error: unknown, result: unknown) =>
          error ? reject(error) : resolve(result),
        ),
      );
    run(viaCallback).then((result) => done(null, result), done);
    return undefined;
  };
  definition.code = Object.defineProperty(timed, 'length', { value: code.length });
  definition.options = { ...definition.options, timeout: -1 };
}

function mapArguments(definition: Definition, change: Adjustments['stepArgument']): void {
  const { code } = definition;
  const mapped: Code = function (...args) {
    return code.apply(
      this,
      args.map((value) => (typeof value === 'string' ? change(this, value) : value)),
    );
  };
  definition.code = Object.defineProperty(mapped, 'length', { value: code.length });
}

interface Adjustments {
  placeOf(world: unknown): Place | undefined;
  /** What a project's step gets in place of a text argument. */
  stepArgument(world: unknown, value: string): string;
  /** For each step and hook of a scenario, before Cucumber listens for its uncaught errors. */
  onStepStart(): void;
  onStepError?(error: unknown): void;
  /** Handles the failure, so that Cucumber prints no stack trace, which could hold a secret. */
  onRunHookFailure(
    hook: 'BeforeAll' | 'AfterAll',
    where: Definition,
    error: unknown,
  ): Promise<void>;
}

/** Adjusts the support code once Cucumber has loaded all of it. */
export function adjustSupportLibrary({
  placeOf,
  stepArgument,
  onStepStart,
  onStepError,
  onRunHookFailure,
}: Adjustments): void {
  const finalize = builder.finalize.bind(builder);
  builder.finalize = (...args) => {
    const library = finalize(...args);
    expectRuntimeInternals();
    expectInternals('Cucumber', library, LIBRARY_FIELDS);
    expectInternals('Cucumber', library.stepDefinitions[0], ['code', 'options', 'matchesStepName']);
    const ourSteps = library.stepDefinitions.filter(isBuiltIn);
    rankDefinitions(library);
    encloseProjectHooks(library);
    for (const definition of library.stepDefinitions)
      if (!isBuiltIn(definition)) mapArguments(definition, stepArgument);
    const inScenario = [
      ...library.stepDefinitions,
      ...library.beforeTestCaseHookDefinitions,
      ...library.afterTestCaseHookDefinitions,
    ];
    const rethrow = (error: unknown) => {
      onStepError?.(error);
      throw error;
    };
    for (const definition of inScenario)
      retime(definition, library.defaultTimeout, (run, world) => {
        onStepStart();
        return run(placeOf(world)).catch(rethrow);
      });
    for (const definition of ourSteps) builtInStep(definition.options);
    const runHooks = {
      BeforeAll: library.beforeTestRunHookDefinitions,
      AfterAll: library.afterTestRunHookDefinitions,
    };
    for (const hook of ['BeforeAll', 'AfterAll'] as const) {
      for (const definition of runHooks[hook]) {
        retime(definition, library.defaultTimeout, (run) =>
          run().catch((error) => onRunHookFailure(hook, definition, error)),
        );
      }
    }
    return library;
  };
}
