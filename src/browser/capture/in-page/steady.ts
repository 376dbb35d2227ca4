// Chromium can draw one page in several ways, by what it has drawn before.
import { isForeign } from './current-capture.js';
import { boxOf, contains, drawn } from './dom.js';
import { lineageOf } from './geometry.js';
import { mark, restyle, unmark } from './styles.js';
import type { Layout } from './survey.js';

/**
 * Where a transform puts a frame's edge between two pixels, Chromium blends that edge with the last
 * picture that it drew, and so it darkens from shot to shot. In a layer of its own it does not.
 */
export function steadyFrameEdges(elements: readonly Element[]): void {
  const isMoved = (one: Element) =>
    ['transform', 'translate', 'scale'].some(
      (name) => getComputedStyle(one).getPropertyValue(name) !== 'none',
    );
  const isBetweenPixels = (frame: Element) =>
    Object.values(boxOf(frame)).some((length) => !Number.isInteger(length));
  const frames = elements.filter(
    (one) =>
      one.localName === 'iframe' &&
      isBetweenPixels(one) &&
      getComputedStyle(one).filter === 'none' &&
      lineageOf(one).some(isMoved),
  );
  restyle('layered', frames);
}

/**
 * Scaled content lies between pixels, and is rounded to suit the place where it was first drawn.
 * After a frame without it, it is drawn from scratch.
 */
export async function redrawScaled(scaled: readonly Element[]): Promise<void> {
  if (scaled.length === 0) return;
  restyle('undrawn', scaled);
  await drawn(isForeign() ? 50 : undefined);
  unmark('undrawn');
}

/**
 * A line of scaled text can lie exactly between two rows of pixels, and a picture of the whole page
 * then has it on either. A move too small to see decides that. It would blur a scroll area.
 */
export function nudgeScaled({ scaled, areas }: Layout): void {
  const canMove = (element: Element) =>
    getComputedStyle(element).translate === 'none' &&
    !areas.some((area) => contains(element, area));
  restyle('nudged', scaled.filter(canMove));
}

/**
 * A picture of the whole page shrinks the window for a moment, which can start transitions.
 * Playwright ends those, but no script can get at a placeholder's.
 */
export function steadyPlaceholders(elements: readonly Element[]): void {
  const fades = (one: Element) =>
    one.hasAttribute('placeholder') &&
    getComputedStyle(one, '::placeholder').transitionDuration !== '0s';
  mark('steady', elements.filter(fades));
}
