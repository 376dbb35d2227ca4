import fs from 'node:fs';
import path from 'node:path';
import type { CodeState } from '../core/code-state.js';
import { decodeText } from '../core/encoding.js';
import { shortHash } from '../core/hash.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { listIfPresent, statIfPresent } from './files.js';
import { git, gitRecords, headCommit, repositoryRoot, tryGit } from './git.js';
import { ownFileTest } from './own-files.js';

/** Ends every line that the product adds to a task file. Such lines are not code. */
export const OWN_LINE_MARK = '<!-- cabinet-verify -->';

const SYMLINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

export function readCodeState(projectDir: string): CodeState {
  const root = repositoryRoot(projectDir);
  if (!root) return { gitSha: 'unknown', fingerprint: glueFingerprint(projectDir), inGit: false, clean: false };
  const { fingerprint, clean } = hashWorkTree(root, ownFileTest(root, projectDir));
  return { gitSha: headCommit(root) ?? 'unknown', fingerprint, inGit: true, clean };
}

/** Takes git's own blob ids where a file is unchanged, so that the cost follows the change and a commit alters nothing. */
function hashWorkTree(root: string, isOwn: (file: string) => boolean): { fingerprint: string; clean: boolean } {
  const changed = gitRecords(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'])
    .map((record) => record.slice(3).replace(/\/$/, ''))
    .filter((file) => !isOwn(file));
  const ids = new Map<string, string>();
  const toRead = new Set(changed);
  for (const record of gitRecords(root, ['ls-files', '--stage', '-z'])) {
    const [mode, id = ''] = record.split(' ', 2);
    const file = record.slice(record.indexOf('\t') + 1);
    if (isOwn(file)) continue;
    if (mode === SYMLINK_MODE || mode === SUBMODULE_MODE || isMarkdown(file)) toRead.add(file);
    else ids.set(file, id);
  }
  const blobs: string[] = [];
  for (const file of toRead) {
    ids.delete(file);
    const absolute = path.join(root, file);
    const stats = lstat(absolute);
    if (stats?.isSymbolicLink()) ids.set(file, `link:${fs.readlinkSync(absolute)}`);
    else if (stats?.isDirectory() && isRepository(absolute))
      ids.set(file, hashWorkTree(absolute, () => false).fingerprint);
    else if (stats?.isFile() && isMarkdown(file)) ids.set(file, shortHash(withoutOurMarks(fs.readFileSync(absolute))));
    else if (stats?.isFile()) blobs.push(file);
  }
  for (const [file, id] of blobIds(root, blobs)) ids.set(file, id);
  const listing = [...ids].map(([file, id]) => `${file}\0${id}`).sort();
  return { fingerprint: shortHash(listing.join('\n'), 32), clean: changed.length === 0 };
}

function lstat(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file);
  } catch {
    return undefined;
  }
}

function isRepository(folder: string): boolean {
  return fs.existsSync(path.join(folder, '.git')) && tryGit(folder, ['rev-parse', '--show-prefix']) === '';
}

function blobIds(root: string, files: string[]): [string, string][] {
  if (files.length === 0) return [];
  const quoted = files.map((file) => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  const ids = git(root, ['hash-object', '--stdin-paths'], { input: quoted.join('') }).split('\n');
  return files.map((file, index) => [file, ids[index] ?? '']);
}

export function isMarkdown(file: string): boolean {
  return /\.(md|markdown)$/i.test(file);
}

/** Any Markdown file can be a task file, so ticks and our notes are left out of them all. */
export function withoutOurMarks(bytes: Buffer): string {
  return decodeText(bytes)
    .split('\n')
    .filter((line) => !line.trimEnd().endsWith(OWN_LINE_MARK))
    .map((line) => line.replace(/^([\s>]*(?:[-*+]|\d+[.)])\s+)\[[xX]\]/, '$1[ ]'))
    .join('\n')
    .trimEnd();
}

function glueFingerprint(projectDir: string): string {
  const inFolders = ['steps', 'support', 'fixtures'].flatMap((folder) =>
    listIfPresent(path.join(projectDir, folder), { recursive: true }).map((file) => path.join(folder, file)),
  );
  const listing = [CONFIG_FILE, ...inFolders]
    .filter((file) => statIfPresent(path.join(projectDir, file))?.isFile())
    .map((file) => `${file}\0${shortHash(fs.readFileSync(path.join(projectDir, file)))}`);
  return shortHash(listing.join('\n'), 32);
}
