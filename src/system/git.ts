import { type StdioOptions, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { remove, writeInParts } from './files.js';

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

function hasGitFolderAbove(folder: string): boolean {
  const parent = path.dirname(folder);
  return (
    fs.existsSync(path.join(folder, '.git')) || (parent !== folder && hasGitFolderAbove(parent))
  );
}

/**
 * Undefined outside a repository. One that git refuses to read is an error, since changes to its
 * code would go unseen.
 */
export function repositoryRoot(cwd: string): string | undefined {
  const { status, stdout, stderr } = spawnGit(cwd, ['rev-parse', '--show-toplevel'], {
    env: { LC_ALL: 'C' },
  });
  const root = status === 0 && stdout.toString('utf8').trim();
  if (root) return fs.realpathSync.native(root);
  const reason = stderr?.toString().trim();
  if (
    !reason ||
    /not a git repository|must be run in a work tree/i.test(reason) ||
    !hasGitFolderAbove(path.resolve(cwd))
  )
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
