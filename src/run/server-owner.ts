// Tells which checkout's code a server serves, from where its process runs.
import dns from 'node:dns/promises';
import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../core/project-paths.js';
import { headCommit, repositoryRoot, tryGit } from '../system/git.js';
import { type Listener, listenersOn } from '../system/listeners.js';
import { editedSinceStart } from './outdated-server.js';

export type Owner =
  /**
   * `sibling` is another worktree or clone of this repository, and `unrelated` is another project.
   * `editedFile` is newer than what it runs.
   */
  | { kind: 'ours' | 'sibling' | 'unrelated'; folder: string; pid: number; editedFile?: string }
  /** `unknown` is on this machine, but its process tells nothing, as with a container. */
  | { kind: 'unknown' | 'remote' };

/** Where several processes or folders have a say, the one that is least safe to use decides. */
const PRECEDENCE = ['sibling', 'ours', 'unrelated'] as const;

export function portOf(url: string): number {
  const { port, protocol } = new URL(url);
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

async function isOnThisMachine(url: string): Promise<boolean> {
  const found = await dns
    .lookup(new URL(url).hostname.replace(/^\[|\]$/g, ''))
    .catch(() => undefined);
  return /^(127\.|::1?$|0\.0\.0\.0$)/.test(found?.address ?? '');
}

/**
 * Its working folder, and those of the paths in its command line, as in `http-server ../main/dist`.
 */
function foldersOf({ cwd, args }: Listener): string[] {
  const named = args
    .map((arg) => arg.replace(/^--?[\w-]+=/, ''))
    // Checkouts may share their packages, so a path into those counts only when there is no working
    // folder.
    .filter((arg) => (cwd ? !arg.includes('node_modules') : path.isAbsolute(arg)))
    .map((arg) => path.resolve(cwd ?? '', arg));
  return [...(cwd ? [cwd] : []), ...named]
    .filter((place) => fs.existsSync(place))
    .map((place) =>
      fs.realpathSync.native(fs.statSync(place).isDirectory() ? place : path.dirname(place)),
    );
}

function sharesHistory(one: string, other: string): boolean {
  const knows = (root: string, commit: string | undefined) =>
    commit !== undefined && tryGit(root, ['cat-file', '-t', commit]) === 'commit';
  const firstCommit = (root: string) =>
    tryGit(root, ['rev-list', '--max-parents=0', 'HEAD'])?.split('\n').at(-1);
  return (
    knows(one, headCommit(other)) || knows(other, headCommit(one)) || knows(one, firstCommit(other))
  );
}

function ownersOf(listener: Listener, all: Listener[], checkout: string): Owner[] {
  const { pid, cwd = '', isOrphaned } = listener;
  // A server can outlive its worktree, and go on serving that code from memory.
  if (isOrphaned) return [{ kind: 'sibling', folder: cwd, pid }];
  return [...new Set(foldersOf(listener))].flatMap((place): Owner[] => {
    const root = repositoryRoot(place);
    // Before the test for our own folder, because a worktree may lie inside the main checkout.
    if (root && root !== checkout && repositoryRoot(checkout) && sharesHistory(checkout, root))
      return [{ kind: 'sibling', folder: root, pid }];
    if (isInside(checkout, place))
      return [{ kind: 'ours', folder: place, pid, editedFile: editedSinceStart(listener, all) }];
    return root ? [{ kind: 'unrelated', folder: root, pid }] : [];
  });
}

export async function ownerOf(url: string, projectDir: string): Promise<Owner> {
  if (!(await isOnThisMachine(url))) return { kind: 'remote' };
  const checkout = repositoryRoot(projectDir) ?? fs.realpathSync.native(projectDir);
  const listeners = listenersOn(portOf(url));
  const owners = listeners.flatMap((listener) => ownersOf(listener, listeners, checkout));
  return (
    PRECEDENCE.flatMap((kind) => owners.filter((owner) => owner.kind === kind))[0] ?? {
      kind: 'unknown',
    }
  );
}

function hasOtherWorktrees(projectDir: string): boolean {
  const worktrees = tryGit(projectDir, ['worktree', 'list', '--porcelain'])?.split(/\n\n+/) ?? [];
  return worktrees.filter((lines) => !/^(bare|prunable)\b/m.test(lines)).length > 1;
}

/** Whether the server is another checkout's, or could be for all that we know. */
export function mayBeAnotherCheckout(owner: Owner, projectDir: string): boolean {
  return owner.kind === 'sibling' || (owner.kind === 'unknown' && hasOtherWorktrees(projectDir));
}

/** Completes "The server at URL ...". */
export function describeOwner(owner: Owner): string {
  if (!('pid' in owner))
    return owner.kind === 'remote'
      ? 'is on another machine'
      : 'does not show which checkout it serves';
  if (owner.editedFile)
    return `was started before ${owner.editedFile} was edited (process ${owner.pid})`;
  const whose = {
    ours: 'this checkout',
    sibling: 'another checkout',
    unrelated: 'another project',
  }[owner.kind];
  return `runs in ${whose} (${owner.folder}, process ${owner.pid})`;
}
