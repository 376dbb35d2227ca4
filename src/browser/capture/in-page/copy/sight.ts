// Says which elements and texts nobody could see, so that a copy leaves them out.
import { type Box, intersection, overlaps } from '../../../../core/box.js';
import { listensToWheel } from '../activity.js';
import { boxOf, contains, pageScroller, parentOf, selfAndAncestors } from '../dom.js';
import { clippersOf, innerBox } from '../geometry.js';
import { scrolls } from '../survey.js';

/** Text for screen readers is cut down to a box of one pixel. */
const SMALLEST_SIDE = 2;
const ENDLESS = 1e8;

/** `display: contents` has no box of its own, and still shows its children. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).display === 'contents' && parent !== null && isRendered(parent);
}

function boxHolder(element: Element): Element {
  const parent = parentOf(element);
  return parent && getComputedStyle(element).display === 'contents' ? boxHolder(parent) : element;
}

/** All that scrolling the window can reach. It may begin at any corner. */
function documentExtent(): Box {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = pageScroller();
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const isPlain = direction === 'ltr' && writingMode === 'horizontal-tb';
  const [left, top] = isPlain ? [0, 0] : [scrollWidth - clientWidth, scrollHeight - clientHeight];
  return { x: -scrollX - left, y: -scrollY - top, width: ENDLESS, height: ENDLESS };
}

export class Sight {
  private readonly reaches = new Map<Element, Box>();
  private readonly extent = documentExtent();

  /** With a `subject`, only what lies in it or across it is in the pictures. */
  constructor(private readonly subject: Element | undefined) {}

  /** Whether what `element` draws in `box` can be seen, perhaps after scrolling. */
  shows(element: Element, box = boxOf(boxHolder(element))): boolean {
    const { subject } = this;
    if (getComputedStyle(element).visibility !== 'visible') return false;
    const holder = boxHolder(element);
    if (!holder.checkVisibility({ opacityProperty: true })) return false;
    if (subject && !contains(subject, element) && !overlaps(box, boxOf(subject))) return false;
    const reach = this.reachIn(holder);
    const isInReach = (start: 'x' | 'y', size: 'width' | 'height') =>
      reach[size] >= SMALLEST_SIDE &&
      box[start] + box[size] >= reach[start] &&
      box[start] <= reach[start] + reach[size];
    return isInReach('x', 'width') && isInReach('y', 'height');
  }

  showsText(holder: Element, box: Box): boolean {
    const style = getComputedStyle(holder);
    const isClear =
      holder instanceof HTMLElement &&
      /^rgba\(.*, 0\)$/.test(style.webkitTextFillColor) &&
      style.textShadow === 'none' &&
      Number.parseFloat(style.webkitTextStrokeWidth) === 0;
    const isCutFromBackground = (one: Element | null): boolean =>
      one !== null &&
      (getComputedStyle(one).backgroundClip.includes('text') || isCutFromBackground(parentOf(one)));
    const isBlurred = (one: Element) => /blur\(([2-9]|\d\d)/.test(getComputedStyle(one).filter);
    if (style.contentVisibility === 'hidden' || selfAndAncestors(holder).some(isBlurred))
      return false;
    return box.width > 0 && (!isClear || isCutFromBackground(holder)) && this.shows(holder, box);
  }

  /** The part of the window's plane in which an element's content is not clipped for good. */
  private reachIn(element: Element): Box {
    const known = this.reaches.get(element);
    if (known) return known;
    const style = getComputedStyle(element);
    const parent = parentOf(element);
    const isOutOfFlow = /absolute|fixed/.test(style.position);
    const outer = isOutOfFlow ? clippersOf(element)[0] : parent;
    const isTop = !outer || outer === pageScroller() || element === pageScroller();
    let reach = isTop ? this.extent : this.reachIn(outer);
    const isCutAway = /^rect\((\d+px)(, \1){3}\)$/.test(style.clip) && isOutOfFlow;
    if (isCutAway || /^inset\((50|100)%\)$/.test(style.clipPath)) reach = { ...reach, width: 0 };
    const isWindow = element === document.body || element === document.documentElement;
    if (style.overflow !== 'visible' && !/^(inline|contents)$/.test(style.display) && !isWindow) {
      const inner = element instanceof HTMLElement ? innerBox(element) : boxOf(element);
      const part = intersection(reach, inner);
      const moves = (overflow: string, size: number) =>
        overflow === 'visible' ||
        (size >= SMALLEST_SIDE && (scrolls(overflow) || listensToWheel(element)));
      reach = {
        ...part,
        ...(moves(style.overflowX, part.width) && { x: -ENDLESS, width: 2 * ENDLESS }),
        ...(moves(style.overflowY, part.height) && { y: -ENDLESS, height: 2 * ENDLESS }),
      };
    }
    this.reaches.set(element, reach);
    return reach;
  }
}
