import { randomBytes } from 'node:crypto';
import { type Question, type QuestionDraft, type Reply, whoAnswers } from '../../core/question.js';
import { mainView } from '../../core/view.js';

/** A way to reach a judge. Adapters never record. */
export interface Adapter {
  /**
   * Resolves with an answer, or with why there is none. Once `signal` aborts it must resolve soon,
   * and its reply is ignored.
   */
  ask(question: Question, signal: AbortSignal): Promise<Reply>;
  /** The question is over, and any answer is in the ledger. */
  withdraw?(): void;
  /** The fields that this adapter adds to the pending question. */
  status?(): { expiresAt: string | null; error?: string };
  /** Replies at once, so that there is nothing to publish or announce. */
  readonly instant?: boolean;
}

export const WITHDRAWN: Reply = { reason: 'stopped', why: 'The question was withdrawn.' };

export function newQuestion(
  fields: QuestionDraft & Pick<Question, 'checkId' | 'description' | 'choices'>,
): Question {
  const id = `q-${randomBytes(5).toString('hex')}`;
  return {
    id,
    pathHash: '',
    acItemId: null,
    views: [],
    findings: [],
    facts: [],
    files: [],
    earlier: [],
    ...fields,
  };
}

/** A question as the pending file and the `pending` command give it. */
export function pendingForm(
  question: Question,
  status: { expiresAt: string | null; error?: string } = { expiresAt: null },
) {
  const meanings = Object.fromEntries(
    question.choices.map((choice) => [choice.value, `${choice.label}: ${choice.meaning}`]),
  );
  return {
    ...question,
    screenshotPath: mainView(question.views)?.path ?? null,
    for: whoAnswers(question),
    firstHand: question.rules?.firstHand,
    choices: question.choices.map((choice) => choice.value),
    meanings,
    ...status,
  };
}

export type PendingQuestion = ReturnType<typeof pendingForm>;
