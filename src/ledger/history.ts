import type { RowOf } from '../core/entries.js';
import {
  type Entry,
  isRealVerdict,
  isRow,
  type Row,
  type RunStart,
  type ScenarioEnd,
  type ScenarioStart,
} from '../core/entries.js';
import { systemOf } from '../core/evidence.js';
import type { Topic } from '../core/topics.js';
import type { Damage, LedgerFile } from './reader.js';

/** The latest try at a scenario. 0.2 marked neither its start nor its end. */
export interface Attempt {
  start?: ScenarioStart;
  rows: Row[];
  end?: ScenarioEnd;
}

/** What still matters about one check id in one file. */
export interface CheckHistory {
  /** For each pathHash, context, example row and operating system: the latest real verdict. */
  verdicts: Map<string, Row>;
  /** Likewise, the latest reuse. */
  reuses: Map<string, Row>;
  /** Every I, by row id. */
  issues: Map<string, Row>;
  /** Real verdicts that 0.2 wrote: the latest for each pathHash, verdict and question. */
  legacy: Map<string, Row>;
}

export function byOrder(a: Row, b: Row): number {
  return a.order - b.order || (a.id < b.id ? -1 : Number(a.id > b.id));
}

function keepLatest(rows: Map<string, Row>, key: string, row: Row): void {
  const held = rows.get(key);
  if (!held || byOrder(held, row) < 0) rows.set(key, row);
}

/**
 * The ledger, folded down to what decides anything today. Files can be added in any order, and a row that stands in
 * two files (a run and a sign-off) counts once. Its fields are plain data, because the index stores them as they are.
 */
export class History {
  damage: Damage[] = [];
  /** How every run began, less its list of scenarios. */
  readonly runs = new Map<string, { start: RunStart }>();
  latestOrder = 0;
  private readonly checks = new Map<string, CheckHistory>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly deferred = new Map<string, Row>();
  private readonly answers = new Map<string, Map<string, Row>>();
  private readonly replacers = new Map<string, string[]>();
  private readonly corrected = new Set<string>();
  private readonly overturning = new Map<string, Row>();
  private readonly otherTopics = new Map<string, Row>();

  /** Tells whether a pass has replaced an I row. A pass that was corrected replaces nothing. */
  get replaced() {
    return { has: (issueId: string) => this.replacers.get(issueId)?.some((id) => !this.corrected.has(id)) ?? false };
  }

  /** A file that has grown can be added again. */
  addFile(file: string, { entries, damage }: LedgerFile): void {
    this.damage = this.damage.filter((line) => line.file !== file);
    for (const entry of entries) this.add(entry);
    for (const line of damage) {
      this.damage.push(line);
      this.latestOrder = Math.max(this.latestOrder, line.order);
    }
  }

  add(entry: Entry): void {
    this.latestOrder = Math.max(this.latestOrder, entry.order);
    if (isRow(entry)) this.addRow(entry);
    else if (entry.kind === 'run-start') this.runs.set(entry.runId, { start: { ...entry, scenarios: undefined } });
    else if (entry.kind === 'scenario-start') {
      const held = this.attempts.get(entry.scenario)?.start;
      if (!held || held.order < entry.order) this.attempts.set(entry.scenario, { start: entry, rows: [] });
    } else if (entry.kind === 'scenario-end') {
      const attempt = this.attemptOf(entry);
      if (attempt) attempt.end = entry;
    }
  }

  check(file: string, checkId: string): CheckHistory | undefined {
    return this.checks.get(`${file}\0${checkId}`);
  }

  allChecks(): Iterable<CheckHistory> {
    return this.checks.values();
  }

  latestAttempt(scenario: { key: string; file: string; name: string }): Attempt | undefined {
    return this.attempts.get(scenario.key) ?? this.attempts.get(`${scenario.file}\0${scenario.name}`);
  }

  /** Deferred rows that nobody has answered, and that no later run has overtaken. Oldest first. */
  openQuestions(): Row[] {
    const withdrawals = [...this.otherTopics.values()].filter((row) => row.policy?.withdraws);
    const isWithdrawnBy = (row: Row, later: Row) =>
      later.order > row.order && later.scenarioFile === row.scenarioFile && later.context === row.context;
    const isOvertaken = (row: Row) => {
      const attempt = this.otherAttemptAt(row);
      if (attempt?.end?.ranToEnd && attempt.end.order > row.order) return true;
      if (withdrawals.some((later) => isWithdrawnBy(row, later))) return true;
      const check = this.check(row.scenarioFile, row.checkId);
      return [...(check?.verdicts.values() ?? []), ...(check?.reuses.values() ?? [])].some(
        (later) => later.order > row.order && later.answers === undefined && placeOf(later) === placeOf(row),
      );
    };
    const isCurrent = (row: Row) => !this.answers.has(row.id) && (row.scenario ? !this.isRedeferred(row) : true);
    return [...this.deferred.values()].filter((row) => isCurrent(row) && !isOvertaken(row)).sort(byOrder);
  }

  /** The deferred row with this id, unless its question has been deferred again since. */
  deferredRow(rowId: string | undefined): Row | undefined {
    return [...this.deferred.values()].find((row) => row.id === rowId);
  }

  /** The later verdicts that stand in for a row of a run, less those that were corrected. Oldest first. */
  answersTo(rowId: string): Row[] {
    return [...(this.answers.get(rowId)?.values() ?? [])].filter((row) => !this.corrected.has(row.id)).sort(byOrder);
  }

  /** The rows that replace an I or correct an answer. Without them, what they overturned would stand again. */
  overturningRows(): Row[] {
    return [...this.overturning.values()].filter((row) => row.corrects || !this.corrected.has(row.id));
  }

  /** Every row of a topic other than `walkthrough`, oldest first. */
  rowsOf<T extends Topic>(topic: T): RowOf<T>[] {
    return [...this.otherTopics.values()].filter((row): row is RowOf<T> => row.topic === topic).sort(byOrder);
  }

  /** A later attempt reached the same check id, under whatever steps. */
  private isRedeferred(row: Row): boolean {
    const later = this.otherAttemptAt(row);
    return later?.rows.some((other) => other.checkId === row.checkId && other.open && other.order > row.order) ?? false;
  }

  /** The latest attempt at a row's scenario, unless it is the row's own or saw the screen on another system. */
  private otherAttemptAt(row: Row): Attempt | undefined {
    const attempt = this.attemptOf(row) ? undefined : this.attempts.get(row.scenario);
    const isElsewhere = (other: Row) => systemOf(other) && systemOf(row) && systemOf(other) !== systemOf(row);
    return attempt?.rows.some(isElsewhere) ? undefined : attempt;
  }

  private attemptOf({ scenario, runId, attempt }: Row | ScenarioEnd): Attempt | undefined {
    const held = this.attempts.get(scenario);
    return held?.start?.runId === runId && held.start.attempt === attempt ? held : undefined;
  }

  private addRow(row: Row): void {
    if (row.topic !== 'walkthrough') this.otherTopics.set(row.id, row);
    else this.addToAttempt(row);
    if (row.open) keepLatest(this.deferred, placeOf(row), row);
    if (row.answers) this.answers.set(row.answers, (this.answers.get(row.answers) ?? new Map()).set(row.id, row));
    if (row.by !== 'reuse' && !isRealVerdict(row)) return;

    const key = `${row.scenarioFile}\0${row.checkId}`;
    const check = this.checks.get(key) ?? {
      verdicts: new Map(),
      reuses: new Map(),
      issues: new Map(),
      legacy: new Map(),
    };
    this.checks.set(key, check);
    if (row.v === 0) {
      if (isRealVerdict(row)) keepLatest(check.legacy, `${row.pathHash} ${row.verdict} ${row.description}`, row);
      return;
    }
    keepLatest(
      row.by === 'reuse' ? check.reuses : check.verdicts,
      `${row.pathHash} ${row.context} ${row.exampleKey} ${systemOf(row)}`,
      row,
    );
    if (row.verdict === 'human:I') check.issues.set(row.id, row);
    for (const id of row.replaces ?? []) this.replacers.set(id, [...(this.replacers.get(id) ?? []), row.id]);
    if (row.corrects) this.corrected.add(row.corrects);
    if (row.replaces || row.corrects) this.overturning.set(row.id, row);
  }

  private addToAttempt(row: Row): void {
    if (row.scenario) {
      const rows = this.attemptOf(row)?.rows;
      if (rows && !rows.some((held) => held.id === row.id)) rows.push(row);
      return;
    }
    // 0.2 runs and plain scripts name a scenario by file and title alone.
    const key = `${row.scenarioFile}\0${row.scenarioTitle}`;
    const held = this.attempts.get(key)?.rows;
    if (held?.[0]?.runId === row.runId) {
      if (!held.some((other) => other.id === row.id)) held.push(row);
    } else if (!held?.[0] || held[0].order < row.order) this.attempts.set(key, { rows: [row] });
  }
}

/** Where a question is asked: a later row at the same place overtakes an open one. */
function placeOf(row: Row): string {
  return `${row.scenarioFile}\0${row.checkId}\0${row.scenario && `${row.scenario} ${row.pathHash}`}\0${systemOf(row)}`;
}
