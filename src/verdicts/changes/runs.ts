// Most of a screen is flat colour. Knowing where each stretch of one colour ends lets a loop take
// it in one step.
import type { Bitmap } from '../../core/bitmap.js';

const LONGEST_RUN = 255;

export interface Runs {
  width: number;
  height: number;
  bytes: Buffer;
  /** Signed, because V8 is quicker with those. */
  pixels: Int32Array;
  /** For each pixel, how many from there on in its row have its colour. */
  lengths: Uint8Array;
}

/**
 * Whether `count` pixels from `start` are the same as those from `otherStart`. It is far quicker
 * than a loop.
 */
export function areEqual(
  one: Runs,
  start: number,
  other: Runs,
  otherStart: number,
  count: number,
): boolean {
  return (
    one.bytes.compare(
      other.bytes,
      otherStart * 4,
      (otherStart + count) * 4,
      start * 4,
      (start + count) * 4,
    ) === 0
  );
}

function measureRow({ pixels, lengths, width }: Runs, start: number): void {
  let length = 0;
  for (let at = start + width - 1, colour = 0; at >= start; at--) {
    if (pixels[at] !== colour) length = 0;
    if (length < LONGEST_RUN) length++;
    colour = pixels[at] as number;
    lengths[at] = length;
  }
}

export function runsOf({ width, height, data }: Bitmap): Runs {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const pixels = new Int32Array(data.buffer, data.byteOffset, width * height);
  const runs = { width, height, bytes, pixels, lengths: new Uint8Array(pixels.length) };
  for (let start = 0; start < pixels.length; start += width) {
    if (start > 0 && areEqual(runs, start, runs, start - width, width))
      runs.lengths.copyWithin(start, start - width, start);
    else measureRow(runs, start);
  }
  return runs;
}
