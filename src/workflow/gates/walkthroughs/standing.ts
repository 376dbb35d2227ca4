// Where each scenario stands on today's code, from the ledger alone.
import { displayOf } from '../../../config/settings.js';
import { isRow, type Row } from '../../../core/entries.js';
import { OUTPUTS } from '../../../core/project-paths.js';
import type { Scenario } from '../../../core/scenario.js';
import { oneLine } from '../../../core/text.js';
import type { Attempt } from '../../../ledger/history/attempts.js';
import { readLedgerFile } from '../../../ledger/reader.js';
import type { Run } from '../../../run/run.js';
import { byFile } from '../../../scenarios/catalog.js';
import { plannedChecks } from '../../../scenarios/checklist.js';
import { type CheckStatus, scenarioStatus } from '../../../verdicts/status.js';
import type { Outdated } from './outdated.js';

export interface Standing {
  scenario: Scenario;
  /** `waiting`: only deferred questions are open. `due`: it has no result on this code. */
  state: 'passed' | 'failed' | 'waiting' | 'skipped' | 'due';
  /** The latest attempt, if that was on this code and this app. */
  attempt?: Attempt;
  checks: CheckStatus[];
  /** The failures and issues that no pass has replaced, on whatever code. */
  problems: Problem[];
  open: Row[];
}

export interface Problem {
  text: string;
  order: number;
  row?: Row;
}

export function problemOf(row: Row): Problem {
  const what = row.verdict === 'human:I' ? 'has an I' : 'failed';
  return {
    text: `${row.checkId} ${what}: ${row.notes ?? oneLine(row.description)}`,
    order: row.order,
    row,
  };
}

function failuresIn({ rows, end }: Attempt): Problem[] {
  const failures = rows.filter((row) => row.verdict === 'auto:fail').map(problemOf);
  const isUnexplained = end?.result === 'failed' && !rows.some((row) => row.verdict === 'human:I');
  return failures.length === 0 && isUnexplained
    ? [{ text: 'it failed', order: end.order }]
    : failures;
}

/** Reads what the folded history does not keep from the runs' own files, each at most once. */
export class StandingReader {
  private readonly files = new Map<string, ReturnType<typeof readLedgerFile>['entries']>();

  /** `app` is the id of the app that `done` would run against. */
  constructor(
    private readonly run: Run,
    private readonly app: string,
    private readonly outdated: Outdated,
  ) {}

  read(scenarios: readonly Scenario[]): Standing[] {
    const open = this.run.history.openQuestions();
    return [...byFile(scenarios).values()].flatMap((siblings) =>
      siblings.map((scenario) => this.standingOf(scenario, siblings, open)),
    );
  }

  private standingOf(scenario: Scenario, siblings: Scenario[], allOpen: Row[]): Standing {
    const { history, settings, ledger } = this.run;
    const today = { history, code: ledger.code, display: displayOf(settings) };
    const { status, checks } = scenarioStatus(
      scenario,
      plannedChecks(settings.paths.root, scenario),
      siblings,
      today,
    );
    const latest = history.attempts.latest(scenario);
    // As in an AfterAll hook. There is no telling which scenario was at fault, so none of that
    // run's has passed.
    const outside = [history.failuresOutside.get(latest?.start?.runId ?? '') ?? []]
      .flat()
      .map(problemOf);
    const attempt =
      latest && outside.length === 0 && this.isOfToday(latest, scenario) ? latest : undefined;
    const own = latest ? failuresIn(latest) : [];
    const isCutShort = latest?.start && !latest.end?.ranToEnd && own.length === 0;
    const failures = [...(isCutShort ? this.earlierFailures(scenario) : own), ...outside];
    const issues = checks.flatMap(({ rows }) => rows.filter((row) => row.verdict === 'human:I'));
    const open = allOpen.filter((question) => attempt?.rows.some((row) => row.id === question.id));
    // An issue from other code is about this code too, as long as the screen has not changed.
    const isAboutToday = (issue: Row) =>
      issue.code === ledger.code.fingerprint ||
      attempt?.rows.some((row) => row.sameAs === issue.id);

    let state: Standing['state'] = 'due';
    if (attempt && (own.length > 0 || issues.some(isAboutToday))) state = 'failed';
    else if (attempt && status === 'clean') state = 'passed';
    else if (attempt?.end?.ranToEnd && open.length > 0) state = 'waiting';
    else if (attempt?.end?.result === 'skipped')
      state = failures.length + issues.length > 0 ? 'failed' : 'skipped';
    return {
      scenario,
      state,
      attempt,
      checks,
      problems: [...failures, ...issues.map(problemOf)],
      open,
    };
  }

  private isOfToday({ start }: Attempt, scenario: Scenario): boolean {
    const { history, ledger, settings } = this.run;
    const { browser, viewport } = displayOf(settings);
    const runStart = history.runs.get(start?.runId ?? '')?.start;
    // A test's browser and app are set by its own runner.
    const isSetUpAlike =
      scenario.isCoded ||
      (`${start?.display.browser} ${start?.display.viewport}` === `${browser} ${viewport}` &&
        runStart?.app === this.app);
    return (
      start?.code === ledger.code.fingerprint &&
      start.stepsHash === scenario.stepsHash &&
      isSetUpAlike &&
      runStart !== undefined &&
      !this.outdated.has(runStart)
    );
  }

  private entriesOf(runId: string) {
    const { root } = this.run.settings.paths;
    const entries =
      this.files.get(runId) ?? readLedgerFile(root, `${OUTPUTS.reports}/${runId}.jsonl`).entries;
    this.files.set(runId, entries);
    return entries;
  }

  /** An attempt that was interrupted or skipped does not undo the failure before it. */
  private earlierFailures({ key }: Scenario): Problem[] {
    const starts = [...this.run.history.runs.values()].map(({ start }) => start);
    for (const { runId } of starts
      .filter(({ command }) => command === 'run')
      .sort((a, b) => b.order - a.order)) {
      const entries = this.entriesOf(runId).filter(
        (entry) => 'scenario' in entry && entry.scenario === key,
      );
      const last = entries.slice(entries.findLastIndex((entry) => entry.kind === 'scenario-start'));
      const end = last.find((entry) => entry.kind === 'scenario-end');
      const failures = failuresIn({ rows: last.filter(isRow), end });
      if (failures.length > 0 || end?.ranToEnd) return failures;
    }
    return [];
  }
}
