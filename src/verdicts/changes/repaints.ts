// Recorded causes can cover a region and still not be all that has happened in it: a pseudo-element,
// a picture or an overlay is in no record. These two checks go by the pixels, and find what is left.
import { type Bitmap, boundsOf, pixelsOf } from '../../core/bitmap.js';
import { areaOf, type Box, contains, grown, intersection, overlaps } from '../../core/box.js';
import { nameOf } from './cause-words.js';
import type { Cause } from './causes.js';
import type { Element } from './elements.js';
import type { PageCauses } from './region-causes.js';
import type { Side, SidePair } from './sides.js';

/** Text that moves by a fraction of a pixel is drawn afresh, but leaves as much ink in each cell. */
const CELL = 8;
const MOST_LEVELS = 48;
const LARGEST_CHECKED = 200_000;
/** A patch of one colour is at least this wide, and has at least this many pixels. */
const PATCH = { width: 8, pixels: 64 };
const FILLS =
  / (background-color|background-image|opacity|filter|box-shadow|border[\w-]*|outline),/;

export type Repaint = Pick<Cause, 'key' | 'words'> & { box: Box };

function meanOf({ data, width }: Bitmap, left: number, top: number, channel: number): number {
  let sum = 0;
  for (let y = top; y < top + CELL; y++)
    for (let x = left; x < left + CELL; x++) sum += data[(y * width + x) * 4 + channel] as number;
  return sum / CELL ** 2;
}

/** The corners of the cells that differ, within two boxes of about one size. */
function differingCells({ before, after }: SidePair, was: Box, now: Box): string[] {
  const cells: string[] = [];
  for (let y = 1; y + CELL < Math.min(was.height, now.height); y += CELL / 2)
    for (let x = 1; x + CELL < Math.min(was.width, now.width); x += CELL / 2) {
      const differs = (channel: number) =>
        Math.abs(
          meanOf(before.bitmap, was.x + x, was.y + y, channel) -
            meanOf(after.bitmap, now.x + x, now.y + y, channel),
        ) > MOST_LEVELS;
      if ([0, 1, 2].some(differs)) cells.push(`${x} ${y}`);
    }
  return cells;
}

function boxesOf(causes: readonly Cause[], sides: SidePair, when: keyof SidePair): Box[] {
  return causes.flatMap((cause) => sides[when].boxOf(cause[when]) ?? []);
}

/** Elements that nothing recorded has happened to, and that look different all the same. */
export function repaintsIn(region: Box, page: PageCauses, sides: SidePair): Repaint[] {
  const drawn = page.causes.filter(({ kind }) => kind !== 'layout');
  const [oldBoxes, boxes] = [boxesOf(drawn, sides, 'before'), boxesOf(drawn, sides, 'after')];
  // Where an element sticks out of one that holds it, the picture may show something else.
  const isUnclipped = (element: Element | undefined, box: Box, side: Side): boolean => {
    const outer = side.boxOf(element?.parent);
    return !outer || (contains(grown(outer, 1), box) && isUnclipped(element?.parent, box, side));
  };
  return sides.after.elementsAt(region).flatMap((element): Repaint | [] => {
    const [was, now] = [sides.before.boxOf(page.twins.get(element)), sides.after.boxOf(element)];
    const isComparable =
      was &&
      now &&
      element.children.length === 0 &&
      isUnclipped(element, now, sides.after) &&
      isUnclipped(page.twins.get(element), was, sides.before) &&
      areaOf(now) <= LARGEST_CHECKED &&
      Math.abs(was.width - now.width) + Math.abs(was.height - now.height) <= 1 &&
      contains(boundsOf(sides.before.bitmap), was) &&
      contains(boundsOf(sides.after.bitmap), now) &&
      !oldBoxes.some((box) => overlaps(box, was)) &&
      !boxes.some((box) => overlaps(box, now));
    const cells = isComparable ? differingCells(sides, was, now) : [];
    if (!now || cells.length === 0) return [];
    const key = `repainted ${element.name} ${element.content} ${cells}`;
    return { key, words: `pixels changed in ${nameOf(element)}`, box: now };
  });
}

const knownColours = new WeakMap<Bitmap, Set<number>>();

function coloursOf(bitmap: Bitmap): Set<number> {
  const colours = knownColours.get(bitmap) ?? new Set<number>();
  if (colours.size === 0) {
    let last = -1;
    for (const pixel of pixelsOf(bitmap)) {
      if (pixel !== last) colours.add(pixel);
      last = pixel;
    }
  }
  knownColours.set(bitmap, colours);
  return colours;
}

/** A patch in a colour that the baseline had nowhere, and that no cause has painted. */
export function newColourIn(region: Box, page: PageCauses, sides: SidePair): Repaint[] {
  const { bitmap } = sides.after;
  const fills = page.causes.filter(
    ({ kind, key, after }) => kind === 'whole' || FILLS.test(key) || after?.tag === 'img',
  );
  const painted = boxesOf(fills, sides, 'after').map((box) => grown(box, CELL));
  const named = page.causes.map(({ key }) => key).join();
  const pixels = pixelsOf(bitmap);
  const counts = new Map<number, number>();
  const { x: left, y: top, width, height } = intersection(region, boundsOf(bitmap));
  for (let y = top; y < top + height; y++)
    for (let x = left, end = x; x < left + width; x = end) {
      const at = y * bitmap.width;
      const colour = pixels[at + x] as number;
      while (end < left + width && pixels[at + end] === colour) end++;
      if (end - x < PATCH.width || coloursOf(sides.before.bitmap).has(colour)) continue;
      const box = { x, y, width: end - x, height: 1 };
      if (painted.some((one) => overlaps(one, box))) continue;
      const count = (counts.get(colour) ?? 0) + box.width;
      counts.set(colour, count);
      if (count < PATCH.pixels) continue;
      const channels = [...bitmap.data.subarray((at + x) * 4, (at + x) * 4 + 3)];
      if (named.includes(`rgb(${channels.join(', ')})`)) continue;
      const hex = channels.map((level) => level.toString(16).padStart(2, '0')).join('');
      return [
        { key: `colour ${hex}`, words: `a patch of a new colour, #${hex}`, box: grown(box, CELL) },
      ];
    }
  return [];
}
