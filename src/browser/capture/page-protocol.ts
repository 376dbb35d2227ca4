// What capture and its code in the page say to each other.
import type { Box } from '../../core/box.js';

/** The name under which the page's window holds our functions. */
export const KIT = '__cabinetVerify';
/** The name of the function through which the page reports a message. */
export const REPORT_MESSAGE = '__cabinetVerifyMessage';

export interface MessageReport {
  id: string;
  lines: string[];
  tone: string;
}

export interface Message extends Pick<MessageReport, 'id' | 'lines'> {
  isOnScreen: boolean;
}

/** Which region to shoot: the document, the scroll area with this number, or the element that was named. */
export type RegionId = 'document' | 'named' | number;

/** In the coordinates of a frame's window. */
export interface Aim {
  extent: Box;
  visible: Box;
}

export interface Survey {
  /** The window's size, and its scroll position. */
  window: Box;
  document: { width: number; height: number };
  areas: { name: string }[];
  /** Scrolling may make the page draw or load more. */
  reactsToScroll: boolean;
  /** Some parts are drawn only while they are near the window. */
  drawsOnSight: boolean;
  /** Its pixels can change with no change to the DOM. */
  hasMedia: boolean;
  hasOpenPopup: boolean;
  /** The texts of the messages that a timer might have removed by now. */
  passingMessages: string[];
  hasMessageFrames: boolean;
}
