import { randomBytes } from 'node:crypto';
import { UserError } from '../../../core/errors.js';
import { emptyTree, git, gitBytes, tryGit } from '../../../system/git.js';
import { quoted } from './raw-path.js';
import type { Snapshot, Work } from './snapshot.js';

/** A ref keeps a snapshot safe from `git gc`. These are no branches or tags, so an ordinary push leaves them behind. */
export const SNAPSHOT_REFS = 'refs/cabinet-verify';
const FORMAT = 1;

/** A name that is safe in a ref, a file name and a shell line. */
export function newSnapshotName(taskId: string): string {
  const words = taskId.match(/[A-Za-z0-9]+/g)?.join('-') ?? 'task';
  return `${words.slice(0, 40)}-${randomBytes(3).toString('hex')}`;
}

function data(bytes: string): string {
  return `data ${bytes.length}\n${bytes}\n`;
}

function treeLines(folder: string, { items }: Snapshot): string[] {
  return [...items].flatMap(([file, item]) => {
    const name = quoted(`${folder}/${file}`);
    if (item.kind === 'link') return `M 120000 inline ${name}\n${data(item.target)}`;
    return item.kind === 'file' ? `M ${item.mode & 0o100 ? 100755 : 100644} ${item.blob} ${name}\n` : [];
  });
}

/** Content that only the index held. */
function stagedLines({ index }: Snapshot): string[] {
  const blobs = [...index.values()].flatMap(({ staged }) => /^1[02]0\d+ (\w+)$/.exec(staged)?.[1] ?? []);
  return blobs.map((blob) => `M 100644 ${blob} staged/${blob}\n`);
}

/**
 * Stores the work as one commit, with the folders `before/` and `after/` and a manifest of what git's trees cannot say.
 * Gives the commit's id.
 */
export function saveWork(root: string, name: string, work: Work): string {
  const manifest = JSON.stringify({ format: FORMAT, ...work }, (_key, value) =>
    value instanceof Map ? [...value] : value,
  );
  const stream = [
    `commit ${SNAPSHOT_REFS}/${name}\nmark :1\ncommitter cabinet-verify <> now\n${data(`Task snapshot ${name}`)}`,
    ...treeLines('before', work.before),
    ...treeLines('after', work.after),
    ...stagedLines(work.before),
    work.base ? `M 040000 ${work.base} base\n` : '',
    `M 100644 inline manifest.json\n${data(Buffer.from(manifest).toString('latin1'))}`,
    '\nget-mark :1\ndone\n',
  ];
  // With --done, a stream that our death cuts short changes nothing.
  const flags = ['--quiet', '--force', '--done', '--date-format=now'];
  return git(root, ['fast-import', ...flags], { input: Buffer.from(stream.join(''), 'latin1') }).trim();
}

/** `revision` is a snapshot's ref or commit id. Undefined if the repository does not have it. */
export function loadWork(root: string, revision: string): Work | undefined {
  const manifest = tryGit(root, ['cat-file', 'blob', `${revision}:manifest.json`]);
  if (!manifest) return undefined;
  const { format, ...work } = JSON.parse(manifest, (key, value) =>
    key === 'items' || key === 'index' ? new Map(value) : value,
  );
  if (format === FORMAT) return work;
  throw new UserError(`The snapshot ${revision} was taken by a newer cabinet-verify. Upgrade to use it.`);
}

export function dropWork(root: string, name: string): void {
  git(root, ['update-ref', '-d', `${SNAPSHOT_REFS}/${name}`]);
}

/** Oldest first. */
export function snapshotNames(root: string): string[] {
  const flags = ['--sort=committerdate', '--format=%(refname:lstrip=2)'];
  return git(root, ['for-each-ref', ...flags, SNAPSHOT_REFS])
    .split('\n')
    .filter(Boolean);
}

export function diffOf(root: string, commit: string): string {
  const side = (folder: string) =>
    tryGit(root, ['rev-parse', '--verify', '--quiet', `${commit}:${folder}`]) ?? emptyTree(root);
  // Plumbing, so that the user's diff settings and tools stay out of it. Very large files count as binary.
  return gitBytes(root, [
    '-c',
    'core.bigFileThreshold=5m',
    '-c',
    'core.quotePath=false',
    'diff-tree',
    '-p',
    side('before'),
    side('after'),
  ]).toString();
}
