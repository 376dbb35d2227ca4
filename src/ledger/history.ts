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
import { OUTPUTS } from '../core/project-paths.js';
import type { Reason } from '../core/reason.js';
import type { Topic } from '../core/topics.js';
import type { Damage, LedgerFile } from './reader.js';

/** The latest try at a scenario. 0.2 marked neither its start nor its end. */
export interface Attempt {
  start?: ScenarioStart;
  rows: Row[];
  end?: ScenarioEnd;
}

/** A run saw a check's screen, and got no verdict on it there and then: it reused one, or nobody answered. */
export type Sighting = Pick<
  Row,
  'id' | 'order' | 'code' | 'sameAs' | 'scenarioFile' | 'scenario' | 'checkId' | 'pathHash' | 'context' | 'exampleKey'
> & {
  system: string;
  /** What nobody judged. Null for a reuse. */
  evidence: Row['evidence'];
};

/** What still matters about one check id in one file. */
export interface CheckHistory {
  /** Every real verdict, by row id. */
  verdicts: Map<string, Row>;
  /** For each code fingerprint: the latest sighting of each judged screen, and the latest screen that nobody judged. */
  sightings: Map<string, Map<string, Sighting>>;
  /** Every I, by row id. */
  issues: Map<string, Row>;
  /** Real verdicts that 0.2 wrote: the latest for each pathHash, verdict, kind of judge and question. */
  legacy: Map<string, Row>;
}

/** Gives a line the names that its scenario has today. */
export type Rename = <T extends Pick<Row, 'scenarioFile' | 'scenario'>>(entry: T) => T;

/** A question that was asked for one of these reasons was about a screen that has a verdict. Older rows do not say which. */
const SAME_SCREEN: ReadonlySet<Reason | undefined> = new Set<Reason>([
  'last-was-skip',
  'damaged-ledger',
  'always-ask',
  'video',
  'reuse-off',
  'agent-only',
]);

type Ordered = Pick<Row, 'order' | 'id'>;

export function byOrder(a: Ordered, b: Ordered): number {
  return a.order - b.order || (a.id < b.id ? -1 : Number(a.id > b.id));
}

function keepLatest<T extends Ordered>(rows: Map<string, T>, key: string, row: T): void {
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
  /** The ids of the rows that signoffs/ holds, as it is checked out now. */
  readonly signedOff = new Set<string>();
  /** The keys of scenarios that no walkthrough has any more. Their questions are no longer open. */
  readonly goneScenarios = new Set<string>();
  /** By an answer's id: the row that corrects it. */
  readonly corrected = new Map<string, Row>();
  /** By run id: a failure that belongs to none of that run's scenarios, as of an AfterAll hook. */
  readonly failuresOutside = new Map<string, Row>();
  private readonly checks = new Map<string, CheckHistory>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly deferred = new Map<string, Row>();
  private readonly deferredById = new Map<string, Row>();
  /** For each place: the order of the latest verdict or reuse that a run recorded there. */
  private readonly settledAt = new Map<string, number>();
  private readonly answers = new Map<string, Map<string, Row>>();
  private readonly replacers = new Map<string, string[]>();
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
    if (file.startsWith(`${OUTPUTS.signoffs}/`)) for (const row of entries.filter(isRow)) this.signedOff.add(row.id);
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
    return this.deferredQuestions().filter((row) => !this.answers.has(row.id));
  }

  /** The verdicts that were given during each scenario's latest attempt. */
  answersInRuns(): Row[] {
    return [...this.attempts.values()].flatMap(({ rows }) => rows.filter((row) => isRealVerdict(row) && !row.answers));
  }

  /** Deferred rows that no later run has overtaken, answered or not. Oldest first. */
  deferredQuestions(): Row[] {
    const withdrawals = [...this.otherTopics.values()].filter((row) => row.policy?.withdraws);
    const isWithdrawnBy = (row: Row, later: Row) =>
      later.order > row.order && later.scenarioFile === row.scenarioFile && later.context === row.context;
    const isOvertaken = (row: Row) => {
      const attempt = this.otherAttemptAt(row);
      // An attempt that passed over the question, as a smoke run does, has not settled it.
      const passedOver = attempt?.rows.some((later) => isUnjudged(later) && stepOf(later) === stepOf(row));
      if (attempt?.end?.ranToEnd && attempt.end.order > row.order && !passedOver) return true;
      if (withdrawals.some((later) => isWithdrawnBy(row, later))) return true;
      return (this.settledAt.get(placeOf(row)) ?? 0) > row.order || this.goneScenarios.has(row.scenario);
    };
    const isCurrent = (row: Row) => !row.scenario || !this.isRedeferred(row);
    return [...this.deferred.values()].filter((row) => isCurrent(row) && !isOvertaken(row)).sort(byOrder);
  }

  /** Every row that holds a verdict or a deferred question. */
  judgedRows(): Row[] {
    const verdicts = [...this.checks.values()].flatMap((check) => [
      ...check.verdicts.values(),
      ...check.legacy.values(),
    ]);
    return [...verdicts, ...this.deferred.values()];
  }

  /** Files everything anew, after scenarios have been renamed or moved. The ledger's files stay as they are. */
  rename(rename: Rename): void {
    const [checks, attempts, deferred] = [
      [...this.checks.values()],
      [...this.attempts.values()],
      [...this.deferred.values()],
    ];
    for (const map of [this.checks, this.attempts, this.deferred, this.deferredById, this.settledAt]) map.clear();
    for (const { start, rows, end } of attempts)
      for (const entry of [start, ...rows, end]) if (entry) this.add(rename(entry));
    for (const damage of this.damage) {
      // A line that may have been an I on a file casts the same doubt under that file's new name.
      const covered = checks
        .flatMap(({ verdicts }) => [...verdicts.values()])
        .filter((row) => damage.covers?.includes(row.scenarioFile));
      damage.covers &&= [...new Set([...damage.covers, ...covered.map((row) => rename(row).scenarioFile)])];
    }
    for (const row of deferred) this.add(rename(row));
    for (const { verdicts, legacy, sightings } of checks) {
      for (const row of [...verdicts.values(), ...legacy.values()]) this.add(rename(row));
      for (const onCode of sightings.values()) for (const seen of onCode.values()) this.addSighting(rename(seen));
    }
  }

  /** Hands an I to the step that shows its screen today. */
  moveIssue(issue: Row, to: Pick<Row, 'checkId' | 'pathHash'>): void {
    const moved = { ...issue, checkId: to.checkId, pathHash: to.pathHash };
    this.heldFor(issue).issues.delete(issue.id);
    this.heldFor(moved).issues.set(issue.id, moved);
  }

  /** The deferred row with this id, unless its question has been deferred again since. */
  deferredRow(rowId: string | undefined): Row | undefined {
    return this.deferredById.get(rowId ?? '');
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
    if (row.open) this.addDeferred(row);
    if (row.answers) this.answers.set(row.answers, (this.answers.get(row.answers) ?? new Map()).set(row.id, row));
    if (row.v > 0 && isSighting(row)) {
      const { id, order, code, scenarioFile, scenario, checkId, pathHash, context, exampleKey } = row;
      const names = { scenarioFile, scenario, checkId, pathHash, context, exampleKey, system: systemOf(row) };
      this.addSighting({
        id,
        order,
        code,
        sameAs: row.reuses ?? row.sameAs,
        ...names,
        evidence: row.by === 'reuse' ? null : row.evidence,
      });
    }
    if (!isRealVerdict(row)) return;

    const check = this.heldFor(row);
    if (row.v === 0) keepLatest(check.legacy, `${row.pathHash} ${row.verdict} ${row.by} ${row.description}`, row);
    // Sign-offs are read last, so an I that was signed off points to the picture that every clone has.
    if (row.v > 0 && row.verdict === 'human:I') check.issues.set(row.id, row);
    if (row.v === 0 || check.verdicts.get(row.id)?.verdict === row.verdict) return;
    check.verdicts.set(row.id, row);
    if (!row.answers) this.settle(placeOf(row), row.order);
    for (const id of row.replaces ?? []) this.replacers.set(id, [...(this.replacers.get(id) ?? []), row.id]);
    if (row.corrects) keepLatest(this.corrected, row.corrects, row);
    if (row.replaces || row.corrects) this.overturning.set(row.id, row);
  }

  private addDeferred(row: Row): void {
    const held = this.deferred.get(placeOf(row));
    if (held && byOrder(held, row) >= 0) return;
    this.deferredById.delete(held?.id ?? '');
    this.deferredById.set(row.id, row);
    this.deferred.set(placeOf(row), row);
  }

  private addSighting(seen: Sighting): void {
    const { sightings } = this.heldFor(seen);
    const onCode = sightings.get(seen.code) ?? new Map<string, Sighting>();
    sightings.set(seen.code, onCode);
    keepLatest(onCode, [seen.scenario, seen.pathHash, seen.context, seen.system, seen.sameAs].join(), seen);
    if (!seen.evidence) this.settle(placeOf(seen, seen.system), seen.order);
  }

  private settle(place: string, order: number): void {
    this.settledAt.set(place, Math.max(order, this.settledAt.get(place) ?? 0));
  }

  private heldFor({ scenarioFile, checkId }: Pick<Row, 'scenarioFile' | 'checkId'>): CheckHistory {
    const key = `${scenarioFile}\0${checkId}`;
    const held = this.checks.get(key) ?? {
      verdicts: new Map(),
      sightings: new Map(),
      issues: new Map(),
      legacy: new Map(),
    };
    this.checks.set(key, held);
    return held;
  }

  private addToAttempt(row: Row): void {
    if (row.scenario) {
      const rows = this.attemptOf(row)?.rows;
      if (rows && !rows.some((held) => held.id === row.id)) rows.push(row);
      return;
    }
    if (row.v > 0 && row.verdict === 'auto:fail') this.failuresOutside.set(row.runId, row);
    // 0.2 runs and plain scripts name a scenario by file and title alone.
    const key = `${row.scenarioFile}\0${row.scenarioTitle}`;
    const held = this.attempts.get(key)?.rows;
    if (held?.[0]?.runId === row.runId) {
      if (!held.some((other) => other.id === row.id)) held.push(row);
    } else if (!held?.[0] || held[0].order < row.order) this.attempts.set(key, { rows: [row] });
  }
}

function isUnjudged(row: Row): boolean {
  return row.by === 'smoke' || row.by === 'unanswered';
}

/** A smoke run's quick picture is not compared, so it tells nothing about the screen. */
function isSighting(row: Row): boolean {
  if (row.by === 'reuse') return true;
  return (
    isUnjudged(row) &&
    row.evidence !== null &&
    row.evidence.flaw !== 'quick' &&
    (row.sameAs !== undefined || !SAME_SCREEN.has(row.reason))
  );
}

function stepOf(row: Row | Sighting): string {
  return `${row.scenarioFile}\0${row.checkId}\0${row.scenario && `${row.scenario} ${row.pathHash}`}`;
}

/** Where a question is asked: a later row at the same place overtakes an open one. */
function placeOf(row: Row | Sighting, system = systemOf(row)): string {
  return `${stepOf(row)}\0${system}`;
}
