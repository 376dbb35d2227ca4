import { type StdioOptions, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { CONFIG_FILE } from '../core/project-paths.js';
import { remove, writeInParts } from './files.js';
import { workTreeOf } from './work-tree.js';

interface GitOptions {
  input?: string | Uint8Array;
  /** Added to the variables that git inherits. */
  env?: Env;
  stdio?: StdioOptions;
}

function spawnGit(cwd: string, args: string[], options: GitOptions) {
  // Optional locks would refresh the user's index behind their back.
  return spawnSync('git', ['--no-optional-locks', ...args], {
    cwd,
    maxBuffer: 1024 ** 3,
    windowsHide: true,
    ...options,
    env: options.env && { ...process.env, ...options.env },
  });
}

export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Buffer {
  const result = spawnGit(cwd, args, options);
  if (result.status === 0) return result.stdout;
  throw new UserError(
    `git ${args[0]} failed in ${cwd}: ${result.stderr?.toString().trim() || result.error?.message}`,
  );
}

export function git(cwd: string, args: string[], options: GitOptions = {}): string {
  return gitBytes(cwd, args, options).toString('utf8');
}

/** The trimmed output of a command whose input is too large to hold at once. */
export function gitFedWith(
  cwd: string,
  args: string[],
  parts: Iterable<string>,
  encoding: BufferEncoding,
): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-'));
  let input: number | undefined;
  try {
    writeInParts(path.join(folder, 'input'), parts, encoding);
    input = fs.openSync(path.join(folder, 'input'), 'r');
    return git(cwd, args, { stdio: [input, 'pipe', 'pipe'] }).trim();
  } finally {
    if (input !== undefined) fs.closeSync(input);
    remove(folder);
  }
}

/** The trimmed output, or undefined when git fails or is not installed. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): string | undefined {
  const result = spawnGit(cwd, args, options);
  return result.status === 0 ? result.stdout.toString('utf8').trim() : undefined;
}

/** The records of a command that was given `-z`. */
export function gitRecords(cwd: string, args: string[], options: GitOptions = {}): string[] {
  return git(cwd, args, options).split('\0').filter(Boolean);
}

/** The files under a folder that are neither in git nor ignored. */
export function untrackedFiles(folder: string): string[] {
  return gitRecords(folder, ['ls-files', '-z', '--others', '--exclude-standard']);
}

/** The files under a folder that git has, or would add. */
export function unignoredFiles(folder: string): string[] {
  return gitRecords(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
}

/**
 * Whether git ignores a project folder below the repository's root: both its config file and any
 * new file. A `.gitkeep` that git does see changes nothing.
 */
export function isIgnoredProject(root: string, projectDir: string): boolean {
  if (path.relative(root, projectDir) === '') return false;
  const ignored = tryGit(projectDir, ['check-ignore', CONFIG_FILE, 'any-new-file']);
  return ignored?.split('\n').length === 2;
}

/**
 * The files in the index. git reports no edit to an unwatched one: it is marked skip-worktree or
 * assume-unchanged.
 */
export function indexEntries(
  root: string,
): { file: string; mode: string; id: string; isUnwatched: boolean }[] {
  return gitRecords(root, ['ls-files', '--stage', '-v', '-z']).map((record) => {
    const [tag = '', mode = '', id = ''] = record.split(' ', 3);
    return {
      file: record.slice(record.indexOf('\t') + 1),
      mode,
      id,
      isUnwatched: /^[Sa-z]$/.test(tag),
    };
  });
}

/** The fields before the path in a changed, an unmerged and an untracked record of a status. */
const STATUS_RECORD = /^(?:1 (..)(?: \S+){6}|u (..)(?: \S+){8}|\?) /;

/**
 * The checked-out commit and the uncommitted files. `state` is the two letters of `git status -s`,
 * and a folder that is a repository of its own ends in a slash.
 */
export function readStatus(cwd: string, { env, paths = [] }: { env?: Env; paths?: string[] } = {}) {
  const flags = '--porcelain=v2 -z --branch --no-ahead-behind --no-renames -uall'.split(' ');
  const records = gitRecords(cwd, ['status', ...flags, '--', ...paths], { env });
  const files = records.flatMap((record) => {
    const [fields, changed, unmerged] = STATUS_RECORD.exec(record) ?? [];
    const state = (changed ?? unmerged ?? '??').replaceAll('.', ' ');
    return fields ? { state, file: record.slice(fields.length) } : [];
  });
  return { head: /^# branch\.oid (\w+)/.exec(records[0] ?? '')?.[1], files };
}

/** By folder: git's last answer. It holds while that root is still the nearest with a `.git`. */
const knownRoots = new Map<string, string>();

/**
 * Undefined outside a repository. One that git refuses to read is an error, since changes to its
 * code would go unseen.
 */
export function repositoryRoot(cwd: string): string | undefined {
  const nearest = workTreeOf(cwd);
  if (knownRoots.get(cwd) === nearest && !process.env.GIT_DIR) return nearest;
  const { status, stdout, stderr } = spawnGit(cwd, ['rev-parse', '--show-toplevel'], {
    env: { LC_ALL: 'C' },
  });
  const root = status === 0 && stdout.toString('utf8').trim();
  if (root) return knownRoots.set(cwd, fs.realpathSync.native(root)).get(cwd);
  const reason = stderr?.toString().trim();
  if (!reason || !nearest || /not a git repository|must be run in a work tree/i.test(reason))
    return undefined;
  throw new UserError(`git cannot read the repository of ${cwd}. It says:\n${reason}`);
}

/**
 * Whether some local branch has a commit that HEAD lacks. One that was rebased away or is unknown
 * here is on no branch.
 */
export function isOnOtherBranchOnly(cwd: string, commit: string): boolean {
  if (!/^[0-9a-f]{40,}$/.test(commit)) return false;
  if (tryGit(cwd, ['merge-base', '--is-ancestor', commit, 'HEAD']) !== undefined) return false;
  return Boolean(tryGit(cwd, ['for-each-ref', '--count=1', '--contains', commit, 'refs/heads']));
}

/**
 * Writes the files of a commit or tree into a new folder. The work tree and its index stay as they
 * are.
 */
export function checkOutInto(root: string, commit: string, folder: string): void {
  fs.mkdirSync(folder);
  const env = { GIT_INDEX_FILE: `${folder}.index` };
  git(root, ['-c', 'core.sparseCheckout=false', 'read-tree', commit], { env });
  git(root, ['checkout-index', '--all', `--prefix=${folder}${path.sep}`], { env });
  remove(env.GIT_INDEX_FILE);
}

export function emptyTree(root: string): string {
  return git(root, ['hash-object', '-t', 'tree', '--stdin'], { input: '' }).trim();
}

export function headCommit(cwd: string): string | undefined {
  return tryGit(cwd, ['rev-parse', '--verify', '--quiet', 'HEAD']);
}

/** The name to put on a verdict that is given at this machine. */
export function reviewerName(cwd: string): string | null {
  return tryGit(cwd, ['config', 'user.name']) || null;
}
