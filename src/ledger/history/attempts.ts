import {
  isRealVerdict,
  type Row,
  type ScenarioEnd,
  type ScenarioStart,
} from '../../core/entries.js';

/** The latest try at a scenario. A plain script marks neither its start nor its end. */
export interface Attempt {
  start?: ScenarioStart;
  rows: Row[];
  end?: ScenarioEnd;
}

/** The latest attempt at each scenario. */
export class AttemptIndex {
  /** By scenario key, or by file and title where there is no key. */
  private readonly attempts = new Map<string, Attempt>();

  addStart(start: ScenarioStart): void {
    const held = this.attempts.get(start.scenario)?.start;
    if (!held || held.order < start.order) this.attempts.set(start.scenario, { start, rows: [] });
  }

  addEnd(end: ScenarioEnd): void {
    const attempt = this.containing(end);
    if (attempt) attempt.end = end;
  }

  addRow(row: Row): void {
    const key = row.scenario || `${row.scenarioFile}\0${row.scenarioTitle}`;
    const [first] = this.attempts.get(key)?.rows ?? [];
    const attempt = row.scenario
      ? this.containing(row)
      : first?.runId === row.runId && this.attempts.get(key);
    if (attempt) {
      if (!attempt.rows.some(({ id }) => id === row.id)) attempt.rows.push(row);
    } else if (!row.scenario && (!first || first.order < row.order))
      this.attempts.set(key, { rows: [row] });
  }

  latest(scenario: { key: string; file: string; name: string }): Attempt | undefined {
    return (
      this.attempts.get(scenario.key) ?? this.attempts.get(`${scenario.file}\0${scenario.name}`)
    );
  }

  /** The latest attempt at a row's scenario, unless that is the one which wrote the row. */
  otherThanThatOf(row: Row): Attempt | undefined {
    return this.containing(row) ? undefined : this.attempts.get(row.scenario);
  }

  all(): Attempt[] {
    return [...this.attempts.values()];
  }

  /** The verdicts that were given while these attempts ran. */
  answers(): Row[] {
    return this.all().flatMap(({ rows }) =>
      rows.filter((row) => isRealVerdict(row) && !row.answers),
    );
  }

  private containing({ scenario, runId, attempt }: Row | ScenarioEnd): Attempt | undefined {
    const held = this.attempts.get(scenario);
    return held?.start?.runId === runId && held.start.attempt === attempt ? held : undefined;
  }
}
