// CSS selectors with no generated name in them.
import { matchesOf } from './matching.js';

const WORDS = /^[a-z][a-z_-]+$/i;
const FROM_A_TOOL =
  /^(css|sc|jss|jsx|svelte|emotion|ng|radix|headlessui|react-aria)-|__(?=[\w-]{5,8}$).*[a-z][A-Z]|[a-z][A-Z]{2}/;
const STATE =
  /(^|[-_])(is|has|mod)-|active|current|selected|focus|hover|open|checked|disabled|dirty|touched|visible/i;
const TELLING_ATTRIBUTES = [
  'name',
  'title',
  'aria-label',
  'alt',
  'data-test',
  'data-cy',
  'data-qa',
  'data-command',
  'href',
];
const LONGEST_VALUE = 60;

/** A long number or a hash is new at each visit. */
export const looksGenerated = (value: string) =>
  /\d{4}|(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7}/i.test(value);

/** As styled-components makes them: a few letters, of any case. */
const isScrambled = (name: string) =>
  /^[a-z]{5,7}$/i.test(name) && !/^[a-z]{3,}([A-Z][a-z]{2,})?$|^[A-Z][a-z]+$/.test(name);

function isWritten(name: string): boolean {
  return WORDS.test(name) && !FROM_A_TOOL.test(name) && !isScrambled(name);
}

/**
 * Those that say something of the element itself, the most telling first. Any of them may match
 * others too.
 */
export function ownSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const withAttribute = (name: string, prefix: string) => {
    const value = element.getAttribute(name);
    const isSteady =
      value && value.length <= LONGEST_VALUE && !/[\n"\\]/.test(value) && !looksGenerated(value);
    return isSteady ? [`${prefix}[${name}="${value}"]`] : [];
  };
  const id = element.getAttribute('id') ?? '';
  const classes = [...element.classList].filter((name) => isWritten(name) && !STATE.test(name));
  return [
    ...withAttribute('data-testid', ''),
    ...(isWritten(id) ? [`#${id}`] : []),
    ...TELLING_ATTRIBUTES.flatMap((name) => withAttribute(name, tag)),
    ...classes.toReversed().map((name) => `.${name}`),
    tag,
  ];
}

const findsOnly = (selector: string, element: Element) => {
  const found = matchesOf({ selector });
  return found.length === 1 && found[0] === element;
};

/** One that matches nothing else, if need be by way of an ancestor. */
export function uniqueSelector(element: Element): string | undefined {
  const own = ownSelectors(element);
  const alone = own.find((selector) => findsOnly(selector, element));
  if (alone) return alone;
  for (
    let above = element.parentElement;
    above && above !== document.body;
    above = above.parentElement
  ) {
    const scope = above;
    const inner = own.find((selector) => scope.querySelectorAll(selector).length === 1);
    if (!inner) return undefined;
    const outer = ownSelectors(scope).find((selector) =>
      findsOnly(`${selector} ${inner}`, element),
    );
    if (outer) return `${outer} ${inner}`;
  }
  return undefined;
}

/** Where nothing else tells the element apart, it goes by its place among its like. */
export function selectorFor(element: Element): string {
  const [like = '*'] = ownSelectors(element);
  return (
    uniqueSelector(element) ?? `${like} >> nth=${matchesOf({ selector: like }).indexOf(element)}`
  );
}
