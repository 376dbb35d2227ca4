import { type Ending, executeRun } from '../run/execute-run.js';
import type { Tally } from '../run/outcome.js';
import { Run } from '../run/run.js';
import type { Context } from './context.js';

/** Time for a command's process tree to end after a signal. */
const GRACE_MS = 5000;

/**
 * Opens a run, does the work, ends the run and sets the exit code. A run that never began says why;
 * else the caller reports.
 */
export async function withRun(
  context: Context,
  { defer, graceMs = GRACE_MS }: { defer?: boolean; graceMs?: number },
  work: (run: Run) => Promise<Tally | undefined>,
): Promise<Ending> {
  const interrupt = context.interrupt();
  const run = await Run.open(await context.settings(), context.host, { defer });
  const ending = await executeRun(run, () => work(run), { interrupt, graceMs });
  if (!ending.results && ending.stop) context.error(ending.stop.message);
  context.exitCode = ending.exitCode;
  return ending;
}

/** For work that records nothing, and that no run may overlap. */
export async function withFolderLocked(context: Context, work: (run: Run) => void): Promise<void> {
  const run = await Run.open(await context.settings(), context.host);
  try {
    work(run);
  } finally {
    await run.finish();
  }
}
