// Rewrites selectors so that a copy needs none of the page's names, attribute values or states.
// Each class, attribute test and state becomes a numbered class, which has the same specificity.

const NAME = String.raw`(?:[\w-]|[^\0-\x7f]|\\[0-9a-f]{1,6} ?|\\.)+`;
const PART = new RegExp(
  String.raw`\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]|:state\(${NAME}\)|[.#]${NAME}|::?${NAME}\(?|\\.|[(),]`,
  'gi',
);
/** These work in the copy as they are. The pointer is really there. */
const LIVE = /^:(hover|host|root|scope|visited)$|\($/;

/** Each part that is not a tag or a combinator, with how many brackets it lies in. */
function* partsOf(selector: string): Generator<{ text: string; at: number; depth: number }> {
  let depth = 0;
  for (const { 0: text, index: at } of selector.matchAll(PART)) {
    if (text === ')') depth--;
    yield { text, at, depth };
    if (text.endsWith('(') && !text.endsWith('\\(')) depth++;
  }
}

export function splitList(list: string): string[] {
  const commas = [...partsOf(list)].filter(({ text, depth }) => text === ',' && depth === 0);
  const ends = [...commas.map(({ at }) => at), list.length];
  return ends.map((end, at) => list.slice((ends[at - 1] ?? -1) + 1, end).trim());
}

/** The selector of the element that a rule styles, or whose pseudo-element it styles. */
export function withoutPseudoElement(selector: string): string {
  const pseudo = [...partsOf(selector)].find(({ text, depth }) => /^::/.test(text) && depth === 0);
  return selector.slice(0, pseudo?.at).replace(/(^|[\s>+~])$/, '$1*');
}

/** The classes that some element must have for the selector to match. */
export function neededClasses(selector: string): string[] {
  return [...partsOf(selector)].flatMap(({ text, depth }) =>
    text.startsWith('.') && depth === 0 ? text : [],
  );
}

export class Names {
  /** By the simple selector that each stands for. */
  readonly classes = new Map<string, string>();
  readonly ids = new Map<string, string>();

  /** Takes the id as a selector spells it, without the `#`. */
  idFor(id: string): string {
    if (!this.ids.has(id)) this.ids.set(id, `i${this.ids.size.toString(36)}`);
    return this.ids.get(id) as string;
  }

  rewrite(selector: string): string {
    let [result, copied, isOnPseudoElement] = ['', 0, false];
    for (const { text, at, depth } of partsOf(selector)) {
      if (depth === 0 && /^(::|,)/.test(text)) isOnPseudoElement = text !== ',';
      const isFrozen = /^([.#[]|:(?!:))/.test(text) && !LIVE.test(text.replace(/\\\($/, ''));
      if (!isFrozen || (isOnPseudoElement && text.startsWith(':'))) continue;
      const name = text.startsWith('#') ? `#${this.idFor(text.slice(1))}` : this.classFor(text);
      result += selector.slice(copied, at) + name;
      copied = at + text.length;
    }
    return result + selector.slice(copied);
  }

  private classFor(simple: string): string {
    if (!this.classes.has(simple)) this.classes.set(simple, `c${this.classes.size.toString(36)}`);
    return `.${this.classes.get(simple)}`;
  }
}
