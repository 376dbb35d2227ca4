// Copies the nodes of a document. A text that is masked, secret or out of sight leaves only a gap.
import type { CopiedElement, CopiedNode, Gap } from '../../../../core/page-copy.js';
import { boxOf, elementsIn, isLaidOut, parentOf, shadowOf, textNodesIn } from '../dom.js';
import { scaleOf } from '../geometry.js';
import { isMasked as isUnderMask, maskedElements, placesOfSecrets } from '../masks.js';
import { messageFrames } from '../message-places.js';
import { showsDots } from '../text.js';
import { isAllowedTag } from './allowed.js';
import { anchorFinder } from './anchors.js';
import { attributesOf, fieldOf, inlineStyleOf, pictureOf, sizeOf, statesOf } from './element.js';
import type { Files } from './files.js';
import { isRendered, Sight } from './sight.js';

const REPLACED = 'img, canvas, video, iframe, object, embed, input[type=image], svg:not(svg *)';
/** Other elements draw these by their id, wherever they stand. */
const DEFINITIONS =
  'defs, symbol, clipPath, mask, pattern, marker, filter, linearGradient, radialGradient';
const SIZING = 'font-size font-weight font-style letter-spacing word-spacing text-transform'.split(
  ' ',
);
const NAMESPACES: Record<string, CopiedElement['namespace']> = {
  'http://www.w3.org/2000/svg': 'svg',
  'http://www.w3.org/1998/Math/MathML': 'math',
};

/** An element in the copy. `style` adds to its own. */
export interface Kept {
  copy: CopiedElement;
  style: string;
  /** What of its `style` attribute goes into the copy. */
  ownStyle: string;
  isShown: boolean;
}

/** A masked text may be any other next time. One that is merely unseen must keep its length. */
function gapFor(range: Range, holder: Element, isVolatile: boolean): Gap {
  const style = getComputedStyle(holder);
  const look = [
    ...SIZING.map((name) => style.getPropertyValue(name)),
    isVolatile || String(range).length,
  ];
  const scale = scaleOf(holder);
  const isVertical = !style.writingMode.startsWith('horizontal');
  const lengths = [...range.getClientRects()].map((box) => (isVertical ? box.height : box.width));
  return {
    gap: lengths.map((length) => Math.round((length / scale) * 64) / 64),
    look: look.join(),
  };
}

/** A chart or a code could be read from the boxes that it is made of. */
function holdsOnlyText(element: Element): boolean {
  const isText = (one: Element) => one.matches('br') || textNodesIn(one).length > 0;
  return !shadowOf(element) && elementsIn(element).every((one) => isText(one) || !isLaidOut(one));
}

export class TreeCopier {
  readonly kept = new Map<Element, Kept>();
  readonly shadows = new Map<ShadowRoot, NonNullable<CopiedElement['shadow']>>();
  private readonly sight: Sight;
  private readonly anchorsOf = anchorFinder();
  private readonly secrets = placesOfSecrets();
  private readonly masked = new Set([...maskedElements(), ...this.secrets.elements]);
  private readonly messages = new Set(messageFrames());
  /** The elements that a `<use>` draws, and those around them. */
  private readonly used = new Set<Element>();

  constructor(
    private readonly files: Files,
    private readonly subject: Element | undefined,
  ) {
    this.sight = new Sight(subject);
    const isSeen = (use: Element) => isRendered(use) && !isUnderMask(use) && this.sight.shows(use);
    for (const use of elementsIn(document).filter((one) => one instanceof SVGUseElement)) {
      const root = use.getRootNode() as Document | ShadowRoot;
      const target = isSeen(use) ? root.getElementById(use.href.baseVal.slice(1)) : null;
      for (const one of target ? elementsIn(target) : []) this.used.add(one);
      for (let one: Element | null = target; one; one = parentOf(one)) this.used.add(one);
    }
  }

  childrenOf(parent: Node, isMasked = false): CopiedNode[] {
    return [...parent.childNodes].flatMap((node): CopiedNode[] => {
      if (node instanceof Text) return this.text(node, isMasked);
      return node instanceof Element ? [this.element(node, isMasked)] : [];
    });
  }

  private text(node: Text, isMasked: boolean): CopiedNode[] {
    const holder = parentOf(node);
    if (!holder || holder.matches('textarea, canvas, video, iframe, progress, meter')) return [];
    if (!/[^ \t\r\n]/.test(node.data))
      return [getComputedStyle(holder).whiteSpace === 'normal' ? ' ' : node.data];
    // The widest option gives a closed list its width.
    if (holder.closest('select') || (this.used.has(holder) && holder instanceof SVGElement))
      return !isMasked && this.kept.get(holder)?.isShown ? [node.data] : [];
    const partOf = (start: number, end: number) => {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      return range;
    };
    const [start, end] = [node.data.search(/[^ \t\r\n]/), node.data.search(/[ \t\r\n]*$/)];
    const words = partOf(start, end);
    // The browser lays out what a closed `<details>` holds if it is asked to.
    if (words.getClientRects().length === 0 || holder.matches('details:not([open])')) return [];
    if (isMasked || !this.sight.showsText(holder, boxOf(words)))
      return [
        node.data.slice(0, start),
        gapFor(words, holder, isMasked),
        node.data.slice(end),
      ].filter(Boolean);
    if (showsDots(holder)) return [node.data.replace(/[^\s]/g, '*')];
    const parts: CopiedNode[] = [];
    let copied = 0;
    const secrets = this.secrets.ranges.filter((range) => range.startContainer === node);
    for (const { startOffset, endOffset } of secrets.sort(
      (a, b) => a.startOffset - b.startOffset,
    )) {
      if (endOffset <= copied) continue;
      const from = Math.max(copied, startOffset);
      parts.push(node.data.slice(copied, from), {
        ...gapFor(partOf(from, endOffset), holder, true),
        isSecret: true,
      });
      copied = endOffset;
    }
    return [...parts, node.data.slice(copied)].filter(Boolean);
  }

  private isInCopy(element: Element): boolean {
    const isListed = element.matches('option, optgroup, col, colgroup, wbr');
    const isDefinition = element instanceof SVGElement && element.closest(DEFINITIONS) !== null;
    if (isListed || isDefinition)
      return (
        // A closed list draws its chosen option, also one that is hidden from the open list.
        (getComputedStyle(element).display !== 'none' || element.matches('option:checked')) &&
        (!element.closest('symbol') || this.used.has(element))
      );
    return this.used.has(element) || isRendered(element);
  }

  private element(element: Element, isInMask: boolean): CopiedElement {
    const isAllowed = isAllowedTag(element.localName);
    const namespace = NAMESPACES[element.namespaceURI ?? ''];
    const copy: CopiedElement = { tag: isAllowed ? element.localName : 'span', namespace };
    const kept: Kept = { copy, style: '', ownStyle: '', isShown: false };
    this.kept.set(element, kept);
    // It stays as an empty shell, because selectors count siblings.
    if (!this.isInCopy(element)) {
      kept.style = 'display:none!important';
      return copy;
    }

    const isMask = this.masked.has(element) && !isInMask;
    const isMasked = isMask || isInMask;
    const owner = element.closest('select, svg') ?? element;
    kept.isShown =
      !isMasked &&
      ((this.used.has(element) && element instanceof SVGElement) ||
        (owner === element ? this.sight.shows(element) : !!this.kept.get(owner)?.isShown));
    kept.ownStyle = isInMask ? '' : inlineStyleOf(element, isMask);
    const { isShown } = kept;
    if (isShown) this.files.noteDrawnBy(element);
    copy.attributes = attributesOf(element, isShown, this.files);
    copy.states = [
      ...statesOf(element, isShown),
      ...(isMask ? (['masked'] as const) : []),
      ...(this.messages.has(element) ? (['message'] as const) : []),
      ...(element === this.subject ? (['subject'] as const) : []),
    ];
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = element;
    if (scrollLeft || scrollTop) copy.scroll = [scrollLeft, scrollTop, scrollWidth, scrollHeight];
    if (isShown) {
      const picture = pictureOf(element);
      Object.assign(copy, fieldOf(element));
      copy.anchors = this.anchorsOf(element);
      copy.file = picture === undefined ? undefined : this.files.numberOf(picture);
    }
    const isEmptied =
      !isAllowed ||
      (!isShown && element.matches(`${REPLACED}, select`) && !this.used.has(element)) ||
      (isMask && !holdsOnlyText(element));
    if (isEmptied || element.matches('video, img[srcset], picture > img'))
      ({ size: copy.size, style: kept.style } = sizeOf(element));
    if (isEmptied) return copy;

    const shadow = shadowOf(element);
    if (shadow) {
      copy.shadow = { children: this.childrenOf(shadow, isMasked), sheets: [] };
      this.shadows.set(shadow, copy.shadow);
    }
    copy.children = this.childrenOf(element, isMasked);
    return copy;
  }
}
