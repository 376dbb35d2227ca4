import type { Settings } from '../config/settings.js';
import { withSeenMarked } from '../core/causes.js';
import { recordedCode } from '../core/code-state.js';
import {
  deferredQuestion,
  isHumanPass,
  type Row,
  type Verdict,
  verdictOf,
} from '../core/entries.js';
import { memoize } from '../core/memoize.js';
import type { Origin } from '../core/origin.js';
import { type Answer, type Question, VERDICT_CHOICES, withPaths } from '../core/question.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import { LedgerWriter } from '../ledger/writer.js';
import { recordDeferredAnswer, refuseAsStale } from '../verdicts/deferred-answer.js';
import { recordRetirement } from '../verdicts/judge.js';
import { loadCurrentHistory } from '../verdicts/moves.js';
import {
  type Refusal,
  type Response,
  readChoice,
  readResponse,
} from '../verdicts/questions/answer.js';
import { staleCheckId, withLaterNotes } from '../verdicts/questions/answer-rules.js';
import { newQuestion, type PendingQuestion, pendingForm } from '../verdicts/questions/port.js';
import { seenChanges } from '../verdicts/seen-changes.js';
import { isSameJudge, unseenVerdicts } from '../verdicts/unseen-verdicts.js';
import { withLiveRun } from './live-run.js';
import { readRetirement } from './retire.js';

export type Given = Omit<Response, 'id' | 'checkId'> &
  Pick<Answer, 'group' | 'pins' | 'writtenAt'> & {
    origin?: Origin;
    /** The id of the latest verdict on the question that its judge was shown. Empty for none. */
    seen?: string;
  };

/** An answer that is in the ledger. `warning` is what its judge might not expect. */
export type Taken = Answer & { checkId: string; rowId?: string; warning?: string };

/** A gate's question that was answered on the spot is not kept, and so neither are its rules. */
const STRICTEST_GATE_RULES = {
  personOnly: true,
  firstHand: true,
  barred: { S: "A gate's answer can be corrected to P, N or I. To skip it, run the gate again." },
};

/**
 * Lets other processes list and answer a project's questions: a running run's, and the deferred
 * ones. It takes no lock.
 */
export class Inbox {
  private loaded: History | undefined;
  private writer: LedgerWriter | undefined;
  private readonly store: EvidenceStore;

  constructor(readonly settings: Settings) {
    this.store = new EvidenceStore(settings.paths);
  }

  get history(): History {
    this.loaded ??= loadCurrentHistory(this.settings.paths.root);
    return this.loaded;
  }

  /** The ledger file that answers go into, once there is one. */
  get ownFile(): string | undefined {
    return this.writer?.path;
  }

  /** Reads the ledger again at the next use. */
  refresh(): void {
    this.loaded = undefined;
  }

  pending(): PendingQuestion[] {
    return this.deferred().map((question) => pendingForm(question));
  }

  /**
   * The open deferred questions, with the changes marked that have been passed since they were put.
   */
  deferred(): Question[] {
    const { history, settings } = this;
    const seenOn = memoize((code) => seenChanges(history, code, settings));
    return history.openQuestions().map((row) => {
      const question = this.questionOf(row);
      const lateIssues = unseenVerdicts(history, row).issues.filter(
        ({ id }) => !history.verdicts.isReplaced(id),
      );
      const told = { ...question, earlier: [...lateIssues.map(verdictOf), ...question.earlier] };
      return question.changes ? withSeenMarked(told, seenOn(row.code)) : told;
    });
  }

  /** A deferred row's question, with its paths in this folder. */
  questionOf(row: Row): Question {
    return withPaths(deferredQuestion(row) as Question, (file) => this.store.locate(file));
  }

  /**
   * `id` is a question's id, or a check id that only one open question has. Resolves once the
   * answer is in the ledger.
   */
  async answer(id: string, response: Given): Promise<Taken | Refusal> {
    const live = await withLiveRun(this.settings, (call) => call('question'));
    const named = (question: Question) => question.id === id || question.checkId === id;
    if (live && named(live))
      return live.rules?.needsId && id !== live.id
        ? { refused: staleCheckId(live) }
        : this.submit(live, response);
    const [row, ...others] = this.history
      .openQuestions()
      .filter((open) => named(open.open as Question));
    if (others.length > 0)
      return {
        refused: `Several open questions have the check id ${id}. Use a question id from \`cabinet-verify pending\`.`,
      };
    if (row) return this.settle(row, row.open as Question, response);
    const [earlier] = this.verdictsOn(id);
    if (earlier) {
      const read = readChoice(response.verdict, VERDICT_CHOICES);
      // Two judges answered one question. An I counts whenever it comes; anything else must first
      // be shown the I.
      const judge = { by: response.by ?? 'person', reviewer: response.reviewer ?? null };
      const isSecondIssue =
        'choice' in read &&
        read.choice.value === 'I' &&
        (earlier.questionId === id || earlier.reviewer !== response.reviewer);
      const isSecondPass =
        'choice' in read &&
        isHumanPass({ verdict: `human:${read.choice.value}` as Verdict }) &&
        earlier.questionId === id &&
        this.verdictsOn(id).every((one) => isHumanPass(one) && !isSameJudge(one, judge));
      if (isSecondIssue || isSecondPass || response.seen !== undefined)
        return this.correct(id, response);
      const { issues, latest } = unseenVerdicts(this.history, earlier);
      const standing = issues.filter((issue) => !this.history.verdicts.isReplaced(issue.id));
      if (latest && standing.some(({ reviewer }) => reviewer !== response.reviewer))
        return refuseAsStale(standing, latest, response.origin ?? {});
    }
    const instead = live
      ? `The run is waiting on ${live.id} (check ${live.checkId}).`
      : '`cabinet-verify pending` lists the open ones.';
    const correcting = earlier ? ' To change its answer, add --correct.' : '';
    return { refused: `There is no open question ${id}. ${instead}${correcting}` };
  }

  /**
   * Gives another verdict on the same picture, in a new row. `id` is the question's id, or its
   * check id.
   */
  async correct(id: string, response: Given): Promise<Taken | Refusal> {
    const [earlier, ...others] = this.verdictsOn(id);
    if (!earlier)
      return {
        refused: `There is no answer to ${id} that still stands, so there is none to correct.`,
      };
    if (others.some((other) => other.scenario !== earlier.scenario)) {
      const ids = [earlier, ...others].map((row) => `${row.questionId} (${row.scenarioTitle})`);
      return {
        refused: `Several scenarios have the check id ${id}. Use a question id: ${ids.join(', ')}.`,
      };
    }
    const isGate = earlier.topic === 'gate';
    const deferred = this.history.deferred.get(earlier.answers)?.open;
    if (earlier.topic !== 'walkthrough' && !isGate && !deferred)
      return {
        refused: `The ${earlier.topic} has already acted on that answer. Run it again to be asked again.`,
      };
    const { checkId, description } = earlier;
    const rules = isGate ? STRICTEST_GATE_RULES : undefined;
    const question =
      deferred ??
      newQuestion({ kind: 'check', checkId, description, choices: VERDICT_CHOICES, rules });
    return this.settle(earlier, question, response);
  }

  /**
   * Closes the I verdicts that `id` names among `orphans`, which are those on checks that are gone.
   */
  retire(id: string, orphans: readonly Row[], response: Given): Taken | Refusal {
    const read = readRetirement(id, orphans, response, response.origin);
    if ('refused' in read) return read;
    for (const issue of read.issues)
      this.history.add(recordRetirement(this.writerFor(issue), issue, read.answer));
    return { ...read.answer, checkId: read.checkId };
  }

  close(): void {
    this.writer?.mark({ kind: 'run-end', outcome: 'passed', exitCode: 0 });
    this.writer?.close();
    this.writer = undefined;
  }

  private async submit(live: Question, response: Given): Promise<Taken | Refusal> {
    const answer = await withLiveRun(this.settings, (call) =>
      call('submit', { ...response, id: live.id }),
    );
    if (answer) return 'refused' in answer ? answer : { ...answer, checkId: live.checkId };
    return {
      refused:
        'The run ended before it confirmed the answer. `cabinet-verify report last` shows what it recorded.',
    };
  }

  /**
   * The answers that a question id or a check id names, and that nothing has corrected. Newest
   * first.
   */
  verdictsOn(id: string): Row[] {
    return this.history.verdicts
      .uncorrected()
      .filter((row) => row.questionId && (row.questionId === id || row.checkId === id))
      .sort((a, b) => byOrder(b, a));
  }

  /** `asked` is a deferred question's row, or the answer to correct. */
  async settle(asked: Row, question: Question, response: Given): Promise<Taken | Refusal> {
    const { history, store } = this;
    const answer = readResponse(
      response,
      withLaterNotes(question, asked, history.rowsOf(asked.topic)),
      response.origin,
    );
    if ('refused' in answer) return answer;
    const row = recordDeferredAnswer(
      { history, store, writer: () => this.writerFor(asked) },
      asked,
      { ...answer, group: response.group, pins: response.pins, writtenAt: response.writtenAt },
      response.seen,
    );
    if ('refused' in row) return row;
    history.add(row);
    await withLiveRun(this.settings, (call) => call('learn', row));
    return { ...answer, checkId: row.checkId, rowId: row.id, warning: this.warningOn(row) };
  }

  private warningOn(row: Row): string | undefined {
    if (row.verdict === 'human:I') return undefined;
    const issues = this.history.verdicts.on(row)?.issues.values() ?? [];
    const isOnThisCheck = (issue: Row) =>
      issue.scenario === row.scenario || row.leavesOpen?.includes(issue.id);
    return [...issues].some(
      (issue) => isOnThisCheck(issue) && !this.history.verdicts.isReplaced(issue.id),
    )
      ? `An I on ${row.checkId} still stands, so the next run asks again.`
      : undefined;
  }

  private writerFor({ gitSha, code }: Row): LedgerWriter {
    const { settings, history } = this;
    this.writer ??= new LedgerWriter(
      { command: 'answer' },
      { settings, history, code: recordedCode(gitSha, code) },
    );
    return this.writer;
  }
}
