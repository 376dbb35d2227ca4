import fs from 'node:fs';
import path from 'node:path';
import type { Download } from 'playwright';
import { errorCode, messageOf } from '../core/errors.js';
import type { LinkedFile } from '../core/question.js';
import { within } from '../system/waiting.js';

const DOWNLOAD_PATIENCE_MS = 30_000;

/** Creates an empty file under a name that no other download has. */
function reserve(folder: string, suggested: string): string {
  const { name, ext } = path.parse(suggested.replace(/[\\/:*?"<>|]/g, '_'));
  fs.mkdirSync(folder, { recursive: true });
  for (let count = 1; ; count++) {
    const file = path.join(folder, count === 1 ? name + ext : `${name}-${count}${ext}`);
    try {
      fs.writeFileSync(file, '', { flag: 'wx' });
      return file;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** Saves a scenario's downloads as they arrive. */
export class Downloads {
  private readonly saving: Promise<LinkedFile | undefined>[] = [];

  constructor(
    private readonly folder: string,
    /** Takes out of a name what must not reach the ledger. */
    private readonly cleanName: (name: string) => string,
    private readonly tell: (text: string) => void,
  ) {}

  add(download: Download): void {
    this.saving.push(this.save(download));
  }

  /** Waits for those that are still arriving. */
  async saved(): Promise<LinkedFile[]> {
    const saved = await Promise.all(
      this.saving.map((saving) => within(DOWNLOAD_PATIENCE_MS, saving)),
    );
    return saved.filter((file) => file !== undefined);
  }

  private async save(download: Download): Promise<LinkedFile | undefined> {
    const name = this.cleanName(download.suggestedFilename());
    try {
      const failure = await download.failure();
      if (failure) throw new Error(failure);
      const file = reserve(this.folder, name);
      await download.saveAs(file);
      return { name, path: file };
    } catch (error) {
      this.tell(`the download of ${name} was not saved: ${messageOf(error)}`);
      return undefined;
    }
  }
}
