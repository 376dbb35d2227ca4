// The calls of one capture in this frame, from `begin` to `end`.
import { areaOf, type Box, contains as encloses, grown, intersection } from '../../../core/box.js';
import type { Aim, Area, RegionId, Survey } from '../page-protocol.js';
import { listensToScroll, state } from './activity.js';
import { barsOverContent, hasStrayBar, isPartlyHidden } from './covers.js';
import {
  current,
  isCapturing,
  isForeign,
  isInScope,
  noteAreas,
  regionOf,
  setCapture,
  surveyAgain,
} from './current-capture.js';
import {
  boxOf,
  contains,
  drawn,
  hasScripts,
  isVisible,
  nameOf,
  pageScroller,
  unclippedPartOf,
  viewport,
  windowBox,
} from './dom.js';
import { clippersOf, innerBox, placeOfFrame } from './geometry.js';
import { isLifted, isMasked, maskedElements, stopHiding } from './masks.js';
import { holdVideos, releaseVideos } from './media.js';
import { stayingOf } from './message-life.js';
import { messageFrames, type PassingMessage, passingMessages } from './message-places.js';
import { noteHover, pinHover, regainSize, uncover } from './pointer.js';
import { openPopups } from './popups.js';
import { recordElements } from './record.js';
import { sectionOf } from './reveal.js';
import { describeScrollbars } from './scrollbars.js';
import { forgetPositions, locate, shortfallOf } from './scrolling.js';
import { holdPosition, lowerShield, raiseShield } from './shield.js';
import { nudgeScaled, redrawScaled, steadyFrameEdges, steadyPlaceholders } from './steady.js';
import { hearsScroll, reactsToScroll, stops } from './stops.js';
import { repaint, restyle, unmark, unmarkAll } from './styles.js';
import { hasMedia, isCovered, readLayout, SMALLEST_AREA } from './survey.js';
import { hideFromText, passwords, showInText } from './text.js';

const LONGEST_WAIT_TO_DRAW_MS = 10_000;

/** Those that were on the screen when the last capture began. */
let passing: PassingMessage[] = [];

function documentSize(): Survey['document'] {
  const boxes = [document.documentElement, document.body].filter(Boolean);
  const least = viewport.isZoomed ? windowBox() : { width: innerWidth, height: innerHeight };
  return {
    width: Math.max(least.width, ...boxes.map((box) => box.scrollWidth)),
    height: Math.max(least.height, ...boxes.map((box) => box.scrollHeight)),
  };
}

const describeAreas = (): Area[] =>
  current().areas.map((area) => ({ name: nameOf(area), isGone: !area.isConnected }));

export const shooting = {
  documentSize,

  /**
   * Begins a capture: holds the videos, and says what there is to see. `screenWidth` is that of a
   * picture of the window.
   */
  async begin({
    subject,
    screenWidth,
  }: {
    subject?: Element;
    screenWidth?: number;
  }): Promise<Survey> {
    const isScaled = Math.abs((visualViewport?.scale ?? 1) - 1) > 0.001;
    viewport.isZoomed = screenWidth !== undefined && (isScaled || innerWidth !== screenWidth);
    const layout = readLayout();
    setCapture({
      layout,
      areas: [],
      popups: openPopups(layout),
      subject,
      focused: document.activeElement,
    });
    noteAreas();
    noteHover();
    steadyFrameEdges(layout.elements);
    steadyPlaceholders(layout.elements);
    state.isShooting = true;
    passing = passingMessages();
    await redrawScaled(layout.scaled);
    await holdVideos(layout.elements.filter((element) => !isMasked(element)));
    const scrollers = [window, ...current().areas];
    return {
      window: {
        x: Math.round(scrollX),
        y: Math.round(scrollY),
        width: innerWidth,
        height: innerHeight,
      },
      document: documentSize(),
      title: isMasked(document.querySelector('title') ?? document) ? undefined : document.title,
      areas: describeAreas(),
      hasBars: layout.fixed.length + layout.sticky.length > 0,
      isZoomed: viewport.isZoomed,
      isForeign: isForeign(),
      selfScrolling: layout.selfScrolling.filter(isInScope).map(nameOf),
      reactsToScroll:
        reactsToScroll(pageScroller()) ||
        layout.fixed.some(sectionOf) ||
        layout.elements.some((element) => element.matches('iframe[loading=lazy]')),
      usesIntersections: state.usesIntersections,
      drawsOnSight: layout.drawnOnSight.length > 0,
      hasMedia: hasMedia(layout),
      hasOpenPopup: !hearsScroll(document) && scrollers.some(listensToScroll),
      passingMessages: passing.map(({ text }) => text),
      hasMessageFrames: messageFrames().length > 0,
    };
  },

  /** Looks for them anew, since scrolling may have brought more. */
  areas(): Area[] {
    surveyAgain();
    return describeAreas();
  },

  /** Makes this the region `owner`. Undefined if nobody can see the frame that it holds. */
  nameOwner(owner: Element): { name: string; leavesWindow: boolean } | undefined {
    const { subject } = current();
    current().owner = owner;
    const isLargeEnough = Math.min(owner.clientWidth, owner.clientHeight) >= SMALLEST_AREA;
    const isShown = isLargeEnough && isVisible(owner) && !isMasked(owner) && !isCovered(owner);
    if (!isShown || (subject && !contains(subject, owner))) return undefined;
    const clips = clippersOf(owner).filter((clipper) => clipper !== pageScroller());
    const onPage = clips.map(innerBox).reduce(intersection, boxOf(owner));
    return {
      name: nameOf(owner),
      leavesWindow: areaOf(onPage) > 0 && !encloses(windowBox(), onPage),
    };
  },

  /** The part of this window that shows the inside of the frame that `owner` holds. */
  async visiblePartOf(owner: Element): Promise<Box> {
    const unclipped = (await unclippedPartOf(owner)) ?? windowBox();
    const { x, y } = placeOfFrame(owner);
    const box = boxOf(owner);
    // One pixel less on each side, since the browser rounds before it decides that a frame is in
    // sight.
    const inside = {
      x,
      y,
      width: box.width - 2 * (x - box.x),
      height: box.height - 2 * (y - box.y),
    };
    return intersection(grown(inside, -1), grown(unclipped, -1));
  },

  /** False if the browser has not drawn this frame. Undefined if only the pictures can tell. */
  isDrawn: async () => (hasScripts ? drawn(LONGEST_WAIT_TO_DRAW_MS) : undefined),

  /**
   * The window is about to shrink for a moment, away from the pointer. A menu that closed then
   * would not open again. Gives the window's place in the document.
   */
  prepareFullPage() {
    raiseShield();
    pinHover();
    nudgeScaled(current().layout);
    const { extent } = locate(regionOf('document'));
    // A centred dialog may lie on half a pixel. The browser would keep what it painted for the
    // place that it had meanwhile.
    holdPosition(() => repaint(current().layout.fixed));
    return { ...windowBox(), x: -extent.x, y: -extent.y };
  },

  passingMessages: () => passingMessages().map(({ text }) => text),
  /** Call it after `end`, when the page is left to itself again. */
  stayingMessages: () => stayingOf(passing),
  holdsMessages(id: RegionId): boolean {
    const isInFlow = (frame: Element) => getComputedStyle(frame).position !== 'fixed';
    return messageFrames().some(
      (frame) => isInFlow(frame) && contains(regionOf(id).element, frame),
    );
  },
  isPartlyHidden: (id: RegionId) => isPartlyHidden(regionOf(id), current().layout),
  locate: (id: RegionId): Aim => locate(regionOf(id)),
  boxOfSubject: () => intersection(boxOf(regionOf('subject').element), windowBox()),
  shortfall: (id: RegionId) => shortfallOf(regionOf(id)),

  /** As JSON, which leaves the page much faster than an object does. */
  record: ({ ids, withSelectors }: { ids: (RegionId | null)[]; withSelectors: boolean }) =>
    JSON.stringify(
      recordElements(
        ids.map((id) => (id === null ? undefined : regionOf(id))),
        withSelectors,
      ),
    ),

  /**
   * Takes fixed and stuck elements away, if they hide content. Gives the part of the window that
   * this frees.
   */
  clearBars() {
    const { layout } = current();
    const found = barsOverContent(layout);
    const isSmaller = ({ width, height }: DOMRect) =>
      height < windowBox().height || width < windowBox().width;
    const small = [...layout.fixed, ...layout.sticky].filter((bar) =>
      isSmaller(bar.getBoundingClientRect()),
    );
    if (found) restyle('clear', [...found.bars, ...small, ...document.querySelectorAll(':modal')]);
    return found?.box;
  },

  hasStrayBar: () => hasStrayBar(current().layout),

  /** Whether anything is fixed in the window. */
  hasFixed: () =>
    current().layout.fixed.some((element) => isVisible(element) && !isLifted(element)),

  showMessages(shown: boolean): void {
    if (shown) unmark('gone');
    else restyle('gone', messageFrames());
  },

  /**
   * Leaves the masked elements, and perhaps the passing messages, out of the page's text. Gives
   * what it must add and hide.
   */
  prepareText(messagesToo: boolean) {
    const hidden = [...maskedElements(), ...(messagesToo ? messageFrames() : [])];
    hideFromText(hidden);
    return {
      hidesAny: hidden.length > 0,
      passwords: passwords(),
      scrollbars: describeScrollbars(current().layout.elements, isInScope),
    };
  },

  /** Leaves the page as it was. */
  async end(): Promise<void> {
    showInText();
    if (isCapturing()) {
      unmark('gone');
      await regainSize();
      await stops.scrollBack();
      await uncover();
      const { focused } = current();
      if (focused instanceof HTMLElement && document.activeElement === document.body)
        focused.focus({ preventScroll: true });
    }
    unmarkAll();
    forgetPositions();
    stopHiding({ style: 'painted' });
    lowerShield();
    setCapture(undefined);
    viewport.isZoomed = false;
    state.isShooting = false;
    await releaseVideos();
  },
};
