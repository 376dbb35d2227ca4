// Reads a line of description as the step or heading that its writer may have meant.
import { dialects } from '@cucumber/gherkin';
import { distance } from 'fastest-levenshtein';

export interface MeantStep {
  /** Without its keyword. */
  text: string;
  remedy: string;
  /**
   * `exact` needs only a heading above it. `sure` is no word of prose, and `maybe` could be one.
   */
  keyword: 'exact' | 'sure' | 'maybe';
}

export interface MeantHeading {
  keyword: string;
  kind: 'scenario' | 'background' | 'other';
  hasColon: boolean;
  isMisspelt: boolean;
  title: string;
}

/** English words that are one letter away from a keyword, and can start a sentence. */
const PLAIN_WORDS = /^(the|they|them|than|thin|gives?|giver|whet)$/;
const STARTS_LIKE_A_STEP = /^(I|we|the|an?|my)\s/;

/**
 * Longest first. Each ends in a space where its language needs one. `*` is left out, because it
 * also starts a list.
 */
function stepKeywords(language: string): string[] {
  const { given = [], when = [], then = [], and = [], but = [] } = dialects[language] ?? {};
  const keywords = [...given, ...when, ...then, ...and, ...but].filter(
    (keyword) => keyword !== '* ',
  );
  return keywords.sort((a, b) => b.length - a.length);
}

function swapsNeighbours(typed: string, word: string): boolean {
  const at = [...word].findIndex((letter, index) => letter !== typed[index]);
  return at >= 0 && typed === `${word.slice(0, at)}${word[at + 1]}${word[at]}${word.slice(at + 2)}`;
}

function withKeyword(line: string, language: string): MeantStep | undefined {
  const own = stepKeywords(language);
  for (const keyword of [...own, ...stepKeywords('en')]) {
    const word = keyword.trim();
    const [typed, rest] = [line.slice(0, word.length), line.slice(word.length)];
    if (typed.toLowerCase() !== word.toLowerCase()) continue;
    if (/^\s*:\s*\S/.test(rest))
      return {
        text: rest.replace(/^\s*:/, '').trim(),
        remedy: `Write "${word}" with no colon.`,
        keyword: 'sure',
      };
    if (word !== keyword && !/^\s/.test(rest)) continue;
    const step = (remedy: string): MeantStep => ({ text: rest.trim(), remedy, keyword: 'maybe' });
    if (!own.includes(keyword))
      return step(`"${word}" is no keyword in this file's language, "${language}".`);
    if (typed !== word) return step(`Write "${word}" in that letter case.`);
    if (!line.startsWith(keyword))
      return step(`A tab or no-break space follows "${word}". Use a plain space.`);
    return { ...step('Put a "Scenario:" line above it.'), keyword: 'exact' };
  }
  return undefined;
}

function withMistypedKeyword(line: string, language: string): MeantStep | undefined {
  const [, first = '', text = ''] = /^(\p{L}+)[:,]?\s+(.+)$/u.exec(line) ?? [];
  const typed = first.toLowerCase();
  for (const keyword of stepKeywords(language).map((word) => word.trim())) {
    const word = keyword.toLowerCase();
    const isSwap = swapsNeighbours(typed, word);
    if (!typed || (!isSwap && distance(typed, word) > 1)) continue;
    const isNoWord =
      language === 'en' && (isSwap || (word.length > 3 && STARTS_LIKE_A_STEP.test(text)));
    const isSure = isNoWord && !PLAIN_WORDS.test(typed);
    return {
      text,
      remedy: `Write "${keyword}" in place of "${first}".`,
      keyword: isSure ? 'sure' : 'maybe',
    };
  }
  return undefined;
}

/** The step that the line would be, had it been typed and placed right, and what to do. */
export function meantStep(line: string, language: string): MeantStep | undefined {
  return withKeyword(line, language) ?? withMistypedKeyword(line, language);
}

/** The heading that the line would be, had it been typed right. */
export function meantHeading(line: string, language: string): MeantHeading | undefined {
  const words = line.split(/\s+/);
  const kinds = [dialects[language], dialects.en].flatMap((dialect) => [
    ...[...(dialect?.scenarioOutline ?? []), ...(dialect?.scenario ?? [])].map((keyword) => ({
      keyword,
      // "Example" starts many a sentence.
      kind: keyword === 'Example' ? ('other' as const) : ('scenario' as const),
    })),
    ...(dialect?.background ?? []).map((keyword) => ({ keyword, kind: 'background' as const })),
    ...(dialect?.rule ?? []).map((keyword) => ({ keyword, kind: 'other' as const })),
  ]);
  for (const { keyword, kind } of kinds) {
    const count = keyword.split(' ').length;
    const [typed = ''] = words
      .slice(0, count)
      .join(' ')
      .toLowerCase()
      .split(/[:：;]/);
    const word = keyword.toLowerCase();
    const allowed = word.length < 6 ? 0 : word.length < 10 ? 1 : 2;
    if (distance(typed, word) > allowed && !swapsNeighbours(typed, word)) continue;
    const rest = words.join(' ').slice(typed.length);
    const isMisspelt = typed !== word && typed !== `${word}s`;
    return {
      keyword,
      kind,
      isMisspelt,
      hasColon: /^\s*[:：;]/.test(rest),
      title: rest.replace(/^[\s:：;]+/, ''),
    };
  }
  return undefined;
}
