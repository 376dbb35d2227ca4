import type { Place, Result, UncaughtError } from '../browser/protocol.js';
import { OUTSIDE_SCENARIO } from '../core/entries.js';
import { type Evidence, mainPictureOf } from '../core/evidence.js';
import type { Scenario } from '../core/scenario.js';
import { recordReported } from '../verdicts/judge.js';
import type { VerdictRequest } from '../verdicts/request.js';
import { Attempt } from './attempt.js';
import { OUTSIDE_FAILURE } from './outside-failure.js';
import type { Run } from './run.js';

/** A run's attempts, by the number that its workers know each by. */
export class Attempts {
  private readonly open = new Map<number, Attempt>();
  /** The scenario key of every attempt, also of those that have ended. */
  private readonly keys = new Map<number, string>();
  private readonly latest = new Map<string, Attempt>();

  constructor(private readonly run: Run) {}

  /**
   * Null when another attempt could hide a failure. `workerGone` aborts if the process that runs it
   * ends.
   */
  begin(
    scenario: Scenario,
    siblings: readonly Scenario[],
    workerGone?: AbortSignal,
  ): number | null {
    const previous = this.latest.get(scenario.key);
    if (previous?.barsRetry) return null;
    const attempt = new Attempt(this.run, scenario, siblings, (previous?.number ?? 0) + 1);
    const id = this.keys.size + 1;
    this.open.set(id, attempt);
    this.keys.set(id, scenario.key);
    this.latest.set(scenario.key, attempt);
    workerGone?.addEventListener('abort', () => this.loseWorker(id), { signal: attempt.ended });
    return id;
  }

  /** `stepsRun` is -1 when the worker never said. */
  end(id: number, stepsRun: number): void {
    this.open.get(id)?.end(stepsRun);
    this.open.delete(id);
  }

  endAll(): void {
    for (const id of this.open.keys()) this.end(id, -1);
  }

  /** Undefined outside a scenario, and once the attempt is over. */
  at(place: Place | { attempt: number }): Attempt | undefined {
    return 'attempt' in place ? this.open.get(place.attempt) : undefined;
  }

  /**
   * The fields that place a row. Undefined for an attempt that is over: a step that timed out may
   * still be running.
   */
  rowAt(place: Place, evidence?: Evidence | null): VerdictRequest['row'] | undefined {
    const picture = mainPictureOf(evidence);
    const screenshotPath = picture ? this.run.store.pathOf(picture) : null;
    if ('attempt' in place) {
      const row = this.at(place)?.rowAt(place.step);
      return row && { ...row, screenshotPath };
    }
    const unplaced = { ...OUTSIDE_SCENARIO, checkId: '', description: '', pathHash: '' };
    return {
      ...unplaced,
      scenarioFile: place.file,
      scenarioTitle: place.title,
      role: place.role,
      screenshotPath,
    };
  }

  record(place: Place, result: Result): void {
    const at = this.rowAt(place, result.evidence);
    if (!at) return;
    const given = Object.fromEntries(
      Object.entries(result).filter(([, value]) => value !== undefined),
    ) as Result;
    const attempt = this.at(place);
    const row = recordReported(this.run, { ...at, ...given }, attempt?.siblings);
    attempt?.rows.push(row);
  }

  /**
   * An error of an attempt that has ended goes to its scenario's latest attempt, which is the one
   * that counts.
   */
  recordUncaught({ place, notes, onlyIfPassed }: UncaughtError): void {
    const attempt = place && this.latest.get(this.keys.get(place.attempt) ?? '');
    if (attempt)
      attempt.failAt(place.step, notes, { onlyIfPassed, isFinal: !this.open.has(place.attempt) });
    else this.run.ledger.record({ ...OUTSIDE_FAILURE, notes });
  }

  private loseWorker(id: number): void {
    try {
      if (this.run.stopped.aborted) return;
      const notes = 'The process that ran this scenario ended before the scenario did.';
      this.record(
        { attempt: id, step: -1 },
        {
          verdict: 'auto:fail',
          by: 'auto',
          checkId: 'worker',
          description: 'a worker was lost',
          notes,
        },
      );
      this.end(id, -1);
    } catch (error) {
      this.run.fail(error);
    }
  }
}
