// One look at the whole document, for what scrolling could reveal and what could be in the way.
import { areaOf, contains as encloses, intersection } from '../../../core/box.js';
import { listensToWheel } from './activity.js';
import {
  boxOf,
  contains,
  elementsIn,
  isVisible,
  selfAndAncestors,
  stackAt,
  windowBox,
} from './dom.js';
import { isWindowScroller, staysInWindow } from './geometry.js';
import { isMasked } from './masks.js';

/** Rounding alone can make an element seem to overflow by this much. */
const SLACK = 2;
/** Anything smaller is there for screen readers, or to measure something. */
export const SMALLEST_AREA = 4;

export interface Layout {
  elements: Element[];
  areas: Element[];
  /** Those that stay put in the window. */
  fixed: Element[];
  sticky: Element[];
  /** Those out of the flow that scroll with an ancestor. */
  absolute: Element[];
  /** Those with text that a transform makes larger or smaller. */
  scaled: Element[];
  /** Those that the browser draws only while they are near the window. */
  drawnOnSight: Element[];
  /** Those that hold more than they show, and move it by their own script or plug-in. */
  selfScrolling: Element[];
}

export const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';

/**
 * A library that draws its own scroll bars clips the content, and moves it on the wheel. Maps and
 * code editors listen to the wheel too, but they position their content themselves, and scrolling
 * them would show nothing.
 */
function isScrolledByScript(element: Element, { overflowY }: CSSStyleDeclaration): boolean {
  const content = element.firstElementChild;
  return (
    overflowY === 'hidden' &&
    listensToWheel(element) &&
    !!content &&
    getComputedStyle(content).position !== 'absolute'
  );
}

export function hiddenExtent(
  element: Element,
  style = getComputedStyle(element),
): { x: number; y: number } {
  const isList = element instanceof HTMLSelectElement && (element.multiple || element.size > 1);
  const extent = (canScroll: boolean, more: number) => (canScroll && more > SLACK ? more : 0);
  return {
    x: extent(scrolls(style.overflowX), element.scrollWidth - element.clientWidth),
    y: extent(
      scrolls(style.overflowY) || isList || isScrolledByScript(element, style),
      element.scrollHeight - element.clientHeight,
    ),
  };
}

function scrollsItself(element: Element, { overflow }: CSSStyleDeclaration): boolean {
  if (element.matches('embed, object, iframe'))
    return (
      /pdf$/i.test(element.getAttribute('type') ?? '') || /\.pdf($|[?#])/i.test(sourceOf(element))
    );
  if (!listensToWheel(element) || isWindowScroller(element)) return false;
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
  const holdsMore = Math.max(scrollWidth - clientWidth, scrollHeight - clientHeight) > SLACK;
  return element.matches('canvas') || (overflow === 'hidden' && holdsMore);
}

const sourceOf = (element: Element) =>
  element.getAttribute('src') ?? element.getAttribute('data') ?? '';

/** Wholly under something else, such as a dialog's backdrop, so that nobody could scroll it. */
export function isCovered(element: Element): boolean {
  const box = boxOf(element);
  const { x, y, width, height } = intersection(box, windowBox());
  if (width * height === 0 || getComputedStyle(element).pointerEvents === 'none') return false;
  const spots = [0.1, 0.5, 0.9].flatMap((across) =>
    [0.1, 0.5, 0.9].map((down) => stackAt(x + across * width, y + down * height)),
  );
  const isBackdrop = (one: Element) => {
    const { position } = getComputedStyle(one);
    // The part of the element that is outside the window can be scrolled out from under anything
    // that moves with it.
    const staysOver =
      position === 'fixed'
        ? staysInWindow(one)
        : position === 'absolute' && encloses(boxOf(one), box);
    return (
      staysOver &&
      !contains(one, element) &&
      areaOf(intersection(boxOf(one), windowBox())) > areaOf(windowBox()) * 0.9
    );
  };
  return spots.every(
    ([top]) =>
      top &&
      !contains(element, top) &&
      !contains(top, element) &&
      selfAndAncestors(top).some(isBackdrop),
  );
}

/** Whether the page's pixels can change with no change to its DOM. */
export function hasMedia({ elements }: Layout): boolean {
  return elements.some((element) => element.matches('canvas, video, iframe, object, embed'));
}

function isScaled({ transform, scale }: CSSStyleDeclaration): boolean {
  return scale !== 'none' || (transform.startsWith('matrix') && new DOMMatrix(transform).d !== 1);
}

function holdsText(element: Element): boolean {
  const isShown = element instanceof HTMLElement && element.checkVisibility();
  return isShown && Boolean(element.textContent?.trim());
}

export function readLayout(): Layout {
  const layout: Layout = {
    elements: elementsIn(document),
    areas: [],
    fixed: [],
    sticky: [],
    absolute: [],
    scaled: [],
    drawnOnSight: [],
    selfScrolling: [],
  };
  const isShown = (element: Element) =>
    Math.min(element.clientWidth, element.clientHeight) >= SMALLEST_AREA &&
    isVisible(element) &&
    !isMasked(element);
  for (const element of layout.elements) {
    const style = getComputedStyle(element);
    const { position } = style;
    if (position === 'fixed') layout[staysInWindow(element) ? 'fixed' : 'absolute'].push(element);
    else if (position === 'sticky' || position === 'absolute') layout[position].push(element);
    if (isScaled(style) && holdsText(element)) layout.scaled.push(element);
    const timeline = style.getPropertyValue('animation-timeline');
    if (style.contentVisibility === 'auto' || (timeline && timeline !== 'auto'))
      layout.drawnOnSight.push(element);
    const { x, y } =
      style.overflow === 'visible' || isWindowScroller(element)
        ? { x: 0, y: 0 }
        : hiddenExtent(element, style);
    const list =
      x + y > 0 ? layout.areas : scrollsItself(element, style) ? layout.selfScrolling : undefined;
    if (list && isShown(element)) list.push(element);
  }
  return layout;
}
