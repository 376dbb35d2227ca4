import fs from 'node:fs';
import { decodeText } from '../../core/encoding.js';
import { OWN_LINE_MARK } from '../../system/task-marks.js';
import { BlobReader } from './snapshot/blobs.js';
import { withOthersEdits } from './snapshot/others-edits.js';
import { onDisk, type RawPath } from './snapshot/raw-path.js';
import type { Scanner } from './snapshot/scanner.js';
import { differingPaths, put, type Snapshot, type Work } from './snapshot/snapshot.js';
import { loadWork, SNAPSHOT_REFS, saveWork } from './snapshot/store.js';

/**
 * Follows one task's work. What changes between `resume` and `pause` is the task's, and anything
 * else is not.
 */
export class WorkTracker {
  /** Holds `work`. */
  commit = '';

  private constructor(
    readonly scanner: Scanner,
    public name: string,
    public work: Work,
  ) {
    this.save(work);
  }

  static begin(scanner: Scanner, name: string): WorkTracker {
    return new WorkTracker(scanner, name, scanner.noWork());
  }

  static load(
    scanner: Scanner,
    name: string,
    revision = `${SNAPSHOT_REFS}/${name}`,
  ): WorkTracker | undefined {
    const work = loadWork(scanner.root, revision);
    return work && new WorkTracker(scanner, name, work);
  }

  /** Follows the task from now on under a new name. What the old name holds stays. */
  startOver(name: string): void {
    this.name = name;
    this.save(this.scanner.noWork());
  }

  scan(): Snapshot {
    return this.scanner.scan(this.work.after, this.work.before);
  }

  resume(): void {
    this.save(withOthersEdits(this.work, this.scan()));
  }

  /**
   * `others` were last changed when the task cannot have been running. They are the user's,
   * whatever it did to them first.
   */
  pause(others: readonly RawPath[] = []): void {
    const now = this.scan();
    const before = { ...this.work.before, items: new Map(this.work.before.items) };
    for (const [file, item] of this.withOnlyOurNotes(now)) before.items.set(file, item);
    const left = others.length > 0 ? new Map(now.items) : now.items;
    for (const file of others) put(left, file, this.work.after.items.get(file));
    const work = { ...this.work, before, after: { ...now, items: left } };
    const { shared, ...rest } = others.length > 0 ? withOthersEdits(work, now) : work;
    this.save({ ...rest, shared: [...new Set([...shared, ...others])] });
  }

  /** The files that have changed since the last save, and after the given time. */
  changedAfter(time: number): RawPath[] {
    const now = this.scan();
    return differingPaths(this.work.after, now).filter((file) => {
      if ((now.items.get(file)?.kind ?? 'folder') === 'folder') return false;
      const stats = fs.lstatSync(onDisk(this.scanner.root, file));
      return Math.max(stats.mtimeMs, stats.ctimeMs) > time;
    });
  }

  /**
   * A note that we added to a story, such as of a skipped critique, is not the task's and must
   * outlast a rollback.
   */
  private withOnlyOurNotes(after: Snapshot) {
    const grown = differingPaths(this.work.before, after).flatMap((file) => {
      const [was, is] = [this.work.before.items.get(file), after.items.get(file)];
      const hasGrown =
        was?.kind === 'file' && is?.kind === 'file' && is.size > was.size && is.mode === was.mode;
      return hasGrown && file.endsWith('.md') ? { file, was, is } : [];
    });
    const blobs = new BlobReader(
      this.scanner.root,
      grown.flatMap(({ was, is }) => [was, is]),
    );
    return grown.flatMap(({ file, was, is }) => {
      const [earlier = '', later = ''] = [was, is].map((item) => decodeText(blobs.read(item)));
      const added = later.slice(earlier.length).split('\n').filter(Boolean);
      const isOurs =
        later.startsWith(earlier) &&
        added.length > 0 &&
        added.every((line) => line.endsWith(OWN_LINE_MARK));
      return isOurs ? [[file, is] as const] : [];
    });
  }

  private save(work: Work): void {
    this.commit = saveWork(this.scanner.root, this.name, work);
    this.work = work;
  }
}
