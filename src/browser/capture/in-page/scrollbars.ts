// A headless browser draws no scroll bars, so no picture shows what an app does to them. This puts
// it in words.
import { isVisible, pageScroller } from './dom.js';
import { isWindowScroller } from './geometry.js';
import { isMasked } from './masks.js';
import { hiddenExtent, scrolls } from './survey.js';

const PARTS = { bar: '', thumb: '-thumb', track: '-track', button: '-button', corner: '-corner' };
const PROPERTIES =
  'display width height background-color background-image border-radius border box-shadow'.split(
    ' ',
  );
const UNSTYLED = /^(|auto|none|inline|block|0px|0px none .*|rgba\(0, 0, 0, 0\))$/;

function stylesOf(element: Element): string[] {
  const styled = (style: CSSStyleDeclaration, properties: string[], prefix: string) =>
    properties.flatMap((property) => {
      const value = style.getPropertyValue(property);
      const isHidden = value === 'none' && /^(display|scrollbar-width)$/.test(property);
      // An address may hold a secret, or the port.
      return isHidden || !UNSTYLED.test(value)
        ? `${prefix}${property} ${value.replace(/url\(.*\)/, 'picture')}`
        : [];
    });
  return [
    ...styled(getComputedStyle(element), ['scrollbar-width', 'scrollbar-color'], ''),
    ...Object.entries(PARTS).flatMap(([name, part]) =>
      styled(getComputedStyle(element, `::-webkit-scrollbar${part}`), PROPERTIES, `${name} `),
    ),
  ];
}

/** In which directions it has more to show. */
function needsOf(element: Element): { x: boolean; y: boolean } {
  if (!isWindowScroller(element)) {
    const { x, y } = hiddenExtent(element);
    return { x: x > 0, y: y > 0 };
  }
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = pageScroller();
  return { x: scrollWidth > clientWidth, y: scrollHeight > clientHeight };
}

/**
 * A line for each scroll bar that is styled, or that shows with nothing to scroll. An ordinary one
 * has none.
 */
export function describeScrollbars(
  elements: readonly Element[],
  isInScope: (element: Element) => boolean,
): string[] {
  return elements.flatMap((element) => {
    const { overflowX, overflowY } = getComputedStyle(element);
    if (!scrolls(overflowX) && !scrolls(overflowY) && !isWindowScroller(element)) return [];
    const needs = needsOf(element);
    // The browser itself gives a list box its bars.
    const forced =
      element.localName === 'select'
        ? []
        : [
            ...(overflowX === 'scroll' && !needs.x ? ['always shown across'] : []),
            ...(overflowY === 'scroll' && !needs.y ? ['always shown down'] : []),
          ];
    if ((forced.length === 0 && !needs.x && !needs.y) || !isVisible(element) || isMasked(element))
      return [];
    const facts = [...forced, ...stylesOf(element)];
    return facts.length > 0 && isInScope(element)
      ? `- scroll bar of ${element.localName}: ${facts.join(', ')}`
      : [];
  });
}
