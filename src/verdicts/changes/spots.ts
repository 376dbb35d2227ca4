// Finds the pixels that differ between two boxes, and gathers them into spots.
import type { Bitmap } from '../../core/bitmap.js';
import { pixelsOf } from '../../core/bitmap.js';
import { type Box, grown, overlaps, union } from '../../core/box.js';
import { UNSEEN } from './pixels.js';

/** Differences that lie closer together than this are one spot. */
const GAP = 12;

function differs(one: number, other: number): boolean {
  for (let shift = 0; shift < 32; shift += 8)
    if (Math.abs(((one >>> shift) & 255) - ((other >>> shift) & 255)) > UNSEEN) return true;
  return false;
}

function merged(boxes: readonly Box[]): Box[] {
  let spots: Box[] = [];
  for (let box of boxes) {
    for (let count = -1; count !== spots.length; ) {
      count = spots.length;
      const near = spots.filter((spot) => overlaps(grown(spot, GAP), box));
      spots = spots.filter((spot) => !near.includes(spot));
      box = near.reduce(union, box);
    }
    spots.push(box);
  }
  return spots;
}

/**
 * The spots of `box` in `picture` that differ from `from` in `source`, in the coordinates of `picture`. A `from` that is
 * one line thick is repeated to fill the box.
 */
export function spotsIn(picture: Bitmap, box: Box, source: Bitmap, from: Box): Box[] {
  const [pixels, expected] = [pixelsOf(picture), pixelsOf(source)];
  const [across, down] = [Number(from.width > 1), Number(from.height > 1)];
  const closed: Box[] = [];
  let open: Box[] = [];
  for (let row = 0; row < box.height; row++) {
    const [start, sourceStart] = [(box.y + row) * picture.width + box.x, (from.y + row * down) * source.width + from.x];
    const runs: Box[] = [];
    for (let column = 0; column < box.width; column++) {
      const [one, other] = [pixels[start + column] as number, expected[sourceStart + column * across] as number];
      if (one === other || !differs(one, other)) continue;
      const [x, last] = [box.x + column, runs[runs.length - 1]];
      if (last && x - last.x - last.width < GAP) last.width = x + 1 - last.x;
      else runs.push({ x, y: box.y + row, width: 1, height: 1 });
    }
    if (runs.length === 0) continue;
    const isPast = (spot: Box) => spot.y + spot.height + GAP <= box.y + row;
    closed.push(...open.filter(isPast));
    open = merged([...open.filter((spot) => !isPast(spot)), ...runs]);
  }
  return merged([...closed, ...open]);
}
