import { UserError } from '../../../core/errors.js';
import { gitBytes } from '../../../system/git.js';
import { type RawPath, readable } from './raw-path.js';

const BATCH_BYTES = 32 * 1024 * 1024;

interface Stored {
  blob: string;
  size: number;
  filteredAs?: RawPath;
}

/**
 * Reads stored files, many to a git process and a bounded amount at a time. Ask in the order given.
 */
export class BlobReader {
  private held = new Map<string, Buffer>();

  constructor(
    private readonly root: string,
    private readonly wanted: readonly Stored[],
  ) {}

  read(file: Stored): Buffer {
    if (!this.held.has(file.blob)) this.fetchFrom(this.wanted.indexOf(file));
    const bytes = this.held.get(file.blob);
    if (!bytes) throw new UserError(`git no longer has the object ${file.blob}`);
    return bytes;
  }

  /** A large file goes straight from git to the disk. */
  stream({ blob, size, filteredAs }: Stored, descriptor: number): boolean {
    if (size <= BATCH_BYTES && !filteredAs) return false;
    const how = filteredAs ? ['--filters', `--path=${readable(filteredAs)}`] : ['blob'];
    gitBytes(this.root, ['cat-file', ...how, blob], { stdio: ['ignore', descriptor, 'pipe'] });
    return true;
  }

  private fetchFrom(start: number): void {
    const blobs: string[] = [];
    let bytes = 0;
    for (const { blob, size } of this.wanted.slice(start)) {
      bytes += size;
      if (bytes > BATCH_BYTES && blobs.length > 0) break;
      blobs.push(blob);
    }
    const output = gitBytes(this.root, ['cat-file', '--batch'], { input: `${blobs.join('\n')}\n` });
    this.held = new Map();
    for (let at = 0; at < output.length; ) {
      const body = output.indexOf('\n', at) + 1;
      const [blob = '', type, size] = output.toString('latin1', at, body - 1).split(' ');
      at = type === 'blob' ? body + Number(size) + 1 : body;
      if (type === 'blob') this.held.set(blob, output.subarray(body, at - 1));
    }
  }
}
