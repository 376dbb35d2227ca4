import fs from 'node:fs';
import path from 'node:path';
import type { StoredFile } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import { OUTPUTS, type ProjectPaths } from '../core/project-paths.js';
import { readIfPresent, writeAtomic } from '../system/files.js';

export type EvidenceKind = StoredFile['kind'];

const HASH_DIGITS = 24;

/** Where sign-offs keep their evidence, relative to the project folder. */
export const SIGNOFF_EVIDENCE = `${OUTPUTS.signoffs}/evidence`;

/** The name under which the store keeps this content. */
export function evidenceHash(content: Uint8Array | string): string {
  return shortHash(content, HASH_DIGITS);
}

/**
 * Pictures and page text, named by content. A file that no longer matches its name counts as
 * missing.
 */
export class EvidenceStore {
  constructor(private readonly paths: Pick<ProjectPaths, 'root' | 'screenshots'>) {}

  put(content: Uint8Array | string, kind: EvidenceKind): string {
    const hash = evidenceHash(content);
    const file = this.ownPath(hash, kind);
    if (this.readIntact(file, hash, kind)) {
      // `prune` goes by when a file was last used.
      fs.utimesSync(file, new Date(), new Date());
    } else writeAtomic(file, content);
    return hash;
  }

  read(hash: string, kind: EvidenceKind): Buffer | undefined {
    return (
      this.readIntact(this.ownPath(hash, kind), hash, kind) ??
      this.readIntact(this.signedOffPath(hash, kind), hash, kind)
    );
  }

  /** The absolute path: in screenshots/, unless only a sign-off has the file. */
  pathOf(hash: string, kind: EvidenceKind = 'png'): string {
    const [own, signedOff] = [this.ownPath(hash, kind), this.signedOffPath(hash, kind)];
    return !fs.existsSync(own) && fs.existsSync(signedOff) ? signedOff : own;
  }

  /**
   * The absolute path of a file that a row names. A picture is found by its name, in whichever
   * folder has it here.
   */
  locate(file: string): string {
    const hash = new RegExp(`(?:^|/)([0-9a-f]{${HASH_DIGITS}})\\.png$`).exec(file)?.[1];
    return hash ? this.pathOf(hash) : path.resolve(this.paths.root, file);
  }

  private ownPath(hash: string, kind: EvidenceKind): string {
    return path.join(this.paths.screenshots, `${hash}.${kind}`);
  }

  private signedOffPath(hash: string, kind: EvidenceKind): string {
    return path.join(this.paths.root, SIGNOFF_EVIDENCE, `${hash}.${kind}`);
  }

  private readIntact(file: string, hash: string, kind: EvidenceKind): Buffer | undefined {
    const stored = readIfPresent(file);
    // Git may have given a signed-off text file Windows line ends.
    const content =
      stored && kind !== 'png' ? Buffer.from(stored.toString().replaceAll('\r\n', '\n')) : stored;
    return content && shortHash(content, hash.length) === hash ? content : undefined;
  }
}
