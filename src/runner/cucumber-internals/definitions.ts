// Reads the step definitions and hooks that Cucumber has loaded. This folder holds for Cucumber
// 12.9 and for 13.
import { messageOf } from '../../core/errors.js';

export type Code = (this: unknown, ...args: unknown[]) => unknown;

export interface Definition {
  code: Code;
  options: { timeout?: number };
  uri: string;
  line: number;
}

export interface StepDefinition extends Definition {
  pattern: string | RegExp;
  matchesStepName(text: string): boolean;
}

/**
 * The part of Cucumber's loaded support code that we adjust. Its public API can neither pause a
 * timeout nor rank steps.
 */
export interface SupportLibrary {
  defaultTimeout: number;
  stepDefinitions: StepDefinition[];
  beforeTestCaseHookDefinitions: Definition[];
  afterTestCaseHookDefinitions: Definition[];
  beforeTestRunHookDefinitions: Definition[];
  afterTestRunHookDefinitions: Definition[];
}

const builtIn = new WeakSet<object>();

/** Marks a step's options as ours. A project's own definition of the same text wins over it. */
export function builtInStep<Options extends object>(options: Options): Options {
  builtIn.add(options);
  return options;
}

export function isBuiltIn(definition: Definition): boolean {
  return builtIn.has(definition.options);
}

/** Marks the one definition that stands for the whole step library. */
export function libraryStep(): object {
  return builtInStep({ isLibrary: true });
}

export function isLibraryStep(definition: Definition): boolean {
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
          owner: isLibraryStep(definition)
            ? 'library'
            : isBuiltIn(definition)
              ? 'built-in'
              : 'project',
          place: `${definition.uri}:${definition.line}`,
        })),
    patterns: stepDefinitions.flatMap(({ pattern }) =>
      typeof pattern === 'string' ? pattern : [],
    ),
  };
}

/** For a run of Cucumber in which nothing must happen. */
export function withoutRunHooks<Support extends object>(support: Support): Support {
  return { ...support, beforeTestRunHookDefinitions: [], afterTestRunHookDefinitions: [] };
}

/** Whether a file called `Given` or a hook of a copy of Cucumber that is not the running one. */
export function isOtherCucumberError(error: unknown): boolean {
  return messageOf(error).includes("instance of Cucumber that isn't running");
}
