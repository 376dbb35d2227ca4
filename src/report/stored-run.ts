import type { Settings } from '../config/settings.js';
import { type Entry, isRow, type RunStart, type Stop } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { mainPictureOf } from '../core/evidence.js';
import { OUTPUTS } from '../core/project-paths.js';
import { redactor } from '../core/redact.js';
import { didYouMean } from '../core/suggest.js';
import { plural } from '../core/text.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import type { History } from '../ledger/history/history.js';
import { type Damage, firstEntryOf, readLedgerFile, runFiles } from '../ledger/reader.js';
import { withAnswersApplied } from '../run/apply-answers.js';
import { decideOutcome, type Tally } from '../run/outcome.js';
import { type RowClass, type RunResults, summarizeRun } from '../run/summarize.js';
import { withoutSecrets } from './row-view.js';

/** A run, or a merge of several, with the answers that came after it. */
export interface StoredRun {
  file: string;
  results: RunResults;
  damage: Damage[];
  /** What else every report of the project must say. */
  notices?: string[];
}

/** The commands whose runs hold scenarios. */
const WALKTHROUGH_COMMANDS = ['run', 'script', 'merge'];

/** The first line may be the one that was torn. */
function withStart(entries: Entry[], first: Entry): Entry[] {
  if (first.kind === 'run-start') return entries;
  const { v, runId, ts, order } = first;
  const gitSha = isRow(first) ? first.gitSha : 'unknown';
  return [
    { kind: 'run-start', v, runId, ts, order, runStartedAt: ts, gitSha, command: 'run' },
    ...entries,
  ];
}

/** A row's own picture path is that of the machine that ran it. */
function forThisFolder(entries: Entry[], settings: Settings): Entry[] {
  const store = new EvidenceStore(settings.paths);
  const redact = redactor(settings.secrets);
  return entries.map((entry) => {
    if (!isRow(entry)) return entry;
    const picture = mainPictureOf(entry.evidence);
    return picture
      ? { ...entry, screenshotPath: store.pathOf(picture) }
      : withoutSecrets(entry, redact);
  });
}

function resultsNow(
  entries: Entry[],
  damage: Damage[],
  history: History,
  settings: Settings,
): RunResults {
  const recorded = summarizeRun(forThisFolder(entries, settings));
  const answered = withAnswersApplied(entries, history);
  if (answered.every((entry, at) => entry === entries[at])) return recorded;
  const unreadable: Stop | undefined = damage[0] && {
    cause: 'aborted',
    message: `${damage[0].file}:${damage[0].line} is unreadable.`,
  };
  // The last line holds the outcome before those answers.
  const lines = forThisFolder(answered, settings).filter((entry) => entry.kind !== 'run-end');
  return { ...summarizeRun(lines, { stop: recorded.stop ?? unreadable }), end: recorded.end };
}

function sumOf<K extends string>(
  records: Record<K, number>[],
  blank: Record<K, number>,
): Record<K, number> {
  const keys = Object.keys(blank) as K[];
  const sums = keys.map((key) => [key, records.reduce((sum, record) => sum + record[key], 0)]);
  return Object.fromEntries(sums);
}

/**
 * One outcome for the runs of a merge. Whatever stopped one of them leaves the whole incomplete.
 */
export function combineRuns(
  start: RunStart,
  parts: readonly RunResults[],
  gaps: readonly string[],
): RunResults {
  const nameOf = ({ shard, runId }: RunStart) =>
    shard ? `Shard ${shard.index} of ${shard.total}` : runId;
  const stops = parts.flatMap((part) =>
    part.stop ? `${nameOf(part.start)}: ${part.stop.message}` : [],
  );
  // Smoke runs pass among themselves. Beside a run that wanted its verdicts, their skipped
  // questions are a hole.
  const wantsVerdicts = parts.some(
    ({ start, rows }) => start.smoke === false || rows.some((row) => row.open),
  );
  const skips = parts
    .filter((part) => wantsVerdicts && part.checks.smoke > 0)
    .map((part) => `${nameOf(part.start)} was a smoke run, and the others were not.`);
  const message = [...gaps, ...stops, ...skips].join(' ');
  const stop: Stop | undefined = message ? { cause: 'aborted', message } : undefined;
  const blank = summarizeRun([start], {});
  const tally = sumOf<keyof Tally>(
    parts.map((part) => part.tally),
    blank.tally,
  );
  const checks = sumOf<RowClass | 'notReached'>(
    parts.map((part) => part.checks),
    blank.checks,
  );
  const scenarios = parts
    .flatMap((part) => part.scenarios)
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  const rows = scenarios.flatMap((scenario) => scenario.rows);
  return { start, stop, tally, scenarios, rows, checks, ...decideOutcome(tally, stop) };
}

function readOne(settings: Settings, file: string, history: History): StoredRun | undefined {
  const { entries, damage } = readLedgerFile(settings.paths.root, file);
  const [first] = entries;
  if (!first) return undefined;
  return {
    file,
    damage,
    results: resultsNow(withStart(entries, first), damage, history, settings),
  };
}

export function readRun(settings: Settings, file: string, history: History): StoredRun | undefined {
  const run = readOne(settings, file, history);
  const merged = run?.results.start.merged;
  if (!run || !merged) return run;
  const parts = merged.files.flatMap((part) => readOne(settings, part, history) ?? []);
  const lost = merged.files.filter((part) => !parts.some((found) => found.file === part));
  const gaps = [...merged.gaps, ...lost.map((part) => `${part} is missing.`)];
  const partResults = parts.map((part) => part.results);
  return {
    file,
    damage: parts.flatMap((part) => part.damage),
    results: combineRuns(run.results.start, partResults, gaps),
  };
}

/** The ledger files of walkthrough runs and merges, newest first. */
export function walkthroughRunFiles(projectDir: string): { file: string; first: Entry }[] {
  return runFiles(projectDir)
    .flatMap((file) => {
      const first = firstEntryOf(projectDir, file);
      return first && (first.kind !== 'run-start' || WALKTHROUGH_COMMANDS.includes(first.command))
        ? { file, first }
        : [];
    })
    .sort((a, b) => b.first.order - a.first.order);
}

/** The named run, or else the latest walkthrough run that got going. */
export function findRun(
  settings: Settings,
  runId: string | undefined,
  history: History,
  notices: string[],
): StoredRun {
  const projectDir = settings.paths.root;
  if (runId !== undefined) {
    const files = runFiles(projectDir);
    const nameOf = (file: string) => file.slice(OUTPUTS.reports.length + 1, -'.jsonl'.length);
    const file = files.find((candidate) => nameOf(candidate) === runId || candidate === runId);
    const run = file && readRun(settings, file, history);
    if (run) return { ...run, notices };
    throw new UserError(
      `There is no run "${runId}" in ${OUTPUTS.reports}/.${didYouMean(runId, files.map(nameOf))}`,
    );
  }
  for (const { file } of walkthroughRunFiles(projectDir)) {
    const run = readRun(settings, file, history);
    if (run && (run.results.outcome !== 'could-not-run' || run.results.rows.length > 0))
      return { ...run, notices };
  }
  const none = `There is no run of walkthroughs in ${OUTPUTS.reports}/ yet. Start one with \`cabinet-verify run\`.`;
  throw new UserError([none, ...notices].join('\n'));
}

/** What sets this apart from one whole run as it ended, and what else its reader must know. */
export function describeSource({ results: { start, rows }, notices = [] }: StoredRun): string[] {
  const later = rows.filter((row) => row.answers).length;
  return [
    start.merged && `Merged from ${plural(start.merged.files.length, 'run')}.`,
    start.shard && `Only shard ${start.shard.index} of ${start.shard.total}.`,
    later > 0 && `Includes ${plural(later, 'verdict')} given after the run asked.`,
    ...notices,
  ].filter((remark) => typeof remark === 'string');
}
