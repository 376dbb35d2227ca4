// The code that capture runs in each frame. esbuild bundles it, and it is installed before the page's own scripts.
import { type Aim, KIT, type MessageReport, REPORT_MESSAGE, type RegionId, type Survey } from '../page-protocol.js';
import { isBusy, listensToScroll, quietFor, state, watchActivity } from './activity.js';
import { contains, drawn, elementsIn, isVisible, nameOf, now, selfAndAncestors, sleep, windowBox } from './dom.js';
import {
  forgetMasks,
  isMasked,
  MASK_ATTRIBUTE,
  maskBoxes,
  maskedElements,
  maskOverAllOf,
  paintMasks,
  setMasks,
} from './masks.js';
import { guardMedia, holdVideos, releaseVideos } from './media.js';
import { boxOfMessage, messageFrames, messagesNow, passingMessages, questionAsked, watchMessages } from './messages.js';
import { openPopups, watchForPopups } from './popups.js';
import { recordElements } from './record.js';
import { hasAnythingGone, hasFloatingChanged, noteWhatShows, watchReveal } from './reveal.js';
import {
  aim,
  clearTheWay,
  endRegion,
  forgetPositions,
  isPartlyHidden,
  locate,
  pageScroller,
  type Region,
  scrollBack,
  scrollersOf,
  unstick,
} from './scrolling.js';
import { installShield, isBackToSize, letScrollThrough, lowerShield, raiseShield } from './shield.js';
import { pin, restyle, unmark, unmarkAll } from './styles.js';
import { contentUnderBars, isCovered, type Layout, readLayout } from './survey.js';
import { hideFromText, passwords, showInText, watchPasswordFields } from './text.js';

/** How long a page that listens to scrolling gets to react at a stop. Some wait for the scrolling to end. */
const REACTION_MS = 180;
const MOST_FRAMES_TO_RECOVER = 20;

/** The capture that is under way in this frame. */
interface Capture {
  layout: Layout;
  areas: Element[];
  popups: Element[];
  focused: Element | null;
  hovered: Element | undefined;
  /** The element that the question is about. */
  subject?: Element;
  /** That, or the element that holds the frame that is being shot. */
  named?: Element;
  cover?: Element;
}

let capture: Capture | undefined;

function current(): Capture {
  // Capture takes this for a navigation, and starts again.
  if (!capture) throw new Error('The page navigated during the capture.');
  return capture;
}

function regionOf(id: RegionId): Region {
  const element = id === 'document' ? pageScroller() : id === 'named' ? current().named : current().areas[id];
  return { element: element as Element, part: id === 'named' ? 'box' : 'content' };
}

/** `named` may have moved on to a frame's element. */
function subjectOr(id: RegionId): Region {
  return id === 'named' ? { element: current().subject as Element, part: 'box' } : regionOf(id);
}

/** An open menu might close if the page heard of scrolling outside it. */
function hearsScroll(scroller: EventTarget): boolean {
  const { popups } = current();
  return popups.length === 0 || (scroller instanceof Element && popups.some((popup) => contains(popup, scroller)));
}

function reactsToScroll(scroller: Element): boolean {
  const targets = scroller === pageScroller() ? [window, document] : [scroller];
  return state.usesIntersections || targets.some(listensToScroll);
}

const hoveredElement = () => elementsIn(document).findLast((element) => element.matches(':hover'));

/** As content scrolls under the pointer, it must not light up. A cover takes the pointer, and open menus are pinned. */
function beginScrolling(): void {
  const active = current();
  raiseShield();
  letScrollThrough(hearsScroll);
  if (active.cover || !active.hovered) return;
  pin([active.hovered, ...active.areas, ...(active.named ? [active.named] : [])].flatMap(selfAndAncestors));
  active.cover = document.createElement('cabinet-verify-cover');
  Object.assign((active.cover as HTMLElement).style, { position: 'fixed', inset: '0', zIndex: '2147483647' });
  document.documentElement.append(active.cover);
}

async function uncover(): Promise<void> {
  const active = current();
  const { cover, hovered } = active;
  cover?.remove();
  active.cover = undefined;
  // The window's size and the pointer's target come back some frames later.
  const isBack = () => isBackToSize() && (!hovered?.isConnected || hovered.matches(':hover'));
  for (let frames = 0; frames < (isBackToSize() ? 3 : MOST_FRAMES_TO_RECOVER) && !isBack(); frames++) await drawn();
}

function documentSize(): Survey['document'] {
  const boxes = [document.documentElement, document.body].filter(Boolean);
  return {
    width: Math.max(innerWidth, ...boxes.map((box) => box.scrollWidth)),
    height: Math.max(innerHeight, ...boxes.map((box) => box.scrollHeight)),
  };
}

const kit = {
  documentSize,
  setMasks,
  maskOverAllOf,
  maskBoxes,
  boxOfMessage,
  messagesNow,
  questionAsked,
  watchReveal,
  hasAnythingGone,
  hasFloatingChanged,
  noteWhatShows,

  /** The window is about to shrink for a moment, away from the pointer. A menu that closed then would not open again. */
  prepareFullPage(): void {
    raiseShield();
    const { hovered } = current();
    if (hovered) pin(selfAndAncestors(hovered));
  },

  /** Tells whether the mask attribute is in use, and for how long the page has been quiet. */
  look(): { hasMaskAttribute: boolean; quietMs: number } {
    const roots = [document, ...elementsIn(document).flatMap((element) => element.shadowRoot ?? [])];
    const count = setMasks(
      roots.flatMap((root) => [...root.querySelectorAll(MASK_ATTRIBUTE)]),
      MASK_ATTRIBUTE,
    );
    return { hasMaskAttribute: count > 0, quietMs: quietFor() };
  },

  /** Begins a capture: paints the masks, holds the videos, and says what there is to see. */
  async begin(named?: Element): Promise<Survey> {
    const layout = readLayout();
    const areas = layout.areas.filter((area) => (named ? contains(named, area) : !isCovered(area)));
    const popups = openPopups(layout);
    capture = {
      layout,
      areas,
      popups,
      subject: named,
      named,
      focused: document.activeElement,
      hovered: hoveredElement(),
    };
    state.isShooting = true;
    paintMasks();
    await holdVideos(layout.elements.filter((element) => !isMasked(element)));
    return {
      window: { x: Math.round(scrollX), y: Math.round(scrollY), width: innerWidth, height: innerHeight },
      document: documentSize(),
      areas: areas.map((area) => ({ name: nameOf(area) })),
      reactsToScroll:
        reactsToScroll(pageScroller()) || layout.elements.some((element) => element.matches('iframe[loading=lazy]')),
      drawsOnSight: layout.drawnOnSight.length > 0,
      hasMedia: layout.elements.some((element) => element.matches('canvas, video, iframe, object, embed')),
      hasOpenPopup:
        !hearsScroll(document) &&
        [pageScroller(), ...areas].some((one) => listensToScroll(one === pageScroller() ? window : one)),
      passingMessages: passingMessages().map(({ text }) => text),
      hasMessageFrames: messageFrames().length > 0,
    };
  },

  /** Looks for scroll areas again, since scrolling may have brought new ones. */
  findAreas(): Survey['areas'] {
    const active = current();
    active.layout = readLayout();
    const fresh = active.layout.areas.filter((area) => !active.areas.includes(area));
    active.areas.push(...fresh.filter((area) => (active.subject ? contains(active.subject, area) : !isCovered(area))));
    return active.areas.map((area) => ({ name: nameOf(area) }));
  },

  /** Names the element that holds a frame, so that it can be brought into view. Undefined if it cannot be seen. */
  name(element: Element): { name: string } | undefined {
    current().named = element;
    return isVisible(element) && !isMasked(element) && !isCovered(element) ? { name: nameOf(element) } : undefined;
  },

  /** How far the named frame's window is from the corner of its box. */
  namedInset(): { x: number; y: number } {
    const frame = current().named as Element;
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    return {
      x: frame.clientLeft + Number.parseInt(paddingLeft, 10),
      y: frame.clientTop + Number.parseInt(paddingTop, 10),
    };
  },

  passingMessages: () => passingMessages().map(({ text }) => text),
  holdsMessages(id: RegionId): boolean {
    const isInFlow = (frame: Element) => getComputedStyle(frame).position !== 'fixed';
    return messageFrames().some((frame) => isInFlow(frame) && contains(regionOf(id).element, frame));
  },
  isPartlyHidden: (id: RegionId) => isPartlyHidden(regionOf(id), current().layout),
  locate: (id: RegionId): Aim => locate(regionOf(id)),

  /**
   * Scrolls to a point of a region, and tells whether the page reacted. `patient` waits for a late reaction. `bare`
   * takes away what floats over the region.
   */
  async scrollTo({
    id,
    x,
    y,
    patient,
    bare,
  }: {
    id: RegionId;
    x: number;
    y: number;
    patient: boolean;
    bare: boolean;
  }): Promise<boolean> {
    const region = regionOf(id);
    const began = now();
    beginScrolling();
    if (bare) unstick(current().layout);
    aim(region, x, y);
    await drawn();
    const mayReact = patient && scrollersOf(region).some(reactsToScroll);
    while (mayReact && state.lastChangeAt < began && now() - began < REACTION_MS) await sleep(20);
    return state.lastChangeAt >= began || isBusy();
  },

  /** Readies a tile. `changed` says that the page has drawn more since the survey. */
  prepareTile({ id, changed }: { id: RegionId; changed: boolean }): Aim {
    const active = current();
    if (changed) active.layout = readLayout();
    paintMasks();
    unstick(active.layout);
    clearTheWay(regionOf(id), active.layout);
    return locate(regionOf(id));
  },

  /** Puts every scroll position back, and tells whether the page reacted. */
  async scrollBack(): Promise<boolean> {
    const began = now();
    endRegion();
    if (scrollBack()) await drawn();
    paintMasks();
    return state.lastChangeAt >= began;
  },

  uncover,

  /** As JSON, which leaves the page much faster than an object does. */
  record: ({ ids, withSelectors }: { ids: (RegionId | null)[]; withSelectors: boolean }) =>
    JSON.stringify(
      recordElements(
        ids.map((id) => (id === null ? undefined : subjectOr(id))),
        withSelectors,
      ),
    ),

  /** Takes fixed and stuck elements away, if they hide content. Gives the part of the window that this frees. */
  clearBars() {
    const { layout } = current();
    const box = contentUnderBars(layout);
    if (box)
      restyle(
        'clear',
        [...layout.fixed, ...layout.sticky].filter(
          (bar) =>
            bar.getBoundingClientRect().height < windowBox().height ||
            bar.getBoundingClientRect().width < windowBox().width,
        ),
      );
    return box;
  },

  showMessages(shown: boolean): void {
    if (shown) unmark('gone');
    else restyle('gone', messageFrames());
  },

  /** Leaves the masked elements, and perhaps the passing messages, out of the page's text. Gives the passwords in it. */
  hideFromText(messagesToo: boolean): string[] {
    hideFromText([...maskedElements(), ...(messagesToo ? messageFrames() : [])]);
    return passwords();
  },
  showInText,

  /** Leaves the page as it was. */
  async end(): Promise<void> {
    showInText();
    if (capture) {
      endRegion();
      unmark('gone');
      if (scrollBack()) await drawn();
      await uncover();
      const { focused } = capture;
      if (focused instanceof HTMLElement && document.activeElement === document.body)
        focused.focus({ preventScroll: true });
    }
    unmarkAll();
    forgetPositions();
    forgetMasks();
    lowerShield();
    capture = undefined;
    state.isShooting = false;
    await releaseVideos();
  },
};

export type Kit = typeof kit;

/** The bundle's one export. `masks` are the config file's selectors. */
export function install(masks: string[]): void {
  if (KIT in window) return;
  Object.defineProperty(window, KIT, { value: kit });
  // The shield comes first, so that its own listeners do not count as the page's.
  installShield();
  guardMedia();
  watchPasswordFields();
  watchActivity();
  watchForPopups();
  watchMessages(masks, (message) => {
    const report: ((message: MessageReport) => Promise<void>) | undefined = Reflect.get(window, REPORT_MESSAGE);
    report?.(message).catch(() => {});
  });
}
