// The causes of a screen's changes, and which of them have been passed. The review page runs this
// too, so it uses no Node API.
import type { Change } from './change.js';
import type { Finding } from './finding.js';

const MOST_NAMED = 3;

export interface Changed {
  changes?: Change[];
}

/** One reason why a screen differs, however many regions and lines it touches. */
export interface Cause {
  words: string;
  /** Several, where causes that differ read alike. */
  keys: string[];
  /** It has been passed on another screen. */
  seen: boolean;
  changes: Change[];
}

export const changesOf = (screens: readonly Changed[]) =>
  screens.flatMap(({ changes = [] }) => changes);

export function unseenKeys({ keys, seen, seenKeys }: Change): string[] {
  return seen ? [] : keys.filter((key) => !seenKeys?.includes(key));
}

export function seenKeysOf({ keys, seen, seenKeys = [] }: Change): string[] {
  return seen ? keys : seenKeys;
}

export const isNew = (change: Change) => unseenKeys(change).length > 0;

export function withSeenMarked<Screen extends Changed>(
  screen: Screen,
  seen: ReadonlySet<string>,
): Screen {
  const marked = (change: Change): Change => {
    const known = change.keys.filter((key) => seen.has(key));
    const isPartly = known.length < change.keys.length;
    return {
      ...change,
      seen: (known.length > 0 && !isPartly) || undefined,
      seenKeys: known.length > 0 && isPartly ? known : undefined,
    };
  };
  return { ...screen, changes: screen.changes?.map(marked) };
}

/** What a verdict means for the causes on its screen. */
export type Ruling = Changed & ({ isPass: true } | { isPass: false; pinned: readonly string[] });

/** A pass makes its causes seen, and an issue's pin makes those of its change new again. */
export function seenAfter(oldestFirst: readonly Ruling[], before: Iterable<string> = []) {
  const seen = new Set(before);
  for (const ruling of oldestFirst)
    for (const { id, keys } of ruling.changes ?? [])
      for (const key of keys)
        if (ruling.isPass) seen.add(key);
        else if (ruling.pinned.includes(id)) seen.delete(key);
  return seen;
}

/**
 * Each cause once. New ones come first, and among them those that show in the most places. A change with
 * no key, such as a speck of smoothing, has no cause.
 */
export function causesIn(changes: readonly Change[]): Cause[] {
  const wordsOf = new Map<string, string>();
  const causes = new Map<string, Cause>();
  for (const change of changes) {
    const unseen = unseenKeys(change);
    for (const [at, key] of change.keys.entries()) {
      // One cause can be worded for different elements. Its first wording stands for all.
      const words = wordsOf.get(key) ?? change.names?.[at] ?? change.summary;
      const cause = causes.get(words) ?? { words, keys: [], seen: true, changes: [] };
      if (!wordsOf.has(key)) cause.keys.push(key);
      wordsOf.set(key, words);
      causes.set(words, cause);
      cause.seen &&= !unseen.includes(key);
      if (cause.changes.at(-1) !== change) cause.changes.push(change);
    }
  }
  const rank = (cause: Cause) =>
    (cause.seen ? 2 : 0) + (cause.changes.every(({ lines }) => lines) ? 1 : 0);
  return [...causes.values()].sort(
    (a, b) => rank(a) - rank(b) || b.changes.length - a.changes.length,
  );
}

/** The new causes in a line. */
export function summarize(changes: readonly Change[]): string {
  const names = causesIn(changes).flatMap(({ words, seen }) => (seen ? [] : words));
  if (names.length === 0) return 'Only changes that have been passed already';
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join('; ') + (more > 0 ? `; and ${more} more` : '');
}

/** The changes that put the page's changed text into words. */
export const textChangesIn = (changes: readonly Change[] = []) =>
  changes.filter(({ lines, names }) => lines && names);

/** The findings, less the lines of the page's text that those changes tell of. */
export function findingsBeyond(findings: readonly Finding[], changes?: Change[]): Finding[] {
  const told = new Set(textChangesIn(changes).flatMap(({ lines = [] }) => lines));
  return findings.flatMap((finding) => {
    if (finding.kind !== 'text-change' || finding.file || told.size === 0) return finding;
    const lines = finding.lines.filter((line) => !told.has(line));
    return lines.length > 0 ? { ...finding, lines } : [];
  });
}
