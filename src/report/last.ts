import { digestRun, type RunDigest, summaryOf } from '../coordinator/digest.js';
import { isFailure, isRow, type RunStart } from '../core/entries.js';
import { UserError } from '../core/errors.js';
import { OUTPUTS } from '../core/project-paths.js';
import { titleOf } from '../core/scenario.js';
import { didYouMean } from '../core/suggest.js';
import { type Damage, firstEntryOf, ledgerFiles, readLedgerFile } from '../ledger/reader.js';
import type { Terminal } from '../system/terminal.js';
import { showBanner } from './banner.js';
import { showRow } from './row-view.js';

export interface StoredRun {
  file: string;
  digest: RunDigest;
  damage: Damage[];
}

/** The commands whose runs walk scenarios. */
const WALKING = ['run', 'script'];

export function readRun(projectDir: string, file: string): StoredRun | undefined {
  const { entries, damage } = readLedgerFile(projectDir, file);
  const [first] = entries;
  if (!first) return undefined;
  // The first line may be the one that was torn.
  const { v, runId, ts, order } = first;
  const start: RunStart = {
    kind: 'run-start',
    v,
    runId,
    ts,
    order,
    runStartedAt: ts,
    gitSha: isRow(first) ? first.gitSha : 'unknown',
    command: 'run',
  };
  return { file, damage, digest: digestRun(first.kind === 'run-start' ? entries : [start, ...entries]) };
}

/** The named run, or else the latest walkthrough run that got going. */
export function findRun(projectDir: string, runId?: string): StoredRun {
  const files = ledgerFiles(projectDir).filter((file) => file.startsWith(`${OUTPUTS.reports}/`));
  const nameOf = (file: string) => file.slice(OUTPUTS.reports.length + 1, -'.jsonl'.length);
  if (runId !== undefined) {
    const file = files.find((candidate) => nameOf(candidate) === runId || candidate === runId);
    const run = file && readRun(projectDir, file);
    if (run) return run;
    throw new UserError(`There is no run "${runId}" in ${OUTPUTS.reports}/.${didYouMean(runId, files.map(nameOf))}`);
  }
  const newestFirst = files
    .map((file) => ({ file, first: firstEntryOf(projectDir, file) }))
    .filter(({ first }) => first && (first.kind !== 'run-start' || WALKING.includes(first.command)))
    .sort((a, b) => (b.first?.order ?? 0) - (a.first?.order ?? 0));
  for (const { file } of newestFirst) {
    const run = readRun(projectDir, file);
    if (run && (run.digest.outcome !== 'could-not-run' || run.digest.rows.length > 0)) return run;
  }
  throw new UserError(`There is no run in ${OUTPUTS.reports}/ yet. Start one with \`cabinet-verify run\`.`);
}

export function runAsJson({ file, digest }: StoredRun) {
  const { outcome, exitCode, stop, checks, rows } = digest;
  const scenarios = digest.scenarios.map(({ key, rows: own, ...scenario }) => ({
    ...scenario,
    checks: own.map((row) => row.checkId),
  }));
  return { ...summaryOf(digest, file), gitSha: digest.start.gitSha, outcome, exitCode, stop, checks, scenarios, rows };
}

/** I verdicts and failures first, then everything else by scenario. */
export function showRun(terminal: Terminal, { file, digest }: StoredRun): void {
  const { c } = terminal;
  const { start } = digest;
  terminal.text(`${start.runId} · commit ${start.gitSha.slice(0, 8)}`, { paint: c.bold });
  for (const isTrouble of [true, false]) {
    for (const scenario of digest.scenarios) {
      const rows = scenario.rows.filter((row) => isFailure(row) === isTrouble);
      const notReached = isTrouble ? [] : scenario.notReached;
      if (rows.length + notReached.length === 0 && (isTrouble || scenario.rows.length > 0)) continue;
      terminal.line();
      terminal.text(`${titleOf(scenario)} · ${scenario.file} · ${scenario.result.replace('-', ' ')}`, {
        paint: isTrouble ? (line) => c.bold(c.red(line)) : c.bold,
      });
      for (const row of rows) showRow(terminal, row);
      if (notReached.length > 0) terminal.text(`not reached: ${notReached.join(', ')}`, { lead: '  - ', paint: c.dim });
    }
  }
  showBanner(terminal, digest, file, { listFailures: false });
}
