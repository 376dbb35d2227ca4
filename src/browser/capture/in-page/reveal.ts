// Notes what the page draws as it is scrolled through, to tell afterwards whether that has stayed.
import { areaOf, intersection, overlaps } from '../../../core/box.js';
import { onChange } from './activity.js';
import {
  boxOf,
  elementsIn,
  finishAnimations,
  isVisible,
  selfAndAncestors,
  windowBox,
} from './dom.js';
import { isMasked } from './masks.js';

/** A move by less than this is only the end of an entrance. */
const MOST_DRIFT = 24;

/** As a share of the window. A smaller sticky element is a bar or a table of contents. */
const LEAST_PINNED = 0.5;

const touched = new Set<Element>();
const seen = new Map<Element, { top: number; text: string | null }>();
/** Those that have changed since the last stop. */
const touchedLately = new Set<Element>();
/** The fixed elements that the screen, or a picture on the way, has shown. */
let floatingShown = new Set<Element>();
/**
 * For each stop that was worth a picture, the fixed elements that made it so. None if a pinned
 * section did.
 */
let reasons: Element[][] = [];
let stopWatching = () => {};

export function watchReveal(): void {
  floatingShown = new Set(floatingNow());
  reasons = [];
  touchedLately.clear();
  stopWatching = onChange((records) => {
    for (const { type, target, addedNodes } of records) {
      const nodes = type === 'childList' ? [...addedNodes] : [target];
      for (const element of nodes.map((node) =>
        node instanceof Element ? node : node.parentElement,
      ))
        if (element) for (const set of [touched, touchedLately]) set.add(element);
    }
  });
}

const floats = (element: Element) =>
  selfAndAncestors(element).some((one) => /fixed|sticky/.test(getComputedStyle(one).position));
const ownText = (element: Element) =>
  boxOf(element).height < innerHeight ? element.textContent : null;

/** Call it at each stop, once the page has come to rest. */
export function noteWhatShows(): void {
  for (const element of [...finishAnimations(), ...touched]) {
    touched.add(element);
    if (seen.has(element) || !overlaps(boxOf(element), windowBox())) continue;
    if (isVisible(element) && !floats(element) && !isMasked(element))
      seen.set(element, { top: boxOf(element).y + scrollY, text: ownText(element) });
  }
}

const shareOfWindow = (element: Element) =>
  areaOf(intersection(boxOf(element), windowBox())) / areaOf(windowBox());
const isShown = (element: Element) =>
  isVisible(element) && !isMasked(element) && shareOfWindow(element) > 0;

function floatingNow(): Element[] {
  return elementsIn(document).filter(
    (element) => getComputedStyle(element).position === 'fixed' && isShown(element),
  );
}

/** The section that a fixed element shows through, as a parallax picture does. */
export function sectionOf(fixed: Element): Element | undefined {
  return selfAndAncestors(fixed)
    .slice(1)
    .find((one) => getComputedStyle(one).clipPath !== 'none');
}

/** Whether the window now shows something that floats, which it may not show at any other stop. */
export function showsSomethingNew(): boolean {
  const floating = floatingNow();
  const isPinned = (one: Element) =>
    getComputedStyle(one).position === 'sticky' && shareOfWindow(one) > LEAST_PINNED;
  const isPlaying =
    [...touchedLately].some(
      (element) => isShown(element) && selfAndAncestors(element).some(isPinned),
    ) ||
    floating
      .flatMap((element) => sectionOf(element) ?? [])
      .some((section) => shareOfWindow(section) > 0);
  const fresh = floating.filter((element) => !floatingShown.has(element));
  touchedLately.clear();
  for (const element of fresh) floatingShown.add(element);
  if (isPlaying || fresh.length > 0) reasons.push(isPlaying ? [] : fresh);
  return isPlaying || fresh.length > 0;
}

/**
 * Call it at the end of the page. For each of those stops: whether it showed something that the
 * window shows no longer.
 */
export function stopsWorthKeeping(): boolean[] {
  return reasons.map((elements) => elements.length === 0 || !elements.every(isShown));
}

/**
 * Whether scrolling has brought up or restyled something that floats, such as a "back to top"
 * button.
 */
export function hasFloatingChanged(): boolean {
  const isRoot = (element: Element) =>
    element === document.body || element === document.documentElement;
  return [...touched].some(
    (element) => isRoot(element) || (floats(element) && isVisible(element) && !isMasked(element)),
  );
}

/**
 * Call it back at the start. True if something that showed on the way has faded out, been removed
 * or been reused.
 */
export function hasAnythingGone(): boolean {
  stopWatching();
  finishAnimations();
  const gone = [...seen].some(([element, { top, text }]) => {
    const isReused =
      text !== null &&
      ownText(element) !== text &&
      Math.abs(boxOf(element).y + scrollY - top) > MOST_DRIFT;
    return !element.isConnected || !isVisible(element) || isReused;
  });
  touched.clear();
  seen.clear();
  return gone;
}
