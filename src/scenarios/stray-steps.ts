// Gherkin takes any line under a heading for description, unless it starts with an exact keyword.
// So after `Wehn I ...` or `Scenario total` a check would vanish, and the run would pass without
// it.
import type * as messages from '@cucumber/messages';
import type { Stray } from '../core/scenario.js';
import { checkIn } from './checks.js';
import { readPhrase } from './flows/phrases.js';
import { type MeantHeading, meantHeading, meantStep } from './near-keywords.js';

const NEVER_RUNS = 'Gherkin reads this line as description, so it would never run.';
const NEEDS_KEYWORD = 'Start it with Given, When, Then or And.';
const ENDS_A_SENTENCE = /[.!?,:;。]$/;

interface Described {
  description: string;
  location: messages.Location;
  /** A scenario and a Background have these. Their description stands where a step could. */
  steps?: readonly unknown[];
}

function describedIn(children: readonly messages.FeatureChild[]): Described[] {
  return children.flatMap<Described>(({ rule, background, scenario }) =>
    rule
      ? [rule, ...describedIn(rule.children)]
      : [background ?? scenario ?? [], scenario?.examples ?? []].flat(),
  );
}

const isBuiltInStep = (text: string) =>
  Boolean(checkIn(text) ?? readPhrase(text)) || text === 'the local dev stack is up';

/**
 * The descriptions in one feature file. Prose may start with "when" too, so a keyword alone proves
 * nothing.
 */
export class Descriptions {
  private readonly source: string[];

  constructor(
    private readonly feature: messages.Feature,
    text: string,
  ) {
    this.source = text.split('\n').map((line) => line.trim());
  }

  /**
   * For each description, the first line that is a heading or a step whatever the project defines.
   */
  faults(): Omit<Stray, 'text'>[] {
    const { feature } = this;
    return [feature, ...describedIn(feature.children)].flatMap((described: Described) => {
      const lines = this.linesOf(described);
      const stepsBelow = this.stepsBelow(lines);
      for (const [at, { text, line }] of lines.entries()) {
        const heading = meantHeading(text, feature.language);
        if (heading && isHeading(heading, stepsBelow[at] ?? 0))
          return { line, problem: `${NEVER_RUNS} Write "${heading.keyword}:" exactly so.` };
        const step = meantStep(text, feature.language);
        const isSure = step?.keyword === 'sure' && described.steps && !ENDS_A_SENTENCE.test(text);
        if (step && (isSure || isBuiltInStep(step.text)))
          return { line, problem: `${NEVER_RUNS} ${step.remedy}` };
        if (described.steps && isBuiltInStep(text))
          return { line, problem: `${NEVER_RUNS} ${NEEDS_KEYWORD}` };
      }
      return [];
    });
  }

  /** The lines that may be steps. Only the project's step definitions can tell them from prose. */
  straysIn(described: Described): Stray[] {
    return this.linesOf(described).flatMap(({ text, line }) => {
      const step = meantStep(text, this.feature.language);
      return [
        ...(step ? [{ line, text: step.text, problem: `${NEVER_RUNS} ${step.remedy}` }] : []),
        ...(described.steps ? [{ line, text, problem: `${NEVER_RUNS} ${NEEDS_KEYWORD}` }] : []),
      ];
    });
  }

  /** For each line, how many of those below it are written just like a step. */
  private stepsBelow(lines: readonly { text: string }[]): number[] {
    let count = 0;
    const counts = lines.toReversed().map(({ text }) => {
      const step = meantStep(text, this.feature.language);
      const isStep =
        step &&
        (isBuiltInStep(step.text) || (step.keyword === 'exact' && !ENDS_A_SENTENCE.test(text)));
      return isStep ? count++ : count;
    });
    return counts.reverse();
  }

  private linesOf({ description, location }: Described): { text: string; line: number }[] {
    let line = location.line;
    const texts = description.split('\n').map((text) => text.trim());
    return texts.filter(Boolean).map((text) => {
      line = this.source.indexOf(text, line) + 1 || line;
      return { text, line };
    });
  }
}

/** "Background reading" and "Rule of thumb: ..." are prose, unless steps follow them. */
function isHeading(
  { kind, hasColon, isMisspelt, title }: MeantHeading,
  stepsBelow: number,
): boolean {
  if (kind !== 'other' && hasColon && isMisspelt) return true;
  if (!hasColon && ENDS_A_SENTENCE.test(title)) return false;
  const isLikely = kind === 'scenario' || (kind === 'background' && (hasColon || !title));
  return stepsBelow >= (isLikely ? 1 : 2);
}
