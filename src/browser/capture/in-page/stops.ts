// The calls that take a region from one stop to the next, and back.
import type { Aim, RegionId, Stop } from '../page-protocol.js';
import { isBusy, listensToScroll, state } from './activity.js';
import { clearTheWay, endRegion, unstick } from './covers.js';
import { current, isForeign, regionOf, surveyAgain } from './current-capture.js';
import { allRoots, contains, drawing, drawn, hasScripts, now, pageScroller, sleep } from './dom.js';
import { coverPointer } from './pointer.js';
import {
  aim,
  hasLeftAim,
  locateAsLast,
  locateExactly,
  movesAlone,
  scrollBack,
  scrollersOf,
} from './scrolling.js';
import { letScrollThrough, raiseShield } from './shield.js';
import { hasMedia } from './survey.js';
import { timersStarted } from './timers.js';

/**
 * How long a page that listens to scrolling gets to react at a stop. Some wait for the scrolling to
 * end.
 */
const REACTION_MS = 180;
const LONGEST_DEBOUNCE_MS = 500;
const AFTER_TIMER_MS = 40;

/** An open menu might close if the page heard of scrolling outside it. */
export function hearsScroll(scroller: EventTarget): boolean {
  const { popups } = current();
  return (
    popups.length === 0 ||
    (scroller instanceof Element && popups.some((popup) => contains(popup, scroller)))
  );
}

export function reactsToScroll(scroller: Element): boolean {
  const targets = scroller === pageScroller() ? [window, document] : [scroller];
  return state.usesIntersections || targets.some(listensToScroll);
}

/**
 * Waits until the page has changed since `began`, or has had its time, and that of any short timer
 * that it has set since.
 */
async function waitForReaction(began: number): Promise<void> {
  const timers = timersStarted(began, now()).filter(
    ({ delay, repeats }) => delay <= LONGEST_DEBOUNCE_MS && !repeats,
  );
  const end = Math.max(
    began + REACTION_MS,
    ...timers.map(({ startedAt, delay }) => startedAt + delay + AFTER_TIMER_MS),
  );
  while (hasScripts && state.lastChangeAt < began && now() < end) await sleep(20);
}

/** Whether the window can be shot as it is: pixel for pixel, with no caret and no animation. */
function needsNoPreparing(): boolean {
  const isStill = (root: Document | ShadowRoot) =>
    root.getAnimations().length === 0 && !root.activeElement?.matches(':read-write');
  return devicePixelRatio === 1 && allRoots().every(isStill);
}

/** When the last step began. */
let steppedAt = 0;

export const stops = {
  /** Scrolls to a point of a region, and tells whether the page reacted. */
  async scrollTo({ id, patient, bare, ...point }: Stop): Promise<boolean> {
    const [region, began] = [regionOf(id), now()];
    const { areas, layout } = current();
    raiseShield();
    letScrollThrough(hearsScroll);
    coverPointer([...areas, region.element]);
    if (bare) unstick(layout);
    aim(region, point);
    await drawn();
    if (patient && scrollersOf(region).some(reactsToScroll)) await waitForReaction(began);
    return state.lastChangeAt >= began || isBusy();
  },

  /** Readies a tile. `changed` says that the page has drawn more since the survey. */
  async prepareTile({ id, changed }: { id: RegionId; changed: boolean }): Promise<Aim> {
    if (changed) surveyAgain();
    const [region, { layout }] = [regionOf(id), current()];
    unstick(layout);
    const place = await locateExactly(region);
    clearTheWay(region, layout, place.visible);
    return place;
  },

  /**
   * Readies the next tile of a region without waiting for the page to react. Undefined, with nothing
   * scrolled, on a page that could react in a way that `hasReacted` cannot see.
   */
  async stepTo({ id, ...point }: Omit<Stop, 'patient' | 'bare' | 'margin'>) {
    const [region, { layout }] = [regionOf(id), current()];
    if (hasMedia(layout) || layout.drawnOnSight.length > 0 || !movesAlone(region)) return undefined;
    steppedAt = now();
    aim(region, { ...point, margin: 0 });
    const place = locateAsLast(region);
    clearTheWay(region, layout, place.visible);
    // The first frame after a long scroll can have blank patches, so the shot must be of a later one.
    await drawing();
    return { ...place, isPlain: needsNoPreparing() };
  },

  hasReacted: () => state.lastChangeAt >= steppedAt || hasLeftAim() || isBusy(),

  /** Puts every scroll position back, and tells whether the page reacted. */
  async scrollBack(patient = false): Promise<boolean> {
    const began = now();
    endRegion();
    if (!scrollBack()) return false;
    // The browser does not draw a frame of another origin while that is out of sight.
    await drawn(isForeign() ? 50 : undefined);
    if (patient) await waitForReaction(began);
    return state.lastChangeAt >= began;
  },
};
