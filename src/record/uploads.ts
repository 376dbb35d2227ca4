import path from 'node:path';
import { shortHash } from '../core/hash.js';
import { readIfPresent, writeAtomic } from '../system/files.js';

/**
 * Copies the files that were uploaded into fixtures/, since a page never tells where on the disk
 * they came from.
 */
export class Uploads {
  private readonly saved = new Map<string, string>();

  constructor(private readonly root: string) {}

  /** Where a flow finds the file, relative to the project folder. */
  pathOf(name: string): string {
    return this.saved.get(name) ?? `fixtures/${path.win32.basename(name)}`;
  }

  /** Another file of the same name stays as it is. */
  save(name: string, content: Buffer): void {
    const own = path.win32.basename(name);
    const file = [`fixtures/${own}`, `fixtures/${shortHash(content, 8)}/${own}`].find(
      (place) => readIfPresent(path.join(this.root, place))?.equals(content) ?? true,
    );
    if (!file) return;
    writeAtomic(path.join(this.root, file), content);
    this.saved.set(name, file);
  }
}
