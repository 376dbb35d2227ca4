import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { UserError } from '../../core/errors.js';
import { loadHistory } from '../../ledger/load.js';
import { describeDamage } from '../../ledger/reader.js';
import { requireVisibleProject } from '../../system/changes.js';
import { readCodeState } from '../../system/fingerprint.js';
import { keepOutOfCode } from '../../workflow/critique/own-files.js';
import { PHASE_NUMBER, PHASES, type Phase } from '../../workflow/critique/phases.js';
import { readHashes } from '../../workflow/critique/reach.js';
import { critiqueStatus } from '../../workflow/critique/status.js';
import { subjectOf } from '../../workflow/critique/subject.js';
import { summaryAsJson, summaryAsMarkdown } from '../../workflow/critique/summary.js';
import { doneStatus } from '../../workflow/gates/done-status.js';
import { runCritique } from '../../workflow/run-critique.js';
import { findTask } from '../../workflow/task-list/find.js';
import type { ListedTask } from '../../workflow/task-list/task.js';
import { readAnswers } from '../answers-file.js';
import type { Context, DefineCommand } from '../context.js';
import { addSkipFlags, type SkipFlags, skipsCritique } from '../skip-critique.js';
import { withRun } from '../with-run.js';

interface CritiqueFlags extends SkipFlags {
  phase?: Phase;
  checklist?: string;
  answers?: string;
  base?: string;
  json?: boolean;
  summary?: boolean;
  defer?: boolean;
}

async function showSummary(
  task: ListedTask,
  flags: CritiqueFlags,
  context: Context,
): Promise<void> {
  const settings = await context.settings();
  const history = loadHistory(settings.paths.root);
  for (const damage of history.damage) context.stderr.warn(describeDamage(damage));
  const subject = subjectOf(settings, history, task, flags.checklist);
  const { fingerprint } = readCodeState(settings.paths.root);
  const hashes = readHashes(settings.paths.root);
  const standing = critiqueStatus(history, subject, fingerprint, () => hashes);
  const done = doneStatus(history, fingerprint, task.id);
  if (flags.json) context.json(summaryAsJson(subject, standing, fingerprint, done));
  else context.stdout.line(summaryAsMarkdown(subject, standing, done));
}

async function critiqueCommand(
  taskId: string,
  typed: CritiqueFlags,
  context: Context,
): Promise<void> {
  const { root } = (await context.settings()).paths;
  const cwd = fs.realpathSync.native(context.host.cwd);
  const flags = { ...typed, checklist: typed.checklist && path.resolve(cwd, typed.checklist) };
  const skips = skipsCritique(flags);
  if (skips && (flags.summary || flags.answers))
    throw new UserError('--skip-critique cannot be combined with --summary or --answers.');
  requireVisibleProject(root);
  const task = findTask(root, taskId);
  const { fd } = context.host.stdout as { fd?: number };
  if (fd !== undefined && (flags.json || flags.summary)) keepOutOfCode(root, fd);
  if (flags.summary) return showSummary(task, flags, context);
  const given = flags.answers === undefined ? undefined : await readAnswers(flags.answers, context);

  let json: unknown;
  const { stop, results } = await withRun(context, flags, async (run) => {
    const batch = given !== undefined || Boolean(flags.json && !flags.defer);
    const ended = await runCritique(run, task, { ...flags, skip: skips, batch, answers: given });
    json = ended.json;
    return ended.tally;
  });
  if (stop && results) context.error(stop.message);
  if (flags.json && json) context.json(json);
}

function phaseNamed(text: string): Phase {
  const phase = PHASES.find((known) => [known, PHASE_NUMBER[known]].includes(text));
  if (phase) return phase;
  throw new InvalidArgumentError('It must be post-code (5.5) or post-test (6.5).');
}

export const define: DefineCommand = (command, context) => {
  command
    .argument('<task-id>')
    .option(
      '--phase <phase>',
      'post-code or post-test; default: whatever has yet to pass',
      phaseNamed,
    )
    .option('--checklist <file>', "the project's own checklist, in YAML or Markdown")
    .option(
      '--base <ref>',
      'what the work is compared with; default: where the branch left the main one',
    )
    .option('--json', "print the phase's open questions with their evidence, instead of asking")
    .addOption(
      new Option('--answers <file>', 'submit answers from a JSON file').conflicts([
        'defer',
        'summary',
      ]),
    )
    .option('--defer', 'never wait: leave the questions open, to answer later')
    .addOption(
      new Option('--summary', 'print where both phases stand, as Markdown').conflicts('defer'),
    );
  addSkipFlags(command).action(async (taskId: string, flags: CritiqueFlags) => {
    await critiqueCommand(taskId, flags, context);
  });
};
