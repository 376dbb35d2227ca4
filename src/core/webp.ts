// Lossless WebP, which takes less than half the room of a screenshot's PNG.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import decoderFactory, { type WebPModule as Decoder } from '@jsquash/webp/codec/dec/webp_dec.js';
import encoderFactory, { type WebPModule as Encoder } from '@jsquash/webp/codec/enc/webp_enc.js';
import { defaultOptions } from '@jsquash/webp/meta.js';
import type { Bitmap } from './bitmap.js';

export const LONGEST_WEBP_SIDE = 16_383;
/** A higher method takes twice as long, and saves one per cent. */
const LOSSLESS = { ...defaultOptions, lossless: 1, exact: 1, method: 1, quality: 100 };

/** The package's own functions are async. Given its code, a codec is ready at once. */
function load<Codec>(factory: (module: never) => unknown, file: string): Codec {
  const code = fs.readFileSync(
    createRequire(import.meta.url).resolve(`@jsquash/webp/codec/${file}`),
  );
  const module = {
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: object) => void) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(code), imports);
      receive(instance);
      return instance.exports;
    },
  };
  factory(module as never);
  return module as Codec;
}

let encoder: Encoder | undefined;
let decoder: Decoder | undefined;

/** Lossless, unless it is given a quality from 1 to 100. */
export function encodeWebp({ data, width, height }: Bitmap, quality?: number): Buffer | undefined {
  encoder ??= load<Encoder>(encoderFactory, 'enc/webp_enc.wasm');
  const options = quality ? { ...defaultOptions, quality, method: 2 } : LOSSLESS;
  const bytes = encoder.encode(data as Uint8Array<ArrayBuffer>, width, height, options);
  return bytes ? Buffer.from(bytes) : undefined;
}

export function decodeWebp(webp: Buffer): Bitmap | undefined {
  decoder ??= load<Decoder>(decoderFactory, 'dec/webp_dec.wasm');
  const image = decoder.decode(webp as Uint8Array<ArrayBuffer>);
  return image
    ? { width: image.width, height: image.height, data: new Uint8Array(image.data.buffer) }
    : undefined;
}
