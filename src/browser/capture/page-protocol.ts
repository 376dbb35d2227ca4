// What capture and its code in the page say to each other.
import type { Box } from '../../core/box.js';

/** The name under which the page's window holds our functions. */
export const KIT = '__cabinetVerify';
/**
 * The names of the functions through which the page reports a message, masked texts, and a change
 * during a clip.
 */
export const REPORT_MESSAGE = '__cabinetVerifyMessage';
export const REPORT_MASKED = '__cabinetVerifyMasked';
export const REPORT_CHANGE = '__cabinetVerifyChange';

export interface MessageReport {
  id: string;
  lines: string[];
  tone: string;
  details: string[];
  isUrgent: boolean;
}

export interface Message extends Pick<MessageReport, 'id' | 'lines'> {
  isOnScreen: boolean;
  isCutOff: boolean | undefined;
}

export interface ChangeReport {
  /** The date in milliseconds from which the text may have been on the screen. */
  since: number;
  text: string;
}

/**
 * `painted` is a pink box. `blank` leaves the place empty, and is for pictures that are taken while
 * steps go on.
 */
export type MaskStyle = 'painted' | 'blank';

/** A capture, a picture or a clip for which masks are up. */
export interface MaskUser {
  style: MaskStyle;
  id: string;
}

/**
 * The document, the scroll area with this number, the element that is asked about, or the one that
 * holds a frame.
 */
export type RegionId = 'document' | 'subject' | 'owner' | number;

/** A point of a region to scroll to. */
export interface Stop {
  id: RegionId;
  x: number;
  y: number;
  /** How far from each scroller's corner to keep it, since something may clip that corner. */
  margin: number;
  /** Waits for a late reaction. */
  patient: boolean;
  /** Takes away what floats over the region. */
  bare: boolean;
}

/** In the coordinates of a frame's window. */
export interface Aim {
  extent: Box;
  visible: Box;
}

export interface Area {
  name: string;
  /** The page has removed it since it was seen. */
  isGone: boolean;
}

export interface Survey {
  /** The window's size, and its scroll position. */
  window: Box;
  document: { width: number; height: number };
  /** Undefined if it is masked. */
  title: string | undefined;
  areas: Area[];
  /** Something is fixed or sticky. */
  hasBars: boolean;
  /** A picture of the screen shows only a part of the window, or shows it at another scale. */
  isZoomed: boolean;
  /** A frame of another origin than the page's. The browser draws it only while it is in sight. */
  isForeign: boolean;
  /**
   * The names of the elements that move their content by their own script, which capture cannot
   * scroll.
   */
  selfScrolling: string[];
  /** Scrolling may make the page draw or load more. */
  reactsToScroll: boolean;
  usesIntersections: boolean;
  /** Some parts are drawn only while they are near the window. */
  drawsOnSight: boolean;
  /** Its pixels can change with no change to the DOM. */
  hasMedia: boolean;
  hasOpenPopup: boolean;
  /** The texts of the messages that a timer might have removed by now. */
  passingMessages: string[];
  hasMessageFrames: boolean;
}
