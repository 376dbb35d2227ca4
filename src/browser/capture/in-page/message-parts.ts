// Reads what a live region shows: its texts, their colours, and the frame around them.
import { areaOf } from '../../../core/box.js';
import {
  boxOf,
  contains,
  isLaidOut,
  matchesAny,
  selfAndAncestors,
  textNodesIn,
  windowBox,
} from './dom.js';

export const LIVE =
  '[role=alert], [role=status], output, [aria-live=polite], [aria-live=assertive]';
export const URGENT = '[role=alert], [aria-live=assertive]';
const PROGRESS = '[aria-busy=true], [role=progressbar], progress';
/**
 * A region with more text than this is content, such as a list of results. An alert or a toast may
 * be longer.
 */
const LONGEST_MESSAGE = 600;
const LONGEST_ALERT = 12_000;

export interface Part {
  node: Text;
  text: string;
  /**
   * The elements around the text, innermost first. They stay known after the message has been
   * removed.
   */
  chain: Element[];
}

export const textOf = (parts: readonly Part[]) => parts.map((part) => part.text).join(' ');

export function isForScreenReaders(region: Element): boolean {
  const { x, y, width, height } = boxOf(region);
  const isClipped = getComputedStyle(region).overflow !== 'visible' && (width <= 1 || height <= 1);
  return isClipped || x + scrollX < -5000 || y + scrollY < -5000;
}

export function partsIn(region: Element, masks: readonly string[]): Part[] {
  if (!region.isConnected || (region.textContent?.length ?? 0) > LONGEST_ALERT) return [];
  const isUrgent = region.matches(URGENT);
  if (!isUrgent && (isForScreenReaders(region) || region.matches(PROGRESS))) return [];
  const parts = textNodesIn(region).flatMap((node) => {
    const chain = selfAndAncestors(node);
    const box = chain.find((element) => getComputedStyle(element).display !== 'contents');
    const isOwn = chain.find((element) => element.matches(LIVE)) === region;
    const isHidden = !box || !isLaidOut(box) || chain.some((element) => matchesAny(element, masks));
    const text = node.data.replace(/\s+/g, ' ').trim();
    return isOwn && !isHidden ? { node, text, chain } : [];
  });
  const isContent =
    !isUrgent && textOf(parts).length > LONGEST_MESSAGE && !selfAndAncestors(region).some(isFixed);
  return isContent ? [] : parts;
}

/**
 * The colours of the text and of what is behind it. They tell a red "Saved" from a green one, even
 * once it has gone.
 */
export function toneOf({ chain }: Part): string {
  const backgrounds = chain.map((element) => getComputedStyle(element).backgroundColor);
  const background = backgrounds.find((colour) => !/^rgba\(.*, 0\)$/.test(colour)) ?? 'none';
  return `${chain[0] && getComputedStyle(chain[0]).color} on ${background}`;
}

export const isFixed = (element: Element) => getComputedStyle(element).position === 'fixed';

/**
 * A toast's frame is often around its live region. This finds the outermost element that holds
 * nothing else.
 */
export function frameOf({ region, parts }: { region: Element; parts: Part[] }): Element {
  const isOnlyMessages = (element: Element) =>
    textNodesIn(element).every((node) =>
      selfAndAncestors(node).some((one) => one.matches(`${LIVE}, button`)),
    );
  const floating = (parts[0]?.chain ?? []).find((element) =>
    /fixed|absolute/.test(getComputedStyle(element).position),
  );
  const isToast =
    floating && areaOf(boxOf(floating)) < areaOf(windowBox()) / 2 && isOnlyMessages(floating);
  if (isToast && contains(floating, region)) return floating;
  // A toast in a layer that covers the window: the layer is the frame, if it lets the pointer
  // through.
  const layer = selfAndAncestors(region).find(isFixed);
  return layer && getComputedStyle(layer).pointerEvents === 'none' && isOnlyMessages(layer)
    ? layer
    : region;
}
