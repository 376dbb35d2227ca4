import type { RawPath } from './raw-path.js';

export type Item =
  /**
   * `filteredAs`: the blob is what the git filter of that path makes of the file, such as a Git LFS
   * pointer.
   */
  | { kind: 'file'; mode: number; blob: string; size: number; filteredAs?: RawPath }
  | { kind: 'link'; target: RawPath }
  | { kind: 'folder'; mode: number };

/**
 * An index entry that differs from HEAD. Each side is `<mode> <blob>`, with zeros where there is
 * none.
 */
export interface Staged {
  committed: string;
  staged: string;
}

/** The work tree at one moment. */
export interface Snapshot {
  items: Map<RawPath, Item>;
  /**
   * What was there and is not covered: ignored, unreadable or not a plain file. A folder stands for
   * all that is in it.
   */
  uncovered: RawPath[];
  /** Folders that have a `.git` of their own. Their files are covered; their history is not. */
  repositories: RawPath[];
  head: string | null;
  index: Map<RawPath, Staged>;
}

/** What one task has done to the work tree, over all its revisions. */
export interface Work {
  before: Snapshot;
  after: Snapshot;
  /** Paths that hold both the task's work and somebody else's. A rollback leaves them alone. */
  shared: RawPath[];
  /** The tree that `git add --all` would have made before the task, for gates to compare with. */
  base?: string;
}

/** Sets an entry, or removes it for undefined. */
export function put<T>(map: Map<RawPath, T>, file: RawPath, value: T | undefined): void {
  if (value === undefined) map.delete(file);
  else map.set(file, value);
}

export function sameItem(a: Item | undefined, b: Item | undefined): boolean {
  if (a?.kind === 'file' && b?.kind === 'file') return a.blob === b.blob && a.mode === b.mode;
  if (a?.kind === 'link' && b?.kind === 'link') return a.target === b.target;
  if (a?.kind === 'folder' && b?.kind === 'folder') return a.mode === b.mode;
  return a === b;
}

/** Sorted, so a folder comes before what is in it. */
export function differingPaths(a: Snapshot, b: Snapshot): RawPath[] {
  const paths: RawPath[] = [];
  for (const file of a.items.keys())
    if (!sameItem(a.items.get(file), b.items.get(file))) paths.push(file);
  for (const file of b.items.keys()) if (!a.items.has(file)) paths.push(file);
  return paths.sort();
}

export function differingInIndex(a: Snapshot, b: Snapshot): RawPath[] {
  const paths = new Set([...a.index.keys(), ...b.index.keys()]);
  return [...paths].filter((file) => a.index.get(file)?.staged !== b.index.get(file)?.staged);
}
