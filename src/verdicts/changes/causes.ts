// Compares two records of a page's elements, to say what has happened to which element. A style
// that only follows from another, or that is inherited, is no cause of its own.
import { areaOf } from '../../core/box.js';
import { shortHash } from '../../core/hash.js';
import { layoutInWords, lookInWords, nameOf, type Restyle, restyleInWords } from './cause-words.js';
import { type Element, outlineOf, subtreeOf } from './elements.js';

/** An element with more new styles than this has a new look, which is one cause. */
const MOST_STYLES_NAMED = 3;
const INHERITED =
  /^(color|font-.*|line-height|letter-spacing|text-(align|shadow|transform)|white-space|fill|stroke|visibility)$/;
const LAYOUT = /^(display|margin|padding|gap)$/;
const TAKES_ROOM =
  /^(font-.*|line-height|letter-spacing|text-(align|transform)|white-space|offset|transform|border(-top|-bottom)?)$/;
const SHAPES_LINES = /^(font-size|line-height|text-align|white-space)$/;
/** These are about one element. The same style on another is another matter. */
const HIDES = /^(visibility|opacity|clipping|clip-path)$/;
/** They draw text or shapes that are not children of theirs. */
const DRAWS_ITSELF = /^(input|select|textarea|button|li|summary|svg|path|circle|rect|use|img)$/;

export interface Cause {
  words: string;
  /** Equal for the same change to any element of this tag, on any screen. */
  key: string;
  /**
   * `paint` changes the element's own pixels, `whole` is an element that has come or gone, and
   * `layout` only moves things.
   */
  kind: 'paint' | 'whole' | 'layout';
  /** It can push other elements aside. */
  takesRoom: boolean;
  before?: Element;
  after?: Element;
}

export type Twins = ReadonlyMap<Element, Element>;

/** What the page's text knows of an element's content, by that content's checksum. */
export interface KnownText {
  editOf(was: number, now: number): Pick<Cause, 'key' | 'words'> | undefined;
  textOf(content: number): string | undefined;
}

const NO_TEXT: KnownText = { editOf: () => undefined, textOf: () => undefined };

const numbersIn = (value = '') => (value.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);

function growthOfFont(now: Element, was: Element): number {
  const [before = 1, after = 1] = [was, now].flatMap(({ styles }) =>
    numbersIn(styles.get('font-size')),
  );
  return after / before;
}

/** As lengths in `em` do. */
function growsBy({ was, now }: Restyle, factor: number): boolean {
  const [before, after] = [numbersIn(was), numbersIn(now)];
  return (
    factor !== 1 &&
    before.length > 0 &&
    before.length === after.length &&
    was.replace(/-?[\d.]+px/g, '') === now.replace(/-?[\d.]+px/g, '') &&
    before.every((length, at) => {
      const grown = after[at] ?? 0;
      return grown === length || Math.abs(length * factor - grown) < 0.06;
    })
  );
}

function followsFromAnother(restyle: Restyle, now: Element, was: Element, twins: Twins): boolean {
  const { property } = restyle;
  const [oldColor = '', color = ''] = [was, now].map(({ styles }) => styles.get('color'));
  if (property !== 'color' && restyle.was.replaceAll(oldColor, color) === restyle.now) return true;
  if (property !== 'font-size' && growsBy(restyle, growthOfFont(now, was))) return true;
  // A border's sides are noted for when they differ from each other.
  if (/^border-(top|bottom)$/.test(property)) return now.styles.get('border') === restyle.now;
  if (property === 'border') {
    const hasSide = ['border-top', 'border-bottom'].some(
      (side) => was.styles.get(side) !== now.styles.get(side),
    );
    return hasSide && restyle.now === '';
  }
  // The children of a flex or grid box are made blocks.
  const [isItem, wasItem] = [now, was].map(({ parent }) =>
    /flex|grid/.test(parent?.styles.get('display') ?? ''),
  );
  const isBlockified = property === 'display' && (isItem ? restyle.now : restyle.was) === 'block';
  return isBlockified && isItem !== wasItem && twins.get(now.parent as Element) === was.parent;
}

function restyleOf(now: Element, was: Element, property: string): Restyle {
  const value = now.styles.get(property) ?? '';
  return { property, was: was.styles.get(property) ?? value, now: value };
}

/** The outermost element that an inherited style comes from, with its own before and after. */
function sourceOf(element: Element, restyle: Restyle, twins: Twins): [Element, Restyle] {
  let { parent } = element;
  while (parent && !twins.has(parent)) parent = parent.parent;
  const oldParent = parent && twins.get(parent);
  if (!parent || !oldParent || !INHERITED.test(restyle.property)) return [element, restyle];
  const above = restyleOf(parent, oldParent, restyle.property);
  const isInherited =
    (above.was === restyle.was && above.now === restyle.now) ||
    (restyle.property === 'font-size' && growsBy(restyle, growthOfFont(parent, oldParent)));
  return isInherited ? sourceOf(parent, above, twins) : [element, restyle];
}

function contentCause(now: Element, was: Element, text: KnownText): Cause {
  const what = /^(img|path)$/.test(now.tag) ? 'picture' : 'text';
  return {
    ...{ before: was, after: now, kind: 'paint', takesRoom: true },
    words: `${what} of \`${now.name}\``,
    key: `${now.tag} ${was.content} ${now.content}`,
    ...text.editOf(was.content, now.content),
  };
}

function styleCauses(now: Element, was: Element, twins: Twins): Cause[] {
  const restyles = [...now.styles.keys()]
    .map((property) => restyleOf(now, was, property))
    .filter((one) => one.was !== one.now && !followsFromAnother(one, now, was, twins));
  const elements = { before: was, after: now };
  const paints = restyles.filter(({ property }) => !LAYOUT.test(property));
  const own = paints.filter(
    (one) => !HIDES.test(one.property) && sourceOf(now, one, twins)[0] === now,
  );
  const look = own.length > MOST_STYLES_NAMED ? own : [];
  const painted = paints
    .filter((one) => !look.includes(one))
    .flatMap((one): Cause | [] => {
      const [source, restyle] = sourceOf(now, one, twins);
      const { property } = restyle;
      const subject = HIDES.test(property) ? outlineOf(source) : source.tag;
      // A box that only hands a style on to its children draws nothing with it.
      const draws =
        !INHERITED.test(property) ||
        property === 'visibility' ||
        now.content !== 0 ||
        DRAWS_ITSELF.test(now.tag) ||
        now.children.length === 0;
      if (!draws && !SHAPES_LINES.test(property)) return [];
      return {
        ...elements,
        kind: draws ? 'paint' : 'layout',
        takesRoom: TAKES_ROOM.test(property),
        words: restyleInWords(source, restyle),
        key: `${/^(html|body|main)$/.test(subject) ? 'page' : subject} ${Object.values(restyle)}`,
      };
    });
  if (look.length > 0) {
    const key = `${now.tag} ${look.map((one) => Object.values(one)).join(' ')}`;
    painted.unshift({
      ...elements,
      kind: 'paint',
      takesRoom: true,
      words: lookInWords(now, look),
      key,
    });
  }
  const layout = restyles.filter(({ property }) => LAYOUT.test(property));
  if (layout.length === 0) return painted;
  const key = `${now.tag} ${layout.map(Object.values)}`;
  return [
    ...painted,
    { ...elements, kind: 'layout', takesRoom: true, words: layoutInWords(now, layout), key },
  ];
}

/** The outermost of the elements that only one record has. `paired` are the others. */
function wholeCauses(
  elements: readonly Element[],
  paired: ReadonlySet<Element>,
  when: 'before' | 'after',
  text: KnownText,
): Cause[] {
  const counts = new Map<string, number>();
  const isWrapper = (element: Element) => subtreeOf(element).some((one) => paired.has(one));
  const verb = when === 'after' ? 'added' : 'removed';
  return elements.flatMap((element): Cause | [] => {
    const { parent } = element;
    if (paired.has(element) || !parent || !isWrapper(parent)) return [];
    const styleOf = ({ styles }: Element) => [...styles.values()];
    if (isWrapper(element) && element.content === 0) {
      const key = `wrapper ${verb} ${element.name} ${styleOf(element)}`;
      const words = `a new layout of ${nameOf(element)}`;
      return { [when]: element, kind: 'layout', takesRoom: true, key, words };
    }
    const inside = subtreeOf(element).filter((one) => !paired.has(one));
    // Text for screen readers is a speck, and the page's text tells of it.
    if (inside.every(({ box }) => areaOf(box) <= 1)) return [];
    const look = shortHash(
      JSON.stringify(inside.map((one) => [one.name, one.content, styleOf(one), one.box.height])),
    );
    // A banner that one screen has twice must not pass for the banner that all have once.
    const nth = counts.set(look, (counts.get(look) ?? 0) + 1).get(look);
    const said = inside.map(({ content }) => text.textOf(content)).find(Boolean);
    return {
      ...{ [when]: element, kind: 'whole', takesRoom: true, key: `${verb} ${look} ${nth}` },
      words: `${said ?? nameOf(element)} was ${verb}`,
    };
  });
}

export function causesBetween(
  before: readonly Element[],
  after: readonly Element[],
  twins: Twins,
  text = NO_TEXT,
): Cause[] {
  return [
    ...[...twins].flatMap(([now, was]) => [
      ...(now.content === was.content ? [] : [contentCause(now, was, text)]),
      ...styleCauses(now, was, twins),
    ]),
    ...wholeCauses(after, new Set(twins.keys()), 'after', text),
    ...wholeCauses(before, new Set(twins.values()), 'before', text),
  ];
}
