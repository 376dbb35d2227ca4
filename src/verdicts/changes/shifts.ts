// The record has only the main styles. A box that has changed its size or place, with no recorded
// cause near it, has a cause of its own, such as a new `width`.
import { nameOf } from './cause-words.js';
import type { Cause, Twins } from './causes.js';
import { type Element, outlineOf } from './elements.js';

/** Boxes are rounded to whole pixels, and each edge by itself. */
const ROUNDING = 2;

/** More than a line or two of text that now wraps beside it. */
const MOST_SPARE = 64;

const differs = (one: number, other: number) => Math.abs(one - other) > ROUNDING;

export function hasMoved({ box }: Element, { box: old }: Element): boolean {
  return box.x !== old.x || box.y !== old.y || box.width !== old.width || box.height !== old.height;
}

/** The elements that have a cause which takes room, and all that hold one. */
function holdersOf(causes: readonly Cause[]): Set<Element> {
  const holders = new Set<Element>();
  for (const { before, after } of causes.filter(({ takesRoom }) => takesRoom))
    for (let element of [before, after])
      for (; element && !holders.has(element); element = element.parent) holders.add(element);
  return holders;
}

/** The blank height below what a box holds. */
function spareHeight({ box, children }: Element): number {
  const bottom = children.reduce((most, one) => Math.max(most, one.box.y + one.box.height), box.y);
  return box.y + box.height - bottom;
}

/** This holds whatever else has changed in the box, or around it. */
function hasGainedSpace(now: Element, was: Element): boolean {
  const isStretched = /flex|grid/.test(now.parent?.styles.get('display') ?? '');
  const gain = Math.min(spareHeight(now) - spareHeight(was), now.box.height - was.box.height);
  return now.depth > 1 && now.content === 0 && !isStretched && gain > MOST_SPARE;
}

export function unexplainedShifts(twins: Twins, causes: readonly Cause[]): Cause[] {
  const holders = holdersOf(causes);
  const restyled = new Set(causes.flatMap(({ after, takesRoom }) => (takesRoom && after) || []));
  const isResized = (element: Element, side: 'width' | 'height') =>
    differs(element.box[side], twins.get(element)?.box[side] ?? Number.NEGATIVE_INFINITY);
  const isDisturbed = (element: Element) =>
    holders.has(element) || isResized(element, 'width') || isResized(element, 'height');
  // Its children's sizes and places follow from it, or from each other.
  const disturbedIn = new Map(
    [...twins.keys()].map((element) => [element, element.children.filter(isDisturbed)]),
  );

  const wordsFor = (now: Element, was: Element): string | undefined => {
    const { parent } = now;
    const oldParent = parent && twins.get(parent);
    if (!parent || !oldParent || oldParent !== was.parent) return undefined;
    const isCalm =
      !holders.has(now) &&
      !holders.has(was) &&
      !restyled.has(parent) &&
      !isResized(parent, 'width') &&
      parent.children.length === oldParent.children.length;
    const neighbours = disturbedIn.get(parent)?.filter((one) => one !== now) ?? [];
    const isInTable = /^table-/.test(now.styles.get('display') ?? '');
    if (!isCalm || isInTable || neighbours.some((one) => holders.has(one))) return undefined;
    const resized = (side: 'width' | 'height') =>
      `${side} ${was.box[side]} → ${now.box[side]} px on ${nameOf(now)}`;
    if (isResized(now, 'width')) return resized('width');
    // A box that fills its parent grows with it.
    const growth = (one: Element, old: Element) => one.box.height - old.box.height;
    const fillsParent =
      !differs(growth(now, was), growth(parent, oldParent)) && holders.has(parent);
    if (isResized(now, 'height'))
      return disturbedIn.get(now)?.length || fillsParent ? undefined : resized('height');
    const [across, down] = (['x', 'y'] as const).map((axis) =>
      differs(now.box[axis] - parent.box[axis], was.box[axis] - oldParent.box[axis]),
    );
    const hasOwnShift =
      neighbours.length === 0 && (across || (down && !isResized(parent, 'height')));
    return hasOwnShift ? `${nameOf(now)} has moved` : undefined;
  };

  return [...twins].flatMap(([now, was]): Cause | [] => {
    const words = hasMoved(now, was) && wordsFor(now, was);
    const cause = { before: was, after: now, kind: 'layout', takesRoom: true } as const;
    if (!words && hasGainedSpace(now, was))
      return { ...cause, key: `spare ${now.name}`, words: `empty space in ${nameOf(now)}` };
    if (!words) return [];
    const key = `${outlineOf(now)} ${words} ${now.box.x - was.box.x}`;
    return { ...cause, words, key };
  });
}
