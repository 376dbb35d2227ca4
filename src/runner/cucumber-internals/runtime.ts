// Replaces the part of Cucumber that runs one test case after another.
import { createRequire } from 'node:module';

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
