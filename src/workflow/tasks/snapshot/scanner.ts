import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import { errorCode } from '../../../core/errors.js';
import { git, gitBytes, headCommit, tryGit } from '../../../system/git.js';
import { ownFileExclusions, ownFileTest } from '../../../system/own-files.js';
import { readIndex, treeOfAddingAll } from './git-index.js';
import { onDisk, quoted, type RawPath, readable } from './raw-path.js';
import type { Item, Snapshot, Work } from './snapshot.js';

/**
 * A file that changed this recently could change again within the same tick of a coarse file system
 * clock.
 */
const SETTLED_AFTER_MS = 2500;
const TRIES = 3;
const LARGE_TREE = 20_000;
/**
 * Above this size, a file under a git filter is stored through that filter, as git itself would
 * store it.
 */
const LARGE_BYTES = 1024 * 1024;

/** Those of the files that have a `filter` attribute, such as that of Git LFS. */
function underFilter(root: string, files: RawPath[]): Set<RawPath> {
  if (files.length === 0) return new Set();
  const input = Buffer.from(files.join('\0'), 'latin1');
  const fields = gitBytes(root, ['check-attr', '-z', '--stdin', 'filter'], { input })
    .toString('latin1')
    .split('\0');
  return new Set(
    files.filter((_, at) => !['unspecified', 'unset'].includes(fields[at * 3 + 2] ?? 'unset')),
  );
}

/** A file as a scan read it, with what tells whether it has changed since. */
interface Read extends Pick<fs.Stats, 'ino' | 'mtimeMs' | 'ctimeMs'> {
  file: RawPath;
  item: Extract<Item, { kind: 'file' }>;
}

/** Gives each item its blob. */
function storeBlobs(root: string, reads: Read[], flags: string[]): void {
  const input = reads.map(({ file }) => `${quoted(file)}\n`).join('');
  const blobs = (
    input && git(root, ['hash-object', '-w', ...flags, '--stdin-paths'], { input })
  ).split('\n');
  for (const [index, { item }] of reads.entries()) item.blob = blobs[index] ?? '';
}

function ignoredIn(repository: string): RawPath[] {
  const flags = [
    '--ignored=matching',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=all',
  ];
  return gitBytes(repository, ['status', '--porcelain', '-z', ...flags])
    .toString('latin1')
    .split('\0')
    .filter((record) => record.startsWith('!! '))
    .map((record) => record.slice(3).replace(/\/$/, ''));
}

/**
 * Takes snapshots. It walks the disk itself and stores each file's own bytes, because `git add`
 * would convert line ends, run filters, and miss modes, empty folders and nested repositories. The
 * index, the stash and branches are only read.
 */
export class Scanner {
  private readonly known = new Map<RawPath, Read>();

  constructor(
    readonly root: string,
    private readonly projectDir: string,
  ) {}

  /** The work of a task that has yet to begin. */
  noWork(): Work {
    const now = this.scan();
    const own = ownFileExclusions(this.root, this.projectDir);
    return { before: now, after: now, shared: [], base: treeOfAddingAll(this.root, own) };
  }

  /**
   * What `earlier` snapshots covered stays covered, and what they did not stays out, however
   * .gitignore has changed.
   */
  scan(...earlier: Snapshot[]): Snapshot {
    for (let tries = 1; ; tries++) {
      try {
        return this.scanOnce(earlier);
      } catch (error) {
        // A file that goes while it is being read, such as an editor's.
        if (tries === TRIES) throw error;
      }
    }
  }

  private scanOnce(earlier: Snapshot[]): Snapshot {
    const settledBefore = Date.now() - SETTLED_AFTER_MS;
    const unread: Read[] = [];
    // An unchanged file is one object in every snapshot, or a tree of 100,000 files would fill the
    // memory.
    const itemFor = (file: RawPath, { ino, size, mtimeMs, ctimeMs, mode }: fs.Stats): Read => {
      const known = this.known.get(file);
      const isSame = known?.ino === ino && known.mtimeMs === mtimeMs && known.ctimeMs === ctimeMs;
      if (isSame && known.item.size === size && size <= LARGE_BYTES) return known;
      const blob = isSame && known.item.size === size ? known.item.blob : '';
      const read: Read = {
        file,
        ino,
        mtimeMs,
        ctimeMs,
        item: { kind: 'file', mode: mode & 0o7777, blob, size },
      };
      unread.push(read);
      return read;
    };
    const found = this.walk(earlier, itemFor);
    // V8 lets garbage grow to four times what is in use, and listings of such a tree make much of
    // it.
    if (found.items.size > LARGE_TREE) v8.setFlagsFromString('--heap-growing-percent=15');
    const filtered = underFilter(
      this.root,
      unread.flatMap(({ file, item }) => (item.size > LARGE_BYTES ? file : [])),
    );
    for (const { file, item } of unread) if (filtered.has(file)) item.filteredAs = file;
    const toStore = (isFiltered: boolean) =>
      unread.filter(({ file, item }) => !item.blob && filtered.has(file) === isFiltered);
    storeBlobs(this.root, toStore(false), ['--no-filters']);
    storeBlobs(this.root, toStore(true), []);
    for (const read of unread) {
      if (read.ctimeMs < settledBefore) this.known.set(read.file, read);
      else this.known.delete(read.file);
    }
    const head = headCommit(this.root) ?? null;
    return { ...found, head, index: readIndex(this.root, head) };
  }

  private walk(earlier: Snapshot[], itemFor: (file: RawPath, stats: fs.Stats) => Read) {
    const { root } = this;
    const isOwn = ownFileTest(root, this.projectDir);
    const leftOut = new Set([
      ...ignoredIn(root),
      ...earlier.flatMap((snapshot) => snapshot.uncovered),
    ]);
    const items = new Map<RawPath, Item>();
    const uncovered: RawPath[] = [];
    const repositories: RawPath[] = [];

    const enterRepository = (folder: RawPath) => {
      const repository = path.join(root, readable(folder));
      repositories.push(folder);
      if (tryGit(repository, ['rev-parse', '--show-prefix']) !== '') return;
      for (const file of ignoredIn(repository)) leftOut.add(`${folder}/${file}`);
    };
    const visit = (file: RawPath, isInLeftOut: boolean) => {
      const isLeftOut = isInLeftOut || leftOut.has(file);
      if (isOwn(readable(file))) {
        // A report that was written over a user's file is no deletion.
        const item = earlier[0]?.items.get(file);
        if (item) items.set(file, item);
      } else if (isLeftOut && !earlier.some((snapshot) => snapshot.items.has(file)))
        uncovered.push(file);
      else take(file, isLeftOut);
    };
    const take = (file: RawPath, isLeftOut: boolean) => {
      const place = onDisk(root, file);
      try {
        const stats = fs.lstatSync(place);
        if (stats.isSymbolicLink())
          items.set(file, { kind: 'link', target: fs.readlinkSync(place, 'latin1') });
        else if (stats.isFile()) {
          fs.accessSync(place, fs.constants.R_OK);
          const read = itemFor(file, stats);
          items.set(read.file, read.item);
        } else if (stats.isDirectory()) {
          const names = fs.readdirSync(place, 'latin1');
          items.set(file, { kind: 'folder', mode: stats.mode & 0o7777 });
          if (names.includes('.git')) enterRepository(file);
          for (const name of names) if (name !== '.git') visit(`${file}/${name}`, isLeftOut);
        } else uncovered.push(file);
      } catch (error) {
        if (errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM') uncovered.push(file);
        else if (errorCode(error) !== 'ENOENT') throw error;
      }
    };
    for (const name of fs.readdirSync(root, 'latin1')) if (name !== '.git') visit(name, false);
    return { items, uncovered, repositories };
  }
}
