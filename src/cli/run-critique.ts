import fs from 'node:fs';
import path from 'node:path';
import { readJsonFile } from '../config/json-file.js';
import type { Run } from '../coordinator/run.js';
import { UserError } from '../core/errors.js';
import { redactValues } from '../core/redact.js';
import { type AnswersFile, answersFileSchema, openQuestions, submitAnswers } from '../critique/batch.js';
import { Critique } from '../critique/critique.js';
import { keepOutOfCode } from '../critique/own-files.js';
import { PHASES, type Phase } from '../critique/phases.js';
import { skipCritique } from '../critique/skip.js';
import { isReady, standingOf } from '../critique/standing.js';
import { subjectOf } from '../critique/subject.js';
import { summaryAsJson, summaryAsMarkdown } from '../critique/summary.js';
import { openIssues, showResult, tallyOf } from '../critique/view.js';
import { isResult, leaveHaltOpen, type PhaseResult, prepare, walkPhase } from '../critique/walk.js';
import { loadHistory } from '../ledger/load.js';
import { describeDamage } from '../ledger/reader.js';
import { NAME_FIELDS } from '../ledger/writer.js';
import { requireRepository } from '../system/changes.js';
import { readCodeState } from '../system/fingerprint.js';
import { findTask } from '../task-list/find.js';
import type { ListedTask } from '../task-list/task.js';
import type { Context } from './context.js';
import { type SkipFlags, skipsCritique } from './skip-critique.js';
import { withRun } from './with-run.js';

export interface CritiqueFlags extends SkipFlags {
  phase?: Phase;
  checklist?: string;
  answers?: string;
  base?: string;
  json?: boolean;
  summary?: boolean;
  defer?: boolean;
}

async function showSummary(taskId: string, flags: CritiqueFlags, context: Context): Promise<void> {
  const settings = await context.settings();
  const history = loadHistory(settings.paths.root);
  for (const damage of history.damage) context.stderr.warn(describeDamage(damage));
  const subject = subjectOf(settings, history, taskId, flags.checklist);
  const { fingerprint } = readCodeState(settings.paths.root);
  const standing = standingOf(history, subject, fingerprint);
  if (flags.json) context.json(summaryAsJson(subject, standing, fingerprint));
  else context.stdout.line(summaryAsMarkdown(subject, standing));
}

function open(run: Run, task: ListedTask, { checklist, base }: CritiqueFlags): Critique {
  const runTests = async () => {
    const { checkTests } = await import('../gates/completion.js');
    const { status, detail } = await checkTests(run, task);
    return status === 'unanswered' ? undefined : { passed: status === 'pass', output: detail };
  };
  const subject = subjectOf(run.settings, run.history, task.id, checklist);
  run.begin({ command: 'critique' });
  return new Critique(run, subject, { runTests, base });
}

async function walkPhases(critique: Critique, chosen: Phase | undefined): Promise<PhaseResult[]> {
  const results: PhaseResult[] = [];
  for (const phase of chosen ? [chosen] : PHASES) {
    const result = await walkPhase(critique, phase, { again: chosen !== undefined });
    results.push(result);
    showResult(critique.run.terminal, result);
    if (result.status !== 'passed') break;
  }
  return results;
}

/** `--json` and `--answers`: a whole phase at once, with no waiting. */
async function takePhase(critique: Critique, chosen: Phase | undefined, given?: { file: AnswersFile; name: string }) {
  const phase = chosen ?? (critique.standing['post-code'].status === 'passed' ? 'post-test' : 'post-code');
  const ready = await prepare(critique, phase);
  if (given && isResult(ready)) critique.run.terminal.warn('The answers were not recorded.');
  if (given && !isResult(ready)) submitAnswers(critique, phase, ready, given.file, given.name);
  const result = isResult(ready) ? ready : critique.standing[phase];
  if (result.status === 'halted') leaveHaltOpen(critique, critique.standing[phase]);
  critique.save();
  showResult(critique.run.terminal, result);
  const { status, detail } = result;
  const canAnswer = !isResult(ready) && status !== 'failed' && status !== 'halted';
  const json = {
    ...{ taskId: critique.subject.taskId, phase, code: critique.code, status, detail, issues: openIssues(result) },
    ...(canAnswer ? openQuestions(critique, phase, ready) : { questions: [] }),
  };
  return { result, json };
}

function nextStep(critique: Critique): string | undefined {
  const { standing, subject, run } = critique;
  const waiting = run.history
    .openQuestions()
    .filter((row) => critique.rows.includes(row) && row.code === critique.code);
  if (isReady(standing)) return 'Ready to Commit: YES';
  if (waiting.length > 0)
    return '`cabinet-verify pending` lists the open questions; `answer` or `review` takes the answers.';
  const isHalfWay =
    standing['post-code'].status === 'passed' && ['not-started', 'stale'].includes(standing['post-test'].status);
  return isHalfWay
    ? `Next: cabinet-verify critique ${/\s/.test(subject.taskId) ? `"${subject.taskId}"` : subject.taskId} --phase post-test`
    : undefined;
}

function readAnswers(name: string, projectDir: string, cwd: string) {
  const file = path.resolve(cwd, name);
  const answers = { file: readJsonFile(file, name, answersFileSchema), name };
  keepOutOfCode(projectDir, file);
  return answers;
}

export async function runCritique(taskId: string, typed: CritiqueFlags, context: Context): Promise<void> {
  const { root } = (await context.settings()).paths;
  const cwd = fs.realpathSync.native(context.host.cwd);
  const flags = { ...typed, checklist: typed.checklist && path.resolve(cwd, typed.checklist) };
  const skips = skipsCritique(flags);
  if (skips && (flags.summary || flags.answers))
    throw new UserError('--skip-critique cannot be combined with --summary or --answers.');
  requireRepository(root);
  const task = findTask(root, taskId);
  const { fd } = context.host.stdout as { fd?: number };
  if (fd !== undefined && (flags.json || flags.summary)) keepOutOfCode(root, fd);
  if (flags.summary) return showSummary(task.id, flags, context);
  const given = flags.answers === undefined ? undefined : readAnswers(flags.answers, root, cwd);

  let json: unknown;
  const { stop, digest } = await withRun(context, flags, async (run) => {
    const critique = open(run, task, flags);
    if (skips) {
      if (skipCritique(critique, { lasting: true }).length === 0)
        run.terminal.text('Both phases have passed on this code, so there is nothing to skip.');
      json = summaryAsJson(critique.subject, critique.standing, critique.code);
      return { failures: 0, unfinished: 0, finished: 1 };
    }
    const whole = given || (flags.json && !flags.defer) ? await takePhase(critique, flags.phase, given) : undefined;
    const results = whole ? [whole.result] : await walkPhases(critique, flags.phase);
    json = redactValues(
      whole?.json ?? summaryAsJson(critique.subject, critique.standing, critique.code),
      run.redact,
      NAME_FIELDS,
    );
    const next = nextStep(critique);
    if (next) run.terminal.text(next, { paint: run.terminal.c.bold });
    return tallyOf(results);
  });
  if (stop && digest) context.stderr.text(stop.message, { paint: context.stderr.c.red });
  if (flags.json && json) context.json(json);
}
