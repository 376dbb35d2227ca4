import type { Stop } from '../core/entries.js';
import { whenAborted, within } from '../system/waiting.js';
import { decideOutcome, type Outcome, type Tally } from './outcome.js';
import type { Run } from './run.js';
import type { RunResults } from './summarize.js';

export interface Ending extends Outcome {
  stop?: Stop;
  /** Undefined when the run stopped before it began, and so left no ledger file. */
  results?: RunResults;
}

interface ExecuteOptions {
  /** Aborts with a `Stop` as its reason, on a signal or a crash. */
  interrupt: AbortSignal;
  /** How long work that watches `run.stopped` gets to come to rest. */
  graceMs?: number;
}

/**
 * Does the work and ends the run, whatever happens. Work that returns no tally is judged by its
 * rows.
 */
export async function executeRun(
  run: Run,
  work: () => Promise<Tally | undefined>,
  { interrupt, graceMs = 0 }: ExecuteOptions,
): Promise<Ending> {
  void whenAborted(interrupt).then(() => run.stop(interrupt.reason));
  const working = work().catch((error) => void run.fail(error));
  const tally = await Promise.race([
    working,
    whenAborted(run.stopped).then(() => within(graceMs, working)),
  ]);
  const results = await run.finish(tally);
  const stop = run.stopReason;
  const { outcome, exitCode } =
    results ?? decideOutcome(tally ?? { failures: 0, unfinished: 0, finished: 0 }, stop);
  return { outcome, exitCode, stop, results };
}
