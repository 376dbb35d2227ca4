import path from 'node:path';
import { Argument } from 'commander';
import { IterativeVerifier } from '../../api/tasks/index.js';
import { EXIT } from '../../core/exit-codes.js';
import { redactor, redactValues } from '../../core/redact.js';
import { defaultList } from '../../workflow/task-list/lists.js';
import { taskUnderWay } from '../../workflow/task-list/under-way.js';
import { MODE_MEANINGS, readMode, writeMode } from '../../workflow/tasks/mode.js';
import { redoWork } from '../../workflow/tasks/rollback.js';
import { listStatus } from '../../workflow/tasks/status.js';
import type { VerificationMode } from '../../workflow/tasks/types.js';
import { showListStatus, showMetrics, showRollback } from '../../workflow/tasks/views.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';
import { addSkipFlags, type SkipFlags, skipsCritique } from '../skip-critique.js';
import { withFolderLocked } from '../with-run.js';

const LIST_HELP = 'the task list (default: the one under way, else tasks.md)';

/** The project folder, and the absolute path of the list. */
async function locate(
  context: Context,
  file?: string,
): Promise<[projectDir: string, list: string]> {
  const { root } = (await context.settings()).paths;
  if (file !== undefined) return [root, path.resolve(context.host.cwd, file)];
  const underWay = taskUnderWay(root);
  return [root, underWay?.taskId ? underWay.file : defaultList(root)];
}

async function showStatus(
  context: Context,
  file: string | undefined,
  flags: { json?: boolean },
): Promise<void> {
  const status = redactValues(
    listStatus(...(await locate(context, file))),
    redactor((await context.settings()).secrets),
  );
  if (flags.json) context.json(status);
  else showListStatus(context.stdout, status);
}

async function restore(context: Context, name: string): Promise<void> {
  await withFolderLocked(context, ({ settings }) => {
    const report = redoWork(settings.paths.root, name);
    showRollback(context.stdout, report);
    if (report.refusals.length > 0) context.exitCode = EXIT.failed;
  });
}

export const define: DefineCommand = (command, context) => {
  addSkipFlags(command.command('run'))
    .description('run the open tasks in dependency order, or resume')
    .argument('[file]', LIST_HELP)
    .option(
      '--exec <command>',
      'the shell line for tasks that have no "run:"; it gets the task as JSON on stdin',
    )
    .option('--timeout <ms>', 'for one attempt at a task (default: an hour)', wholeNumber(1))
    .option(
      '--attempts <N>',
      'run a failed task again with its errors, up to N times in all',
      wholeNumber(1),
    )
    .action(
      async (
        file: string | undefined,
        flags: SkipFlags & { exec?: string; timeout?: number; attempts?: number },
      ) => {
        const signal = context.interrupt();
        const verifier = new IterativeVerifier(...(await locate(context, file)), {
          execute: flags.exec?.trim(),
          timeoutMs: flags.timeout,
          attempts: flags.attempts,
          skipCritique: skipsCritique(flags),
          signal,
        });
        await verifier.executeTasks();
        context.exitCode = verifier.outcome?.exitCode ?? EXIT.couldNotRun;
      },
    );
  command
    .command('status')
    .description('where each task stands')
    .argument('[file]', LIST_HELP)
    .option('--json', 'print JSON')
    .action((file: string | undefined, flags: { json?: boolean }) =>
      showStatus(context, file, flags),
    );
  command
    .command('mode')
    .description('show or set whether each task is reviewed')
    .addArgument(new Argument('[mode]').choices(['enabled', 'disabled']))
    .action(async (wanted: VerificationMode | undefined) => {
      const { root } = (await context.settings()).paths;
      if (wanted) writeMode(root, wanted);
      const mode = readMode(root);
      context.stdout.text(`Review is ${mode}: ${MODE_MEANINGS[mode]}.`);
    });
  command
    .command('metrics')
    .description('how many errors were caught, and how many escaped')
    .option('--json', 'print JSON')
    .action(async (flags: { json?: boolean }) => {
      const metrics = new IterativeVerifier(...(await locate(context, 'tasks.md'))).getMetrics();
      if (flags.json) context.json(metrics);
      else showMetrics(context.stdout, metrics);
    });
  command
    .command('restore')
    .description('bring back the changes that a rollback undid')
    .argument('<snapshot>', 'the name that the rollback printed')
    .action((name: string) => restore(context, name));
};
