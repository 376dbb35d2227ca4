import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../core/collections.js';
import type { StoredFile } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import { OUTPUTS, type ProjectPaths } from '../core/project-paths.js';
import { listIfPresent, readIfPresent, statIfPresent, writeAtomic } from '../system/files.js';
import { fileHeldIn, isIntact, plainName, unpack } from './packed-files.js';

export type EvidenceKind = StoredFile['kind'];

const HASH_DIGITS = 24;
/** Git hosts refuse a larger file, so no sign-off has one. */
const LARGEST_FILE_BYTES = 100 * 1024 * 1024;

/** Where sign-offs keep their evidence, relative to the project folder. */
export const SIGNOFF_EVIDENCE = `${OUTPUTS.signoffs}/evidence`;

/** The name under which the store keeps this content. */
export function evidenceHash(content: Uint8Array | string): string {
  return shortHash(content, HASH_DIGITS);
}

/** A link in a sign-off could lead to a device that never ends. */
function readPlainFile(file: string): Buffer | undefined {
  const stats = statIfPresent(file);
  return stats?.isFile() && stats.size <= LARGEST_FILE_BYTES ? readIfPresent(file) : undefined;
}

/**
 * Pictures, page text and copies of pages, named by content. A file that no longer matches its name
 * counts as missing.
 */
export class EvidenceStore {
  private readonly signoffs: string;
  private listing: { changedAt?: number; names: Map<string, string[]> } | undefined;
  /** For each picture that only a WebP holds: the hash of the PNG that it was unpacked to. */
  private readonly unpacked = new Map<string, string>();

  constructor(private readonly paths: Pick<ProjectPaths, 'root' | 'screenshots'>) {
    this.signoffs = path.join(paths.root, SIGNOFF_EVIDENCE);
  }

  put(content: Uint8Array | string, kind: EvidenceKind): string {
    const hash = evidenceHash(content);
    const file = this.ownPath(hash, kind);
    if (this.readIntact(file, hash)) {
      // `prune` goes by when a file was last used.
      fs.utimesSync(file, new Date(), new Date());
    } else writeAtomic(file, content);
    return hash;
  }

  read(hash: string, kind: EvidenceKind): Buffer | undefined {
    const plain = this.readPlain(this.unpacked.get(hash) ?? hash, kind);
    const packed = plain ? undefined : this.readPacked({ hash, kind });
    const content = packed && unpack({ hash, kind }, packed.bytes);
    return (
      plain ?? (content && (kind === 'png' || evidenceHash(content) === hash) ? content : undefined)
    );
  }

  /** Like `read`, but it unpacks nothing. */
  has(hash: string, kind: EvidenceKind): boolean {
    return (this.readPlain(hash, kind) ?? this.readPacked({ hash, kind })) !== undefined;
  }

  /** The name of a sound file in signoffs/ that holds it. */
  signedOffAs({ hash, kind }: StoredFile): string | undefined {
    const isPlain = this.readIntact(this.signedOffPath(hash, kind), hash) !== undefined;
    return isPlain ? plainName({ hash, kind }) : this.readPacked({ hash, kind })?.name;
  }

  /**
   * The absolute path: in screenshots/, unless only a sign-off has the file. A packed one is
   * unpacked first.
   */
  pathOf(hash: string, kind: EvidenceKind = 'png'): string {
    const [own, signedOff] = [this.ownPath(hash, kind), this.signedOffPath(hash, kind)];
    if (fs.existsSync(own)) return own;
    if (fs.existsSync(signedOff)) return signedOff;
    const content = this.read(hash, kind);
    if (!content) return own;
    this.unpacked.set(hash, this.put(content, kind));
    return this.ownPath(evidenceHash(content), kind);
  }

  /**
   * The absolute path of a file that a row names. A picture is found by its name, in whichever
   * folder has it here.
   */
  locate(file: string): string {
    const held = fileHeldIn(path.posix.basename(file));
    return held?.kind === 'png' ? this.pathOf(held.hash) : path.resolve(this.paths.root, file);
  }

  private ownPath(hash: string, kind: EvidenceKind): string {
    return path.join(this.paths.screenshots, plainName({ hash, kind }));
  }

  private signedOffPath(hash: string, kind: EvidenceKind): string {
    return path.join(this.signoffs, plainName({ hash, kind }));
  }

  private readPlain(hash: string, kind: EvidenceKind): Buffer | undefined {
    return (
      this.readIntact(this.ownPath(hash, kind), hash) ??
      this.readIntact(this.signedOffPath(hash, kind), hash)
    );
  }

  private readIntact(file: string, hash: string): Buffer | undefined {
    const stored = readPlainFile(file);
    const isSound = (content: Buffer) => shortHash(content, hash.length) === hash;
    if (!stored || isSound(stored)) return stored;
    // Git may have given a signed-off text file Windows line ends.
    return [Buffer.from(stored.toString().replaceAll('\r\n', '\n'))].find(isSound);
  }

  private readPacked(file: StoredFile): { name: string; bytes: Buffer } | undefined {
    const changedAt = statIfPresent(this.signoffs)?.mtimeMs;
    if (!this.listing || this.listing.changedAt !== changedAt) {
      const names = groupBy(listIfPresent(this.signoffs), (name) => name.slice(0, HASH_DIGITS));
      this.listing = { changedAt, names };
    }
    for (const name of this.listing.names.get(file.hash) ?? []) {
      const bytes = readPlainFile(path.join(this.signoffs, name));
      if (bytes && isIntact(file, name, bytes)) return { name, bytes };
    }
    return undefined;
  }
}
