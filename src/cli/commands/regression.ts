import { showOutcome } from '../../workflow/gates/banner.js';
import type { CheckResult } from '../../workflow/gates/check.js';
import { prepareJob, runAndShow, tallyOf } from '../../workflow/gates/completion.js';
import { regressionChecks } from '../../workflow/gates/regression.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';
import { withRun } from '../with-run.js';

interface Flags {
  all?: boolean;
  seed?: number;
  json?: boolean;
}

async function regression(flags: Flags, context: Context): Promise<void> {
  let results: CheckResult[] = [];
  let seed: number | null = null;
  const ending = await withRun(context, {}, async (run) => {
    const job = prepareJob(run, flags);
    const { checks, heading } = regressionChecks(job, flags);
    if (!flags.all) seed = job.seed;
    run.begin({ command: 'regression' });
    // `warn` lets `done` go on. Here there is nothing to go on to, and a regression is the result.
    const required = checks.map((check) => ({ ...check, required: true }));
    results = await runAndShow(job, required, heading);
    return tallyOf(results);
  });
  const { outcome, exitCode, stop } = ending;
  if (!ending.results) return;
  const isEmpty = results.length === 0 && !stop;
  showOutcome(context.stderr, ending, results, [
    isEmpty && 'No completed task with a criterion that a program can check was found.',
  ]);
  if (flags.json) context.json({ outcome, exitCode, seed, checks: results });
}

export const define: DefineCommand = (command, context) => {
  command
    .option('--all', 'every completed task, not a sample')
    .option('--seed <N>', 'repeat a sample', wholeNumber(0))
    .option('--json', 'print the results as JSON')
    .action((flags: Flags) => regression(flags, context));
};
