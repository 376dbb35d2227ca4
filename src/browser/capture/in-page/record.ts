// Notes the box and the main styles of each element, so that a change can later be given its cause.
import { snapped } from '../../../core/box.js';
import { checksum } from '../../../core/checksum.js';
import type { ElementRecord, Placement, RecordedElement } from '../../../core/element-record.js';
import { GAP } from './copy/allowed.js';
import { boxOf, selectorOf, shadowOf } from './dom.js';
import { maskedElements } from './masks.js';
import { locate, type Region } from './scrolling.js';

const MOST_ELEMENTS = 6000;
const PROPERTIES =
  `color background-color background-image border border-top border-bottom border-radius outline box-shadow opacity
  visibility filter font-family font-size font-weight font-style line-height letter-spacing text-align text-decoration-line
  text-shadow text-transform white-space fill stroke display padding margin gap transform clip-path`.split(
    /\s+/,
  );
/** Not CSS: whether it is offset from its place, and whether it cuts off its content. */
const DERIVED = ['offset', 'clipping'];

function contentOf(element: Element): number {
  const texts = [...element.childNodes].map((node) =>
    node instanceof Text ? node.data.trim() : '',
  );
  const source =
    element instanceof HTMLImageElement ? element.getAttribute('src') : element.getAttribute('d');
  return checksum(texts.join('') + (source ?? ''));
}

function stylesOf(element: Element, style: CSSStyleDeclaration): string[] {
  const values = PROPERTIES.map((property) => {
    const value = style.getPropertyValue(property);
    if (value === 'matrix(1, 0, 0, 1, 0, 0)') return 'none';
    // An address may hold a secret. A line that is not drawn still has the text's colour.
    if (value.includes('url('))
      return `picture ${checksum(value.replaceAll(location.origin, '')).toString(16)}`;
    return /^(border|outline)(-top|-bottom)?$/.test(property) && /\bnone\b/.test(value)
      ? 'none'
      : value;
  });
  const isCut = style.overflowX === 'hidden' && element.scrollWidth > element.clientWidth + 1;
  return [
    ...values,
    style.position === 'relative' ? `${style.left} ${style.top}` : '0px 0px',
    isCut ? 'cut off' : 'whole',
  ];
}

/**
 * Names that the app's authors chose, the most telling first; then its tag, and its place among its
 * siblings.
 */
function simpleSelectors(element: Element): string[] {
  const isWritten = (name: string | null) =>
    /^[a-z][a-z_-]*\d?$/i.test(name ?? '') && !name?.startsWith('css-');
  const { localName: tag, parentNode } = element;
  const [testId, id] = [element.getAttribute('data-testid'), element.getAttribute('id')];
  const place = [...(parentNode?.children ?? [])]
    .filter((sibling) => sibling.localName === tag)
    .indexOf(element);
  return [
    ...(isWritten(testId) ? [`[data-testid=${testId}]`] : []),
    ...(isWritten(id) ? [`#${id}`] : []),
    ...[...element.classList].filter(isWritten).map((name) => `.${name}`),
    CSS.escape(tag),
    `${CSS.escape(tag)}:nth-of-type(${place + 1})`,
  ];
}

/** `regions` are what the views show. Call it while the page is scrolled as the user has it. */
export function recordElements(
  regions: readonly (Region | undefined)[],
  withSelectors: boolean,
): ElementRecord {
  const elements: RecordedElement[] = [];
  const styles = new Map<string, number>();
  const indexes = new Map<Element, number>();
  const masked = new Set(maskedElements());
  const visit = (element: Element, depth: number) => {
    const style = getComputedStyle(element);
    if (element.localName === GAP) return;
    if (style.display === 'none' || masked.has(element) || elements.length >= MOST_ELEMENTS) return;
    const values = JSON.stringify(stylesOf(element, style));
    if (!styles.has(values)) styles.set(values, styles.size);
    const { x, y, width, height } = snapped(boxOf(element));
    indexes.set(element, elements.length);
    elements.push([
      depth,
      selectorOf(element),
      x,
      y,
      width,
      height,
      styles.get(values) ?? 0,
      contentOf(element),
    ]);
    for (const child of [...(shadowOf(element)?.children ?? []), ...element.children])
      visit(child, depth + 1);
  };
  visit(document.documentElement, 0);

  const place = (region: Region): Placement => {
    const { x, y } = locate(region).extent;
    const { scrollLeft, scrollTop } = region.element;
    return {
      x,
      y,
      scroll: [Math.round(scrollLeft), Math.round(scrollTop)],
      root: indexes.get(region.element) ?? 0,
    };
  };
  return {
    properties: [...PROPERTIES, ...DERIVED],
    styles: [...styles.keys()].map((values) => JSON.parse(values)),
    elements,
    selectors: withSelectors ? [...indexes.keys()].map(simpleSelectors) : undefined,
    placements: regions.map((region) => (region ? place(region) : null)),
  };
}
