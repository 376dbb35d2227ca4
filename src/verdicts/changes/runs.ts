// Most of a screen is flat colour. Knowing where each stretch of one colour ends lets a loop take it in one step.
import { type Bitmap, pixelsOf } from '../../core/bitmap.js';

const LONGEST_RUN = 255;

export interface Runs {
  width: number;
  height: number;
  pixels: Uint32Array;
  /** For each pixel, how many from there on have its colour. A run may go on into the next row, so cut it at the box. */
  lengths: Uint8Array;
}

export function runsOf(bitmap: Bitmap): Runs {
  const pixels = pixelsOf(bitmap);
  const lengths = new Uint8Array(pixels.length).fill(LONGEST_RUN);
  for (let end = 0, start = 0; start < pixels.length; start = end) {
    const colour = pixels[start];
    while (end < pixels.length && pixels[end] === colour) end++;
    for (let at = Math.max(start, end - LONGEST_RUN); at < end; at++) lengths[at] = end - at;
  }
  return { width: bitmap.width, height: bitmap.height, pixels, lengths };
}
