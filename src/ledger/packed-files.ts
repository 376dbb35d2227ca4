// Sign-offs go into git, so their evidence is packed: a picture as WebP, and the rest with gzip. A
// packed file is named `<hash>.<kind>.<check>.<format>`. The hash is that of the original, which a
// WebP does not give back byte for byte, so the check digits cover the name and the packed bytes.
import zlib from 'node:zlib';
import { decodePng, encodePng, sizeOfPng } from '../core/bitmap.js';
import { type StoredFile, storedFileNamed } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import { COPY_LIMITS } from '../core/page-copy.js';
import { decodeWebp, encodeWebp, LONGEST_WEBP_SIDE } from '../core/webp.js';

// Not `.gz`, which many projects have in .gitignore.
const PACKED_NAME = /^(.+)\.[0-9a-f]{8}\.(webp|gzip)$/;
/** A text this short stays as it is, so that a diff shows it. */
const SHORT_TEXT_BYTES = 4096;

export const plainName = ({ hash, kind }: StoredFile) => `${hash}.${kind}`;

function packedName(file: StoredFile, bytes: Buffer): string {
  const check = shortHash(Buffer.concat([Buffer.from(plainName(file)), bytes]), 8);
  return `${plainName(file)}.${check}.${file.kind === 'png' ? 'webp' : 'gzip'}`;
}

/** The stored file that a sign-off's file holds, packed or not. */
export function fileHeldIn(name: string): StoredFile | undefined {
  return storedFileNamed(PACKED_NAME.exec(name)?.[1] ?? name);
}

function packedBytes({ kind }: StoredFile, content: Buffer): Buffer | undefined {
  if (kind.endsWith('txt') && content.length <= SHORT_TEXT_BYTES) return undefined;
  if (kind !== 'png') return zlib.gzipSync(content, { level: 9 });
  try {
    const fits = Math.max(...Object.values(sizeOfPng(content))) <= LONGEST_WEBP_SIDE;
    return fits ? encodeWebp(decodePng(content)) : undefined;
  } catch {
    // A picture that the codec has no memory for is kept as it is.
    return undefined;
  }
}

/** The name and the bytes under which a sign-off keeps a file. */
export function pack(file: StoredFile, content: Buffer): { name: string; bytes: Buffer } {
  const bytes = packedBytes(file, content);
  return bytes
    ? { name: packedName(file, bytes), bytes }
    : { name: plainName(file), bytes: content };
}

export function isIntact(file: StoredFile, name: string, bytes: Buffer): boolean {
  return name === packedName(file, bytes);
}

/** Undefined if the file cannot be unpacked, or would be too large. */
export function unpack({ kind }: StoredFile, bytes: Buffer): Buffer | undefined {
  try {
    if (kind !== 'png') return zlib.gunzipSync(bytes, { maxOutputLength: COPY_LIMITS.fileBytes });
    const bitmap = decodeWebp(bytes);
    return bitmap && encodePng(bitmap);
  } catch {
    return undefined;
  }
}
