import path from 'node:path';
import { type Refusal, type Response, readResponse } from '../ask/answer.js';
import { type PendingQuestion, pendingForm } from '../ask/port.js';
import type { Settings } from '../config/settings.js';
import type { Row } from '../core/entries.js';
import { type Answer, type Question, withPaths } from '../core/question.js';
import { redactor } from '../core/redact.js';
import type { History } from '../ledger/history.js';
import { loadHistory } from '../ledger/load.js';
import { LedgerWriter } from '../ledger/writer.js';
import { ChannelClosed, connect, type Peer } from '../system/channel.js';
import { liveHolder } from '../system/lock.js';
import { answeredFields } from './judge.js';
import type { ControlMethods } from './run.js';

type Call = ReturnType<typeof Peer.prototype.remote<ControlMethods>>;

/** The questions of a project, for those who are not the run: the live one, and the deferred ones. It takes no lock. */
export class Inbox {
  private loaded: History | undefined;
  private writer: LedgerWriter | undefined;

  constructor(private readonly settings: Settings) {}

  get history(): History {
    this.loaded ??= loadHistory(this.settings.paths.root);
    return this.loaded;
  }

  /** Reads the ledger again at the next use. */
  refresh(): void {
    this.loaded = undefined;
  }

  /** Calls the running run. Undefined when there is none. */
  async withRun<T>(use: (call: Call) => Promise<T>): Promise<T | undefined> {
    const holder = liveHolder(this.settings.paths.lock);
    const peer = holder && (await connect(holder.address));
    try {
      return await (peer && use(peer.remote<ControlMethods>()));
    } catch (error) {
      if (error instanceof ChannelClosed) return undefined;
      throw error;
    } finally {
      peer?.close();
    }
  }

  /** A running run's question; with no run, the deferred ones. */
  async pending(): Promise<{ running: boolean; questions: PendingQuestion[] }> {
    const live = await this.withRun((call) => call('pending'));
    if (live) return { running: true, questions: live };
    return { running: false, questions: this.history.openQuestions().map((row) => pendingForm(this.questionOf(row))) };
  }

  /** A deferred row's question, with its paths in this folder. */
  questionOf(row: Row): Question {
    return withPaths(row.open as Question, (file) => path.resolve(this.settings.paths.root, file));
  }

  /** `id` is a question's id, or a check id that only one open question has. Resolves once the answer is in the ledger. */
  async answer(
    id: string,
    response: Omit<Response, 'id' | 'checkId'>,
  ): Promise<(Answer & { checkId: string }) | Refusal> {
    const live = await this.withRun((call) => call('question'));
    const named = (question: Question) => question.id === id || question.checkId === id;
    if (live && named(live)) {
      const answer = await this.withRun((call) => call('submit', { ...response, id: live.id }));
      if (!answer)
        return {
          refused: 'The run ended before it confirmed the answer. `cabinet-verify report last` shows what it recorded.',
        };
      return 'refused' in answer ? answer : { ...answer, checkId: live.checkId };
    }
    const [row, ...others] = this.history.openQuestions().filter((open) => named(open.open as Question));
    if (others.length > 0)
      return {
        refused: `Several open questions have the check id ${id}. Use a question id from \`cabinet-verify pending\`.`,
      };
    if (row) return this.settle(row, response);
    const instead = live
      ? `The run is waiting on ${live.id} (check ${live.checkId}).`
      : '`cabinet-verify pending` lists the open ones.';
    return { refused: `There is no open question ${id}. ${instead}` };
  }

  /** Records a verdict on a deferred row: on its picture and its code, whatever has changed since. */
  settle(deferred: Row, response: Omit<Response, 'id' | 'checkId'>): (Answer & { checkId: string }) | Refusal {
    const answer = readResponse(response, deferred.open as Question);
    if ('refused' in answer) return answer;
    const held = this.history.check(deferred.scenarioFile, deferred.checkId);
    const known = [...(held?.issues.values() ?? []), ...(held?.legacy.values() ?? [])];
    const shownIssues = known.filter((issue) => deferred.leavesOpen?.includes(issue.id));
    const { v, runId, ts, order, id, runStartedAt, source, kind, open, ...same } = deferred;
    const screenshotPath = this.questionOf(deferred).screenshotPath;
    const writer = this.writerFor(deferred);
    writer.catchUp(this.history.latestOrder);
    const row = writer.record({
      ...same,
      screenshotPath,
      durationMs: 0,
      answers: id,
      ...answeredFields(answer, shownIssues),
    });
    this.history.add(row, writer.path);
    return { ...answer, checkId: row.checkId };
  }

  close(): void {
    this.writer?.mark({ kind: 'run-end', outcome: 'passed', exitCode: 0 });
    this.writer?.close();
    this.writer = undefined;
  }

  private writerFor({ gitSha, code }: Row): LedgerWriter {
    this.writer ??= new LedgerWriter(
      { command: 'answer' },
      {
        folder: this.settings.paths.reports,
        code: { gitSha, fingerprint: code, inGit: gitSha !== 'unknown', clean: false },
        redact: redactor(this.settings.secrets),
        afterOrder: this.history.latestOrder,
      },
    );
    return this.writer;
  }
}
