// Everything that relies on more of Cucumber than its documented API. It holds for 12.9 and for 13.
import { createRequire } from 'node:module';
import { setDefaultTimeout, setWorldConstructor, supportCodeLibraryBuilder, World } from '@cucumber/cucumber';
import type { Place } from '../browser/protocol.js';
import { RunningStep } from '../browser/step-clock.js';
import { messageOf } from '../core/errors.js';
import { readPhrase } from '../scenarios/flows/phrases.js';
import { hasFlowMark } from './flow-mark.js';

type Code = (this: unknown, ...args: unknown[]) => unknown;

interface Definition {
  id: string;
  code: Code;
  options: { timeout?: number };
  uri: string;
  line: number;
}

interface StepDefinition extends Definition {
  pattern: string | RegExp;
  matchesStepName(text: string): boolean;
}

/** The part of Cucumber's loaded support code that we adjust. Its public API can neither pause a timeout nor rank steps. */
interface SupportLibrary {
  defaultTimeout: number;
  stepDefinitions: StepDefinition[];
  beforeTestCaseHookDefinitions: Definition[];
  afterTestCaseHookDefinitions: Definition[];
  beforeTestRunHookDefinitions: Definition[];
  afterTestRunHookDefinitions: Definition[];
}

const builder = supportCodeLibraryBuilder as unknown as {
  World: unknown;
  defaultTimeout: number;
  finalize(...args: unknown[]): SupportLibrary;
};

const CUCUMBER_TIMEOUT_MS = 5000;

/** With `cabinet-verify/register`, the project's files may have been loaded first. What they chose stays. */
export function setDefaults(world: typeof World, timeoutMs: number): void {
  if (builder.World === World) setWorldConstructor(world);
  if (builder.defaultTimeout === CUCUMBER_TIMEOUT_MS) setDefaultTimeout(timeoutMs);
}

const builtIn = new WeakSet<object>();

/** Marks a step's options as ours. A project's own definition of the same text wins over it. */
export function builtInStep<Options extends object>(options: Options): Options {
  builtIn.add(options);
  return options;
}

function isBuiltIn(definition: Definition): boolean {
  return builtIn.has(definition.options);
}

/** Marks the one definition that stands for the whole step library. */
export function libraryStep(): object {
  return builtInStep({ isLibrary: true });
}

function isLibraryStep(definition: Definition): boolean {
  return 'isLibrary' in definition.options;
}

/** A step definition that matches a step's text. */
export interface StepMatch {
  owner: 'project' | 'built-in' | 'library';
  /** `file:line`. */
  place: string;
}

/** The loaded step definitions, as far as checking a scenario needs them. */
export interface DefinedSteps {
  matching(text: string): StepMatch[];
  /** Those that are Cucumber expressions. */
  patterns: string[];
}

/** `support` is what `loadSupport` gave. */
export function definedSteps(support: object): DefinedSteps {
  const { stepDefinitions } = support as SupportLibrary;
  return {
    matching: (text) =>
      stepDefinitions
        .filter((definition) => definition.matchesStepName(text))
        .map((definition) => ({
          owner: isLibraryStep(definition) ? 'library' : isBuiltIn(definition) ? 'built-in' : 'project',
          place: `${definition.uri}:${definition.line}`,
        })),
    patterns: stepDefinitions.flatMap(({ pattern }) => (typeof pattern === 'string' ? pattern : [])),
  };
}

function allDefinitions(support: object): Definition[] {
  const library = support as SupportLibrary;
  return [
    ...library.stepDefinitions,
    ...library.beforeTestCaseHookDefinitions,
    ...library.afterTestCaseHookDefinitions,
    ...library.beforeTestRunHookDefinitions,
    ...library.afterTestRunHookDefinitions,
  ];
}

/** Messages name a step definition or a hook by an id, which each process makes up for itself. */
export function definitionIds(support: object): string[] {
  return allDefinitions(support).map(({ id }) => id);
}

/** Takes on the ids that the same code has in another process. */
export function useDefinitionIds(support: object, ids: readonly string[]): void {
  for (const [at, definition] of allDefinitions(support).entries()) definition.id = ids[at] ?? definition.id;
}

/** For a run of Cucumber in which nothing must happen. */
export function withoutRunHooks<Support extends object>(support: Support): Support {
  return { ...support, beforeTestRunHookDefinitions: [], afterTestRunHookDefinitions: [] };
}

export interface TestCase {
  pickle: { uri: string; name: string };
}

/** Fails the step or hook that it was given for. */
export type FailStep = (error: unknown) => void;

interface Runtime {
  runAll(testCases: TestCase[], runOne: (testCase: TestCase) => Promise<boolean>): Promise<boolean>;
  onStepStart(failStep: FailStep): void;
  onStepEnd(failStep: FailStep): void;
}

interface Executor {
  runBeforeAllHooks(): Promise<unknown>;
  runTestCase(testCase: TestCase, isFailing: boolean): Promise<boolean>;
  runAfterAllHooks(): Promise<unknown>;
}

/** Gives back a function that undoes it. */
function replaceMethods(owner: Record<string, unknown>, methods: Record<string, unknown>): () => void {
  const originals = Object.fromEntries(Object.keys(methods).map((name) => [name, owner[name]]));
  Object.assign(owner, methods);
  return () => Object.assign(owner, originals);
}

/**
 * Takes over the loop in which a process runs its test cases, and the listener with which each running step catches any
 * uncaught error. Gives back a function that undoes it.
 */
export function interceptRuntime(runtime: Runtime): () => void {
  const require = createRequire(import.meta.url);
  const adapter = require('@cucumber/cucumber/lib/runtime/serial/adapter').InProcessAdapter.prototype;
  const runAll = (executor: Executor, testCases: TestCase[]) =>
    runtime.runAll(testCases, (testCase) => executor.runTestCase(testCase, false));
  const loopOf13 = {
    runTestCases(this: { executor?: Executor; worker: Executor }, testCases: TestCase[]) {
      return runAll(this.executor ?? this.worker, testCases);
    },
  };
  const loopOf12 = {
    async run(this: { worker: Executor }, testCases: TestCase[]) {
      await this.worker.runBeforeAllHooks();
      const passed = await runAll(this.worker, testCases);
      await this.worker.runAfterAllHooks();
      return passed;
    },
  };
  const undos = [
    replaceMethods(adapter, adapter.runTestCases ? loopOf13 : loopOf12),
    replaceMethods(require('@cucumber/cucumber/lib/uncaught_exception_manager').default, {
      registerHandler: (failStep: FailStep) => runtime.onStepStart(failStep),
      unregisterHandler: (failStep: FailStep) => runtime.onStepEnd(failStep),
    }),
  ];
  return () => {
    for (const undo of undos) undo();
  };
}

/** Whether a file called `Given` or a hook of a copy of Cucumber that is not the running one. */
export function isOtherCucumberError(error: unknown): boolean {
  return messageOf(error).includes("instance of Cucumber that isn't running");
}

/** In a feature file the project's steps win, then the baseline's, then the library's. A flow's are always the library's. */
function rankDefinitions({ stepDefinitions }: SupportLibrary): void {
  const theirs = stepDefinitions.filter((definition) => !isBuiltIn(definition));
  const others = stepDefinitions.filter((definition) => !isLibraryStep(definition));
  const anyMatches = (definitions: StepDefinition[], text: string) =>
    definitions.some((one) => one.matchesStepName(text));
  for (const definition of others) {
    const matches = definition.matchesStepName.bind(definition);
    const betters = isBuiltIn(definition) ? theirs : [];
    definition.matchesStepName = (text) => !hasFlowMark(text) && matches(text) && !anyMatches(betters, text);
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
    const run = (work: () => unknown) => around((place) => new RunningStep(place, limitMs).run(work), this);
    // Cucumber always passes a callback last, and waits for it if the code declares that parameter.
    if (code.length !== args.length) return run(() => code.apply(this, args));
    const done = args.pop() as (error: unknown, result?: unknown) => void;
    const viaCallback = () =>
      new Promise((resolve, reject) =>
        code.call(this, ...args, (error: unknown, result: unknown) => (error ? reject(error) : resolve(result))),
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
  onStepError?(error: unknown): void;
  /** Handles the failure, so that Cucumber prints no stack trace, which could hold a secret. */
  onRunHookFailure(hook: 'BeforeAll' | 'AfterAll', where: Definition, error: unknown): Promise<void>;
}

/** Adjusts the support code once Cucumber has loaded all of it. */
export function adjustSupportLibrary({ placeOf, stepArgument, onStepError, onRunHookFailure }: Adjustments): void {
  const finalize = builder.finalize.bind(builder);
  builder.finalize = (...args) => {
    const library = finalize(...args);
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
      retime(definition, library.defaultTimeout, (run, world) => run(placeOf(world)).catch(rethrow));
    for (const definition of ourSteps) builtInStep(definition.options);
    const runHooks = { BeforeAll: library.beforeTestRunHookDefinitions, AfterAll: library.afterTestRunHookDefinitions };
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
