// Notes what the page draws as it is scrolled through, to tell afterwards whether that has stayed.
import { overlaps } from '../../../core/box.js';
import { onChange } from './activity.js';
import { boxOf, finishAnimations, isVisible, selfAndAncestors, windowBox } from './dom.js';
import { isMasked } from './masks.js';

/** A move by less than this is only the end of an entrance. */
const MOST_DRIFT = 24;

const touched = new Set<Element>();
const seen = new Map<Element, { top: number; text: string | null }>();
let stopWatching = () => {};

export function watchReveal(): void {
  stopWatching = onChange((records) => {
    for (const { type, target, addedNodes } of records) {
      const nodes = type === 'childList' ? [...addedNodes] : [target];
      for (const element of nodes.map((node) => (node instanceof Element ? node : node.parentElement)))
        if (element) touched.add(element);
    }
  });
}

const floats = (element: Element) =>
  selfAndAncestors(element).some((one) => /fixed|sticky/.test(getComputedStyle(one).position));
const ownText = (element: Element) => (boxOf(element).height < innerHeight ? element.textContent : null);

/** Call it at each stop, once the page has come to rest. */
export function noteWhatShows(): void {
  for (const element of [...finishAnimations(), ...touched]) {
    touched.add(element);
    if (seen.has(element) || !overlaps(boxOf(element), windowBox())) continue;
    if (isVisible(element) && !floats(element) && !isMasked(element))
      seen.set(element, { top: boxOf(element).y + scrollY, text: ownText(element) });
  }
}

/** Whether scrolling has brought up or restyled something that floats, such as a "back to top" button. */
export function hasFloatingChanged(): boolean {
  const isRoot = (element: Element) => element === document.body || element === document.documentElement;
  return [...touched].some(
    (element) => isRoot(element) || (floats(element) && isVisible(element) && !isMasked(element)),
  );
}

/** Call it back at the start. True if something that showed on the way has faded out, been removed or been reused. */
export function hasAnythingGone(): boolean {
  stopWatching();
  finishAnimations();
  const gone = [...seen].some(([element, { top, text }]) => {
    const isReused =
      text !== null && ownText(element) !== text && Math.abs(boxOf(element).y + scrollY - top) > MOST_DRIFT;
    return !element.isConnected || !isVisible(element) || isReused;
  });
  touched.clear();
  seen.clear();
  return gone;
}
