import pLimit from 'p-limit';
import type { Pin } from '../../core/change.js';
import type { Origin } from '../../core/origin.js';
import type { Answer, Question, Reply } from '../../core/question.js';
import { whenAborted } from '../../system/waiting.js';
import { type Refusal, type Response, readResponse } from './answer.js';
import { type Adapter, type PendingQuestion, pendingForm } from './port.js';

interface Open {
  question: Question;
  take(answer: Answer): void;
  /** Settles once the reply is in the ledger. */
  recorded: Promise<unknown>;
}

/** The question port: one question is open at a time, and the others wait their turn. */
export class QuestionQueue {
  private readonly inTurn = pLimit(1);
  private open: Open | undefined;

  constructor(
    private readonly adapter: Adapter,
    private readonly onOpen: (question: Question) => void,
    /** Adds what was learnt while a question waited for its turn. */
    private readonly upToDate: (question: Question) => Question = (question) => question,
  ) {}

  /**
   * `record` runs before the judge is told that the answer was taken, so no acknowledged answer is
   * ever lost.
   */
  ask<T>(
    question: Question,
    signal: AbortSignal,
    record: (reply: Reply) => T | Promise<T>,
  ): Promise<T> {
    const turn: Promise<T> = this.inTurn(async () => {
      try {
        return await record(await this.waitForReply(question, signal, turn));
      } finally {
        this.adapter.withdraw?.();
      }
    });
    return turn;
  }

  /** Resolves when every question asked so far is over. */
  drained(): Promise<void> {
    return this.inTurn(() => {});
  }

  current(): Question | undefined {
    return this.open?.question;
  }

  pending(): PendingQuestion[] {
    return this.open ? [pendingForm(this.open.question, this.adapter.status?.())] : [];
  }

  /** An answer from outside the adapter: the `answer` command or the review page. */
  async submit(response: Response, origin?: Origin, pins?: Pin[]): Promise<Answer | Refusal> {
    const { open } = this;
    if (!open) return { refused: 'The run has no open question just now.' };
    const answer = readResponse(response, open.question, origin);
    if ('refused' in answer) return answer;
    this.open = undefined;
    open.take({ ...answer, pins });
    await open.recorded;
    return answer;
  }

  private async waitForReply(
    asked: Question,
    signal: AbortSignal,
    recorded: Promise<unknown>,
  ): Promise<Reply> {
    const stopped = (): Reply => ({
      reason: 'stopped',
      why: `Not answered: ${signal.reason instanceof Error ? 'its asker has gone' : signal.reason}`,
    });
    if (signal.aborted) return stopped();
    if (this.adapter.instant) return this.adapter.ask(asked, signal);

    const question = this.upToDate(asked);
    const over = new AbortController();
    let submitted: Answer | undefined;
    const take = (answer: Answer) => {
      submitted = answer;
      over.abort('answered');
    };
    this.open = { question, take, recorded };
    void whenAborted(signal).then(() => over.abort(signal.reason));
    try {
      const asking = this.adapter.ask(question, over.signal);
      // The adapter has published it by now, so whoever follows the progress file finds the pending
      // file.
      if (!this.adapter.instant) this.onOpen(question);
      const reply = await asking;
      return submitted ?? (signal.aborted && !('choice' in reply) ? stopped() : reply);
    } finally {
      this.open = undefined;
    }
  }
}
