import { NOT_SPARSE, withIndexCopy } from '../../../system/changes.js';
import { emptyTree, git, gitBytes, tryGit } from '../../../system/git.js';
import type { RawPath } from './raw-path.js';
import { differingInIndex, type Snapshot, type Staged, type Work } from './snapshot.js';

const UNMERGED = 'unmerged';

/**
 * Unlike a snapshot, it has line ends converted and filters applied, so git can compare the work
 * tree with it.
 */
export function treeOfAddingAll(root: string, exclusions: readonly string[]): string | undefined {
  return withIndexCopy(root, (env) => {
    const onCopy = (...args: string[]) =>
      tryGit(root, ['-c', 'core.splitIndex=false', ...NOT_SPARSE, ...args], { env });
    // A file that cannot be added only makes the gates see more.
    onCopy('add', '--all', '--ignore-errors', '--', '.', ...exclusions);
    return onCopy('write-tree');
  });
}

export function readIndex(root: string, head: string | null): Map<RawPath, Staged> {
  const flags = ['--cached', '-z', '--no-renames', '--ita-invisible-in-index'];
  const listing = gitBytes(root, ['diff-index', ...flags, head ?? emptyTree(root), '--']).toString(
    'latin1',
  );
  const index = new Map<RawPath, Staged>();
  for (const [, mode, newMode, blob, newBlob, status, file = ''] of listing.matchAll(
    /:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g,
  )) {
    index.set(file, {
      committed: `${mode} ${blob}`,
      staged: status === 'U' ? UNMERGED : `${newMode} ${newBlob}`,
    });
  }
  return index;
}

/**
 * Takes back what the task staged or unstaged, so that rejected work is not in the next commit and
 * the user's own staging returns. Other entries are not written, and once HEAD has moved none is.
 */
export function restoreIndex(root: string, { before, after }: Work, now: Snapshot): void {
  if (before.head !== after.head || after.head !== now.head) return;
  const records = differingInIndex(before, after).flatMap((file) => {
    const [was, left] = [before.index.get(file), after.index.get(file)];
    const isUntouchedSince = now.index.get(file)?.staged === left?.staged;
    return isUntouchedSince && was?.staged !== UNMERGED
      ? `${was?.staged ?? left?.committed}\t${file}\0`
      : [];
  });
  if (records.length === 0) return;
  git(root, ['update-index', '-z', '--index-info'], {
    input: Buffer.from(records.join(''), 'latin1'),
  });
}
