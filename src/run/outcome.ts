import type { Stop } from '../core/entries.js';
import { EXIT } from '../core/exit-codes.js';
import type { RunSummary } from '../core/run-summary.js';

/** What a piece of work came to. */
export interface Tally {
  /** Failed checks and steps, and I verdicts. */
  failures: number;
  /** Questions without an answer, and work that did not run to its end. */
  unfinished: number;
  /** Whatever ran to its end. With none, nothing was checked. */
  finished: number;
}

export type Outcome = Pick<RunSummary, 'outcome' | 'exitCode'>;

/**
 * The one function that decides an outcome. Banner, summary, JUnit, progress file and exit code all
 * follow it.
 */
export function decideOutcome({ failures, unfinished, finished }: Tally, stop?: Stop): Outcome {
  if (stop?.cause === 'SIGINT') return { outcome: 'interrupted', exitCode: EXIT.sigint };
  if (stop?.cause === 'SIGTERM') return { outcome: 'interrupted', exitCode: EXIT.sigterm };
  if (stop?.cause === 'could-not-run' || stop?.cause === 'fault')
    return { outcome: 'could-not-run', exitCode: EXIT.couldNotRun };
  if (failures > 0) return { outcome: 'failed', exitCode: EXIT.failed };
  if (stop || unfinished > 0 || finished === 0)
    return { outcome: 'incomplete', exitCode: EXIT.incomplete };
  return { outcome: 'passed', exitCode: EXIT.passed };
}
