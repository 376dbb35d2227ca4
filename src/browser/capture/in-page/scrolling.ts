// Brings each part of a region into the window, so that it can be shot tile by tile.
import { areaOf, type Box, intersection, overlaps, snapped } from '../../../core/box.js';
import type { Aim } from '../page-protocol.js';
import { boxOf, contains, parentOf, selfAndAncestors, stackAt, windowBox } from './dom.js';
import { notePosition } from './shield.js';
import { mark, markedAs, restyle, unmark } from './styles.js';
import { hiddenExtent, isWindowScroller, type Layout } from './survey.js';

/** What is shot: all that an element scrolls through, or the element's own box. */
export interface Region {
  element: Element;
  part: 'content' | 'box';
}

const FAR = 1e9;
const startPositions = new Map<Element, { left: number; top: number }>();

export const pageScroller = () => document.scrollingElement ?? document.documentElement;

function scrollTo(scroller: Element, left: number, top: number): void {
  if (!startPositions.has(scroller)) {
    startPositions.set(scroller, { left: scroller.scrollLeft, top: scroller.scrollTop });
    notePosition(scroller === pageScroller() ? document : scroller);
    mark('scrolling', [scroller]);
  }
  scroller.scrollTo({ left, top, behavior: 'instant' });
}

/** False if everything was already in its place. */
export function scrollBack(): boolean {
  const moved = [...startPositions].filter(
    ([{ scrollLeft, scrollTop }, { left, top }]) => scrollLeft !== left || scrollTop !== top,
  );
  for (const [scroller, position] of moved) scroller.scrollTo({ ...position, behavior: 'instant' });
  return moved.length > 0;
}

export function forgetPositions(): void {
  startPositions.clear();
}

/** How much a transform or a zoom enlarges an element. Its scroll sizes do not include that. */
function scaleOf(element: Element): number {
  const scale =
    element instanceof HTMLElement && element !== pageScroller() ? boxOf(element).width / element.offsetWidth : 1;
  // offsetWidth is rounded, so a ratio near 1 means no scaling.
  return Math.abs(scale - 1) > 0.045 && Number.isFinite(scale) ? scale : 1;
}

/** Inside its borders and scroll bars. */
export function innerBox(element: Element): Box {
  if (element === pageScroller()) return windowBox();
  const { x, y } = boxOf(element);
  const scale = scaleOf(element);
  return {
    x: x + element.clientLeft * scale,
    y: y + element.clientTop * scale,
    width: element.clientWidth * scale,
    height: element.clientHeight * scale,
  };
}

/** The ancestors that clip or scroll an element, innermost first. The window is last, unless the element is fixed in it. */
function clippersOf(element: Element): Element[] {
  const clippers: Element[] = [];
  let { position } = getComputedStyle(element);
  for (let at = parentOf(element); at && !isWindowScroller(at); at = parentOf(at)) {
    const style = getComputedStyle(at);
    const holdsFixed = style.transform !== 'none' || /paint|layout|strict|content/.test(style.contain);
    const escapes =
      position === 'fixed' ? !holdsFixed : position === 'absolute' && style.position === 'static' && !holdsFixed;
    if (escapes) continue;
    position = style.position;
    if (style.overflow !== 'visible' && !/inline$|contents/.test(style.display)) clippers.push(at);
  }
  return position === 'fixed' || element === pageScroller() ? clippers : [...clippers, pageScroller()];
}

/** The directions in which a person could scroll it. */
function directionsOf(scroller: Element): { x: boolean; y: boolean } {
  const { x, y } = scroller === pageScroller() ? { x: 1, y: 1 } : hiddenExtent(scroller);
  return { x: x > 0, y: y > 0 };
}

/** A right-to-left or bottom-up area counts its scroll position down from 0. */
function leastPosition(scroller: Element): { left: number; top: number } {
  const { scrollLeft, scrollTop } = scroller;
  scrollTo(scroller, -FAR, -FAR);
  const least = { left: scroller.scrollLeft, top: scroller.scrollTop };
  scrollTo(scroller, scrollLeft, scrollTop);
  return least;
}

/** The whole region in the window's coordinates. Most of it may be out of sight. */
function extentOf({ element, part }: Region, least: { left: number; top: number }): Box {
  if (part === 'box') return boxOf(element);
  const { x, y, width, height } = innerBox(element);
  const can = directionsOf(element);
  const scale = scaleOf(element);
  return {
    x: can.x ? x - (element.scrollLeft - least.left) * scale : x,
    y: can.y ? y - (element.scrollTop - least.top) * scale : y,
    width: can.x ? element.scrollWidth * scale : width,
    height: can.y ? element.scrollHeight * scale : height,
  };
}

export function scrollersOf({ element, part }: Region): Element[] {
  return [...(part === 'content' ? [element] : []), ...clippersOf(element)];
}

/** Where the region is now, and which part of it is in sight. */
export function locate(region: Region): Aim {
  const least = region.part === 'content' ? leastPosition(region.element) : { left: 0, top: 0 };
  const extent = snapped(extentOf(region, least));
  const visible = scrollersOf(region)
    .map(innerBox)
    .map(snapped)
    .reduce(intersection, intersection(extent, windowBox()));
  return { extent, visible };
}

/** Scrolls so that this point of the region is as far to the top left as it will go. */
export function aim(region: Region, x: number, y: number): void {
  const least = region.part === 'content' ? leastPosition(region.element) : { left: 0, top: 0 };
  for (const scroller of scrollersOf(region)) {
    const [extent, box, can] = [extentOf(region, least), innerBox(scroller), directionsOf(scroller)];
    const left = scroller.scrollLeft + (can.x ? Math.floor((extent.x + x - box.x) / scaleOf(scroller)) : 0);
    scrollTo(scroller, left, scroller.scrollTop + (can.y ? Math.floor((extent.y + y - box.y) / scaleOf(scroller)) : 0));
  }
}

function paintsOver(cover: Element, target: Element, visible: Box): boolean {
  const common = intersection(boxOf(cover), visible);
  if (areaOf(common) === 0) return false;
  const stack = stackAt(common.x + common.width / 2, common.y + common.height / 2);
  const depth = stack.findIndex((element) => contains(cover, element));
  // What lets the pointer through is not in the stack.
  if (depth < 0) return getComputedStyle(cover).pointerEvents === 'none' && Number(getComputedStyle(cover).zIndex) > 0;
  const isUnder = (element: Element) => contains(target, element) && !contains(cover, element);
  return !stack.slice(0, depth).some(isUnder) && stack.slice(depth).some(isUnder);
}

/** Puts sticky elements back in the flow, except one that fills its scroll area: a virtual list may draw into that. */
export function unstick({ sticky }: Layout): void {
  const fillsArea = (element: Element) =>
    areaOf(boxOf(element)) > areaOf(innerBox(clippersOf(element)[0] ?? pageScroller())) * 0.8;
  mark(
    'unstuck',
    sticky.filter((element) => !fillsArea(element)),
  );
}

/**
 * Makes what floats over the region transparent. Over a region that is asked about by itself, only fixed bars go: a
 * dialog or a stray element that covers it is what its judge must see.
 */
export function clearTheWay(region: Region, { fixed, absolute }: Layout): void {
  const { element, part } = region;
  const { visible } = locate(region);
  const around = new Set(selfAndAncestors(element));
  const isBar = (cover: Element) =>
    areaOf(boxOf(cover)) < areaOf(windowBox()) / 2 && !cover.matches('dialog, [role*=dialog]');
  const covers =
    part === 'box'
      ? fixed.filter((cover) => isBar(cover) && !contains(element, cover))
      : [...fixed, ...absolute.filter((cover) => !contains(element, cover))];
  const candidates = covers.filter(
    (cover) => !around.has(cover) && !markedAs('clear').has(cover) && overlaps(boxOf(cover), visible),
  );
  const target = element === pageScroller() ? document.documentElement : element;
  restyle(
    'clear',
    candidates.filter((cover) => paintsOver(cover, target, visible)),
  );
}

export function endRegion(): void {
  unmark('clear');
  unmark('unstuck');
}

/** Whether scrolling could show more of an element than the window shows now. */
export function isPartlyHidden(region: Region, { fixed, sticky }: Layout): boolean {
  const { extent, visible } = locate(region);
  const canScroll = scrollersOf(region).some((scroller) => {
    const { x, y } = directionsOf(scroller);
    return (x && scroller.scrollWidth > scroller.clientWidth) || (y && scroller.scrollHeight > scroller.clientHeight);
  });
  const isOver = (bar: Element) => !contains(bar, region.element) && paintsOver(bar, region.element, visible);
  const isStuckInside = (bar: Element) => contains(region.element, bar);
  return (
    canScroll &&
    (areaOf(visible) < areaOf(extent) || [...fixed, ...sticky].some((bar) => !isStuckInside(bar) && isOver(bar)))
  );
}
