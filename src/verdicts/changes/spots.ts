// Finds the pixels that differ between two boxes, and gathers them into spots.
import { type Box, union } from '../../core/box.js';
import { UNSEEN } from './pixels.js';
import { areEqual, type Runs } from './runs.js';

/** Differences that lie closer together than this are one spot. */
const GAP = 12;

function differs(one: number, other: number): boolean {
  for (let shift = 0; shift < 32; shift += 8)
    if (Math.abs(((one >>> shift) & 255) - ((other >>> shift) & 255)) > UNSEEN) return true;
  return false;
}

function isNear(one: Box, other: Box): boolean {
  const across = Math.max(one.x - other.x - other.width, other.x - one.x - one.width);
  const down = Math.max(one.y - other.y - other.height, other.y - one.y - one.height);
  return Math.max(across, down) < GAP;
}

function merged(boxes: readonly Box[]): Box[] {
  const spots: Box[] = [];
  for (let box of boxes) {
    for (let at = spots.length - 1; at >= 0; at--) {
      const spot = spots[at] as Box;
      if (!isNear(spot, box)) continue;
      spots.splice(at, 1);
      box = union(box, spot);
      // It has grown, and may now reach a spot that it did not before.
      at = spots.length;
    }
    spots.push(box);
  }
  return spots;
}

/** The stretches of one row that differ, with those that lie close together joined. */
function stretchesIn(picture: Runs, box: Box, source: Runs, from: Box, row: number): Box[] {
  const start = (box.y + row) * picture.width + box.x;
  const sourceStart = (from.height > 1 ? from.y + row : from.y) * source.width + from.x;
  const isRepeated = from.width <= 1;
  if (!isRepeated && areEqual(picture, start, source, sourceStart, box.width)) return [];
  const stretches: Box[] = [];
  let last: Box | undefined;
  for (let column = 0, width = 0; column < box.width; column += width) {
    const sourceAt = isRepeated ? sourceStart : sourceStart + column;
    width = Math.min(picture.lengths[start + column] as number, box.width - column);
    if (!isRepeated) width = Math.min(width, source.lengths[sourceAt] as number);
    const one = picture.pixels[start + column] as number;
    const other = source.pixels[sourceAt] as number;
    if (one === other || !differs(one, other)) continue;
    const x = box.x + column;
    if (last && x - last.x - last.width < GAP) last.width = x + width - last.x;
    else {
      last = { x, y: box.y + row, width, height: 1 };
      stretches.push(last);
    }
  }
  return stretches;
}

/**
 * The spots of `box` in `picture` that differ from `from` in `source`, in the coordinates of
 * `picture`. A `from` that is one line thick is repeated to fill the box.
 */
export function spotsIn(picture: Runs, box: Box, source: Runs, from: Box): Box[] {
  const closed: Box[] = [];
  let open: Box[] = [];
  for (let row = 0; row < box.height; row++) {
    const stretches = stretchesIn(picture, box, source, from, row);
    if (stretches.length === 0) continue;
    const isPast = (spot: Box) => spot.y + spot.height + GAP <= box.y + row;
    closed.push(...open.filter(isPast));
    open = merged([...open.filter((spot) => !isPast(spot)), ...stretches]);
  }
  return merged([...closed, ...open]);
}
