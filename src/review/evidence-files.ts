import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../core/encoding.js';
import { storedFileNamed } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import type { ProjectPaths } from '../core/project-paths.js';
import type { Redact } from '../core/redact.js';
import { clipMiddle, printable } from '../core/text.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { statIfPresent } from '../system/files.js';
import type { Attachment } from './protocol.js';

const PICTURE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};
const TEXT_FILE = /\.(diff|patch|txt|log|md|csv|tsv|json|jsonl|ya?ml|xml)$/i;
const MOST_TEXT_BYTES = 20 * 1024 * 1024;
/** A longer text is shown by its start and its end. */
const TEXT_EDGE = 250_000;

export interface Served {
  type: string;
  body: Buffer | string;
  /** Set for a file that the browser must save, and never show. */
  saveAs?: string;
}

/**
 * The files that questions name, each under an address that says nothing of its path. No other file
 * can be asked for.
 */
export class EvidenceFiles {
  private readonly offered = new Map<string, { file: string; trusted: boolean }>();
  private readonly store: EvidenceStore;

  constructor(
    private readonly paths: ProjectPaths,
    private readonly redact: Redact,
  ) {
    this.store = new EvidenceStore(paths);
  }

  /**
   * A running run may name any file. A ledger may have come from elsewhere, so its files must be
   * our own output.
   */
  offer(file: string, trusted: boolean): string {
    const key = shortHash(file, 24);
    this.offered.set(key, { file, trusted: trusted || (this.offered.get(key)?.trusted ?? false) });
    return `evidence/${key}`;
  }

  attachment({ name, path: file }: { name: string; path: string }, trusted: boolean): Attachment {
    const url = this.canServe(file, trusted) ? this.offer(file, trusted) : undefined;
    return { name: printable(name), kind: this.kindOf(file), url };
  }

  read(key: string): Served | undefined {
    const { file, trusted = false } = this.offered.get(key) ?? {};
    if (!file || !this.canServe(file, trusted)) return undefined;
    const kind = this.kindOf(file);
    // An SVG file could hold a script, so the page gets a clip as data and takes only its frames.
    if (kind === 'file' || kind === 'clip')
      return {
        type: 'application/octet-stream',
        body: fs.readFileSync(file),
        saveAs: path.basename(file),
      };
    if (kind === 'text') {
      const text = this.redact(decodeText(fs.readFileSync(file)));
      return { type: 'text/plain; charset=utf-8', body: printable(clipMiddle(text, TEXT_EDGE)) };
    }
    // A verdict binds to a picture's hash, so a picture that no longer matches its name is not
    // shown.
    const hash = /^([0-9a-f]{24})\.png$/.exec(path.basename(file))?.[1];
    const body = hash ? this.store.read(hash, 'png') : fs.readFileSync(file);
    return body && { type: PICTURE_TYPES[path.extname(file).toLowerCase()] as string, body };
  }

  private kindOf(file: string): Attachment['kind'] {
    if (storedFileNamed(path.basename(file))?.kind === 'clip.svg') return 'clip';
    if (PICTURE_TYPES[path.extname(file).toLowerCase()]) return 'picture';
    return TEXT_FILE.test(file) && (statIfPresent(file)?.size ?? 0) <= MOST_TEXT_BYTES
      ? 'text'
      : 'file';
  }

  private canServe(file: string, trusted: boolean): boolean {
    if (!statIfPresent(file)?.isFile()) return false;
    if (trusted) return true;
    const { root, screenshots, signoffs, downloads, traces, reports, state } = this.paths;
    const real = path.join(
      root,
      path.relative(fs.realpathSync.native(root), fs.realpathSync.native(file)),
    );
    return [screenshots, signoffs, downloads, traces, reports, state].some((folder) =>
      real.startsWith(folder + path.sep),
    );
  }
}
