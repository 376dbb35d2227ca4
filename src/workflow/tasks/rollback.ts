import { messageOf, UserError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { listSome, plural } from '../../core/text.js';
import { requireRepository } from '../../system/changes.js';
import { lstatIfPresent } from '../../system/files.js';
import { restoreIndex } from './snapshot/git-index.js';
import { onDisk, type RawPath, readable } from './snapshot/raw-path.js';
import { EDITED, type Restoration, restore } from './snapshot/restore.js';
import { Scanner } from './snapshot/scanner.js';
import type { Work } from './snapshot/snapshot.js';
import { SNAPSHOT_REFS, snapshotNames } from './snapshot/store.js';
import { WorkTracker } from './work-tracker.js';

/** What to tell the user. With any refusal, the work tree is not as it was meant to become. */
export interface RollbackReport {
  summary: string[];
  refusals: string[];
  warnings: string[];
}

export const IGNORED_NOT_COVERED =
  'Files that git ignores are not covered: they are neither listed nor undone.';

const named = (files: readonly RawPath[]) => listSome(files.map(readable));

function refusalsOf({ refused }: Restoration, since: string): string[] {
  const edited = [...refused].flatMap(([file, why]) => (why === EDITED ? file : []));
  const faults = [...refused].flatMap(([file, why]) =>
    why === EDITED ? [] : `${readable(file)} (${why})`,
  );
  return [
    ...(edited.length > 0
      ? [`Refused to overwrite what was edited after ${since}: ${named(edited)}.`]
      : []),
    ...(faults.length > 0 ? [`Could not put back: ${listSome(faults)}.`] : []),
  ];
}

/** What the task did that no rollback takes back. */
export function beyondRollback(root: string, { before, after }: Work): string[] {
  const without = (these: RawPath[], those: RawPath[]) =>
    [...new Set(these)].filter((file) => !those.includes(file));
  const added = without(after.repositories, before.repositories);
  const removed = without(before.repositories, after.repositories);
  const lost = before.uncovered.filter((file) => !lstatIfPresent(onDisk(root, file)));
  const drop = before.head
    ? ` \`git reset ${before.head.slice(0, 12)}\` drops them and keeps the files.`
    : '';
  return [
    before.head !== after.head &&
      `The task made commits, or moved HEAD. A rollback undoes files, never commits.${drop}`,
    added.length > 0 &&
      `The task added a repository, whose .git a rollback leaves in place: ${named(added)}.`,
    removed.length > 0 &&
      `The task removed a repository, whose history a rollback cannot bring back: ${named(removed)}.`,
    lost.length > 0 &&
      `Ignored files have gone, and a rollback cannot bring them back: ${named(lost)}.`,
  ].filter((line) => typeof line === 'string');
}

/**
 * Files that only the task's own ignore rules hid. Nothing says whether they were edited since, so
 * they stay.
 */
function leftUnignored({ scanner, work }: WorkTracker, { restored }: Restoration): string[] {
  if (!restored.some((file) => /(^|\/)\.gitignore$/.test(file))) return [];
  const { items } = scanner.scan(work.before);
  const left = work.after.uncovered.filter((file) => items.has(file));
  return left.length > 0
    ? [`Left in place, because the task's .gitignore hid them: ${named(left)}.`]
    : [];
}

/** Takes the work tree back to before the task. What goes is in the task's snapshot. */
export function undoWork(tracker: WorkTracker): RollbackReport {
  const { work, name } = tracker;
  const { root } = tracker.scanner;
  const now = tracker.scan();
  const restoration = restore(root, { from: work.after, to: work.before, now, spare: work.shared });
  const refusals = refusalsOf(restoration, 'the task ended');
  const summary = [
    `Undid the changes to ${plural(restoration.restored.length, 'file')}. ${IGNORED_NOT_COVERED}`,
    `To get them back: cabinet-verify tasks restore ${name}`,
  ];
  if (refusals.length > 0)
    refusals.push(`The earlier content is at: git show ${SNAPSHOT_REFS}/${name}:before/<path>`);
  const warnings = [...beyondRollback(root, work), ...leftUnignored(tracker, restoration)];
  try {
    restoreIndex(root, work, now);
  } catch (error) {
    warnings.push(`What the task staged is still staged. ${messageOf(error)}`);
  }
  return { summary, refusals, warnings };
}

/** Brings back what a rollback undid. */
export function redoWork(projectDir: string, name: string): RollbackReport {
  const scanner = new Scanner(requireRepository(projectDir), projectDir);
  const names = snapshotNames(scanner.root);
  const tracker = names.includes(name) ? WorkTracker.load(scanner, name) : undefined;
  if (!tracker) {
    const hint =
      didYouMean(name, names) ||
      (names.length > 0 ? ` The latest are: ${listSome(names.toReversed())}.` : '');
    throw new UserError(`There is no snapshot "${name}".${hint}`);
  }
  const { before, after } = tracker.work;
  const restoration = restore(scanner.root, { from: before, to: after, now: tracker.scan() });
  const refusals = refusalsOf(restoration, 'the rollback');
  if (refusals.length > 0)
    refusals.push(`The task's content is at: git show ${SNAPSHOT_REFS}/${name}:after/<path>`);
  return {
    summary: [`Brought back the changes to ${plural(restoration.restored.length, 'file')}.`],
    refusals,
    warnings: [],
  };
}
