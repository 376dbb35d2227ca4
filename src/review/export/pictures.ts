// Makes the pictures of a review file small enough to open on a phone.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import encodeWebp, { init } from '@jsquash/webp/encode.js';
import { decodePng } from '../../core/bitmap.js';

const LOSSY_QUALITIES = [85, 60, 30, 5];

export interface Picture {
  type: string;
  bytes: Buffer;
}

/** What had to be given up. */
export type Loss = 'diffs' | 'detail';

/** The encoder would otherwise fetch its code, which it cannot do from a file. */
async function loadEncoder(): Promise<void> {
  const file = createRequire(import.meta.url).resolve('@jsquash/webp/codec/enc/webp_enc_simd.wasm');
  await (init as (code: WebAssembly.Module) => Promise<unknown>)(
    await WebAssembly.compile(fs.readFileSync(file)),
  );
}

/** Lossless, unless given a quality. Undefined for a picture that WebP cannot hold, as a very tall one. */
async function asWebp({ type, bytes }: Picture, quality?: number): Promise<Picture | undefined> {
  if (type !== 'image/png') return undefined;
  const options = quality ? { quality, method: 2 } : { lossless: 1, quality: 50, method: 1 };
  try {
    const webp = await encodeWebp(decodePng(bytes) as unknown as ImageData, options);
    return { type: 'image/webp', bytes: Buffer.from(webp) };
  } catch {
    return undefined;
  }
}

/**
 * Lossless if that fits into `mostBytes`. If not, the diffs go, since outlines say the same. Then
 * the largest pictures lose detail, which as a rule are those with photographs.
 */
export async function shrink(
  originals: ReadonlyMap<string, Picture>,
  diffs: ReadonlySet<string>,
  mostBytes: number,
): Promise<{ pictures: Map<string, Picture>; loss?: Loss }> {
  await loadEncoder();
  const pictures = new Map([...originals].filter(([address]) => !diffs.has(address)));
  const sizeOf = (address: string) => pictures.get(address)?.bytes.length ?? 0;
  const fits = () => [...pictures.keys()].reduce((sum, one) => sum + sizeOf(one), 0) <= mostBytes;
  const encode = async (address: string, quality?: number) => {
    const original = originals.get(address) as Picture;
    const held = pictures.get(address) ?? original;
    const webp = await asWebp(original, quality);
    pictures.set(address, webp && webp.bytes.length < held.bytes.length ? webp : held);
  };
  for (const address of pictures.keys()) await encode(address);
  if (fits()) {
    const all = [...diffs].filter((address) => originals.has(address));
    for (const address of all) if (fits()) await encode(address);
    if (fits()) return { pictures };
    for (const address of all) pictures.delete(address);
    return { pictures, loss: 'diffs' };
  }
  for (const quality of LOSSY_QUALITIES)
    for (const address of [...pictures.keys()].sort((a, b) => sizeOf(b) - sizeOf(a)))
      if (!fits()) await encode(address, quality);
  return { pictures, loss: 'detail' };
}
