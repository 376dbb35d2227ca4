import { isRealVerdict } from '../../core/entries.js';
import { askedBecause } from '../../core/reason.js';
import { judge, recordNoAnswer } from '../../verdicts/judge.js';
import { newQuestion } from '../../verdicts/questions/port.js';
import type { ChangeUnderReview } from './change-under-review.js';
import type { Critique } from './critique.js';
import type { Phase } from './phases.js';
import { diffExcerpt, haltRequest, itemRequest } from './questions.js';
import type { PhaseStatus } from './status.js';

/** Each edit that is made while a question is open starts the phase again. */
const MOST_RESTARTS = 5;

export const NO_CHANGE = 'Nothing has changed, so there is nothing to review.';

/** What a phase came to. `no-change`: there was nothing to review. */
export type PhaseResult = Omit<PhaseStatus, 'status'> & {
  status: PhaseStatus['status'] | 'no-change';
};

export interface PhaseOptions {
  /**
   * Ask post-test while post-code is still deferred, so that one round of answers serves for both.
   */
  ahead?: boolean;
  /** Go through post-code although its pass is carried over from earlier code. */
  again?: boolean;
}

export function isResult(value: PhaseResult | ChangeUnderReview): value is PhaseResult {
  return 'status' in value;
}

/** Post-test's conditions: a passed post-code, then tests that pass on this code. */
async function unmetCondition(
  critique: Critique,
  { ahead }: PhaseOptions,
): Promise<PhaseResult | undefined> {
  const afterPostCode = (): PhaseResult | undefined => {
    const { 'post-code': first, 'post-test': second } = critique.standing;
    if (first.status === 'passed' || (ahead && first.status === 'incomplete')) return undefined;
    const status = first.status === 'failed' || first.status === 'halted' ? 'failed' : 'incomplete';
    return {
      ...second,
      status,
      detail: `Post-code must pass first. It stands so: ${first.detail}`,
    };
  };
  const unmet = afterPostCode();
  if (unmet || critique.standing.tests?.verdict === 'auto:pass') return unmet;
  await critique.test();
  const { tests, 'post-test': standing } = critique.standing;
  if (!tests)
    return { ...standing, status: 'incomplete', detail: 'The tests did not run to their end.' };
  return tests.verdict === 'auto:pass'
    ? afterPostCode()
    : { ...standing, status: 'failed', detail: 'The tests fail on this code.' };
}

/** Gives the evidence if the phase can take answers now, else what stands in the way. */
export async function prepare(
  critique: Critique,
  phase: Phase,
  options: PhaseOptions = {},
): Promise<ChangeUnderReview | PhaseResult> {
  const standing = critique.standing[phase];
  if (standing.status === 'halted') return standing;
  if (standing.issues.some(({ row }) => row.code === critique.code)) {
    return {
      ...standing,
      status: 'failed',
      detail: 'An issue was found on this very code. Change the code, and the phase starts again.',
    };
  }
  const unmet = phase === 'post-test' ? await unmetCondition(critique, options) : undefined;
  if (unmet) return unmet;
  return (await critique.evidence()) ?? { ...standing, status: 'no-change', detail: NO_CHANGE };
}

/**
 * The run that reaches the halt does not wait: whoever found five issues is rarely the one to ask.
 */
export function leaveHaltOpen({ run, subject }: Critique, standing: PhaseStatus): void {
  const { row, question } = haltRequest(subject, standing);
  const { checkId, description } = row;
  if (
    run.history
      .openQuestions()
      .some((open) => open.scenarioFile === row.scenarioFile && open.checkId === checkId)
  )
    return;
  const reason = askedBecause('halted');
  const open = newQuestion({ choices: [], ...question, checkId, description });
  recordNoAnswer(
    run.ledger,
    { ...row, ...reason, open },
    { reason: 'deferred', why: 'Left as an open question for a person.' },
  );
}

/** Asks the open items once each. False if the code changed meanwhile. */
async function askItems(
  critique: Critique,
  phase: Phase,
  evidence: ChangeUnderReview,
): Promise<boolean> {
  const { run, subject } = critique;
  const start = critique.standing[phase];
  const items = start.carried ? subject.checklist.items[phase] : start.open;
  for (const item of items) {
    const standing = critique.standing[phase];
    if (standing.status === 'halted' || run.stopped.aborted) break;
    const request = itemRequest(subject, item, {
      standing,
      evidence,
      rows: critique.rows,
      code: critique.code,
    });
    // A deferred question links to the whole diff, and is listed beside the others.
    if (item === items[0] && !run.defers)
      request.question.facts?.push({ kind: 'quoted', text: diffExcerpt(evidence) });
    const row = await judge(run, request);
    if (isRealVerdict(row) && critique.followCode()) return false;
  }
  return true;
}

async function askUntilSettled(
  critique: Critique,
  phase: Phase,
  options: PhaseOptions,
): Promise<PhaseResult> {
  const { run, subject } = critique;
  if (critique.standing[phase].status === 'halted')
    await judge(run, haltRequest(subject, critique.standing[phase]));
  for (let restarts = 0; restarts <= MOST_RESTARTS; restarts++) {
    const { status, carried } = critique.standing[phase];
    if (status === 'passed' && !(carried && options.again)) return critique.standing[phase];
    const ready = await prepare(critique, phase, options);
    if (isResult(ready)) return ready;
    if (await askItems(critique, phase, ready)) return critique.standing[phase];
    run.terminal.warn(`The code has changed, so ${phase} starts again from its first item.`);
  }
  const detail =
    'The code keeps changing. Have git ignore what is being written into the work tree.';
  return { ...critique.standing[phase], status: 'incomplete', detail };
}

/** Takes a phase through the question port, and writes its record. */
export async function askPhase(
  critique: Critique,
  phase: Phase,
  options: PhaseOptions = {},
): Promise<PhaseResult> {
  const wasHalted = critique.standing[phase].status === 'halted';
  const result = await askUntilSettled(critique, phase, options);
  if (result.status === 'halted' && !wasHalted) leaveHaltOpen(critique, critique.standing[phase]);
  critique.save();
  return result;
}
