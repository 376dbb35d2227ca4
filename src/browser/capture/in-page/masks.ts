import { type Box, snapped } from '../../../core/box.js';
import { boxOf, isLaidOut, selfAndAncestors, shadowOf, textNodesIn } from './dom.js';
import { markedAs, restyle } from './styles.js';

export const MASK_ATTRIBUTE = '[data-verify-mask]';

/** The masked elements of the capture under way, each with the selector that matched it. */
const masks = new Map<Element, string>();

/** What matched the selector earlier, as a part that was still loading, is masked no longer. */
export function setMasks(elements: readonly Element[], selector: string): number {
  for (const [element, matched] of masks) if (matched === selector) masks.delete(element);
  for (const element of elements) masks.set(element, selector);
  return elements.length;
}

export function forgetMasks(): void {
  masks.clear();
}

export function maskedElements(): Element[] {
  return [...masks.keys()].filter((element) => element.isConnected);
}

export function isMasked(node: Node): boolean {
  return masks.size > 0 && selfAndAncestors(node).some((element) => masks.has(element));
}

export function paintMasks(): void {
  const elements = maskedElements();
  restyle('painted', elements);
  // A rule outside a shadow root does not reach into it.
  restyle(
    'painted',
    elements.flatMap((element) => [...(shadowOf(element)?.children ?? [])]),
  );
}

export function maskBoxes(): Box[] {
  return [...markedAs('painted')].filter(isLaidOut).map((element) => snapped(boxOf(element)));
}

/** The selector of a mask that leaves nothing of this element to see. */
export function maskOverAllOf(subject: Element): string | undefined {
  const chain = selfAndAncestors(subject);
  for (let at = subject; masks.size > 0; ) {
    const [only, ...others] = [...at.children].filter(isLaidOut);
    const hasOwnText = [...at.childNodes].some((node) => node instanceof Text && textNodesIn(node).length > 0);
    if (!only || others.length > 0 || hasOwnText) break;
    chain.push(only);
    at = only;
  }
  return chain.map((element) => masks.get(element)).find(Boolean);
}
