import type { Settings } from '../config/settings.js';
import { recordedCode } from '../core/code-state.js';
import type { Verdict } from '../core/entries.js';
import { isHumanPass, type Row } from '../core/entries.js';
import { storedFilesOf } from '../core/evidence.js';
import type { Origin } from '../core/origin.js';
import { type Answer, type Question, VERDICT_CHOICES, withPaths } from '../core/question.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { byOrder, type History } from '../ledger/history.js';
import type { RowBase } from '../ledger/writer.js';
import { LedgerWriter } from '../ledger/writer.js';
import { ChannelClosed, connect, type Peer } from '../system/channel.js';
import { liveHolder } from '../system/lock.js';
import { recordAnswer } from '../verdicts/judge.js';
import { loadCurrentHistory } from '../verdicts/moves.js';
import { type Refusal, type Response, readResponse } from '../verdicts/questions/answer.js';
import { withLaterNotes } from '../verdicts/questions/answer-rules.js';
import { newQuestion, type PendingQuestion, pendingForm } from '../verdicts/questions/port.js';
import type { ControlMethods } from './run.js';

type Call = ReturnType<typeof Peer.prototype.remote<ControlMethods>>;
type Given = Omit<Response, 'id' | 'checkId'> & { origin?: Origin };

/** An answer that is in the ledger. `warning` is what its judge might not expect. */
export type Taken = Answer & { checkId: string; warning?: string };

/** Lets other processes list and answer a project's questions: a running run's, and the deferred ones. It takes no lock. */
export class Inbox {
  private loaded: History | undefined;
  private writer: LedgerWriter | undefined;
  private readonly store: EvidenceStore;

  constructor(private readonly settings: Settings) {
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
    return withPaths(row.open as Question, (file) => this.store.locate(file));
  }

  /** `id` is a question's id, or a check id that only one open question has. Resolves once the answer is in the ledger. */
  async answer(id: string, response: Given): Promise<Taken | Refusal> {
    const live = await this.withRun((call) => call('question'));
    const named = (question: Question) => question.id === id || question.checkId === id;
    if (live && named(live)) return this.submit(live, response);
    const [row, ...others] = this.history.openQuestions().filter((open) => named(open.open as Question));
    if (others.length > 0)
      return {
        refused: `Several open questions have the check id ${id}. Use a question id from \`cabinet-verify pending\`.`,
      };
    if (row) return this.settle(row, row.open as Question, response);
    const instead = live
      ? `The run is waiting on ${live.id} (check ${live.checkId}).`
      : '`cabinet-verify pending` lists the open ones.';
    const correcting = this.verdictsOn(id).length > 0 ? ' To change its answer, add --correct.' : '';
    return { refused: `There is no open question ${id}. ${instead}${correcting}` };
  }

  /** Gives another verdict on the same picture, in a new row. `id` is the question's id, or its check id. */
  async correct(id: string, response: Given): Promise<Taken | Refusal> {
    const [earlier, ...others] = this.verdictsOn(id);
    if (!earlier) return { refused: `There is no answer to ${id} that still stands, so there is none to correct.` };
    if (others.some((other) => other.scenario !== earlier.scenario)) {
      const ids = [earlier, ...others].map((row) => `${row.questionId} (${row.scenarioTitle})`);
      return { refused: `Several scenarios have the check id ${id}. Use a question id: ${ids.join(', ')}.` };
    }
    const isWalkthrough = earlier.topic === 'walkthrough';
    const deferred = this.history.deferredRow(earlier.answers)?.open;
    if (!isWalkthrough && !deferred)
      return { refused: `The ${earlier.topic} has already acted on that answer. Run it again to be asked again.` };
    const { checkId, description } = earlier;
    const question = deferred ?? newQuestion({ kind: 'check', checkId, description, choices: VERDICT_CHOICES });
    return this.settle(earlier, question, response);
  }

  close(): void {
    this.writer?.mark({ kind: 'run-end', outcome: 'passed', exitCode: 0 });
    this.writer?.close();
    this.writer = undefined;
  }

  private async submit(live: Question, response: Given): Promise<Taken | Refusal> {
    const answer = await this.withRun((call) => call('submit', { ...response, id: live.id }));
    if (answer) return 'refused' in answer ? answer : { ...answer, checkId: live.checkId };
    return {
      refused: 'The run ended before it confirmed the answer. `cabinet-verify report last` shows what it recorded.',
    };
  }

  /** The latest verdicts that a question id or a check id names, newest first. */
  private verdictsOn(id: string): Row[] {
    return [...this.history.allChecks()]
      .flatMap((check) => [...check.verdicts.values()])
      .filter((row) => row.questionId && (row.questionId === id || row.checkId === id))
      .sort((a, b) => byOrder(b, a));
  }

  /** The I verdicts that a row's question showed, and the row itself if it is one. */
  private issuesShownWith(asked: Row): Row[] {
    const held = this.history.check(asked.scenarioFile, asked.checkId);
    const shown = [...(asked.leavesOpen ?? []), ...(asked.replaces ?? []), asked.id];
    const known = [...(held?.issues.values() ?? []), ...(held?.legacy.values() ?? [])];
    return known.filter((issue) => shown.includes(issue.id));
  }

  /** Records a verdict in place of a deferred row or an earlier answer: on its picture and code, whatever changed since. */
  private async settle(asked: Row, question: Question, response: Given): Promise<Taken | Refusal> {
    const answer = readResponse(
      response,
      withLaterNotes(question, asked, this.history.rowsOf(asked.topic)),
      response.origin,
    );
    if ('refused' in answer) return answer;
    const isVerdict = VERDICT_CHOICES.some(({ value }) => value === answer.choice);
    // A choice of the question's own neither passes nor fails by itself: its asker reads it from `data`.
    const given = isVerdict ? answer : { ...answer, choice: 'S' };
    const refused = this.objectionTo(asked, { verdict: `human:${given.choice}` as Verdict, by: given.by });
    if (refused) return { refused };

    const { v, runId, ts, order, id, runStartedAt, source, kind, open, ...same } = asked;
    const picture = asked.evidence?.pictures[0];
    const writer = this.writerFor(asked);
    writer.catchUp(this.history.latestOrder);
    const draft = {
      ...same,
      questionId: open?.id ?? asked.questionId,
      screenshotPath: picture ? this.store.pathOf(picture) : asked.screenshotPath,
      durationMs: 0,
      answers: asked.answers ?? id,
      corrects: open ? undefined : id,
      data: isVerdict ? asked.data : { ...asked.data, choice: answer.choice },
    } as RowBase;
    const row = recordAnswer(writer, draft, given, this.issuesShownWith(asked));
    this.history.add(row);
    await this.withRun((call) => call('learn', row));
    return { ...answer, checkId: row.checkId, warning: this.warningOn(row) };
  }

  private objectionTo(asked: Row, given: Pick<Row, 'verdict' | 'by'>): string | undefined {
    if (asked.by === 'person' && given.by === 'agent') return "An agent cannot correct a person's verdict.";
    if (asked.verdict === 'human:I' && asked.policy?.issueIsFinal) return asked.policy.issueIsFinal;
    if (asked.verdict === 'human:I' && given.verdict === 'human:S')
      return 'Only a pass takes back an I. Answer P or N, or leave the I as it is.';
    if (isHumanPass(given) && storedFilesOf(asked.evidence).some(({ hash, kind }) => !this.store.read(hash, kind)))
      return 'Its picture is missing or damaged, so nobody can pass it. Run it again with `cabinet-verify run --defer`.';
    return undefined;
  }

  private warningOn(row: Row): string | undefined {
    if (row.verdict === 'human:I') return undefined;
    const issues = this.history.check(row.scenarioFile, row.checkId)?.issues.values() ?? [];
    const isOnThisCheck = (issue: Row) => issue.scenario === row.scenario || row.leavesOpen?.includes(issue.id);
    return [...issues].some((issue) => isOnThisCheck(issue) && !this.history.replaced.has(issue.id))
      ? `An I on ${row.checkId} still stands, so the next run asks again.`
      : undefined;
  }

  private writerFor({ gitSha, code }: Row): LedgerWriter {
    const { settings, history } = this;
    this.writer ??= new LedgerWriter({ command: 'answer' }, { settings, history, code: recordedCode(gitSha, code) });
    return this.writer;
  }
}
