// Brings each part of a region into the window, so that it can be shot tile by tile.
import { type Box, intersection, snapped } from '../../../core/box.js';
import type { Aim, Stop } from '../page-protocol.js';
import { boxOf, pageScroller, unclippedPartOf, windowBox } from './dom.js';
import { clippersOf, innerBox, scaleOf, setUpright } from './geometry.js';
import { notePosition } from './shield.js';
import { mark } from './styles.js';
import { hiddenExtent } from './survey.js';

/**
 * What is shot: all that an element scrolls through, the element's own box, or the box of one that
 * holds a frame.
 */
export interface Region {
  element: Element;
  part: 'content' | 'box' | 'frame';
}

interface Position {
  left: number;
  top: number;
}

const FAR = 1e9;
/** Zoom rounds a scroll position by up to this much. */
const ROUNDING = 2;
/** As a share of a scroller. The rest is for what follows the point. */
const MOST_MARGIN = 0.8;
const startPositions = new Map<Element, Position>();
/** Where the last aim left each scroller. */
let aimed = new Map<Element, Position>();
/** What the browser last said is in sight of a region. */
let unclipped: Box | undefined;

const positionOf = ({ scrollLeft, scrollTop }: Element): Position => ({
  left: scrollLeft,
  top: scrollTop,
});

function scrollTo(scroller: Element, { left, top }: Position): void {
  if (!startPositions.has(scroller)) {
    startPositions.set(scroller, positionOf(scroller));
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
  aimed.clear();
}

/** The directions in which a person could scroll it. */
export function directionsOf(scroller: Element): { x: boolean; y: boolean } {
  const { x, y } = scroller === pageScroller() ? { x: 1, y: 1 } : hiddenExtent(scroller);
  return { x: x > 0, y: y > 0 };
}

export function canScroll(scroller: Element): boolean {
  const { x, y } = directionsOf(scroller);
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = scroller;
  return (x && scrollWidth > clientWidth) || (y && scrollHeight > clientHeight);
}

/**
 * How far it can be scrolled towards one corner. A right-to-left or bottom-up area counts down from
 * 0.
 */
function farthestPosition(scroller: Element, towards: number): Position {
  const start = positionOf(scroller);
  scrollTo(scroller, { left: towards, top: towards });
  const farthest = positionOf(scroller);
  scrollTo(scroller, start);
  return farthest;
}

function leastPosition({ element, part }: Region): Position {
  return part === 'content' ? farthestPosition(element, -FAR) : { left: 0, top: 0 };
}

/** The whole region in the window's coordinates. Most of it may be out of sight. */
function extentOf({ element, part }: Region, least: Position): Box {
  if (part !== 'content') return boxOf(element);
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
  const extent = snapped(extentOf(region, leastPosition(region)));
  const visible = scrollersOf(region)
    .map(innerBox)
    .map(snapped)
    .reduce(intersection, intersection(extent, windowBox()));
  return { extent, visible };
}

/** The same, but the browser says what is in sight, so that no kind of clip can be overlooked. */
export async function locateExactly(region: Region): Promise<Aim> {
  const { element } = region;
  unclipped = element === pageScroller() ? undefined : await unclippedPartOf(element);
  return locateAsLast(region);
}

/** Whether an aim scrolls only the region itself, so that it stays clipped as it was. */
export function movesAlone(region: Region): boolean {
  return region.part === 'content' && !clippersOf(region.element).some(canScroll);
}

/** As `locateExactly`, with the browser's last word on what clips the region. */
export function locateAsLast(region: Region): Aim {
  const { element, part } = region;
  const { extent, visible } = locate(region);
  if (!unclipped) return { extent, visible };
  const own = [part === 'content' ? innerBox(element) : extent, unclipped].map(snapped);
  return { extent, visible: own.reduce(intersection, intersection(extent, windowBox())) };
}

/**
 * Scrolls so that a point of the region is as near as it will go to the top left of each scroller,
 * less `margin`.
 */
export function aim(region: Region, { x, y, margin }: Pick<Stop, 'x' | 'y' | 'margin'>): void {
  const scrollers = scrollersOf(region);
  // An element that is asked about keeps its own transform.
  const upright = region.part === 'box' ? scrollers[0] : region.element;
  if (upright) setUpright(upright);
  const least = leastPosition(region);
  const point = { x, y };
  for (const scroller of scrollers) {
    const [extent, box, can] = [
      extentOf(region, least),
      innerBox(scroller),
      directionsOf(scroller),
    ];
    const scale = scaleOf(scroller);
    const left = box.x + Math.min(margin, box.width * MOST_MARGIN);
    const top = box.y + Math.min(margin, box.height * MOST_MARGIN);
    scrollTo(scroller, {
      left: scroller.scrollLeft + (can.x ? Math.floor((extent.x + point.x - left) / scale) : 0),
      top: scroller.scrollTop + (can.y ? Math.floor((extent.y + point.y - top) / scale) : 0),
    });
    // What this one clips cannot be shown by scrolling those around it.
    const [moved, { overflowX, overflowY }] = [extentOf(region, least), getComputedStyle(scroller)];
    if (overflowX !== 'visible') point.x = Math.max(point.x, box.x - moved.x);
    if (overflowY !== 'visible') point.y = Math.max(point.y, box.y - moved.y);
  }
  aimed = new Map(scrollers.map((scroller) => [scroller, positionOf(scroller)]));
}

/** Whether the page has scrolled away from where the last aim left it. */
export function hasLeftAim(): boolean {
  return [...aimed].some(
    ([{ scrollLeft, scrollTop }, { left, top }]) => scrollLeft !== left || scrollTop !== top,
  );
}

/**
 * The directions in which the last aim fell short: the region scrolls further, or the page has
 * scrolled it back.
 */
export function shortfallOf({ element, part }: Region): { x: boolean; y: boolean } {
  const ends = part === 'content' ? [[element, farthestPosition(element, FAR)] as const] : [];
  const isShort = (axis: 'x' | 'y', side: keyof Position) =>
    [...ends, ...aimed].some(
      ([scroller, wanted]) =>
        directionsOf(scroller)[axis] && wanted[side] - positionOf(scroller)[side] > ROUNDING,
    );
  return { x: isShort('x', 'left'), y: isShort('y', 'top') };
}
