import pixelmatch from 'pixelmatch';
import type { Bitmap } from '../../core/bitmap.js';
import {
  blankBitmap,
  boundsOf,
  crop,
  decodePng,
  encodePng,
  pixelsOf,
  sizeOfPng,
} from '../../core/bitmap.js';
import { type Box, union } from '../../core/box.js';
import { forgiveMaskWidths } from './mask-widths.js';

/** No eye can tell two shades apart that differ by this much in each channel. */
export const UNSEEN = 2;
/**
 * The most that one channel of an anti-aliased edge pixel may differ. More than this, and the edge
 * has moved.
 */
const EDGE_TOLERANCE = 24;
/** The window and the page, as judged and as they are now. */
const BITMAPS_KEPT = 4;

export interface MaskedPicture {
  png: Buffer;
  /** Where masks are painted. */
  masks: readonly Box[];
}

/**
 * Two pictures on canvases of one size. Where they differ in no way that counts, `before` has been
 * made to agree.
 */
export interface PicturePair {
  before: Bitmap;
  after: Bitmap;
}

function distanceAt(a: Uint8Array, b: Uint8Array, pixel: number): number {
  let most = 0;
  for (let at = pixel * 4; at < pixel * 4 + 4; at++)
    most = Math.max(most, Math.abs((a[at] ?? 0) - (b[at] ?? 0)));
  return most;
}

let recent: { png: Buffer; bitmap: Bitmap }[] = [];

/**
 * Comparing a view, explaining it and drawing its diff all need its pixels, so the last few are
 * kept. Do not write to them.
 */
export function bitmapOf({ png }: MaskedPicture): Bitmap {
  const found = recent.find((one) => one.png.equals(png)) ?? { png, bitmap: decodePng(png) };
  recent = [found, ...recent.filter((one) => one !== found)].slice(0, BITMAPS_KEPT);
  return found.bitmap;
}

export function decodePair(earlier: MaskedPicture, current: MaskedPicture): PicturePair {
  const [one, other] = [bitmapOf(earlier), bitmapOf(current)];
  const whole = union(boundsOf(one), boundsOf(other));
  const [before, after] = [crop(one, whole), crop(other, whole)];
  const [a, b] = [pixelsOf(before), pixelsOf(after)];
  for (let pixel = 0; pixel < a.length; pixel++) {
    if (a[pixel] !== b[pixel] && distanceAt(before.data, after.data, pixel) <= UNSEEN)
      a[pixel] = b[pixel] ?? 0;
  }
  forgiveMaskWidths({ before, after }, earlier.masks, current.masks);
  return { before, after };
}

function differsClearly(before: Bitmap, after: Bitmap): boolean {
  const a = pixelsOf(before);
  const b = pixelsOf(after);
  for (let pixel = 0; pixel < a.length; pixel++)
    if (a[pixel] !== b[pixel] && distanceAt(before.data, after.data, pixel) > EDGE_TOLERANCE)
      return true;
  return false;
}

/**
 * Equal to the eye: only shades that nobody can tell apart, and faint differences on anti-aliased
 * edges, are forgiven.
 */
export function looksSame({ before, after }: PicturePair): boolean {
  if (differsClearly(before, after)) return false;
  return (
    pixelmatch(before.data, after.data, undefined, after.width, after.height, { threshold: 0 }) ===
    0
  );
}

export function samePixels(earlier: MaskedPicture, current: MaskedPicture): boolean {
  if (earlier.png.equals(current.png)) return true;
  const [a, b] = [sizeOfPng(earlier.png), sizeOfPng(current.png)];
  if (a.width !== b.width || a.height !== b.height) return false;
  // Only a mask can excuse a clear difference, so most changed screens are told apart with no copy
  // made.
  if (!current.masks.length && differsClearly(bitmapOf(earlier), bitmapOf(current))) return false;
  return looksSame(decodePair(earlier, current));
}

/** The current picture, faded, with every changed pixel in red. */
export function diffPicture({ before, after }: PicturePair): Buffer {
  const diff = blankBitmap(after.width, after.height);
  pixelmatch(after.data, before.data, diff.data, after.width, after.height, {
    threshold: 0,
    includeAA: true,
    alpha: 0.25,
  });
  return encodePng(diff);
}
