import fs from 'node:fs';
import path from 'node:path';
import type { CodeState } from '../core/code-state.js';
import { orUndefined } from '../core/errors.js';
import { shortHash } from '../core/hash.js';
import { folderContentIds } from './folder-content.js';
import { git, indexEntries, isIgnoredProject, readStatus, repositoryRoot, tryGit } from './git.js';
import { ownFileTest } from './own-files.js';
import { isTaskToolState, mayHoldMarks, withoutOurMarks } from './task-marks.js';
import { isWorkTreeRoot } from './work-tree.js';

const SYMLINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

function notCodeTest(root: string, projectDir: string): (file: string) => boolean {
  const isOwn = ownFileTest(root, projectDir);
  return (file) => isOwn(file) || isTaskToolState(file);
}

export function readCodeState(projectDir: string): CodeState {
  const root = repositoryRoot(projectDir);
  const idsOnDisk = () => folderContentIds(projectDir, notCodeTest(projectDir, projectDir));
  if (!root)
    return { gitSha: 'unknown', fingerprint: hashOfIds(idsOnDisk()), inGit: false, clean: false };
  const { ids, head = 'unknown', clean } = contentIds(root, notCodeTest(root, projectDir));
  const unseen = isIgnoredProject(root, projectDir) ? idsOnDisk() : [];
  return {
    gitSha: head,
    fingerprint: hashOfIds([...ids, ...unseen]),
    inGit: true,
    clean: clean && unseen.length === 0,
  };
}

/** A hash for each kind of file, as `kindOf` sorts them. */
export function hashesByKind<Kind extends string>(
  root: string,
  projectDir: string,
  kinds: readonly Kind[],
  kindOf: (file: string) => Kind,
): Record<string, string> {
  const ids = [...contentIds(root, notCodeTest(root, projectDir)).ids];
  return Object.fromEntries(
    kinds.map((kind) => [kind, hashOfIds(ids.filter(([file]) => kindOf(file) === kind))]),
  );
}

function hashOfIds(ids: Iterable<[file: string, id: string]>): string {
  const listing = [...ids].map(([file, id]) => `${file}\0${id}`).sort();
  return shortHash(listing.join('\n'), 32);
}

/**
 * Takes git's own blob ids where a file is unchanged, so that the cost follows the change and a
 * commit alters nothing.
 */
function contentIds(root: string, isLeftOut: (file: string) => boolean) {
  const { head, files } = readStatus(root);
  const changed = files
    .map(({ file }) => file.replace(/\/$/, ''))
    .filter((file) => !isLeftOut(file));
  const ids = new Map<string, string>();
  const toRead = new Set(changed);
  for (const { file, mode, id, isUnwatched } of indexEntries(root)) {
    if (isLeftOut(file)) continue;
    // What a sparse checkout leaves off the disk is as it was committed.
    const mayHideEdit = isUnwatched && lstat(path.join(root, file));
    if (mode === SYMLINK_MODE || mode === SUBMODULE_MODE || mayHoldMarks(file) || mayHideEdit)
      toRead.add(file);
    else ids.set(file, id);
  }
  const blobs: string[] = [];
  for (const file of toRead) {
    ids.delete(file);
    const absolute = path.join(root, file);
    const stats = lstat(absolute);
    if (stats?.isSymbolicLink()) ids.set(file, `link:${fs.readlinkSync(absolute)}`);
    else if (stats?.isDirectory() && isRepository(absolute))
      ids.set(file, hashOfIds(contentIds(absolute, () => false).ids));
    else if (stats?.isFile() && mayHoldMarks(file))
      ids.set(file, shortHash(withoutOurMarks(file, fs.readFileSync(absolute))));
    else if (stats?.isFile()) blobs.push(file);
  }
  for (const [file, id] of blobIds(root, blobs)) ids.set(file, id);
  return { ids, head, clean: changed.length === 0 };
}

/** A file in a folder that cannot be read counts as absent. */
function lstat(file: string): fs.Stats | undefined {
  return orUndefined(() => fs.lstatSync(file));
}

function isRepository(folder: string): boolean {
  return isWorkTreeRoot(folder) && tryGit(folder, ['rev-parse', '--show-prefix']) === '';
}

function blobIds(root: string, files: string[]): [string, string][] {
  if (files.length === 0) return [];
  const quoted = files.map(
    (file) => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`,
  );
  const ids = git(root, ['hash-object', '--stdin-paths'], { input: quoted.join('') }).split('\n');
  return files.map((file, index) => [file, ids[index] ?? '']);
}
