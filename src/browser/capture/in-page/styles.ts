// Capture restyles elements for a moment. An adopted style sheet does that under any Content
// Security Policy.
import { MASK_COLOR } from '../../../core/mask-color.js';

/** The attribute that lists the marks on an element. */
export const MARKS = 'data-cabinet-verify';

const on = (mark: string) => `[${MARKS}~="${mark}"]`;
/** Outranks the page's own `!important` rules. */
const STRONG = ':not(#a#a#a#a)';
const NO_BACKGROUND =
  'input:is([type=checkbox], [type=radio], [type=range], [type=color]), progress, meter, svg *';

const RULES: Record<string, string> = {
  [`${on('steady')}, ${on('steady')} *`]: 'transition: none',
  [on('undrawn')]: 'opacity: 0',
  [on('nudged')]: 'translate: 0 0.004px',
  [on('layered')]: 'filter: opacity(1)',
  // A mask repaints its element in place, so whatever lies above it still shows.
  [on('painted')]:
    `background: ${MASK_COLOR}; border-color: ${MASK_COLOR}; border-image: none; border-radius: 0;
    box-shadow: none; outline: none; filter: none; color: transparent; -webkit-text-fill-color: transparent;
    -webkit-text-stroke-width: 0; text-shadow: none; text-decoration: none; object-position: -99999px -99999px`,
  [`${on('painted')} *, ${on('painted')}:is(${NO_BACKGROUND}), ${on('clear')}, ${on('lifted')}`]:
    'opacity: 0',
  // Moving its content out of the box does not work on a frame.
  [`${on('painted')}:is(iframe, embed, object)`]:
    'content-visibility: hidden; contain-intrinsic-size: 300px 150px',
  // Unlike a mask's paint, this changes nothing that a step could assert on.
  [`${on('blank')}, ${on('blank')} *`]: `mask-image: linear-gradient(transparent, transparent);
    -webkit-text-fill-color: transparent`,
  [on('hittable')]: 'pointer-events: auto',
  [`${on('invisible')}, ${on('invisible')} *`]: 'visibility: hidden',
  [on('gone')]: 'display: none',
  [on('unstuck')]: 'position: relative; inset: auto',
  [on('scrolling')]: 'scroll-snap-type: none; overflow-anchor: none',
  [on('pinned')]: 'visibility: visible; opacity: 1',
};
/** The name of the highlight that covers secrets in running text. */
export const HIGHLIGHT = 'cabinet-verify';
/** The same, for the gaps that secrets leave in a copy. */
export const COPIED_HIGHLIGHT = 'cabinet-verify-copied';

const parts = (mark: string, ...names: string[]) =>
  names.map((name) => `${on(mark)}${STRONG}::${name}`);
const PSEUDO_RULES: [selectors: string[], declarations: string][] = [
  [parts('painted', 'before', 'after', 'placeholder'), 'opacity: 0'],
  [parts('painted', 'selection', 'marker'), 'color: transparent; background: transparent'],
  [[...parts('clear', 'backdrop'), ...parts('bare', 'before', 'after')], 'opacity: 0'],
  [parts('steady', 'placeholder'), 'transition: none'],
  [parts('hittable', 'before', 'after'), 'pointer-events: auto'],
  [[`${on('held')}::-webkit-media-controls`], 'opacity: 0'],
  [
    [HIGHLIGHT, COPIED_HIGHLIGHT].map((name) => `::highlight(${name})`),
    `color: transparent; background-color: ${MASK_COLOR}; text-shadow: none`,
  ],
];

let sheet: CSSStyleSheet | undefined;
const marked = new Map<string, Set<Element>>();

export const isOwnSheet = (other: CSSStyleSheet) => other === sheet;

function addRule(selector: string, declarations: string): void {
  try {
    sheet?.insertRule(
      `${selector} { ${declarations.replaceAll(';', ' !important;')} !important }`,
      sheet.cssRules.length,
    );
  } catch {
    // This browser does not know that selector.
  }
}

export function adoptIn(root: Document | ShadowRoot): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    for (const [selector, declarations] of Object.entries(RULES))
      addRule(`:is(${selector})${STRONG}`, declarations);
    for (const [selectors, declarations] of PSEUDO_RULES)
      for (const one of selectors) addRule(one, declarations);
  }
  if (!root.adoptedStyleSheets.includes(sheet))
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

function writeMarks(element: Element): void {
  const names = [...marked].flatMap(([name, elements]) => (elements.has(element) ? name : []));
  if (names.length > 0) element.setAttribute(MARKS, names.join(' '));
  else element.removeAttribute(MARKS);
}

export function mark(name: string, elements: Iterable<Element>): void {
  const held = marked.get(name) ?? new Set();
  marked.set(name, held);
  for (const element of elements) {
    // A library that patches the DOM may have taken the attribute off.
    if ((held.has(element) && element.hasAttribute(MARKS)) || !element.isConnected) continue;
    held.add(element);
    adoptIn(element.getRootNode() as Document | ShadowRoot);
    writeMarks(element);
  }
}

export function unmark(name: string): void {
  const elements = marked.get(name) ?? [];
  marked.delete(name);
  for (const element of elements) writeMarks(element);
}

export function markedAs(name: string): ReadonlySet<Element> {
  return marked.get(name) ?? new Set();
}

/** Restyles with no transition, now and when the mark is taken off. */
export function restyle(name: string, elements: readonly Element[]): void {
  mark('steady', elements);
  mark(name, elements);
}

/** Has the browser paint elements anew. No frame is drawn meanwhile, so the focus stays. */
export function repaint(elements: readonly Element[]): void {
  restyle('invisible', elements);
  for (const element of elements) element.getBoundingClientRect();
  unmark('invisible');
}

/** Keeps elements displayed as they are, even if a `:hover` rule is all that shows them. */
export function pin(elements: readonly Element[]): void {
  for (const element of elements) {
    const { display, opacity, visibility } = getComputedStyle(element);
    const name = `display-${display.replaceAll(' ', '-')}`;
    if (opacity === '1' && visibility === 'visible') mark('pinned', [element]);
    adoptIn(document);
    if (!marked.has(name)) addRule(`:where(${on(name)})`, `display: ${display}`);
    mark(name, [element]);
  }
}

const moves = new Map<string, string>();

/** Takes away all of an element's transform but the move by `x` and `y`. */
export function straighten(element: Element, x: number, y: number): void {
  const declarations = `transform: translate(${x}px, ${y}px); rotate: none; scale: none`;
  adoptIn(document);
  if (!moves.has(declarations)) {
    moves.set(declarations, `straight-${moves.size}`);
    addRule(`${on(moves.get(declarations) as string)}${STRONG}`, declarations);
  }
  restyle(moves.get(declarations) as string, [element]);
}

export function unstraighten(): void {
  for (const name of moves.values()) unmark(name);
}

export function unmarkAll(): void {
  const steady = [...markedAs('steady')];
  for (const name of [...marked.keys()]) if (name !== 'steady') unmark(name);
  // The old styles must be back before transitions are.
  for (const element of steady) getComputedStyle(element).opacity;
  unmark('steady');
}
