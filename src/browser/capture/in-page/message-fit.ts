// Whether a message's text fits its box and the window. A toast may be gone before any picture is
// compared.
import { areaOf, type Box, intersection } from '../../../core/box.js';
import { boxOf, drawn, pageScroller, parentOf, windowBox } from './dom.js';
import { clippersOf, innerBox } from './geometry.js';
import { scrolls } from './survey.js';

const MOST_LOOKS = 40;
const ROUNDING = 2;

function partsOf(node: Text): { whole: Box; shown: Box } {
  const range = new Range();
  range.selectNode(node);
  const [whole, holder] = [boxOf(range), parentOf(node)];
  if (!holder) return { whole, shown: whole };
  const { overflow, display } = getComputedStyle(holder);
  let shown = whole;
  for (const clipper of [
    ...(overflow === 'visible' || display === 'inline' ? [] : [holder]),
    ...clippersOf(holder),
  ]) {
    // What can be scrolled into view is not cut off.
    if (clipper === pageScroller() || scrolls(getComputedStyle(clipper).overflowY))
      return { whole, shown };
    shown = intersection(shown, innerBox(clipper));
  }
  return { whole, shown: intersection(shown, windowBox()) };
}

/** A line's box is taller than its letters, so some of it may be clipped. */
function fits({ whole, shown }: ReturnType<typeof partsOf>): boolean {
  return whole.width - shown.width <= ROUNDING && whole.height - shown.height <= 3 * ROUNDING;
}

/**
 * Calls back with false once it has been whole, and with true while it rests cut off. An entrance
 * cuts it off too.
 */
export async function watchFit(
  nodes: readonly Text[],
  isShown: () => boolean,
  onFit: (isCutOff: boolean) => void,
): Promise<void> {
  let earlier = '';
  for (let looks = 0; looks < MOST_LOOKS && (await drawn()) && isShown(); looks++) {
    const parts = nodes.map(partsOf);
    if (parts.every(fits)) return onFit(false);
    if (JSON.stringify(parts) === earlier && parts.some(({ shown }) => areaOf(shown) > 0))
      onFit(true);
    earlier = JSON.stringify(parts);
  }
}
