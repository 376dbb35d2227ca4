// One look at the whole document, for what scrolling could reveal and what could be in the way.
import { areaOf, type Box, intersection, overlaps, union } from '../../../core/box.js';
import { wheelTargets } from './activity.js';
import {
  boxOf,
  contains,
  elementsIn,
  isVisible,
  parentOf,
  selfAndAncestors,
  stackAt,
  textNodesIn,
  windowBox,
} from './dom.js';
import { isMasked } from './masks.js';

const CONTENT = 'img, svg, canvas, video, iframe, input, textarea, select, button, hr';
/** Rounding alone can make an element seem to overflow by this much. */
const SLACK = 2;
const SMALLEST_AREA = 12;

export interface Layout {
  elements: Element[];
  areas: Element[];
  fixed: Element[];
  sticky: Element[];
  absolute: Element[];
  /** Those that the browser draws only while they are near the window. */
  drawnOnSight: Element[];
}

export const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';

/** The body's overflow is the window's, unless the root has one of its own. */
export function isWindowScroller(element: Element): boolean {
  const root = document.documentElement;
  return element === root || (element === document.body && getComputedStyle(root).overflow === 'visible');
}

/**
 * A library that draws its own scroll bars clips the content, and moves it on the wheel. Maps and code editors listen
 * to the wheel too, but they position their content themselves, and scrolling them would show nothing.
 */
function isScrolledByScript(element: Element, { overflowY }: CSSStyleDeclaration): boolean {
  const content = element.firstElementChild;
  return (
    overflowY === 'hidden' &&
    wheelTargets.has(element) &&
    !!content &&
    getComputedStyle(content).position !== 'absolute'
  );
}

export function hiddenExtent(element: Element, style = getComputedStyle(element)): { x: number; y: number } {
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

/** Wholly under something else, such as a dialog's backdrop, so that nobody could scroll it. */
export function isCovered(element: Element): boolean {
  const { x, y, width, height } = intersection(boxOf(element), windowBox());
  if (width * height === 0 || getComputedStyle(element).pointerEvents === 'none') return false;
  const spots = [0.1, 0.5, 0.9].flatMap((across) =>
    [0.1, 0.5, 0.9].map((down) => stackAt(x + across * width, y + down * height)),
  );
  const isUnderFixed = ([top]: Element[]) =>
    top &&
    !contains(element, top) &&
    !contains(top, element) &&
    selfAndAncestors(top).some(
      (one) =>
        /fixed|absolute/.test(getComputedStyle(one).position) &&
        !contains(one, element) &&
        areaOf(boxOf(one)) > areaOf(windowBox()) * 0.9,
    );
  return spots.every(isUnderFixed);
}

export function readLayout(): Layout {
  const layout: Layout = {
    elements: elementsIn(document),
    areas: [],
    fixed: [],
    sticky: [],
    absolute: [],
    drawnOnSight: [],
  };
  for (const element of layout.elements) {
    const style = getComputedStyle(element);
    const { position } = style;
    if (position === 'fixed' || position === 'sticky' || position === 'absolute') layout[position].push(element);
    const timeline = style.getPropertyValue('animation-timeline');
    if (style.contentVisibility === 'auto' || (timeline && timeline !== 'auto')) layout.drawnOnSight.push(element);
    if (style.overflow === 'visible' || isWindowScroller(element)) continue;
    const { x, y } = hiddenExtent(element, style);
    const isLargeEnough = Math.min(element.clientWidth, element.clientHeight) >= SMALLEST_AREA;
    if (x + y > 0 && isLargeEnough && isVisible(element) && !isMasked(element)) layout.areas.push(element);
  }
  return layout;
}

/** The part of the window where fixed or stuck elements hide content that scrolling would bring out. */
export function contentUnderBars({ fixed, sticky, elements }: Layout): Box | undefined {
  const whole = windowBox();
  const bars = [...fixed, ...sticky].filter((bar) => isVisible(bar) && areaOf(boxOf(bar)) < areaOf(whole) * 0.6);
  const boxes = bars.map((bar) => intersection(boxOf(bar), whole)).filter((box) => areaOf(box) > 0);
  if (boxes.length === 0 || !document.body || isCovered(document.querySelector('main') ?? document.body))
    return undefined;
  const range = document.createRange();
  const boxOfNode = (node: Node) => {
    range.selectNode(node);
    return boxOf(range);
  };
  const floating = new Set([...fixed, ...sticky]);
  const content = [...textNodesIn(document.body), ...elements.filter((element) => element.matches(CONTENT))];
  const covered = content.flatMap((node) => {
    const box = boxOfNode(node);
    const over = boxes.filter((bar) => overlaps(bar, box));
    const holder = node instanceof Element ? node : parentOf(node);
    return over.length > 0 && holder && isVisible(holder) && !selfAndAncestors(node).some((one) => floating.has(one))
      ? over
      : [];
  });
  return covered.length > 0 ? covered.reduce(union) : undefined;
}
