import { openedFence } from '../../task-list/fence.js';

/**
 * Stands where quoted text or code was, so that the words on either side do not join into a phrase.
 */
const GAP = ' … ';

const QUOTED = [
  /(`+)[^`]{1,2000}\1/g,
  /(?<!\d)"[^"]{0,2000}"/g,
  /[“„«][^“”«»]{0,2000}[”“»]/g,
  // An apostrophe inside a word neither opens nor closes a quotation.
  /(?<![\p{L}\p{N}])'(?:[^'\n]|(?<=\p{L})'(?=\p{L})){1,500}'(?![\p{L}\p{N}])/gu,
];

/** A pasted log can be megabytes long. What is asked for stands at its start or its end. */
const EDGE_CHARS = 10_000;

/** A line that ends on one of these words was wrapped, and its sentence goes on. */
const WRAPPED_LINE = /\b(run|keep|iterate|until|don't|not|never|to|the|and) ?\n ?(?=\p{L})/gu;

const CONTRACTIONS: [RegExp, string][] = [
  [/\b(?:do not|dont)\b/g, "don't"],
  [/\b(it|that) is\b/g, "$1's"],
  [/(?<![\p{L}\p{N}])'?till?\b/gu, 'until'],
];

/**
 * Lower case, straight apostrophes, single spaces, and one spelling for "do not", "it is" and
 * "till".
 */
export function normalise(text: string): string {
  const plain = text
    .replace(/[‘’ʼ´]/g, "'")
    .toLowerCase()
    .replace(/[^\S\n]+/g, ' ');
  return CONTRACTIONS.reduce((result, [from, to]) => result.replace(from, to), plain);
}

function withoutBlocks(text: string): string {
  let closesFence: ReturnType<typeof openedFence>;
  const lines = text.split(/\r\n?|\n/).map((line) => {
    if (closesFence) {
      if (closesFence(line)) closesFence = undefined;
      return '';
    }
    closesFence = openedFence(line);
    return closesFence || /^\s*>/.test(line) ? '' : line;
  });
  return lines.join('\n');
}

/** What a request says in its own voice, normalised: no code, no quotations. */
export function sentencesOf(request: string): string[] {
  const text = withoutBlocks(request.normalize('NFC'));
  const edges =
    text.length > 2 * EDGE_CHARS
      ? `${text.slice(0, EDGE_CHARS)}\n${text.slice(-EDGE_CHARS)}`
      : text;
  return QUOTED.reduce((rest, quoted) => rest.replace(quoted, GAP), normalise(edges))
    .replace(WRAPPED_LINE, '$1 ')
    .split(/(?<=[.!?;])\s+|\n/)
    .map((sentence) =>
      sentence
        .replace(/^\s*(?:[-*+•]|\d+[.)])(?:\s|$)|\*+|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}])/gu, '')
        .replace(/ +/g, ' ')
        .trim(),
    )
    .filter(Boolean);
}

/** Matches any of the alternatives, which are separated by commas, as whole words. */
export function anyOf(alternatives: string, flags = ''): RegExp {
  const choice = alternatives.trim().split(/,\s+/).join('|');
  return new RegExp(`(?<![\\w'/-])(?:${choice})(?![\\w'/-]|\\.\\w)`, flags);
}

export const CLAUSE_BREAK = /[,:()[\]—–]| - |\.{3}/;
export const NEGATION = anyOf(
  `no, not, never, \\w+n't, cannot, without, avoid, instead of, rather than`,
);

const COURTESY =
  /^(?:(?:please|pls|ok|okay|so|now|and|but|also|just|hey|hi|then|first|quick question)\b[,:]? )*/;
const POLITE_ORDER =
  /^(?:(?:can|could|would|will) (?:you|we)|why (?:don't (?:you|we)|not)) (?:please |just |also )*/;
const ASKS = new RegExp(
  `^${
    anyOf(`what(?:'s)?, why, how(?:'s)?, where(?:'s)?, which, who(?:'s)?, when (?:does|did|do|is|was|will|should),
    is(?:n't)?, are(?:n't)?, was, were, does(?:n't)?, did(?:n't)?, do (?:i|we|you|they), (?:should|shall|can|could|would|will) \\w+,
    explain, describe, summari[sz]e, tell me, show me, give me, list, walk me through, help me understand, i wonder`)
      .source
  }`,
);

/** A sentence less its "please" and "could you". */
export function withoutCourtesy(sentence: string): string {
  return sentence.replace(COURTESY, '').replace(POLITE_ORDER, '');
}

/** Asks for an answer, not for work. "Could you add a filter?" asks for work. */
export function isQuestion(sentence: string): boolean {
  return ASKS.test(withoutCourtesy(sentence));
}
