import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { shortHash } from '../core/hash.js';
import { projectPaths } from '../core/project-paths.js';
import { readIfPresent, writeAtomic } from '../system/files.js';
import { History } from './history/history.js';

export interface IndexedFile {
  size: number;
  /** Its modification and change times. */
  stamp: string;
  /** Of its content, to tell a file that has grown from one that was rewritten. */
  hash: string;
}

/**
 * A saved `History`, and the files that went into it. It is derived, and can be deleted at any
 * time.
 */
export interface LedgerIndex {
  history: History;
  files: Map<string, IndexedFile>;
}

const CHECKSUM_DIGITS = 32;

function indexPath(projectDir: string): string {
  return path.join(projectPaths(projectDir).state, 'ledger-index');
}

/**
 * So that no other build trusts this index: in the bundle, this file's name is a hash of it and of
 * all that it imports.
 */
function checksum(body: Uint8Array): string {
  return shortHash(`${shortHash(body, 64)} ${path.basename(import.meta.url)}`, CHECKSUM_DIGITS);
}

/** Undefined when there is none, or it is damaged. */
export function readIndex(projectDir: string): LedgerIndex | undefined {
  try {
    const bytes = readIfPresent(indexPath(projectDir));
    const body = bytes?.subarray(CHECKSUM_DIGITS);
    if (!body || bytes?.toString('latin1', 0, CHECKSUM_DIGITS) !== checksum(body)) return undefined;
    const { history, files }: LedgerIndex = deserialize(body);
    return { history: History.restore(history), files };
  } catch {
    return undefined;
  }
}

export function writeIndex(projectDir: string, index: LedgerIndex): void {
  const body = serialize(index);
  try {
    writeAtomic(indexPath(projectDir), Buffer.concat([Buffer.from(checksum(body)), body]));
  } catch {
    // On a full or read-only disk, reports still work without it.
  }
}
