import { diffLines } from 'diff';
import { groupBy } from '../../../core/collections.js';

/** One way in which a change checks less than its base did. */
export interface Reduction {
  /** Relative to the repository root. */
  file: string;
  line?: number;
  /** What was weakened, in one line. */
  summary: string;
  /** Lines that start with `-`, `+` or a space. */
  diff: string[];
}

const MOST_DIFF_LINES = 30;

/** The lines that differ, each run of them with one unchanged line on either side. */
export function diffOf(before: string, after: string): string[] {
  const ended = (text: string) => (text ? `${text.trimEnd()}\n` : '');
  const parts = diffLines(ended(before), ended(after), { ignoreWhitespace: true });
  const lines = parts.flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}`),
  );
  const shown = lines.filter((_, at) =>
    lines.slice(Math.max(0, at - 1), at + 2).some((line) => !line.startsWith(' ')),
  );
  const more = shown.length - MOST_DIFF_LINES;
  return more > 1 ? [...shown.slice(0, MOST_DIFF_LINES), `  (${more} more lines)`] : shown;
}

/** Two texts that share this part of their words are one thing, edited. */
const ALIKE = 0.6;

function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

/**
 * Finds what each earlier item has become, so that a move or a new name is not taken for a removal.
 * Each of `keys` is tried in turn on what is still unpaired. Then, given `textOf`, the most alike
 * of the rest are paired.
 */
export function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  keys: ((item: T) => string)[],
  textOf?: (item: T) => string,
): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(after);
  const pair = (old: T, now: T | undefined) => {
    if (now !== undefined && !pairs.has(old) && free.delete(now)) pairs.set(old, now);
  };
  const unpaired = () => before.filter((old) => !pairs.has(old));
  for (const keyOf of keys) {
    const byKey = groupBy(free, keyOf);
    for (const old of unpaired()) pair(old, byKey.get(keyOf(old))?.shift());
  }
  if (!textOf) return pairs;
  const withWords = (item: T) => ({ item, words: new Set(textOf(item).match(/[\p{L}\p{N}]+/gu)) });
  const candidates = [...free].map(withWords);
  const scored = unpaired()
    .map(withWords)
    .flatMap((old) =>
      candidates.map((now) => ({
        old: old.item,
        now: now.item,
        score: likeness(old.words, now.words),
      })),
    )
    .filter(({ score }) => score >= ALIKE);
  for (const { old, now } of scored.sort((a, b) => b.score - a.score)) pair(old, now);
  return pairs;
}
