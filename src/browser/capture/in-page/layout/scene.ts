// What the layout checks need to know of a page: where its texts lie, and what is drawn over what.
import { areaOf, type Box, intersection, overlaps, union } from '../../../../core/box.js';
import type { LayoutFault } from '../../../../core/layout-fault.js';
import { Sight } from '../copy/sight.js';
import {
  boxOf,
  contains,
  elementsIn,
  pageScroller,
  parentOf,
  selfAndAncestors,
  stackAt,
  textNodesIn,
  windowBox,
} from '../dom.js';
import { clippersOf, innerBox } from '../geometry.js';
import { isMasked } from '../masks.js';
import { notePosition } from '../shield.js';
import { scrolls } from '../survey.js';

const MOST_TEXTS = 8000;
const POPUP_ROLES =
  'dialog, [popover], [aria-modal], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]';
const POPUP_NAMES =
  /menu|drop-?down|pop-?(up|over|per)|modal|dialog|tooltip|toast|snack|drawer|backdrop|overlay|scrim|calendar|picker|suggest|complet|badge|spinner|load/i;
export const CONTROLS =
  'a[href], button, select, textarea, summary, input:not([type=hidden]), [role=button], [role=link], [role=tab], [role=menuitem]';

export interface Suspect {
  fault: LayoutFault['fault'];
  element: Element;
  /** The texts or names that it is about. */
  words: string[];
  /** In the coordinates of the window. */
  box: Box;
  /** If there are any, a picture must show something in one of them. */
  ink: Box[];
}

/** One line of one text, in the coordinates of the window. */
export interface Line {
  node: Text;
  holder: Element;
  box: Box;
  /** The part of the box in which nearly every letter has ink. */
  ink: Box;
}

export function alphaOf(color: string): number {
  return Number(/(?:^rgba\(.*,|\/) ?([\d.]+)\)$/.exec(color)?.[1] ?? 1);
}

/** Whether it hides what lies behind its box. */
export function isOpaque(element: Element): boolean {
  const { backgroundColor, backgroundImage, backgroundSize, maskImage } = getComputedStyle(element);
  const isFilled =
    alphaOf(backgroundColor) >= 0.8 ||
    (backgroundImage.includes('url(') && backgroundSize === 'cover') ||
    /^(?!.*(rgba|transparent|\/)).*gradient/.test(backgroundImage) ||
    element.matches('img, video, canvas, iframe');
  const opacity = (one: Element) => Number(getComputedStyle(one).opacity);
  return (
    isFilled &&
    !/url|gradient/.test(maskImage) &&
    selfAndAncestors(element).every((one) => opacity(one) >= 0.8)
  );
}

/** The ancestors of `element`, itself first, that do not also hold `other`. */
export function branchOf(element: Element, other: Element): Element[] {
  const shared = new Set(selfAndAncestors(other));
  return selfAndAncestors(element).filter((one) => !shared.has(one));
}

/** Whether `element` is part of something that is meant to lie over `other`, such as a menu. */
export function floatsOver(element: Element, other: Element): boolean {
  const branch = branchOf(element, other);
  const layers = branch.filter((one) => /absolute|fixed/.test(getComputedStyle(one).position));
  const looksLikePopup = (layer: Element) => {
    const { boxShadow, position } = getComputedStyle(layer);
    return (
      boxShadow !== 'none' ||
      (position === 'fixed' && areaOf(boxOf(layer)) > 0.3 * areaOf(windowBox())) ||
      layer.querySelectorAll(CONTROLS).length > 1 ||
      layer.querySelector(POPUP_ROLES) !== null
    );
  };
  const isNamedSo = (one: Element) =>
    one.matches(POPUP_ROLES) ||
    POPUP_NAMES.test(`${one.getAttribute('class')} ${one.getAttribute('id')}`);
  return layers.length > 0 && (layers.some(looksLikePopup) || branch.some(isNamedSo));
}

/** The bar that an element stays in while the page scrolls by. */
export function barOf(element: Element | null): Element | null {
  if (!element || /fixed|sticky/.test(getComputedStyle(element).position)) return element;
  return barOf(parentOf(element));
}

export function scrollsContent(element: Element): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  return (
    (scrolls(overflowX) && element.scrollWidth > element.clientWidth + 1) ||
    (scrolls(overflowY) && element.scrollHeight > element.clientHeight + 1)
  );
}

export class Scene {
  readonly sight: Sight;
  /** Those that can be seen, perhaps after scrolling, and are not masked. */
  readonly elements: Element[];
  readonly lines: Line[] = [];
  /** Every line of the texts that show at least in part. */
  readonly texts = new Map<Text, Line[]>();
  private readonly clippers = new Map<Element, Element[]>();
  private hitsEverything: CSSStyleSheet | undefined;

  constructor(readonly subject: Element | undefined) {
    this.sight = new Sight(subject);
    const root = document.body ?? document.documentElement;
    this.elements = elementsIn(root).filter((one) => this.sight.shows(one) && !isMasked(one));
    for (const node of textNodesIn(root).slice(0, MOST_TEXTS)) this.addText(node);
  }

  /** What clips or scrolls an element's content, innermost first. */
  clippersIn(element: Element): Element[] {
    let found = this.clippers.get(element);
    if (!found) {
      const { overflow, display } = getComputedStyle(element);
      const isWindow = element === document.body || element === document.documentElement;
      const clips = overflow !== 'visible' && !/^(inline|contents)$/.test(display) && !isWindow;
      found = [...(clips ? [element] : []), ...clippersOf(element)];
      this.clippers.set(element, found);
    }
    return found;
  }

  /** What is left of a box in `element` by the clippers that `other` does not share. */
  clipped(element: Element, box: Box, other?: Element): Box {
    const shared = other ? this.clippersIn(other).filter(scrollsContent) : [];
    let left = box;
    for (const clipper of this.clippersIn(element)) {
      if (clipper === pageScroller() || shared.includes(clipper)) break;
      left = intersection(left, innerBox(clipper));
    }
    return left;
  }

  /**
   * The elements at the middle of a box in `element`, topmost first, once that is scrolled to. So a
   * fixed bar is on top only of what can never get out from under it. All is back in place before
   * the page can notice.
   */
  stackOn(element: Element, box: Box, { staysIfInView = false } = {}): Element[] {
    const before = boxOf(element);
    const middle = () => {
      const { x, y } = boxOf(element);
      return [box.x + box.width / 2 + x - before.x, box.y + box.height / 2 + y - before.y] as const;
    };
    const scrollers = this.clippersIn(element).filter(
      (one) => one !== element && (one === pageScroller() || scrollsContent(one)),
    );
    const places = scrollers.map(({ scrollLeft, scrollTop }) => ({
      left: scrollLeft,
      top: scrollTop,
    }));
    for (const scroller of scrollers) {
      notePosition(scroller === pageScroller() ? document : scroller);
      const [[x, y], frame] = [middle(), innerBox(scroller)];
      if (staysIfInView && overlaps(frame, { x, y, width: 1, height: 1 })) continue;
      const [left, top] = [x - frame.x - frame.width / 2, y - frame.y - frame.height / 2];
      scroller.scrollBy({ left, top, behavior: 'instant' });
    }
    // What takes no clicks is still painted.
    this.hitsEverything ??= adopt('* { pointer-events: auto !important }');
    const stack = stackAt(...middle());
    for (const [at, scroller] of scrollers.entries())
      scroller.scrollTo({ ...places[at], behavior: 'instant' });
    return stack;
  }

  /** Whether the text of `holder` is painted in `box`, given the stack at its middle. */
  showsTextIn(stack: readonly Element[], holder: Element, box: Box): boolean {
    const isLifted = (one: Element) =>
      branchOf(one, holder).some((part) => getComputedStyle(part).position !== 'static');
    const hides = (one: Element) => !contains(one, holder) && isOpaque(one);
    const at = stack.indexOf(holder);
    if (at >= 0)
      return !stack
        .slice(0, at)
        .some((one) => hides(one) && (!contains(holder, one) || isLifted(one)));
    // A stack lists boxes, and so lacks a text that has spilt out of its own.
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2, width: 1, height: 1 };
    const hasSpilt = stack.length > 0 && areaOf(intersection(boxOf(holder), middle)) < 1;
    return hasSpilt && !stack.some((one) => hides(one) && isLifted(one));
  }

  close(): void {
    const { hitsEverything } = this;
    if (hitsEverything)
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter(
        (one) => one !== hitsEverything,
      );
  }

  /** Frameworks write one label as several nodes, and a cut may fall just between two of them. */
  private joinToTextBefore({ previousSibling }: Text, first: Line | undefined): boolean {
    const before = previousSibling instanceof Text ? this.texts.get(previousSibling) : undefined;
    const last = before?.at(-1);
    if (!before || !last || !first || Math.abs(first.box.y - last.box.y) >= 1) return false;
    before.splice(-1, 1, {
      ...last,
      box: union(last.box, first.box),
      ink: union(last.ink, first.ink),
    });
    return true;
  }

  private addText(node: Text): void {
    let holder = parentOf(node);
    while (holder && getComputedStyle(holder).display === 'contents') holder = parentOf(holder);
    // Icons, formulas and drawings place their glyphs as they like.
    const isWords = /[\p{L}\p{N}].*[\p{L}\p{N}]/su.test(node.data);
    if (!holder || !isWords || holder.closest('svg, math, .katex, mjx-container, textarea, select'))
      return;
    const { fontFamily, writingMode } = getComputedStyle(holder);
    if (/icon|symbols/i.test(fontFamily.split(',')[0] ?? '') || writingMode !== 'horizontal-tb')
      return;
    const range = new Range();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const lines = [...range.getClientRects()]
      .filter(({ width }) => width >= 2)
      .map(({ x, y, width, height }) => ({
        ...{ node, holder },
        box: { x, y, width, height },
        ink: { x, y: y + 0.3 * height, width, height: 0.48 * height },
      }));
    const shown = lines.filter(({ box }) => this.sight.showsText(holder, box));
    if (isMasked(node)) return;
    const rest = this.joinToTextBefore(node, lines[0]) ? lines.slice(1) : lines;
    if (shown.length === 0) return;
    if (rest.length > 0) this.texts.set(node, rest);
    this.lines.push(...shown);
  }
}

function adopt(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return sheet;
}

/** Its box then says little of where it is drawn. */
export function isTurned(element: Element): boolean {
  return selfAndAncestors(element).some((one) => {
    const { transform, rotate } = getComputedStyle(one);
    return Math.abs(new DOMMatrix(transform).b) > 0.01 || !/^(none|0deg)$/.test(rotate);
  });
}
