import {
  type Attachment,
  type Entry,
  isFailure,
  isHumanPass,
  isRealVerdict,
  isRow,
  type PlannedScenario,
  type Row,
  type RunEnd,
  type RunStart,
  type ScenarioEnd,
  type Stop,
} from '../core/entries.js';
import type { RunSummary } from '../core/run-summary.js';
import { isFrom02 } from '../ledger/format-0.2.js';
import { decideOutcome, type Outcome, type Tally } from './outcome.js';

export type ScenarioResult = ScenarioEnd['result'] | 'not-run';

export interface ScenarioResults extends PlannedScenario {
  result: ScenarioResult;
  attempts: number;
  /** The rows of the last attempt. */
  rows: Row[];
  /** Those of the last attempt, if it has any. */
  attachments?: Attachment[];
  notReached: string[];
  /** It is no scenario, but holds rows from outside the planned ones, as from an AfterAll hook. */
  isOutside?: true;
  durationMs: number;
}

/** Every row falls in exactly one of these. */
export type RowClass =
  'passed' | 'failed' | 'judged' | 'issues' | 'skipped' | 'reused' | 'smoke' | 'unanswered';

/** One run, as its ledger lines tell it. */
export interface RunResults extends Outcome {
  start: RunStart;
  end?: RunEnd;
  stop?: Stop;
  tally: Tally;
  scenarios: ScenarioResults[];
  /** The rows that count: those of each scenario's last attempt. */
  rows: Row[];
  checks: Record<RowClass | 'notReached', number>;
}

export function classOf(row: Row): RowClass {
  if (row.by === 'reuse') return 'reused';
  if (row.by === 'smoke' || row.by === 'unanswered') return row.by;
  if (row.source === 'auto') return row.verdict === 'auto:pass' ? 'passed' : 'failed';
  if (isHumanPass(row)) return 'judged';
  return row.verdict === 'human:I' ? 'issues' : 'skipped';
}

/** An answer that leaves an I standing, or an agent's S, has not checked the screen. */
export function settlesNothing(row: Row): boolean {
  if (row.topic !== 'walkthrough' || !isRealVerdict(row) || isFailure(row)) return false;
  return row.leavesOpen !== undefined || (row.by === 'agent' && row.verdict === 'human:S');
}

export function resultOf(
  rows: readonly Row[],
  { ranToEnd, smokePasses }: { ranToEnd: boolean; smokePasses: boolean },
) {
  if (rows.some(isFailure)) return 'failed';
  const isOpen = (row: Row) =>
    row.by === 'unanswered' || (row.by === 'smoke' && !smokePasses) || settlesNothing(row);
  return !ranToEnd || rows.some(isOpen) ? 'incomplete' : 'passed';
}

function scenariosOf(start: RunStart, entries: readonly Entry[]): ScenarioResults[] {
  const blank = (planned: PlannedScenario): ScenarioResults => ({
    ...planned,
    result: 'not-run',
    attempts: 0,
    rows: [],
    notReached: [],
    durationMs: 0,
  });
  const scenarios = new Map(start.scenarios?.map((planned) => [planned.key, blank(planned)]));
  const smokePasses = start.smokePasses ?? false;
  const ended = new Set<ScenarioResults>();
  for (const entry of entries) {
    if (entry.kind === 'run-start' || entry.kind === 'run-end' || entry.kind === 'listing')
      continue;
    // Rows of 0.2 runs, scripts and gates have no scenario key, and no lines that start or end an
    // attempt.
    const key = entry.scenario || `${entry.scenarioFile}\0${entry.scenarioTitle}`;
    const scenario =
      scenarios.get(key) ??
      blank({ key, file: entry.scenarioFile, line: 0, name: entry.scenarioTitle, example: null });
    scenarios.set(key, scenario);
    if (isRow(entry)) {
      if (entry.verdict === 'auto:fail') {
        // Work that nobody awaited can fail after its check has passed, or after its scenario has
        // ended.
        scenario.rows = scenario.rows.filter(({ id }) => id !== entry.corrects);
        scenario.result = 'failed';
      }
      scenario.rows.push(entry);
      if (!entry.scenario && start.scenarios) scenario.isOutside = true;
      if (!entry.scenario) scenario.durationMs += entry.durationMs;
    } else if (entry.kind === 'scenario-start') {
      Object.assign(scenario, { attempts: entry.attempt, rows: [], attachments: undefined });
      ended.delete(scenario);
    } else if (entry.kind === 'attachment') {
      if (entry.attempt === scenario.attempts)
        scenario.attachments = [...(scenario.attachments ?? []), entry];
    } else {
      Object.assign(scenario, {
        result: entry.result,
        notReached: entry.notReached,
        durationMs: entry.durationMs,
      });
      ended.add(scenario);
    }
  }
  for (const scenario of scenarios.values()) {
    if (ended.has(scenario) || (scenario.attempts === 0 && scenario.rows.length === 0)) continue;
    scenario.result = resultOf(scenario.rows, {
      ranToEnd: scenario.rows[0]?.scenario === '',
      smokePasses,
    });
  }
  return [...scenarios.values()];
}

/** With no `results`, it counts every scenario. */
export function countResults(
  scenarios: readonly ScenarioResults[],
  ...results: ScenarioResult[]
): number {
  return scenarios.filter(
    ({ result, isOutside }) => !isOutside && (results.length === 0 || results.includes(result)),
  ).length;
}

const KILLED: Stop = {
  cause: 'aborted',
  message: 'The run has not ended: it is still going, or it was killed.',
};

/**
 * `entries` are one run's, from its first line. `ending` is for the run itself, which has yet to
 * write its last line.
 */
export function summarizeRun(
  entries: readonly Entry[],
  ending?: { stop?: Stop; tally?: Tally },
): RunResults {
  const start = entries[0] as RunStart;
  const end = entries.findLast((entry) => entry.kind === 'run-end');
  // 0.2 wrote no last line.
  const stop = ending || end || isFrom02(start) ? (ending ?? end)?.stop : KILLED;
  const scenarios = scenariosOf(start, entries);
  const rows = scenarios.flatMap((scenario) => scenario.rows);
  const checks = {
    passed: 0,
    failed: 0,
    judged: 0,
    issues: 0,
    skipped: 0,
    reused: 0,
    smoke: 0,
    unanswered: 0,
    notReached: 0,
  };
  for (const row of rows) checks[classOf(row)]++;
  for (const scenario of scenarios) checks.notReached += scenario.notReached.length;
  const tally = ending?.tally ?? {
    failures: scenarios.filter(({ result }) => result === 'failed').length,
    unfinished: scenarios.filter(({ result }) => result === 'incomplete' || result === 'not-run')
      .length,
    finished: countResults(scenarios, 'passed'),
  };
  const outcome = end
    ? { outcome: end.outcome as Outcome['outcome'], exitCode: end.exitCode }
    : decideOutcome(tally, stop);
  return { start, end, stop, tally, scenarios, rows, checks, ...outcome };
}

export function countRows(
  { start, rows, checks, outcome, exitCode }: RunResults,
  reportPath: string,
): RunSummary {
  return {
    runId: start.runId,
    runStartedAt: start.runStartedAt,
    reportPath,
    total: rows.length,
    passed: checks.passed + checks.judged,
    failed: checks.failed + checks.issues,
    humanVerdicts: rows.filter(isRealVerdict).length,
    outcome,
    exitCode,
  };
}
