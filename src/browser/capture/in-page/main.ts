// The code that capture runs in each frame. esbuild bundles it, and it is installed before the
// page's own scripts.
import { KIT, type MaskStyle, REPORT_MESSAGE } from '../page-protocol.js';
import { onChange, quietFor, watchActivity } from './activity.js';
import { hideBeacon, showBeacon } from './beacon.js';
import { describeDevice, freeze } from './copy/freeze.js';
import { rebuild, restoreView } from './copy/rebuild.js';
import { watchScriptedRules } from './copy/sources.js';
import { drawn, wallClock } from './dom.js';
import { fontsInUse } from './fonts.js';
import { placeOfFrame } from './geometry.js';
import { layoutSuspects } from './layout/main.js';
import {
  findMaskAttribute,
  hide,
  keepMasksUp,
  maskBoxes,
  maskedElements,
  maskedTexts,
  maskOverAllOf,
  setMasks,
  startSearch,
  stopHiding,
} from './masks.js';
import { guardMedia } from './media.js';
import { boxOfMessage } from './message-places.js';
import { messagesNow, questionAsked, watchMessages } from './messages.js';
import { pointerPlace, regainSize, uncover, watchPointer } from './pointer.js';
import { watchForPopups } from './popups.js';
import {
  hasAnythingGone,
  hasFloatingChanged,
  noteWhatShows,
  showsSomethingNew,
  stopsWorthKeeping,
  watchReveal,
} from './reveal.js';
import { drawnText } from './secrets.js';
import { installShield } from './shield.js';
import { shooting } from './shooting.js';
import { stops } from './stops.js';
import { showInText, watchPasswordFields } from './text.js';
import { watchTimers } from './timers.js';
import { report, watchForClip, watchMaskedTexts } from './watch-text.js';

const kit = {
  ...shooting,
  ...stops,
  layoutSuspects,
  setMasks,
  maskOverAllOf,
  maskBoxes,
  startSearch,
  stopHiding,
  watchForClip,
  placeOfFrame,
  boxOfMessage,
  messagesNow,
  questionAsked,
  watchReveal,
  hasAnythingGone,
  hasFloatingChanged,
  noteWhatShows,
  showsSomethingNew,
  stopsWorthKeeping,
  regainSize,
  uncover,
  showInText,
  showBeacon,
  hideBeacon,
  fontsInUse,
  pointerPlace,
  describeDevice,
  freeze,
  rebuild,
  restoreView,
  drawnText: () => drawnText(),

  /** Tells whether the mask attribute is in use, and for how long the page has been quiet. */
  look: (style: MaskStyle) => ({ hasMaskAttribute: findMaskAttribute(style), quietMs: quietFor() }),

  hide: (hiding: Parameters<typeof hide>[0]) => ({
    hasGained: hide(hiding),
    texts: maskedTexts(maskedElements(hiding.style)),
  }),

  /** The time by which the page has drawn all that it was given. */
  drawnAt: () => drawn().then(wallClock),

  /** The part of the window that a phone's screen shows, and how large. */
  screenPlace: () => ({
    x: visualViewport?.offsetLeft ?? 0,
    y: visualViewport?.offsetTop ?? 0,
    scale: visualViewport?.scale ?? 1,
  }),
};

export type Kit = typeof kit;

/** The bundle's one export. `masks` are the config file's selectors. */
export function install(masks: string[]): void {
  if (KIT in window) return;
  Object.defineProperty(window, KIT, { value: kit });
  // The shield comes first, so that its own listeners do not count as the page's.
  installShield();
  guardMedia();
  watchPointer();
  watchScriptedRules();
  watchPasswordFields();
  watchTimers();
  watchActivity();
  watchForPopups();
  onChange(keepMasksUp);
  addEventListener('input', keepMasksUp, true);
  watchMaskedTexts(masks);
  watchMessages(masks, (message) => report(REPORT_MESSAGE, message));
}
