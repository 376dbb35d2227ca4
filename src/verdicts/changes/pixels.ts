import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

/** Painted over masked parts. A shade that no design uses, so that it can be told from the page. */
export const MASK_COLOR = '#f04fd7';
const MASK_PIXEL = new Uint32Array(Uint8Array.of(0xf0, 0x4f, 0xd7, 0xff).buffer)[0];

/** The most that one channel of an anti-aliased edge pixel may differ. More than this, and the edge has moved. */
const EDGE_TOLERANCE = 24;

interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

/** A copy at the top left of a transparent canvas. */
function onCanvas(image: Bitmap, width: number, height: number): Uint8Array {
  const data = new Uint8Array(width * height * 4);
  const rowBytes = image.width * 4;
  for (let y = 0; y < image.height; y++) data.set(image.data.subarray(y * rowBytes, (y + 1) * rowBytes), y * width * 4);
  return data;
}

/** A mask is as wide as the text under it ("9:59", "10:00"), so where two masks overlap, each grows to cover both. */
function joinMasks(a: Uint8Array, b: Uint8Array, width: number): void {
  const [left, right] = [new Uint32Array(a.buffer), new Uint32Array(b.buffer)];
  const isMasked = (at: number) => left[at] === MASK_PIXEL || right[at] === MASK_PIXEL;
  for (let at = left.indexOf(MASK_PIXEL ?? 0); at >= 0; at = left.indexOf(MASK_PIXEL ?? 0, at + 1)) {
    if (right[at] !== MASK_PIXEL) continue;
    const rowStart = at - (at % width);
    let start = at;
    while (start > rowStart && isMasked(start - 1)) start--;
    while (at + 1 < rowStart + width && isMasked(at + 1)) at++;
    right.set(left.subarray(start, at + 1), start);
  }
}

function decodePair(earlier: Buffer, current: Buffer) {
  const [before, after] = [PNG.sync.read(earlier), PNG.sync.read(current)];
  const width = Math.max(before.width, after.width);
  const height = Math.max(before.height, after.height);
  const [a, b] = [onCanvas(before, width, height), onCanvas(after, width, height)];
  joinMasks(a, b, width);
  return { a, b, width, height };
}

/** Equal as decoded pixels. Only faint differences on anti-aliased edges are forgiven. */
export function samePixels(earlier: Buffer, current: Buffer): boolean {
  if (earlier.equals(current)) return true;
  // The header holds the width and height.
  if (!earlier.subarray(16, 24).equals(current.subarray(16, 24))) return false;
  const { a, b, width, height } = decodePair(earlier, current);
  for (let at = 0; at < a.length; at++) {
    if (Math.abs((a[at] ?? 0) - (b[at] ?? 0)) > EDGE_TOLERANCE) return false;
  }
  return pixelmatch(a, b, undefined, width, height, { threshold: 0 }) === 0;
}

/** The current picture, faded, with every changed pixel in red. */
export function diffPicture(earlier: Buffer, current: Buffer): Buffer {
  const { a, b, width, height } = decodePair(earlier, current);
  const diff = new PNG({ width, height });
  pixelmatch(b, a, diff.data, width, height, { threshold: 0, includeAA: true, alpha: 0.25 });
  return PNG.sync.write(diff, { filterType: 2, deflateLevel: 3 });
}
