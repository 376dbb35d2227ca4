// A run that cannot start writes no ledger file. Without a note, the folder's earlier result would
// stand in for it.
import fs from 'node:fs';
import path from 'node:path';
import { EXIT } from '../core/exit-codes.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { listIfPresent, remove, writeJson } from '../system/files.js';
import type { Run } from './run.js';

const NOTE = /^not-started(-playwright)?(?:-shard-(\d+))?\.json$/;

type Shard = { index: number } | undefined;
/** Each runner has notes of its own, since a run of one makes up for none of the other. */
type Runner = 'playwright' | undefined;

/** In reports/, because that is the folder that CI keeps of a shard. */
function noteFile(paths: ProjectPaths, shard: Shard, runner: Runner): string {
  const name = ['not-started', runner, shard && `shard-${shard.index}`].filter(Boolean).join('-');
  return path.join(paths.reports, `${name}.json`);
}

/** A note that cannot be written must not hide the error that stopped the run. */
function tryToWrite(file: string, value: object): void {
  try {
    writeJson(file, value);
  } catch {}
}

function leaveNote(paths: ProjectPaths, shard: Shard, runner: Runner): void {
  if (listIfPresent(paths.reports).some((name) => name.endsWith('.jsonl')))
    tryToWrite(noteFile(paths, shard, runner), { at: new Date().toISOString() });
}

function withdrawLastRun({ lastRun }: ProjectPaths): void {
  const now = new Date().toISOString();
  const result = {
    outcome: 'could-not-run',
    exitCode: EXIT.couldNotRun,
    scenarios: { passed: 0, failed: 0, skipped: 0 },
  };
  if (fs.existsSync(lastRun))
    tryToWrite(lastRun, { runId: null, startedAt: now, endedAt: now, ...result });
}

/** For a run that failed before it could take the folder. */
export function markUnstarted(paths: ProjectPaths, shard: Shard, runner?: Runner): void {
  leaveNote(paths, shard, runner);
  withdrawLastRun(paths);
}

/**
 * Leaves the note now, so that it also outlives a kill, and takes it back once the run has begun.
 */
export function noteUnstarted(run: Run, shard: Shard, runner?: Runner): void {
  const { paths } = run.settings;
  let hasBegun = false;
  leaveNote(paths, shard, runner);
  run.onEntry(({ kind }) => {
    if (kind !== 'run-start') return;
    hasBegun = true;
    // A run of everything also makes up for any shard.
    const notes = listIfPresent(paths.reports)
      .filter((name) => NOTE.test(name) && name.includes('playwright') === Boolean(runner))
      .map((name) => path.join(paths.reports, name));
    for (const file of shard
      ? [shard, undefined].map((one) => noteFile(paths, one, runner))
      : notes)
      remove(file);
  });
  run.teardown.add(() => void (hasBegun || withdrawLastRun(paths)));
}

/**
 * The runs in a folder that did not start and were not made up for: each one's shard, or undefined
 * for a whole run.
 */
export function unstartedIn({ reports }: ProjectPaths): (number | undefined)[] {
  const notes = listIfPresent(reports).map((name) => NOTE.exec(name));
  return notes.flatMap((note) => (note ? [Number(note[2]) || undefined] : []));
}
