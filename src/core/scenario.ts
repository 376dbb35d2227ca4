import { shortHash } from './hash.js';

/** The cells of an outline's example row, by column. */
export type Example = Record<string, string>;

export interface Step {
  keyword: string;
  text: string;
  /** The line in the file that the user wrote. */
  line: number;
  checkId: string;
  pathHash: string;
  /** Hash of the Background steps that run before this step; empty without any. */
  background: string;
  /**
   * Set for the built-in steps that are checks. Custom steps can record checks too, but only a run
   * shows that.
   */
  check?: { kind: 'auto' | 'human' | 'checklist'; argument: string };
  /** Where a step that a flow includes is written. `line` is then that of the `include`. */
  origin?: { file: string; line: number };
  /** A flow step's own description. */
  description?: string;
  /** A flow's `step`, which is looked up as a feature file's step is. */
  callsProjectStep?: boolean;
  /** In the JSON form of a flow, a selector that matches several elements means the first. */
  takesFirstMatch?: boolean;
}

/** A line of description that starts like a step. */
export interface Stray {
  line: number;
  /** Without its keyword. */
  text: string;
  /** What to say if it is a step. */
  problem: string;
}

/** What a runner runs: a Gherkin scenario, one example row of an outline, or a test. */
export interface Scenario {
  /** Names the scenario across runs and edits to its steps. */
  key: string;
  /** Relative to the project folder, with `/`. */
  file: string;
  line: number;
  name: string;
  tags: string[];
  role: string;
  example: Example | null;
  exampleKey: string;
  /** The variant that it runs in, if the project has any. It is also a cell of `example`. */
  variant?: string;
  steps: Step[];
  /** Hash of all the steps, Background included. */
  stepsHash: string;
  /** It is in no feature file and no flow. See scenarios/coded.ts. */
  isCoded?: true;
  /** Set when it was compiled from a flow. */
  flow?: { baseUrl?: string };
}

/** A scenario of a feature file or a flow, as it is written today. */
export interface WrittenScenario extends Scenario {
  /** The lines that select it in `file:line`. */
  selectors: number[];
  feature: string;
  /** From its own description and its Backgrounds'. */
  strays: Stray[];
  /** Where Cucumber finds it: a generated file, when the user's own is not plain UTF-8 Gherkin. */
  gherkin: { path: string; line: number };
}

export function titleOf(scenario: { name: string; example?: Example | null }): string {
  const cells = Object.entries(scenario.example ?? {}).map(
    ([column, value]) => `${column}: ${value}`,
  );
  const name = scenario.name || '(unnamed scenario)';
  return cells.length > 0 ? `${name} (${cells.join(', ')})` : name;
}

/** Splits `"1.04 slug: question?"` into its check id and the rest. */
export function splitCheckId(text: string): { checkId: string; description: string } {
  const [, word = '', description = ''] = /^\s*(\S*)\s*(.*)$/s.exec(text) ?? [];
  return { checkId: normalCheckId(word), description: description.trim() };
}

export function normalCheckId(word: string): string {
  return word.endsWith(':') ? word.slice(0, -1) : word;
}

export function withVariant<S extends Scenario>(scenario: S, variant: string): S {
  const column = scenario.example && 'variant' in scenario.example ? 'browser variant' : 'variant';
  return {
    ...scenario,
    variant,
    key: shortHash(`${scenario.key}\n${variant}`),
    example: { ...scenario.example, [column]: variant },
    exampleKey: shortHash(`${scenario.exampleKey}\n${variant}`),
  };
}
