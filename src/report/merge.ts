import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '../config/settings.js';
import { recordedCode } from '../core/code-state.js';
import type { RunStart } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { OUTPUTS, portablePath, projectPaths } from '../core/project-paths.js';
import type { History } from '../ledger/history/history.js';
import { loadHistory } from '../ledger/load.js';
import { runFiles } from '../ledger/reader.js';
import { LedgerWriter } from '../ledger/writer.js';
import { writeLastRun } from '../run/run-files.js';
import { unstartedIn } from '../run/unstarted.js';
import { listIfPresent } from '../system/files.js';
import { headCommit } from '../system/git.js';
import { loadCurrentHistory } from '../verdicts/moves.js';
import { importShards } from './import-shards.js';
import { chooseRuns, type FoundRun } from './shards.js';
import { combineRuns, readRun, type StoredRun, walkthroughRunFiles } from './stored-run.js';

export interface Merge {
  run: StoredRun;
  /** What was new to this folder. */
  added: { ledgers: number; pictures: number };
  warnings: string[];
}

/** CI systems unpack each shard's artifact into a folder of its own, under one parent. */
function projectFoldersAt(folder: string): string[] {
  const hasRuns = (candidate: string) => runFiles(candidate).length > 0;
  if (hasRuns(folder)) return [folder];
  const below = listIfPresent(folder)
    .map((name) => path.join(folder, name))
    .filter(hasRuns);
  return below.length > 0 ? below : [folder];
}

function runsIn(folder: string): FoundRun[] {
  return walkthroughRunFiles(folder).flatMap(({ file, first }) =>
    first.kind === 'run-start' && !first.merged ? { file, start: first } : [],
  );
}

/**
 * Notes in the ledger which runs belong together, unless the latest run there is this very merge.
 */
function recordMerge(
  settings: Settings,
  history: History,
  merged: NonNullable<RunStart['merged']>,
  gitSha: string,
): string {
  const { root } = settings.paths;
  const [latest] = walkthroughRunFiles(root);
  if (latest?.first.kind === 'run-start' && isDeepStrictEqual(latest.first.merged, merged))
    return latest.file;
  const writer = new LedgerWriter(
    { command: 'merge', merged },
    { settings, history, code: recordedCode(gitSha) },
  );
  const parts = merged.files.flatMap((file) => readRun(settings, file, history)?.results ?? []);
  const { outcome, exitCode, stop } = combineRuns(
    writer.entries[0] as RunStart,
    parts,
    merged.gaps,
  );
  writer.mark({ kind: 'run-end', outcome, exitCode, stop });
  writer.close();
  return portablePath(root, writer.path);
}

function warningsOn({ results }: StoredRun, root: string): string[] {
  const { gitSha } = results.start;
  const head = headCommit(root) ?? gitSha;
  return [
    new Set(results.rows.map((row) => row.code)).size > 1 &&
      'The work tree was not the same in all of these runs.',
    head !== gitSha &&
      `These runs are of commit ${gitSha.slice(0, 8)}, and this folder is at ${head.slice(0, 8)}.`,
  ].filter((warning) => typeof warning === 'string');
}

/**
 * Brings in the ledgers and evidence of other project folders, and gives one outcome for their
 * latest runs.
 */
export function mergeFolders(settings: Settings, cwd: string, names: readonly string[]): Merge {
  const { paths } = settings;
  const folders = [...new Set(names.flatMap((name) => projectFoldersAt(path.resolve(cwd, name))))];
  const { runs, gaps } = chooseRuns(
    folders.map((folder) => ({
      name: portablePath(cwd, folder) || '.',
      runs: runsIn(folder),
      unstarted: unstartedIn(projectPaths(folder)),
    })),
  );
  const [first] = runs;
  if (!first) {
    throw new UserError(
      `There is no run to merge in ${names.join(', ')}. Name the folders that hold each shard's ${OUTPUTS.reports}/ and ${OUTPUTS.screenshots}/.`,
    );
  }
  const added = importShards(paths, folders);
  const file = recordMerge(
    settings,
    loadHistory(paths.root),
    { files: runs.map((run) => run.file).sort(), gaps },
    first.start.gitSha,
  );
  const run = readRun(settings, file, loadCurrentHistory(paths.root)) as StoredRun;
  writeLastRun(paths, run.results);
  return { run, added, warnings: warningsOn(run, paths.root) };
}
