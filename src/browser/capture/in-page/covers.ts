// What lies over content that scrolling would bring out. It is made transparent while that content
// is shot.
import {
  areaOf,
  type Box,
  contains as encloses,
  intersection,
  overlaps,
  union,
} from '../../../core/box.js';
import {
  boxOf,
  contains,
  isVisible,
  pageScroller,
  parentOf,
  selfAndAncestors,
  stackAt,
  textNodesIn,
  windowBox,
} from './dom.js';
import { clippersOf, innerBox } from './geometry.js';
import { isLifted } from './masks.js';
import { canScroll, locate, type Region, scrollersOf } from './scrolling.js';
import { mark, markedAs, restyle, unmark, unstraighten } from './styles.js';
import type { Layout } from './survey.js';

const REPLACED =
  'img, svg, canvas, video, iframe, object, embed, input, textarea, select, button, hr, progress, meter';

const letsPointerThrough = (element: Element) => getComputedStyle(element).pointerEvents === 'none';

/** A hit test finds only what takes the pointer, so these take it while `test` runs. */
function whileHittable<T>(elements: readonly Element[], test: () => T): T {
  mark('hittable', elements);
  try {
    return test();
  } finally {
    unmark('hittable');
  }
}

function paintsOver(cover: Element, target: Element, visible: Box): boolean {
  const common = intersection(boxOf(cover), visible);
  if (areaOf(common) === 0) return false;
  const stack = stackAt(common.x + common.width / 2, common.y + common.height / 2);
  const depth = stack.findIndex((element) => contains(cover, element));
  // What is inert is in no stack.
  if (depth < 0)
    return cover.closest('[inert]') !== null && Number(getComputedStyle(cover).zIndex) > 0;
  const isUnder = (element: Element) => contains(target, element) && !contains(cover, element);
  return !stack.slice(0, depth).some(isUnder) && stack.slice(depth).some(isUnder);
}

function thoseOver(target: Element, candidates: readonly Element[], visible: Box): Element[] {
  const near = candidates.filter((cover) => overlaps(boxOf(cover), visible));
  if (near.length === 0) return [];
  return whileHittable([target, ...near].filter(letsPointerThrough), () =>
    near.filter((cover) => paintsOver(cover, target, visible)),
  );
}

function hasPseudo(
  element: Element,
  fits: (style: CSSStyleDeclaration) => boolean = () => true,
): boolean {
  return ['::before', '::after'].some((part) => {
    const style = getComputedStyle(element, part);
    return !/^(none|normal)$/.test(style.content) && fits(style);
  });
}

/**
 * The ancestors whose ::before or ::after lies over the element, as a fade at the end of a list
 * does.
 */
function ancestorsOver(element: Element, { x, y, width, height }: Box): Element[] {
  const ancestors = selfAndAncestors(element).slice(1);
  const suspects = ancestors.filter((one) =>
    hasPseudo(one, ({ position }) => /absolute|fixed/.test(position)),
  );
  if (suspects.length === 0) return [];
  const stops = (length: number) => [1, length / 4, length / 2, (length * 3) / 4, length - 1];
  const stacks = whileHittable([element, ...suspects], () =>
    stops(width).flatMap((across) => stops(height).map((down) => stackAt(x + across, y + down))),
  );
  return suspects.filter((one) =>
    stacks.some((stack) => stack.slice(0, stack.indexOf(element) + 1).includes(one)),
  );
}

/**
 * Puts sticky elements back in the flow, except one that fills its scroll area: a virtual list may
 * draw into that.
 */
export function unstick({ sticky }: Layout): void {
  const fillsArea = (element: Element) => {
    const area = innerBox(clippersOf(element)[0] ?? pageScroller());
    const { width, height } = boxOf(element);
    return Math.min(width, area.width) * Math.min(height, area.height) > areaOf(area) * 0.8;
  };
  mark(
    'unstuck',
    sticky.filter((element) => !markedAs('unstuck').has(element) && !fillsArea(element)),
  );
}

/**
 * Whether a sticky bar outside the window has left its place in the flow, and so lies over
 * something else.
 */
export function hasStrayBar(layout: Layout): boolean {
  const isLevelWithWindow = ({ y, height }: Box) => y >= -1 && y + height <= windowBox().height + 1;
  const outside = layout.sticky.filter(
    (bar) =>
      clippersOf(bar)[0] === pageScroller() && isVisible(bar) && !isLevelWithWindow(boxOf(bar)),
  );
  if (outside.length === 0) return false;
  const places = () => JSON.stringify(outside.map(boxOf));
  const stuck = places();
  unstick({ ...layout, sticky: outside });
  const inFlow = places();
  unmark('unstuck');
  return stuck !== inFlow;
}

/** The elements that do not move when the region is scrolled. */
function standingApartFrom(
  { element, part }: Region,
  { elements, fixed, absolute }: Layout,
): Element[] {
  if (element === pageScroller()) return fixed;
  const inside = new Set([...selfAndAncestors(element), ...element.querySelectorAll('*')]);
  const escaping = [...fixed, ...absolute].filter(
    (one) => inside.has(one) && !clippersOf(one).includes(element),
  );
  const outside = elements.filter(
    (one) => !inside.has(one) && (one.getRootNode() === document || !contains(element, one)),
  );
  return part === 'content' ? [...outside, ...escaping] : outside;
}

/**
 * Over an element that is asked about, only fixed bars go: a dialog or a stray element on it is
 * what its judge must see.
 */
export function clearTheWay(region: Region, layout: Layout, visible: Box): void {
  const { element, part } = region;
  const isBar = (cover: Element) =>
    areaOf(boxOf(cover)) < areaOf(windowBox()) / 2 && !cover.matches('dialog, [role*=dialog]');
  const covers =
    part === 'box'
      ? layout.fixed.filter((cover) => isBar(cover) && !contains(element, cover))
      : standingApartFrom(region, layout);
  const around = new Set(selfAndAncestors(element));
  const candidates = covers.filter((cover) => !around.has(cover) && !markedAs('clear').has(cover));
  const target = element === pageScroller() ? document.documentElement : element;
  restyle('clear', thoseOver(target, candidates, visible));
  if (part !== 'box') restyle('bare', ancestorsOver(target, visible));
}

export function endRegion(): void {
  for (const name of ['clear', 'bare', 'unstuck']) unmark(name);
  unstraighten();
}

/** Whether scrolling could show more of an element than the window shows now. */
export function isPartlyHidden(region: Region, { fixed, sticky }: Layout): boolean {
  const { extent, visible } = locate(region);
  const bars = [...fixed, ...sticky].filter(
    (bar) => !contains(bar, region.element) && !contains(region.element, bar),
  );
  return (
    scrollersOf(region).some(canScroll) &&
    (areaOf(visible) < areaOf(extent) || thoseOver(region.element, bars, visible).length > 0)
  );
}

/**
 * Whether an element draws anything of its own in `place`, other than one flat colour all over it.
 */
function drawsIn(element: Element, place: Box): boolean {
  const style = getComputedStyle(element);
  if (element.matches(REPLACED) || style.backgroundImage !== 'none' || hasPseudo(element))
    return true;
  const hasEdge = /[1-9]/.test(style.borderWidth) || style.boxShadow !== 'none';
  const hasColour = !/^rgba\(.*, 0\)$/.test(style.backgroundColor);
  return (hasEdge || hasColour) && !encloses(boxOf(element), place);
}

function isPageLocked(): boolean {
  return [document.documentElement, document.body].some((one) =>
    /hidden|clip/.test(getComputedStyle(one).overflowY),
  );
}

/**
 * The fixed and stuck elements that hide content of the page, and the part of the window where they
 * do.
 */
export function barsOverContent({
  fixed,
  sticky,
  elements,
}: Layout): { bars: Element[]; box: Box } | undefined {
  if (!document.body) return undefined;
  const whole = windowBox();
  const floating = new Set([...fixed, ...sticky]);
  const shown = [...floating].filter(
    (bar) => isVisible(bar) && !isLifted(bar) && overlaps(boxOf(bar), whole),
  );
  const isLarge = (bar: Element) => areaOf(intersection(boxOf(bar), whole)) >= areaOf(whole) * 0.6;
  // A large one may be a backdrop, a layer for toasts or the page's background. Only the first
  // hides anything.
  const backdrops = shown.filter(
    (bar) => isLarge(bar) && !letsPointerThrough(bar) && fixed.includes(bar),
  );
  const over = thoseOver(document.body, backdrops, whole);
  if (isPageLocked() && (over.length > 0 || document.querySelector(':modal'))) return undefined;
  const bars = [...shown.filter((bar) => !isLarge(bar)), ...over];
  const places = bars.map((bar) => intersection(boxOf(bar), whole));
  if (places.length === 0) return undefined;
  const range = document.createRange();
  const covered = [...textNodesIn(document.body), ...elements].flatMap((node) => {
    if (!(node instanceof Element)) range.selectNode(node);
    const box = boxOf(node instanceof Element ? node : range);
    const isPage = node === document.body || node === document.documentElement;
    const hiding = places.filter(
      (place) =>
        !isPage && overlaps(place, box) && (!(node instanceof Element) || drawsIn(node, place)),
    );
    const holder = node instanceof Element ? node : parentOf(node);
    return hiding.length > 0 &&
      holder &&
      isVisible(holder) &&
      !selfAndAncestors(node).some((one) => floating.has(one))
      ? hiding
      : [];
  });
  return covered.length > 0 ? { bars, box: covered.reduce(union) } : undefined;
}
