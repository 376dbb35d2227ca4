// The work of the `critique` command. It sits above critique/ and gates/, because it needs both.

import { redactValues } from '../core/redact.js';
import { NAME_FIELDS } from '../ledger/writer.js';
import type { Tally } from '../run/outcome.js';
import type { Run } from '../run/run.js';
import type { PhaseResult } from './critique/ask-phase.js';
import { askPhase, isResult, leaveHaltOpen, prepare } from './critique/ask-phase.js';
import { type AnswersFile, openQuestions, submitAnswers } from './critique/batch.js';
import { Critique } from './critique/critique.js';
import { PHASES, type Phase } from './critique/phases.js';
import { skipCritique } from './critique/skip.js';
import { hasPassed } from './critique/status.js';
import { subjectOf } from './critique/subject.js';
import { summaryAsJson, whyNotReady } from './critique/summary.js';
import { openIssues, showResult, tallyOf } from './critique/view.js';
import { doneStatus } from './gates/done-status.js';
import type { ListedTask } from './task-list/task.js';

export interface CritiqueOptions {
  phase?: Phase;
  checklist?: string;
  base?: string;
  skip: boolean;
  /** Take a whole phase at once, with no waiting: print its questions, or record the `answers`. */
  batch: boolean;
  answers?: { file: AnswersFile; name: string };
}

function open(run: Run, task: ListedTask, { checklist, base }: CritiqueOptions): Critique {
  const runTests = async () => {
    const { checkTests } = await import('./gates/completion.js');
    const { status, detail } = await checkTests(run, task);
    return status === 'unanswered' ? undefined : { passed: status === 'pass', output: detail };
  };
  const subject = subjectOf(run.settings, run.history, task, checklist);
  run.begin({ command: 'critique' });
  return new Critique(run, subject, { runTests, base });
}

async function askPhases(critique: Critique, chosen: Phase | undefined): Promise<PhaseResult[]> {
  const results: PhaseResult[] = [];
  for (const phase of chosen ? [chosen] : PHASES) {
    const result = await askPhase(critique, phase, { again: chosen !== undefined });
    results.push(result);
    showResult(critique.run.terminal, result);
    if (result.status !== 'passed') break;
  }
  return results;
}

/** `--json` and `--answers`: a whole phase at once, with no waiting. */
async function takePhase(
  critique: Critique,
  chosen: Phase | undefined,
  given?: { file: AnswersFile; name: string },
) {
  const phase =
    chosen ?? (critique.standing['post-code'].status === 'passed' ? 'post-test' : 'post-code');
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
    ...{
      taskId: critique.subject.taskId,
      phase,
      code: critique.code,
      status,
      detail,
      issues: openIssues(result),
    },
    ...(canAnswer ? openQuestions(critique, phase, ready) : { questions: [] }),
  };
  return { result, json };
}

function nextStep(critique: Critique): string | undefined {
  const { standing, subject, run } = critique;
  const waiting = run.history
    .openQuestions()
    .filter((row) => critique.rows.some(({ id }) => id === row.id) && row.code === critique.code);
  const done = doneStatus(run.history, critique.code, subject.taskId);
  if (hasPassed(standing))
    return done.state === 'passed'
      ? 'Ready to Commit: YES'
      : `The critique has passed. ${whyNotReady(subject.taskId, done)}`;
  if (waiting.length > 0)
    return '`cabinet-verify pending` lists the open questions; `answer` or `review` takes the answers.';
  const isHalfWay =
    standing['post-code'].status === 'passed' &&
    ['not-started', 'stale'].includes(standing['post-test'].status);
  return isHalfWay
    ? `Next: cabinet-verify critique ${/\s/.test(subject.taskId) ? `"${subject.taskId}"` : subject.taskId} --phase post-test`
    : undefined;
}

/** Gives the tally, and what `--json` prints. */
export async function runCritique(
  run: Run,
  task: ListedTask,
  options: CritiqueOptions,
): Promise<{ tally: Tally; json: unknown }> {
  const critique = open(run, task, options);
  const summary = () =>
    summaryAsJson(
      critique.subject,
      critique.standing,
      critique.code,
      doneStatus(run.history, critique.code, task.id),
    );
  if (options.skip) {
    if (skipCritique(critique, { lasting: true }).length === 0)
      run.terminal.text('Both phases have passed on this code, so there is nothing to skip.');
    return { tally: { failures: 0, unfinished: 0, finished: 1 }, json: summary() };
  }
  const whole = options.batch
    ? await takePhase(critique, options.phase, options.answers)
    : undefined;
  const results = whole ? [whole.result] : await askPhases(critique, options.phase);
  const json = redactValues(whole?.json ?? summary(), run.redact, NAME_FIELDS);
  const next = nextStep(critique);
  if (next) run.terminal.text(next, { paint: run.terminal.c.bold });
  return { tally: tallyOf(results), json };
}
