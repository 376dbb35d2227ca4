// The capture that is under way in this frame.
import type { RegionId } from '../page-protocol.js';
import { contains, pageScroller } from './dom.js';
import type { Region } from './scrolling.js';
import { isCovered, type Layout, readLayout } from './survey.js';

interface Capture {
  layout: Layout;
  /**
   * Every scroll area that has been seen so far, also one that the page drew only while it was
   * scrolled.
   */
  areas: Element[];
  popups: Element[];
  focused: Element | null;
  /** The element that the question is about. */
  subject?: Element;
  /** The element that holds the frame that is being shot. */
  owner?: Element;
}

let capture: Capture | undefined;

export function setCapture(next: Capture | undefined): void {
  capture = next;
}

export const isCapturing = () => capture !== undefined;

export function current(): Capture {
  // Capture takes this for a navigation, and starts again.
  if (!capture) throw new Error('The page navigated during the capture.');
  return capture;
}

export function regionOf(id: RegionId): Region {
  if (id === 'subject') return { element: current().subject as Element, part: 'box' };
  if (id === 'owner') return { element: current().owner as Element, part: 'frame' };
  return {
    element: id === 'document' ? pageScroller() : (current().areas[id] as Element),
    part: 'content',
  };
}

export function isInScope(element: Element): boolean {
  const { subject } = current();
  return subject ? contains(subject, element) : !isCovered(element);
}

export function noteAreas(): void {
  const { layout, areas } = current();
  areas.push(...layout.areas.filter((area) => !areas.includes(area) && isInScope(area)));
}

export function surveyAgain(): void {
  current().layout = readLayout();
  noteAreas();
}

export function isForeign(): boolean {
  try {
    return !top?.document;
  } catch {
    return true;
  }
}
