import fs from 'node:fs';
import path from 'node:path';
import { errorCode, orUndefined, UserError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

/** Reads a file that a user wrote, within the size limit. `name` is how errors call it. */
export function readUserBytes(file: string, name = file): Buffer {
  const stats = statIfPresent(file);
  if (!stats) throw new UserError(`${name}: no such file. Check the path.`);
  if (!stats.isFile()) throw new UserError(`${name}: this is not a file. Check the path.`);
  if (stats.size > LIMITS.inputFileBytes)
    throw new UserError(`${name}: larger than the limit of 5 MB. Split the file.`);
  return fs.readFileSync(file);
}

function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function statIfPresent(file: string): fs.Stats | undefined {
  return ifPresent(() => fs.statSync(file));
}

export function lstatIfPresent(file: string | Buffer): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(file));
}

export function readIfPresent(file: string): Buffer | undefined {
  return ifPresent(() => fs.readFileSync(file));
}

export function listIfPresent(folder: string, options: { recursive?: boolean } = {}): string[] {
  return ifPresent(() => fs.readdirSync(folder, { ...options, encoding: 'utf8' }).sort()) ?? [];
}

/** Reads state that we can do without: a missing or damaged file gives undefined. */
export function readJsonIfValid(file: string): unknown {
  return orUndefined(() => JSON.parse(fs.readFileSync(file, 'utf8')));
}

const WRITE_AT_A_TIME = 64 * 1024;

/** For text that is too large to hold at once. */
export function writeInParts(
  file: string,
  parts: Iterable<string>,
  encoding: BufferEncoding = 'utf8',
): void {
  const descriptor = fs.openSync(file, 'w');
  try {
    let unwritten = '';
    for (const part of parts) {
      unwritten += part;
      if (unwritten.length < WRITE_AT_A_TIME) continue;
      fs.writeFileSync(descriptor, unwritten, encoding);
      unwritten = '';
    }
    fs.writeFileSync(descriptor, unwritten, encoding);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A reader sees the old content or the new, never a part. `durable` also survives a power cut. */
export function writeAtomic(
  file: string,
  content: string | Uint8Array | Generator<string>,
  options: { durable?: boolean } = {},
): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const temporary = `${file}.${Math.random().toString(16).slice(2, 10).padEnd(8, '0')}.tmp`;
  try {
    if (typeof content === 'object' && 'next' in content) writeInParts(temporary, content);
    else fs.writeFileSync(temporary, content, { flush: options.durable ?? false });
    renameWithPatience(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw Object.assign(error as Error, { path: file });
  }
}

/** Windows refuses to replace a file for the moment that another process reads it. */
function renameWithPatience(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (tries === 10 || !['EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

/**
 * Writes a file that is the user's, or that the user named. If it exists, its mode and every link
 * to it stay.
 */
export function rewrite(file: string, content: string | Uint8Array | Generator<string>): void {
  const stats = statIfPresent(file);
  if (!lstatIfPresent(file)) writeAtomic(file, content);
  else if (stats?.isFile() && stats.nlink === 1) {
    const target = fs.realpathSync(file);
    writeAtomic(target, content);
    fs.chmodSync(target, stats.mode);
  } else if (typeof content === 'object' && 'next' in content) writeInParts(file, content);
  // A rename would replace a hard link, a link that has no target yet, or a pipe.
  else fs.writeFileSync(file, content);
}

export function writeJson(file: string, value: unknown, options: { durable?: boolean } = {}): void {
  writeAtomic(file, `${JSON.stringify(value, null, 2)}\n`, options);
}

export function remove(file: string): void {
  fs.rmSync(file, { force: true, recursive: true, maxRetries: 3 });
}

/** The first bytes of a file. A file that is absent, or goes meanwhile, is empty. */
export function readHead(file: string, bytes: number): Buffer {
  const descriptor = statIfPresent(file)?.isFile() && ifPresent(() => fs.openSync(file, 'r'));
  if (typeof descriptor !== 'number') return Buffer.alloc(0);
  const buffer = Buffer.allocUnsafe(bytes);
  try {
    return buffer.subarray(0, fs.readSync(descriptor, buffer));
  } finally {
    fs.closeSync(descriptor);
  }
}
