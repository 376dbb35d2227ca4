// Gherkin takes any line under a heading for description, unless it starts with an exact keyword. So after
// `then check ...` or `scenario:` a check would vanish, and the run would pass without it.
import { dialects } from '@cucumber/gherkin';
import type * as messages from '@cucumber/messages';
import type { Stray } from '../core/scenario.js';
import { checkIn } from './checks.js';
import { readPhrase } from './flows/phrases.js';

const HEADING = /^(scenario|scenario\s+outline|background)\s*:/i;
const NEVER_RUNS = 'Gherkin reads this line as description, so it would never run.';

interface Described {
  description: string;
  location: messages.Location;
}

function describedIn(children: readonly messages.FeatureChild[]): Described[] {
  return children.flatMap(({ rule, background, scenario }) =>
    rule ? [rule, ...describedIn(rule.children)] : (background ?? scenario ?? []),
  );
}

const capitalised = (words: string) =>
  words
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/\b\w/g, (letter) => letter.toUpperCase());

/** Longest first. Each ends in a space where its language needs one. `*` is left out, because it also starts a list. */
function stepKeywords(language: string): string[] {
  const { given = [], when = [], then = [], and = [], but = [] } = dialects[language] ?? {};
  const keywords = [...given, ...when, ...then, ...and, ...but].filter((keyword) => keyword !== '* ');
  return keywords.sort((a, b) => b.length - a.length);
}

/** The step that the line would be, had it been typed and placed right, and what to do. */
function asStep(line: string, language: string): { text: string; remedy: string } | undefined {
  const own = stepKeywords(language);
  for (const keyword of [...own, ...stepKeywords('en')]) {
    const word = keyword.trim();
    const [typed, rest] = [line.slice(0, word.length), line.slice(word.length)];
    if (typed.toLowerCase() !== word.toLowerCase() || (word !== keyword && !/^\s/.test(rest))) continue;
    const step = (remedy: string) => ({ text: rest.trim(), remedy });
    if (!own.includes(keyword)) return step(`"${word}" is no keyword in this file's language, "${language}".`);
    if (typed !== word) return step(`Write "${word}" in that letter case.`);
    if (!line.startsWith(keyword)) return step(`A tab or no-break space follows "${word}". Use a plain space.`);
    return step('Put a "Scenario:" line above it.');
  }
  return undefined;
}

const isBuiltInStep = (text: string) =>
  Boolean(checkIn(text) ?? readPhrase(text)) || text === 'the local dev stack is up';

/** The descriptions in one feature file. Prose may start with "when" too, so a keyword alone proves nothing. */
export class Descriptions {
  private readonly source: string[];

  constructor(
    private readonly feature: messages.Feature,
    text: string,
  ) {
    this.source = text.split('\n').map((line) => line.trim());
  }

  /** For each description, its first built-in step, or heading right above a step. */
  faults(): Omit<Stray, 'text'>[] {
    const { feature } = this;
    return [feature, ...describedIn(feature.children)].flatMap((described) => {
      const lines = this.linesOf(described);
      for (const [at, { text, line }] of lines.entries()) {
        const [, heading] = HEADING.exec(text) ?? [];
        if (heading && asStep(lines[at + 1]?.text ?? '', feature.language))
          return { line, problem: `${NEVER_RUNS} Write "${capitalised(heading)}:" exactly so.` };
        const step = asStep(text, feature.language);
        if (step && isBuiltInStep(step.text)) return { line, problem: `${NEVER_RUNS} ${step.remedy}` };
      }
      return [];
    });
  }

  /** The lines that start like a step. Only the project's step definitions can tell them from prose. */
  straysIn(described: Described): Stray[] {
    return this.linesOf(described).flatMap(({ text, line }) => {
      const step = asStep(text, this.feature.language);
      return step ? { line, text: step.text, problem: `${NEVER_RUNS} ${step.remedy}` } : [];
    });
  }

  private linesOf({ description, location }: Described): { text: string; line: number }[] {
    const texts = description.split('\n').map((text) => text.trim());
    return texts.filter(Boolean).map((text) => ({ text, line: this.source.indexOf(text, location.line) + 1 }));
  }
}
