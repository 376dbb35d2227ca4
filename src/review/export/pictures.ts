// Makes the pictures of a review file small enough to open on a phone.
import { decodePng, sizeOfPng } from '../../core/bitmap.js';
import { encodeWebp, LONGEST_WEBP_SIDE } from '../../core/webp.js';

const LOSSY_QUALITIES = [85, 60, 30, 5];

export interface Picture {
  type: string;
  bytes: Buffer;
}

/** What had to be given up. */
export type Loss = 'diffs' | 'detail';

/** Undefined for a picture that the codec cannot take. */
function asWebp({ type, bytes }: Picture, quality?: number): Picture | undefined {
  try {
    if (type !== 'image/png' || Math.max(...Object.values(sizeOfPng(bytes))) > LONGEST_WEBP_SIDE)
      return undefined;
    const webp = encodeWebp(decodePng(bytes), quality);
    return webp && { type: 'image/webp', bytes: webp };
  } catch {
    return undefined;
  }
}

/**
 * Lossless if that fits into `mostBytes`. If not, the diffs go, since outlines say the same. Then
 * the largest pictures lose detail, which as a rule are those with photographs.
 */
export function shrink(
  originals: ReadonlyMap<string, Picture>,
  diffs: ReadonlySet<string>,
  mostBytes: number,
): { pictures: Map<string, Picture>; loss?: Loss } {
  const pictures = new Map([...originals].filter(([address]) => !diffs.has(address)));
  const sizeOf = (address: string) => pictures.get(address)?.bytes.length ?? 0;
  const fits = () => [...pictures.keys()].reduce((sum, one) => sum + sizeOf(one), 0) <= mostBytes;
  const encode = (address: string, quality?: number) => {
    const original = originals.get(address) as Picture;
    const held = pictures.get(address) ?? original;
    const webp = asWebp(original, quality);
    pictures.set(address, webp && webp.bytes.length < held.bytes.length ? webp : held);
  };
  for (const address of pictures.keys()) encode(address);
  if (fits()) {
    const all = [...diffs].filter((address) => originals.has(address));
    for (const address of all) if (fits()) encode(address);
    if (fits()) return { pictures };
    for (const address of all) pictures.delete(address);
    return { pictures, loss: 'diffs' };
  }
  for (const quality of LOSSY_QUALITIES)
    for (const address of [...pictures.keys()].sort((a, b) => sizeOf(b) - sizeOf(a)))
      if (!fits()) encode(address, quality);
  return { pictures, loss: 'detail' };
}
