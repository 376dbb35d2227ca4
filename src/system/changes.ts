import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { decodeText } from '../core/encoding.js';
import { orUndefined, UserError } from '../core/errors.js';
import type { Env } from '../core/host.js';
import { lstatIfPresent, remove } from './files.js';
import {
  emptyTree,
  git,
  gitBytes,
  headCommit,
  indexEntries,
  isIgnoredProject,
  repositoryRoot,
  tryGit,
  untrackedFiles,
} from './git.js';
import { ownFileTest } from './own-files.js';
import { isTaskToolState, mayHoldMarks, withoutOurMarks } from './task-marks.js';

export interface ChangedFile {
  /** Relative to the repository root, with `/`. */
  path: string;
  type: 'created' | 'modified' | 'deleted';
  /** A file that was moved counts as modified. */
  movedFrom?: string;
}

export interface ChangeOptions {
  /**
   * A branch, a commit, or the id of a tree (a snapshot). Default: where this branch left the main
   * one.
   */
  base?: string;
  /** What the next commit will hold, against the last one. */
  staged?: boolean;
}

const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
/** The user's git settings must not change what we read. */
const DIFF = ['diff', '--no-color', '--no-ext-diff', '--no-textconv', '--find-renames'];
const PATHS_AT_A_TIME = 100;

export function requireRepository(projectDir: string): string {
  const root = repositoryRoot(projectDir);
  if (root) return root;
  throw new UserError(
    `${projectDir} is not in a git repository, so there is no telling what changed. Run \`git init\`.`,
  );
}

/** For work that passes when nothing has changed: git must also see the project's own files. */
export function requireVisibleProject(projectDir: string): string {
  const root = requireRepository(projectDir);
  if (isIgnoredProject(root, projectDir))
    throw new UserError(
      `The repository in ${root} ignores ${projectDir}, so there is no telling what changed. Stop ignoring that folder, or run \`git init\` in it.`,
    );
  return root;
}

/** In a sparse checkout, git would refuse to add a file that lies outside its folders. */
export const NOT_SPARSE = ['-c', 'core.sparseCheckout=false'];

function unwatchedOnDisk(root: string): string[] {
  return indexEntries(root).flatMap(({ file, isUnwatched }) =>
    isUnwatched && lstatIfPresent(path.join(root, file)) ? file : [],
  );
}

/**
 * Gives `use` the variables with which git works on a copy of the user's index. In the copy, git
 * watches every file.
 */
export function withIndexCopy<T>(
  root: string,
  use: (env: Env) => T,
  unwatched = unwatchedOnDisk(root),
): T {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cabinet-verify-'));
  try {
    const index = path.resolve(root, git(root, ['rev-parse', '--git-path', 'index']).trim());
    const copy = path.join(folder, 'index');
    if (fs.existsSync(index)) fs.cpSync(index, copy, { preserveTimestamps: true });
    const env = { GIT_INDEX_FILE: copy };
    for (const flag of unwatched.length > 0 ? ['--no-skip-worktree', '--no-assume-unchanged'] : [])
      git(root, [...NOT_SPARSE, 'update-index', flag, '-z', '--stdin'], {
        env,
        input: unwatched.join('\0'),
      });
    return use(env);
  } finally {
    remove(folder);
  }
}

/** The command that completes a shallow or single-branch clone. Undefined for a whole one. */
function fetchOfWholeHistory(root: string): string | undefined {
  const isShallow = tryGit(root, ['rev-parse', '--is-shallow-repository']) === 'true';
  const fetched = tryGit(root, ['config', '--get-all', 'remote.origin.fetch']);
  if (!isShallow && (!fetched || fetched.includes('*'))) return undefined;
  return `git fetch ${isShallow ? '--unshallow ' : ''}origin "+refs/heads/*:refs/remotes/origin/*"`;
}

type Base = { id: string; fetchForBase?: string };

/**
 * Work that is committed but not yet on the main branch, or not yet pushed there, is still part of
 * the change.
 */
function forkPoint(root: string, head: string): Base {
  const current = tryGit(root, ['symbolic-ref', '--quiet', '--short', 'HEAD']);
  const mergeBase = (others: string[]) =>
    (others.length > 0 && tryGit(root, ['merge-base', head, ...others])) || '';
  if (current !== undefined && MAIN_BRANCHES.includes(current))
    return { id: mergeBase([`origin/${current}`]) || head };
  const present = MAIN_BRANCHES.filter((branch) =>
    tryGit(root, ['rev-parse', '--verify', '--quiet', branch]),
  );
  const fetchForBase = fetchOfWholeHistory(root);
  // In a clone of one branch, origin/HEAD can be that very branch.
  const isOwnBranch = (branch: string) =>
    tryGit(root, ['symbolic-ref', '--quiet', '--short', `refs/remotes/${branch}`]) ===
    `origin/${current}`;
  const id = mergeBase(fetchForBase ? present.filter((branch) => !isOwnBranch(branch)) : present);
  return id ? { id } : { id: mergeBase(present) || head, fetchForBase };
}

function resolveBase(root: string, { base, staged }: ChangeOptions): Base {
  const head = headCommit(root);
  if (base === undefined) {
    if (!head) return { id: emptyTree(root) };
    return staged ? { id: head } : forkPoint(root, head);
  }
  const id = tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', base]);
  if (!id || !tryGit(root, ['rev-parse', '--verify', '--quiet', `${id}^{tree}`]))
    throw new UserError(
      `git knows no branch or commit "${base}" to compare with. Check the name, or fetch it.`,
    );
  const isBranchOrCommit = head && base !== id;
  return { id: (isBranchOrCommit && tryGit(root, ['merge-base', head, id])) || id };
}

/**
 * How the work tree differs from a base, less the product's own files. Untracked files count;
 * ignored ones do not.
 */
export class Changes {
  readonly root: string;
  /** The id of a commit or tree. With no commit yet, the empty tree. */
  readonly base: string;
  /**
   * Set when the clone lacks the real base, so that `files` may be too few: the command that
   * fetches it.
   */
  readonly fetchForBase?: string;
  readonly files: ChangedFile[];
  /** The product's own files that the base has, and that differ from it. */
  readonly ownFiles: ChangedFile[];
  private readonly staged: boolean;
  private readonly untracked: string[];
  private readonly unwatched: string[];

  constructor(projectDir: string, options: ChangeOptions = {}) {
    this.root = requireRepository(projectDir);
    ({ id: this.base, fetchForBase: this.fetchForBase } = resolveBase(this.root, options));
    this.staged = options.staged ?? false;
    const isOwn = ownFileTest(this.root, projectDir);
    const untracked = this.staged ? [] : untrackedFiles(this.root);
    // A name that ends in a slash is a repository of its own.
    this.untracked = untracked.filter((file) => !isOwn(file) && !file.endsWith('/'));
    this.unwatched = this.staged ? [] : unwatchedOnDisk(this.root);
    const all = this.list();
    this.files = all.filter(
      (file) => !isOwn(file.path) && !isTaskToolState(file.path) && !this.isOnlyTicked(file),
    );
    this.ownFiles = all.filter(
      (file) => file.type !== 'created' && isOwn(file.movedFrom ?? file.path),
    );
  }

  /** The created and modified files. */
  get present(): ChangedFile[] {
    return this.files.filter((file) => file.type !== 'deleted');
  }

  /** A file's text at the base. */
  before(file: ChangedFile): string | undefined {
    const bytes =
      file.type === 'created'
        ? undefined
        : this.blob(`${this.base}:${file.movedFrom ?? file.path}`);
    return bytes && decodeText(bytes);
  }

  /** The text at the base of any file, changed or not. Undefined if it was not there. */
  textAtBase(file: string): string | undefined {
    return this.before({ path: file, type: 'modified' });
  }

  /** A file's text now. Undefined for what is deleted, or is not a plain file. */
  after(file: ChangedFile): string | undefined {
    const bytes = this.bytesNow(file);
    return bytes && decodeText(bytes);
  }

  /** The numbers, from 1, of a file's added and altered lines. */
  changedLines(file: ChangedFile): Set<number> {
    const range = (first: number, count: number) =>
      Array.from({ length: count }, (_, index) => first + index);
    const patch =
      file.type === 'modified'
        ? this.patchOf([file], ['--unified=0', '--inter-hunk-context=0'])
        : '';
    // To git, UTF-16 is binary.
    if (file.type === 'created' || /^Binary files /m.test(patch))
      return new Set(range(1, this.after(file)?.split('\n').length ?? 0));
    const hunks = [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)];
    return new Set(hunks.flatMap(([, first, count = 1]) => range(Number(first), Number(count))));
  }

  /** A unified diff. It is not redacted. */
  diff(): string {
    let patch = '';
    for (let at = 0; at < this.files.length; at += PATHS_AT_A_TIME)
      patch += this.patchOf(this.files.slice(at, at + PATHS_AT_A_TIME), [
        '--src-prefix=a/',
        '--dst-prefix=b/',
      ]);
    return patch;
  }

  private list(): ChangedFile[] {
    const fields = this.gitDiff(['--name-status', '-z'], [], this.untracked).split('\0');
    const files: ChangedFile[] = [];
    for (let at = 0; fields[at]; ) {
      const [status = '', first = '', second = ''] = fields.slice(at, at + 3);
      const isMove = status.startsWith('R');
      if (isMove) files.push({ path: second, type: 'modified', movedFrom: first });
      else
        files.push({
          path: first,
          type: status === 'A' ? 'created' : status === 'D' ? 'deleted' : 'modified',
        });
      at += isMove ? 3 : 2;
    }
    return files;
  }

  private patchOf(files: ChangedFile[], flags: string[]): string {
    const paths = files.flatMap((file) =>
      file.movedFrom ? [file.movedFrom, file.path] : [file.path],
    );
    const untracked = this.untracked.filter((file) => paths.includes(file));
    return this.gitDiff(flags, paths, untracked);
  }

  /**
   * Git compares only files that an index names, so untracked ones are named in a copy of the
   * user's.
   */
  private gitDiff(flags: string[], paths: string[], untracked: string[]): string {
    const args = [
      ...DIFF,
      ...flags,
      ...(this.staged ? ['--cached'] : []),
      this.base,
      '--',
      ...paths,
    ];
    const literal = { GIT_LITERAL_PATHSPECS: '1' };
    if (this.staged) return git(this.root, args, { env: literal });
    // The copy also takes the refresh that `git diff` writes.
    return withIndexCopy(
      this.root,
      (env) => {
        const onCopy = { env: { ...env, ...literal } };
        const add = [
          ...NOT_SPARSE,
          'add',
          '--intent-to-add',
          '--pathspec-from-file=-',
          '--pathspec-file-nul',
        ];
        if (untracked.length > 0) git(this.root, add, { ...onCopy, input: untracked.join('\0') });
        return git(this.root, args, onCopy);
      },
      this.unwatched,
    );
  }

  private blob(name: string): Buffer | undefined {
    // A submodule has no blob.
    return orUndefined(() => gitBytes(this.root, ['cat-file', 'blob', name]));
  }

  private bytesNow(file: ChangedFile): Buffer | undefined {
    if (file.type === 'deleted') return undefined;
    if (this.staged) return this.blob(`:0:${file.path}`);
    const absolute = path.join(this.root, file.path);
    const isPlainFile = lstatIfPresent(absolute)?.isFile();
    return isPlainFile ? fs.readFileSync(absolute) : undefined;
  }

  private isOnlyTicked(file: ChangedFile): boolean {
    if (file.type !== 'modified' || file.movedFrom || !mayHoldMarks(file.path)) return false;
    const [before, after] = [this.blob(`${this.base}:${file.path}`), this.bytesNow(file)];
    return (
      before !== undefined &&
      after !== undefined &&
      withoutOurMarks(file.path, before) === withoutOurMarks(file.path, after)
    );
  }
}
