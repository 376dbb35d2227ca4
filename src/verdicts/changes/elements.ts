// A page's recorded elements, and which of them are the same element in two records.
import { diffArrays } from 'diff';
import type { Box } from '../../core/box.js';
import { groupBy } from '../../core/collections.js';
import type { ElementRecord } from '../../core/element-record.js';
import { shortHash } from '../../core/hash.js';

const MOST_EDITS = 1500;

export interface Element {
  index: number;
  name: string;
  tag: string;
  depth: number;
  box: Box;
  styles: Map<string, string>;
  content: number;
  selectors: string[];
  parent?: Element;
  children: Element[];
}

export function elementsOf({ properties, styles, elements, selectors }: ElementRecord): Element[] {
  const maps = styles.map(
    (values) => new Map(properties.map((property, at) => [property, values[at] ?? ''])),
  );
  const open: Element[] = [];
  return elements.map(([depth, name, x, y, width, height, style, content], index) => {
    const tag = /^[\w-]+/.exec(name)?.[0] ?? '';
    const box = { x, y, width, height };
    open[depth] = {
      index,
      name,
      tag,
      depth,
      box,
      styles: maps[style] ?? new Map(),
      content,
      selectors: selectors?.[index] ?? [],
      parent: open[depth - 1],
      children: [],
    };
    open[depth - 1]?.children.push(open[depth]);
    return open[depth];
  });
}

export function isWithin(element: Element | undefined, root: number): boolean {
  return element !== undefined && (element.index === root || isWithin(element.parent, root));
}

/** The element, then all that it holds. */
export function subtreeOf(element: Element): Element[] {
  return [element, ...element.children.flatMap(subtreeOf)];
}

const outlines = new WeakMap<Element, string>();

/** Equal for two elements with the same names and content all the way down. */
export function outlineOf(element: Element): string {
  const { name, content, children } = element;
  const own = `${name} ${content}`;
  if (children.length === 0) return own;
  if (!outlines.has(element)) outlines.set(element, shortHash(`${own} ${children.map(outlineOf)}`));
  return outlines.get(element) as string;
}

type Pair = [now: Element, was: Element];

/** What an element is known by. Undefined if it has no such mark. */
type Mark = (element: Element) => string | undefined;

const nameAndContent = ({ name, content }: Element) => `${name} ${content}`;
const ownContent: Mark = ({ content }) => (content === 0 ? undefined : String(content));
const chosenName: Mark = ({ name, tag }) => (name === tag ? undefined : name);

/** The surest first. Depth counts only at the end, since a new wrapper changes it for all inside. */
const MARKS: Mark[] = [
  outlineOf,
  nameAndContent,
  ({ name }) => name,
  ownContent,
  ({ tag, depth }) => `${tag} ${depth}`,
];

/** Pairs the elements that keep their order, and tries the next mark on each gap. */
function aligned(before: Element[], after: Element[], [mark, ...looser]: Mark[]): Pair[] {
  if (!mark || before.length * after.length === 0) return [];
  const marks = new Map([...before, ...after].map((element) => [element, mark(element)]));
  const comparator = (was: Element, now: Element) =>
    marks.get(was) !== undefined && marks.get(was) === marks.get(now);
  const parts = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS });
  if (!parts) return aligned(before, after, looser);
  let oldAt = 0;
  return parts.flatMap(({ value, added, removed }, at) => {
    if (added) return [];
    const old = before.slice(oldAt, oldAt + value.length);
    oldAt += value.length;
    if (!removed) return value.map((now, index): Pair => [now, old[index] as Element]);
    return parts[at + 1]?.added ? aligned(old, parts[at + 1]?.value ?? [], looser) : [];
  });
}

/** Pairs the elements whose mark each side has once, wherever they stand. */
function uniquelyMarked(before: Element[], after: Element[], mark: Mark): Pair[] {
  const [was, is] = [before, after].map((all) => groupBy(all, (element) => mark(element) ?? ''));
  return [...(is ?? [])].flatMap(([key, [now, ...others]]): Pair[] => {
    const [old, ...oldOthers] = was?.get(key) ?? [];
    return key && now && old && others.length + oldOthers.length === 0 ? [[now, old]] : [];
  });
}

/** Each of today's elements, with the one in the baseline that it is. */
export function twinsOf(before: Element[], after: Element[]): Map<Element, Element> {
  const twins = new Map<Element, Element>();
  const taken = new Set<Element>();
  const pairUp = (find: (was: Element[], is: Element[]) => Pair[]) => {
    const left = (all: Element[]) => all.filter((element) => !taken.has(element));
    for (const [now, was] of find(left(before), left(after))) {
      if (taken.has(now) || taken.has(was)) continue;
      twins.set(now, was);
      taken.add(now).add(was);
    }
  };
  const withInsides = ([now, was]: Pair) => {
    const inside = subtreeOf(was);
    return subtreeOf(now).map((element, at): Pair => [element, inside[at] as Element]);
  };
  // What is plainly the same goes first, so that a block which has moved misleads no alignment.
  const blockMark: Mark = (element) =>
    element.children.length > 0 ? outlineOf(element) : undefined;
  pairUp((was, is) => uniquelyMarked(was, is, blockMark).flatMap(withInsides));
  pairUp((was, is) => uniquelyMarked(was, is, (one) => chosenName(one) && nameAndContent(one)));
  pairUp((was, is) => aligned(was, is, MARKS));
  for (const mark of [ownContent, chosenName]) pairUp((was, is) => uniquelyMarked(was, is, mark));
  pairUp((was, is) => aligned(was, is, [ownContent]));
  return new Map([...twins].sort(([a], [b]) => a.index - b.index));
}
