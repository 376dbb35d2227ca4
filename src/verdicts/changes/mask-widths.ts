// A mask is as wide as the text under it ("9:59", "10:00"), so its ends may move without the screen
// having changed.

import { type Bitmap, boundsOf } from '../../core/bitmap.js';
import { type Box, intersection, overlaps, union } from '../../core/box.js';
import { MASK_COLOR } from '../../core/mask-color.js';

const [RED = 0, GREEN = 0, BLUE = 0] = Buffer.from(MASK_COLOR.slice(1), 'hex');

/** The mask's colour, perhaps under a dialog's grey or black shade. */
function isMaskShade({ data, width }: Bitmap, x: number, y: number): boolean {
  const at = (y * width + x) * 4;
  const [red, green, blue] = [data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0];
  return (
    red - green > 12 &&
    Math.abs(blue - green - ((red - green) * (BLUE - GREEN)) / (RED - GREEN)) <= 2
  );
}

function copyPixel(from: Bitmap, to: Bitmap, x: number, y: number): void {
  const at = (y * from.width + x) * 4;
  to.data.set(from.data.subarray(at, at + 4), at);
}

/**
 * Makes `before` agree with `after` where only one of them has a mask, beside a mask that both
 * have. Where both have it, pixels are compared as usual: something may lie above the mask.
 */
export function forgiveMaskWidths(
  { before, after }: { before: Bitmap; after: Bitmap },
  earlier: readonly Box[],
  current: readonly Box[],
): void {
  for (const now of current) {
    const then = earlier.find(
      (box) => box.y === now.y && box.height === now.height && overlaps(box, now),
    );
    if (!then || (then.x === now.x && then.width === now.width)) continue;
    const common = intersection(then, now);
    const whole = intersection(union(then, now), boundsOf(after));
    for (let x = whole.x; x < whole.x + whole.width; x++) {
      if (x >= common.x && x < common.x + common.width) continue;
      const masked = x >= then.x && x < then.x + then.width ? before : after;
      for (let y = whole.y; y < whole.y + whole.height; y++)
        if (isMaskShade(masked, x, y)) copyPixel(after, before, x, y);
    }
  }
}
