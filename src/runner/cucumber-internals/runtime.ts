// Replaces parts of how Cucumber runs test cases. Each function here gives back one that undoes it.

import { createRequire } from 'node:module';
import { orUndefined } from '../../core/errors.js';
import { expectInternals } from '../../system/internals.js';

const require = createRequire(import.meta.url);

/** Runs one test case with its retries, and promises whether it passed. */
export type RunTestCase = () => Promise<boolean>;

/** Fails the step or hook that it was given for. */
export type FailStep = (error: unknown) => void;

interface Executor {
  runBeforeAllHooks(): Promise<unknown>;
  runTestCase(testCase: object, isFailing: boolean): Promise<boolean>;
  runAfterAllHooks(): Promise<unknown>;
}

/** Undefined if Cucumber has no such file, which `expectInternals` then reports. */
function internal(file: string) {
  return orUndefined(() => require(`@cucumber/cucumber/lib/${file}`));
}

const serialAdapter = () => internal('runtime/serial/adapter')?.InProcessAdapter?.prototype;
const exceptionManager = () => internal('uncaught_exception_manager')?.default;

/** Throws unless Cucumber has all that this file replaces. */
export function expectRuntimeInternals(): void {
  expectInternals('Cucumber', serialAdapter(), [
    serialAdapter()?.runTestCases ? 'runTestCases' : 'run',
  ]);
  expectInternals('Cucumber', exceptionManager(), ['registerHandler', 'unregisterHandler']);
}

function replaceMethods(
  owner: Record<string, unknown>,
  methods: Record<string, unknown>,
): () => void {
  const originals = Object.fromEntries(Object.keys(methods).map((name) => [name, owner[name]]));
  Object.assign(owner, methods);
  return () => Object.assign(owner, originals);
}

/** Takes over the loop in which a process runs one test case after another. */
export function interceptTestCaseLoop(
  loop: (testCases: RunTestCase[]) => Promise<boolean>,
): () => void {
  const adapter = serialAdapter();
  const runAll = (executor: Executor, testCases: object[]) =>
    loop(testCases.map((testCase) => () => executor.runTestCase(testCase, false)));
  const loopOf13 = {
    runTestCases(this: { executor?: Executor; worker: Executor }, testCases: object[]) {
      return runAll(this.executor ?? this.worker, testCases);
    },
  };
  const loopOf12 = {
    async run(this: { worker: Executor }, testCases: object[]) {
      await this.worker.runBeforeAllHooks();
      const passed = await runAll(this.worker, testCases);
      await this.worker.runAfterAllHooks();
      return passed;
    },
  };
  return replaceMethods(adapter, adapter.runTestCases ? loopOf13 : loopOf12);
}

/** Takes over the listener with which each running step or hook catches any uncaught error. */
export function interceptStepListeners(listeners: {
  onStepStart(failStep: FailStep): void;
  onStepEnd(): void;
}) {
  return replaceMethods(exceptionManager(), {
    registerHandler: listeners.onStepStart,
    unregisterHandler: listeners.onStepEnd,
  });
}
