import { randomBytes } from 'node:crypto';
import { UserError } from '../../../core/errors.js';
import { emptyTree, git, gitBytes, gitFedWith, tryGit } from '../../../system/git.js';
import { quoted } from './raw-path.js';
import type { Snapshot, Work } from './snapshot.js';

/**
 * A ref keeps a snapshot safe from `git gc`. These are no branches or tags, so an ordinary push
 * leaves them behind.
 */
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

function* treeLines(folder: string, { items }: Snapshot): Generator<string> {
  for (const [file, item] of items) {
    const name = quoted(`${folder}/${file}`);
    if (item.kind === 'link') yield `M 120000 inline ${name}\n${data(item.target)}`;
    else if (item.kind === 'file')
      yield `M ${item.mode & 0o100 ? 100755 : 100644} ${item.blob} ${name}\n`;
  }
}

/**
 * JSON on one line, with each map as a list of its entries. It comes in parts, since a tree can be
 * very large.
 */
function* manifestParts({ before, after, ...rest }: Work): Generator<string> {
  yield JSON.stringify({ format: FORMAT, ...rest }).slice(0, -1);
  for (const [side, { items, index, ...others }] of Object.entries({ before, after })) {
    yield `,"${side}":${JSON.stringify({ ...others, index: [...index] }).slice(0, -1)},"items":[`;
    let comma = '';
    for (const entry of items) {
      yield comma + JSON.stringify(entry);
      comma = ',';
    }
    yield ']}';
  }
  yield '}';
}

/** Content that only the index held. */
function stagedLines({ index }: Snapshot): string[] {
  const blobs = [...index.values()].flatMap(
    ({ staged }) => /^1[02]0\d+ (\w+)$/.exec(staged)?.[1] ?? [],
  );
  return blobs.map((blob) => `M 100644 ${blob} staged/${blob}\n`);
}

/**
 * Stores the work as one commit, with the folders `before/` and `after/` and a manifest of what
 * git's trees cannot say. Gives the commit's id.
 */
export function saveWork(root: string, name: string, work: Work): string {
  function* commands(manifest: string): Generator<string> {
    yield `commit ${SNAPSHOT_REFS}/${name}\nmark :1\ncommitter cabinet-verify <> now\n${data(`Task snapshot ${name}`)}`;
    yield* treeLines('before', work.before);
    yield* treeLines('after', work.after);
    yield* stagedLines(work.before);
    if (work.base) yield `M 040000 ${work.base} base\n`;
    yield `M 100644 ${manifest} manifest.json\n\nget-mark :1\ndone\n`;
  }
  const manifest = gitFedWith(
    root,
    ['hash-object', '-w', '--no-filters', '--stdin'],
    manifestParts(work),
    'utf8',
  );
  // With --done, a stream that our death cuts short changes nothing.
  const flags = ['--quiet', '--force', '--done', '--date-format=now'];
  return gitFedWith(root, ['fast-import', ...flags], commands(manifest), 'latin1');
}

/** `revision` is a snapshot's ref or commit id. Undefined if the repository does not have it. */
export function loadWork(root: string, revision: string): Work | undefined {
  const manifest = tryGit(root, ['cat-file', 'blob', `${revision}:manifest.json`]);
  if (!manifest) return undefined;
  const { format, ...work } = JSON.parse(manifest, (key, value) =>
    key === 'items' || key === 'index' ? new Map(value) : value,
  );
  if (format === FORMAT) return work;
  throw new UserError(
    `The snapshot ${revision} was taken by a newer cabinet-verify. Upgrade to use it.`,
  );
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
  // Plumbing, so that the user's diff settings and tools stay out of it. Very large files count as
  // binary.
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
