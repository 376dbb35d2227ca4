// Where an element's content lies in the window, through clips, transforms and zoom.
import type { Box } from '../../../core/box.js';
import { boxOf, pageScroller, parentOf, windowBox } from './dom.js';
import { straighten } from './styles.js';

const TRANSFORMS = [
  'transform',
  'translate',
  'rotate',
  'scale',
  'perspective',
  'filter',
  'backdrop-filter',
];

/** The body's overflow is the window's, unless the root has one of its own. */
export function isWindowScroller(element: Element): boolean {
  const root = document.documentElement;
  return (
    element === root || (element === document.body && getComputedStyle(root).overflow === 'visible')
  );
}

/**
 * An element and its ancestors, as far as they move or clip it: those of a modal dialog or a
 * popover do neither.
 */
export function lineageOf(element: Element): Element[] {
  const parent = element.matches(':modal, :popover-open') ? null : parentOf(element);
  return parent ? [element, ...lineageOf(parent)] : [element];
}

function holdsFixed(style: CSSStyleDeclaration): boolean {
  return (
    TRANSFORMS.some((name) => !/^(none)?$/.test(style.getPropertyValue(name))) ||
    /paint|layout|strict|content/.test(style.contain) ||
    /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) ||
    style.contentVisibility === 'auto'
  );
}

/**
 * The ancestors that clip or scroll an element, innermost first. The window is last, unless the
 * element is fixed in it.
 */
export function clippersOf(element: Element): Element[] {
  const clippers: Element[] = [];
  let { position } = getComputedStyle(element);
  for (const at of lineageOf(element).slice(1)) {
    const style = getComputedStyle(at);
    const escapes =
      position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (style.display === 'contents' || (escapes && !holdsFixed(style))) continue;
    position = style.position;
    if (style.overflow !== 'visible' && !/inline$/.test(style.display) && !isWindowScroller(at))
      clippers.push(at);
  }
  return position === 'fixed' || element === pageScroller()
    ? clippers
    : [...clippers, pageScroller()];
}

export function staysInWindow(element: Element): boolean {
  return !clippersOf(element).includes(pageScroller());
}

/** An element's own transform, and whether that does more than move it and scale it evenly. */
function transformOf(element: Element): { matrix: DOMMatrix; isCrooked: boolean } {
  const { transform, scale, rotate } = getComputedStyle(element);
  const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
  const matrix = new DOMMatrix().scale(across, down).multiply(new DOMMatrix(transform || 'none'));
  const skew = Math.max(Math.abs(matrix.b), Math.abs(matrix.c), Math.abs(matrix.a - matrix.d));
  return { matrix, isCrooked: skew > 1e-4 || matrix.a <= 0 || !/^(none|0deg)$/.test(rotate) };
}

/**
 * Tiles of something that is rotated, skewed or mirrored would not fit together, so it is shot
 * upright.
 */
export function setUpright(element: Element): void {
  for (const one of lineageOf(element)) {
    const { matrix, isCrooked } = transformOf(one);
    if (isCrooked) straighten(one, matrix.e, matrix.f);
  }
}

/** How much transforms and zoom enlarge an element. Its scroll sizes do not include that. */
export function scaleOf(element: Element): number {
  if (!(element instanceof HTMLElement) || element === pageScroller()) return 1;
  const zoom = element.currentCSSZoom ?? 1;
  const scale = lineageOf(element).reduce(
    (product, one) => product * transformOf(one).matrix.a,
    zoom,
  );
  const { width } = boxOf(element);
  // An SVG or a perspective scales too. Measuring finds that, though less exactly, since
  // offsetWidth is rounded.
  const isExplained = Math.abs(width - element.offsetWidth * scale) <= scale;
  return isExplained ? scale : width / element.offsetWidth || 1;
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

/**
 * Where the window of a frame begins, and how large its pixels are. `owner` is the element that
 * holds it.
 */
export function placeOfFrame(owner: Element): { x: number; y: number; scale: number } {
  const [{ x, y }, scale] = [innerBox(owner), scaleOf(owner)];
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x: x + Number.parseFloat(paddingLeft) * scale,
    y: y + Number.parseFloat(paddingTop) * scale,
    scale,
  };
}
