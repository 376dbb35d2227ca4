import type { Row } from '../../core/entries.js';
import { isFrom02 } from '../format-0.2.js';
import { byOrder, keepLatest } from '../order.js';
import type { Sighting } from './sightings.js';

/** What still matters about one check id in one file. */
export interface CheckHistory {
  /** Every real verdict, by row id. */
  verdicts: Map<string, Row>;
  /**
   * For each code fingerprint: the latest sighting of each baseline, and the latest screen that
   * nobody judged.
   */
  sightings: Map<string, Map<string, Sighting>>;
  /** Every issue, by row id. */
  issues: Map<string, Row>;
  /**
   * Real verdicts that 0.2 wrote: the latest for each pathHash, verdict, kind of judge and
   * question.
   */
  from02: Map<string, Row>;
}

/** The real verdicts on each check, and the links between them. */
export class VerdictIndex {
  private readonly checks = new Map<string, CheckHistory>();
  /** By an answer's id: the row that corrects it. */
  private readonly corrections = new Map<string, Row>();
  /** By the id of a run's row: the later verdicts that stand in for it. */
  private readonly answers = new Map<string, Map<string, Row>>();
  /** By an issue's id: the ids of the passes that replace it. */
  private readonly replacers = new Map<string, string[]>();

  /** A row that stands in two files, a run's and a sign-off, counts once. */
  add(row: Row): void {
    const check = this.checkOf(row);
    if (isFrom02(row)) {
      keepLatest(check.from02, `${row.pathHash} ${row.verdict} ${row.by} ${row.description}`, row);
      return;
    }
    if (row.answers)
      this.answers.set(row.answers, (this.answers.get(row.answers) ?? new Map()).set(row.id, row));
    // Sign-offs are read last, so an issue that was signed off points to the picture that every
    // clone has.
    if (row.verdict === 'human:I') check.issues.set(row.id, row);
    if (check.verdicts.get(row.id)?.verdict === row.verdict) return;
    check.verdicts.set(row.id, row);
    for (const id of row.replaces ?? [])
      this.replacers.set(id, [...(this.replacers.get(id) ?? []), row.id]);
    if (row.corrects) keepLatest(this.corrections, row.corrects, row);
  }

  addSighting(seen: Sighting): void {
    const { sightings } = this.checkOf(seen);
    const onCode = sightings.get(seen.code) ?? new Map<string, Sighting>();
    sightings.set(seen.code, onCode);
    keepLatest(
      onCode,
      [seen.scenario, seen.pathHash, seen.context, seen.system, seen.sameAs].join(),
      seen,
    );
  }

  /** Hands an issue to the step that shows its screen today. */
  moveIssue(issue: Row, { checkId, pathHash }: Pick<Row, 'checkId' | 'pathHash'>): void {
    const moved = { ...issue, checkId, pathHash };
    this.checkOf(issue).issues.delete(issue.id);
    this.checkOf(moved).issues.set(issue.id, moved);
  }

  on({ scenarioFile, checkId }: Pick<Row, 'scenarioFile' | 'checkId'>): CheckHistory | undefined {
    return this.checks.get(`${scenarioFile}\0${checkId}`);
  }

  allChecks(): CheckHistory[] {
    return [...this.checks.values()];
  }

  /** Every verdict, those of 0.2 included. */
  all(): Row[] {
    return this.allChecks().flatMap(({ verdicts, from02 }) => [
      ...verdicts.values(),
      ...from02.values(),
    ]);
  }

  /** The verdicts that nobody has corrected. */
  uncorrected(): Row[] {
    return this.allChecks().flatMap(({ verdicts }) =>
      [...verdicts.values()].filter(({ id }) => !this.isCorrected(id)),
    );
  }

  isCorrected(id: string): boolean {
    return this.corrections.has(id);
  }

  correctionOf(id: string | undefined): Row | undefined {
    return this.corrections.get(id ?? '');
  }

  /** Whether a pass has replaced an issue. A pass that was corrected replaces nothing. */
  isReplaced(issueId: string): boolean {
    return this.replacers.get(issueId)?.some((id) => !this.isCorrected(id)) ?? false;
  }

  isStandingIssue(row: Row): boolean {
    return row.verdict === 'human:I' && !this.isReplaced(row.id);
  }

  isAnswered(rowId: string): boolean {
    return this.answers.has(rowId);
  }

  /**
   * The later verdicts that stand in for a row of a run, less those that were corrected. Oldest
   * first.
   */
  answersTo(rowId: string): Row[] {
    return [...(this.answers.get(rowId)?.values() ?? [])]
      .filter(({ id }) => !this.isCorrected(id))
      .sort(byOrder);
  }

  /**
   * The rows that replace an issue or correct an answer. Without them, what they overturned would
   * stand again.
   */
  overturning(): Row[] {
    return this.all().filter((row) => row.corrects || (row.replaces && !this.isCorrected(row.id)));
  }

  private checkOf(row: Pick<Row, 'scenarioFile' | 'checkId'>): CheckHistory {
    const check = this.on(row) ?? {
      verdicts: new Map(),
      sightings: new Map(),
      issues: new Map(),
      from02: new Map(),
    };
    this.checks.set(`${row.scenarioFile}\0${row.checkId}`, check);
    return check;
  }
}
