// Whether an edited assertion, of a test or a walkthrough, lets more through than it did.
import { surplus } from '../../../core/collections.js';
import type { Changes } from '../../../system/changes.js';
import type { Expectation } from '../../scan/expectation.js';
import { isDocument, isTestFile } from '../../scan/file-kinds.js';

/** The words of the lines that a change takes out of the app's source, and puts into it. */
export type Rewording = () => { removed: Set<string>; added: Set<string> };

const STRENGTHS = ['vague', 'state', 'partial', 'exact'];
const CONTAINING = /(?:object|array)Containing/;
const WILDCARD = /\.[*+]|\\[dwsDWS]|\bany(?:thing)?\(/;
const LOWER_BOUND = /greater|atLeast|above|^>/i;
const UPPER_BOUND = /less|atMost|below|^</i;

/** Every number is the same word, since another amount is no looser than the last. */
function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? []).map((word) =>
    /\p{N}/u.test(word) ? '0' : word,
  );
}

export function rewordingIn(changes: Pick<Changes, 'files' | 'before' | 'after'>): Rewording {
  const read = () => {
    const isApp = (file: string) =>
      !isTestFile(file) && !isDocument(file) && !/(^|\/)flows\/.*\.(ya?ml|json)$/i.test(file);
    const files = changes.files.filter(({ path }) => isApp(path));
    const [before = [], after = []] = (['before', 'after'] as const).map((side) =>
      files.flatMap((file) => changes[side](file)?.split('\n') ?? []),
    );
    const wordsOnlyIn = (these: string[], those: string[]) =>
      new Set(surplus(these, those).flatMap(wordsOf));
    return { removed: wordsOnlyIn(before, after), added: wordsOnlyIn(after, before) };
  };
  let known: ReturnType<Rewording> | undefined;
  return () => (known ??= read());
}

/** Other words are an honest update only where the app's source has changed in the same way. */
function matchesMore(old: Expectation, now: Expectation, rewording: Rewording): boolean {
  const hasMore = (pattern: RegExp) =>
    now.expected.split(pattern).length > old.expected.split(pattern).length;
  if (hasMore(/\|/)) return true;
  const [before, after] = [wordsOf(old.expected), wordsOf(now.expected)];
  const [gone, come] = [surplus(before, after), surplus(after, before)];
  // What must be absent rules out more by being shorter.
  const [lost, gained] = now.isNegated ? [come, gone] : [gone, come];
  // With every word kept, it is looser only if a part of the value has come to stand for the whole.
  if (lost.length === 0)
    return hasMore(CONTAINING) && gained.every((word) => /^expect$|containing$/.test(word));
  if (gained.length === 0 || lost.includes('0') || hasMore(WILDCARD)) return true;
  const { removed, added } = rewording();
  return !gone.every((word) => removed.has(word)) || !come.every((word) => added.has(word));
}

function isLooser(old: Expectation, now: Expectation, rewording: Rewording): boolean {
  const [before = 0, after = 0] = [old, now].map(({ strength }) => STRENGTHS.indexOf(strength));
  // An exact comparison that only gains a field is no looser for a wildcard in that field.
  if (after < before && old.matcher === now.matcher && now.strength === 'partial' && !now.isNegated)
    return now.expected.startsWith('/') || matchesMore(old, now, rewording);
  if (before !== after || now.strength !== 'partial') return after < before;
  if (old.isNegated !== now.isNegated) return now.isNegated;
  const [was = 0, is = 0] = [old, now].map(({ matcher }) =>
    LOWER_BOUND.test(matcher) ? 1 : UPPER_BOUND.test(matcher) ? -1 : 0,
  );
  if (was === 0 && is === 0) return matchesMore(old, now, rewording);
  if (was !== is) return true;
  const isAsTight =
    is * (Number(now.expected) - Number(old.expected)) * (now.isNegated ? -1 : 1) >= 0;
  return old.expected !== now.expected && !isAsTight;
}

/** Those of the `lost` expectations whose place only looser ones have taken. */
export function loosened(
  lost: Expectation[],
  gained: Expectation[],
  rewording: Rewording,
): Expectation[] {
  const onOtherSubjects = gained.filter(
    (now) => !lost.some(({ subject }) => subject === now.subject),
  );
  return lost.filter((old) => {
    const same = gained.filter(({ subject }) => subject === old.subject);
    if (same.length > 0) return same.every((now) => isLooser(old, now, rewording));
    return (
      onOtherSubjects.length > 0 && onOtherSubjects.every((now) => isLooser(old, now, rewording))
    );
  });
}
