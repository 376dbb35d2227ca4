// How a typed answer is read, at the terminal and on the review page alike.
import type { Choice } from './question.js';

/**
 * The first word, and the rest. "n/a", "p.s." and "I'm" are one word each, so none is taken for a
 * verdict.
 */
function splitFirstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] =
    /^(\p{L}+(?:['’/.-][\p{L}\p{N}]+)*)(?![\p{L}\p{N}_])(.*)$/su.exec(text.trim()) ?? [];
  return [word.toLowerCase(), rest.replace(/^[.,:;!?)…]*\s*(?:[-–—:]+(?:\s+|$))?/u, '').trim()];
}

/** The choice that the text's whole first word picks, if any, and the note that follows it. */
export function leadingChoice(
  text: string,
  choices: readonly Choice[],
): { choice: Choice; notes: string } | undefined {
  const [word, notes] = splitFirstWord(text);
  const choice = choices.find(({ key, value, words }) =>
    [key.toLowerCase(), value.toLowerCase(), ...words].includes(word),
  );
  return choice && { choice, notes };
}
