import type { Row } from '../../core/entries.js';
import { UserError } from '../../core/errors.js';
import { LAST_FAILURE_FILE } from '../../core/project-paths.js';
import { showOutcome } from '../../workflow/gates/banner.js';
import type { CheckResult } from '../../workflow/gates/check.js';
import { checkCompletion, prepareJob } from '../../workflow/gates/completion.js';
import { markComplete } from '../../workflow/task-list/edit.js';
import { findTask, openDependencies } from '../../workflow/task-list/find.js';
import { readAnswers } from '../answers-file.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';
import { addSkipFlags, type SkipFlags, skipsCritique } from '../skip-critique.js';
import { withRun } from '../with-run.js';

interface Flags extends SkipFlags {
  type?: string;
  base?: string;
  seed?: number;
  defer?: boolean;
  json?: boolean;
  answers?: string;
}

async function done(taskId: string | undefined, flags: Flags, context: Context): Promise<void> {
  const { paths } = await context.settings();
  const task = taskId === undefined ? undefined : findTask(paths.root, taskId);
  if (flags.answers !== undefined && (!task || skipsCritique(flags)))
    throw new UserError(
      "--answers are for a task's self-critique. Give the task's id, and do not skip the critique.",
    );
  const answers =
    flags.answers === undefined ? undefined : await readAnswers(flags.answers, context);
  let results: CheckResult[] = [];
  let openRows: Row[] = [];
  let marked = false;
  const ending = await withRun(context, flags, async (run) => {
    // `tasks run` has its own order, in which a task can be complete without a box to show it.
    const waitsFor =
      task && !run.nested
        ? openDependencies(paths.root, task, (text) => run.terminal.warn(text))
        : [];
    const job = prepareJob(run, {
      ...flags,
      task,
      answers,
      waitsFor,
      skipCritique: skipsCritique(flags),
    });
    run.begin({ command: 'done' });
    run.terminal.text(run.redact(task ? `${task.id}: ${task.title}` : 'The work tree'), {
      paint: run.terminal.c.bold,
    });
    const completion = await checkCompletion(job);
    results = completion.results;
    openRows = run.history.openQuestions();
    // Inside `tasks run`, only Continue ticks a box.
    if (task && completion.passed && !run.nested) {
      markComplete(task);
      marked = true;
    }
    return completion.tally;
  });
  const { outcome, exitCode } = ending;
  if (!ending.results) return;
  const unmarked =
    outcome === 'passed' ? 'is left for the outer run to complete' : 'is not complete';
  showOutcome(
    context.stderr,
    ending,
    results,
    [
      task && `${task.id} ${marked ? 'is complete' : unmarked}.`,
      outcome === 'failed' && !ending.stop && `The full output is in ${LAST_FAILURE_FILE}.`,
    ],
    { openRows, projectDir: paths.root },
  );
  if (flags.json)
    context.json({
      taskId: task?.id ?? null,
      outcome,
      exitCode,
      runId: ending.results.start.runId,
      checks: results,
    });
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('[task-id]', 'default: check the work tree, with no criteria')
    .option(
      '--type <type>',
      "whose gates to use, such as bugfix; default: the task's type, else feature",
    )
    .option(
      '--base <ref>',
      'what the work is compared with; default: where the branch left the main one',
    )
    .option('--seed <N>', 'repeat a regression sample', wholeNumber(0))
    .option('--defer', 'never wait: leave questions open, to answer later')
    .option('--answers <file>', 'answers to the self-critique, as JSON; - reads them from stdin')
    .option('--json', 'print the results as JSON')
    .action((taskId: string | undefined, flags: Flags) => done(taskId, flags, context));
  addSkipFlags(command);
};
