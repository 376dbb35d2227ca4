// Compares two records of a page's elements, to say which element a changed region belongs to and
// what happened to it.
import { diffArrays } from 'diff';
import type { Box } from '../../core/box.js';
import type { ElementRecord } from '../../core/element-record.js';

const MOST_EDITS = 1500;
const LONGEST_VALUE = 40;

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
}

export interface Cause {
  words: string;
  /**
   * Equal for the same change to any element of this tag. One that was added or removed has none.
   */
  key?: string;
  property?: string;
  before?: Element;
  after?: Element;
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
    };
    return open[depth];
  });
}

export function isWithin(element: Element | undefined, root: number): boolean {
  return element !== undefined && (element.index === root || isWithin(element.parent, root));
}

/**
 * Each of today's elements with the baseline that it is: first by its name and content, then by its
 * tag alone.
 */
function matched(
  before: Element[],
  after: Element[],
  byTag = false,
): [now: Element, was: Element][] {
  const comparator = (a: Element, b: Element) =>
    a.depth === b.depth && (byTag ? a.tag === b.tag : a.name === b.name && a.content === b.content);
  const parts = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS }) ?? [];
  let oldAt = 0;
  return parts.flatMap(({ value, added, removed }, at) => {
    if (added) return [];
    const old = before.slice(oldAt, oldAt + value.length);
    oldAt += value.length;
    if (!removed)
      return value.map((now, index): [Element, Element] => [now, old[index] as Element]);
    return !byTag && parts[at + 1]?.added ? matched(old, parts[at + 1]?.value ?? [], true) : [];
  });
}

export function twinsOf(before: Element[], after: Element[]): Map<Element, Element> {
  return new Map(matched(before, after));
}

function shortValue(value: string): string {
  const hex = (_: string, ...channels: string[]) =>
    `#${channels
      .slice(0, 3)
      .map((channel) => Number(channel).toString(16).padStart(2, '0'))
      .join('')}`;
  const text = value
    .replaceAll('rgba(0, 0, 0, 0)', 'transparent')
    .replace(/rgb\((\d+), (\d+), (\d+)\)/g, hex);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text || 'mixed';
}

export function causesBetween(before: Element[], after: Element[]): Cause[] {
  const pairs = twinsOf(before, after);
  const kept = new Set(pairs.values());
  const causes: Cause[] = [];
  const sourceOf = (now: Element, property: string): Element => {
    const { parent } = now;
    const inherits = (one?: Element, other?: Element) =>
      one && one.styles.get(property) === other?.styles.get(property);
    return parent && inherits(parent, now) && inherits(pairs.get(parent), pairs.get(now))
      ? sourceOf(parent, property)
      : now;
  };
  for (const [now, was] of pairs) {
    const elements = { before: was, after: now };
    if (now.content !== was.content) {
      const what = /^(img|path)$/.test(now.tag) ? 'picture' : 'text';
      causes.push({
        ...elements,
        words: `${what} of \`${now.name}\``,
        key: `${now.tag} ${was.content} ${now.content}`,
      });
    }
    for (const [property, value] of now.styles) {
      const old = was.styles.get(property) ?? value;
      // A border's sides are noted for when they differ from each other.
      if (
        old === value ||
        (/^border-(top|bottom)$/.test(property) && now.styles.get('border') === value)
      )
        continue;
      const source = sourceOf(now, property);
      const words = `${property} of \`${source.name}\`, ${shortValue(old)} to ${shortValue(value)}`;
      causes.push({
        ...elements,
        property,
        words,
        key: `${source.tag} ${property} ${old} ${value}`,
      });
    }
  }
  for (const now of after)
    if (!pairs.has(now) && now.parent && pairs.has(now.parent))
      causes.push({ after: now, words: `\`${now.name}\` was added` });
  for (const was of before)
    if (!kept.has(was) && was.parent && kept.has(was.parent))
      causes.push({ before: was, words: `\`${was.name}\` was removed` });
  return causes;
}
