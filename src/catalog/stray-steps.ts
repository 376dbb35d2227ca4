// Gherkin takes any line under a heading for description, unless it starts with an exact keyword. So after
// `then check ...` or `scenario:` a check would vanish, and the run would pass without it.
import type * as messages from '@cucumber/messages';
import { readPhrase } from '../flows/phrases.js';
import { checkIn } from './checks.js';

const STEP = /^(given|when|then|and|but)(\s+)(.+)$/i;
const HEADING = /^(scenario|scenario\s+outline|background)\s*:/i;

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

/** Prose may start with "when" too, so only a built-in step, or a heading right above a step, counts. */
function faultOf(line: string, next = ''): string | undefined {
  const [, heading] = HEADING.exec(line) ?? [];
  if (heading && STEP.test(next)) return `Write "${capitalised(heading)}:" exactly so.`;
  const [, keyword = '', gap = '', text = ''] = STEP.exec(line) ?? [];
  if (!checkIn(text) && !readPhrase(text) && text !== 'the local dev stack is up') return undefined;
  if (keyword !== capitalised(keyword)) return `Write "${capitalised(keyword)}" in that letter case.`;
  if (!gap.startsWith(' ')) return `A tab or no-break space follows "${keyword}". Use a plain space.`;
  return 'Put a "Scenario:" line above it.';
}

/** For each description that holds a step or a heading, the first such line and what to do. */
export function straySteps(feature: messages.Feature, text: string): { line: number; problem: string }[] {
  const source = text.split('\n').map((line) => line.trim());
  return [feature, ...describedIn(feature.children)].flatMap(({ description, location }) => {
    const lines = description
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    for (const [at, line] of lines.entries()) {
      const remedy = faultOf(line, lines[at + 1]);
      if (!remedy) continue;
      const problem = `Gherkin reads this line as description, so it would never run. ${remedy}`;
      return { line: source.indexOf(line, location.line) + 1, problem };
    }
    return [];
  });
}
