import fs from 'node:fs';
import { createRequire } from 'node:module';
import { decode, initSync } from '@jsquash/png/codec/pkg/squoosh_png.js';
import { PNG } from 'pngjs';
import { type Box, intersection } from './box.js';

const DECODER = '@jsquash/png/codec/pkg/squoosh_png_bg.wasm';

/** Four bytes for each pixel: red, green, blue and alpha. */
export interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Transparent all over. */
export function blankBitmap(width: number, height: number): Bitmap {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

let isDecoderLoaded = false;

/**
 * This decoder is nearly three times as quick as pngjs. Its encoder is not used, because it writes
 * far larger files.
 */
export function decodePng(png: Buffer): Bitmap {
  if (!isDecoderLoaded) initSync(fs.readFileSync(createRequire(import.meta.url).resolve(DECODER)));
  isDecoderLoaded = true;
  const { width, height, data } = decode(png);
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

export function encodePng({ width, height, data }: Bitmap): Buffer {
  const image = {
    width,
    height,
    data: Buffer.from(data.buffer, data.byteOffset, data.length),
  } as PNG;
  return PNG.sync.write(image, { filterType: 2, deflateLevel: 3, deflateStrategy: 0 });
}

/** Read from its header, with no decoding. */
export function sizeOfPng(png: Buffer): { width: number; height: number } {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

export function boundsOf({ width, height }: { width: number; height: number }): Box {
  return { x: 0, y: 0, width, height };
}

/** Copies a box of `from` to the point `x`, `y` of `to`. What lies outside either is left out. */
export function paste(from: Bitmap, box: Box, to: Bitmap, x: number, y: number): void {
  const [dx, dy] = [x - box.x, y - box.y];
  const part = intersection(intersection(box, boundsOf(from)), { ...boundsOf(to), x: -dx, y: -dy });
  if (part.width === 0) return;
  for (let row = part.y; row < part.y + part.height; row++) {
    const start = (row * from.width + part.x) * 4;
    to.data.set(
      from.data.subarray(start, start + part.width * 4),
      ((row + dy) * to.width + part.x + dx) * 4,
    );
  }
}

export function crop(from: Bitmap, box: Box): Bitmap {
  const to = blankBitmap(box.width, box.height);
  paste(from, box, to, 0, 0);
  return to;
}

/** One number for each pixel. */
export function pixelsOf({ data }: Bitmap): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}
