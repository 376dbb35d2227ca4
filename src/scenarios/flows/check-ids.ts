// A check with no id of its own is named after what it looks at, never after its position. So
// adding a step above it does not hand its verdicts to another check.
import { shortHash } from '../../core/hash.js';
import { decode } from './quoting.js';
import type { Phrase } from './verbs/index.js';

const LONGEST_ID = 40;

/** Lower-case words joined by `-`, with accents in one spelling. */
export function slug(text: string): string {
  return (
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join('-');
}

export function isCheck({ form }: Phrase): boolean {
  return form === 'verify' || form === 'ask' || form === 'askAbout';
}

/**
 * An assert's id leaves out what it expects, so that the id outlives a change of wording on the
 * page.
 */
export function derivedId({ values: [question = ''], claims }: Phrase): string {
  const [claim] = claims ?? [];
  const kind = claim?.form.replace(/^text(?=.)/, '').replace(/\B[A-Z]/g, ' $&');
  return questionId(decode(claim ? [...(claim.target?.values ?? []), kind].join(' ') : question));
}

/** A short id that is made of the given words. */
export function questionId(words: string): string {
  const whole = slug(words);
  if (whole && whole.length <= LONGEST_ID) return whole;
  const start = [...whole]
    .slice(0, LONGEST_ID - 4)
    .join('')
    .replace(/-[^-]*$/, '');
  return `${start || 'ask'}-${shortHash(whole || words, 4)}`;
}

export function withId(phrase: Phrase, id: string): Phrase {
  const [question, ...rest] = phrase.values;
  return { ...phrase, values: phrase.form === 'verify' ? [id] : [`${id} ${question}`, ...rest] };
}

/**
 * Hands out ids, adding `-2`, `-3` ... to one that is taken. `reserved` are those that their owners
 * will ask for.
 */
export function idDispenser(
  reserved: ReadonlySet<string>,
): (wanted: string, isOwn: boolean) => string {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return (wanted, isOwn) => {
    let id = wanted;
    while (taken.has(id) || (reserved.has(id) && !(isOwn && id === wanted))) {
      counts.set(wanted, (counts.get(wanted) ?? 1) + 1);
      id = `${wanted}-${counts.get(wanted)}`;
    }
    taken.add(id);
    return id;
  };
}
