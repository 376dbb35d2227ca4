import { setMaxListeners } from 'node:events';
import { appIdOf, type Settings } from '../config/settings.js';
import type { Pin } from '../core/change.js';
import type { Entry, Row, Stop } from '../core/entries.js';
import { explain, messageOf, UserError } from '../core/errors.js';
import type { Env, Host } from '../core/host.js';
import type { Origin } from '../core/origin.js';
import type { Answer, Question, Reply } from '../core/question.js';
import { type Redact, redactor, redactValues } from '../core/redact.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import type { History } from '../ledger/history/history.js';
import { loadHistory } from '../ledger/load.js';
import { describeDamage } from '../ledger/reader.js';
import { LedgerWriter, NAME_FIELDS, type RunPlan } from '../ledger/writer.js';
import { readCodeState } from '../system/fingerprint.js';
import type { Peer } from '../system/peer.js';
import { Teardown } from '../system/teardown.js';
import { Terminal } from '../system/terminal.js';
import { type Comparer, comparerIn } from '../verdicts/comparer.js';
import type { Refusal, Response } from '../verdicts/questions/answer.js';
import type { Adapter, PendingQuestion } from '../verdicts/questions/port.js';
import { QuestionQueue } from '../verdicts/questions/queue.js';
import { seenChanges, toldOfSeen } from '../verdicts/seen-changes.js';
import { chooseAdapter } from './adapters.js';
import { withAnswersApplied } from './apply-answers.js';
import { type HeldFolder, holdFolder } from './folder.js';
import type { Tally } from './outcome.js';
import { PARENT_VARIABLE, serveRelay } from './relay.js';
import { ProgressFile, writeLastRun, writeSummary } from './run-files.js';
import { type RunResults, summarizeRun } from './summarize.js';

/** What `pending`, `answer` and `review` can ask of a running run. */
export interface ControlMethods {
  pending(): PendingQuestion[];
  question(): Question | undefined;
  submit(response: Response & { origin?: Origin; pins?: Pin[] }): Promise<Answer | Refusal>;
  /**
   * A verdict that was recorded from outside. If it corrects one of this run's, the outcome follows
   * it.
   */
  learn(row: Row): void;
}

/**
 * One run of any command. It owns the run's ledger file, the question queue, the terminal and the
 * folder's lock.
 */
export class Run {
  readonly terminal: Terminal;
  readonly redact: Redact;
  readonly store: EvidenceStore;
  comparer: Comparer;
  /** Undone when the run ends, before its last line is written. */
  readonly teardown = new Teardown();
  stopReason: Stop | undefined;
  /** Called before each question is put. What it returns is called once that question is over. */
  onAsk: (() => () => void) | undefined;
  private readonly stopping = new AbortController();
  private readonly entryListeners: ((entry: Entry) => void)[] = [];
  private readonly learnListeners = new Set<(row: Row) => void>();
  private readonly queue: QuestionQueue;
  private writer: LedgerWriter | undefined;
  private progress: ProgressFile | undefined;
  private loadedHistory: History | undefined;

  private constructor(
    /** Replaced once, before the run begins, if the app has to take another port. */
    public settings: Settings,
    readonly host: Host,
    /** Questions are left open, never waited for. */
    readonly defers: boolean,
    readonly folder: HeldFolder,
  ) {
    this.terminal = new Terminal(host.stderr, host.env);
    this.redact = redactor(settings.secrets);
    this.store = new EvidenceStore(settings.paths);
    this.comparer = comparerIn(this.store);
    this.queue = this.newQueue(folder.parent?.adapter);
    folder.onPeer((peer) => this.servePeer(peer));
    setMaxListeners(0, this.stopping.signal);
  }

  /**
   * Takes the folder's lock, or joins the run that started this process. Nothing is recorded until
   * `begin`.
   */
  static async open(settings: Settings, host: Host, { defer = false } = {}): Promise<Run> {
    if (defer && settings.smoke) {
      throw new UserError(
        '--defer cannot be combined with a smoke run. Unset CABINET_VERIFY_AUTO_SKIP_HUMAN, or drop --defer.',
      );
    }
    const folder = await holdFolder(settings.paths, host.env);
    return new Run(settings, host, defer || Boolean(folder.parent?.defers), folder);
  }

  /** Started by another run in the same folder, and asking through it. */
  get nested(): boolean {
    return this.folder.parent !== undefined;
  }

  get stopped(): AbortSignal {
    return this.stopping.signal;
  }

  get history(): History {
    this.loadedHistory ??= loadHistory(this.settings.paths.root);
    return this.loadedHistory;
  }

  get ledger(): LedgerWriter {
    if (!this.writer) throw new Error('the run has not begun');
    return this.writer;
  }

  /**
   * The environment for commands that this run starts, so that a cabinet-verify among them joins
   * it.
   */
  get childEnv(): Env {
    return this.nested
      ? { ...this.host.env }
      : { ...this.host.env, [PARENT_VARIABLE]: this.folder.address };
  }

  /** Opens the ledger file. */
  begin(plan: RunPlan): void {
    const { settings, history } = this;
    for (const damage of history.damage) this.terminal.warn(describeDamage(damage));
    const code = readCodeState(settings.paths.root);
    this.writer = new LedgerWriter(
      {
        smoke: settings.smoke,
        app: plan.command === 'run' ? appIdOf(settings) : undefined,
        ...plan,
      },
      { settings, history, code, onEntry: (entry) => this.announce(entry) },
    );
    if (!this.nested) this.progress = new ProgressFile(settings.paths.progress);
    for (const entry of this.writer.entries) this.announce(entry);
  }

  /** Reads the ledger and the work tree again, after a command that may have changed them. */
  refresh(): void {
    this.loadedHistory = undefined;
    this.ledger.catchUp(this.history.latestOrder);
    this.ledger.code = readCodeState(this.settings.paths.root);
  }

  onEntry(listener: (entry: Entry) => void): void {
    this.entryListeners.push(listener);
  }

  onLearn(listener: (row: Row) => void): () => void {
    this.learnListeners.add(listener);
    return () => this.learnListeners.delete(listener);
  }

  /** Asks through the port. `record` gets the reply before the judge is told that it was taken. */
  ask<T>(
    question: Question,
    record: (reply: Reply) => T | Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const either = signal ? AbortSignal.any([this.stopped, signal]) : this.stopped;
    const onOver = this.onAsk?.();
    return this.queue
      .ask(redactValues(question, this.redact, NAME_FIELDS), either, record)
      .finally(onOver);
  }

  /** Ends the run early. The first reason stands. */
  stop(reason: Stop): void {
    this.stopReason ??= { ...reason, message: this.redact(reason.message) };
    this.stopping.abort(this.stopReason.message);
  }

  /** Ends the run because of an error. A bug of ours keeps its stack. */
  fail(error: unknown): void {
    const forUser = explain(error);
    this.stop({
      cause: forUser ? 'could-not-run' : 'fault',
      message: forUser ?? (error as Error)?.stack ?? messageOf(error),
    });
  }

  /** Tears down, closes the ledger and frees the folder. Undefined if the run never began. */
  async finish(tally?: Tally): Promise<RunResults | undefined> {
    this.stopping.abort('The run ended.');
    await this.teardown.run((error) => this.fail(error));
    try {
      await this.queue.drained();
      return this.writer && this.closeLedger(this.writer, tally);
    } finally {
      await this.folder.release();
    }
  }

  /** Resolves once every question asked so far has its row. */
  questionsOver(): Promise<void> {
    return this.queue.drained();
  }

  private closeLedger(writer: LedgerWriter, tally: Tally | undefined): RunResults {
    const results = summarizeRun(withAnswersApplied(writer.entries, this.history), {
      stop: this.stopReason,
      tally,
    });
    try {
      writer.mark({
        kind: 'run-end',
        outcome: results.outcome,
        exitCode: results.exitCode,
        stop: results.stop,
      });
      writeSummary(results, writer.path);
      if (results.start.command === 'run' && !this.nested)
        writeLastRun(this.settings.paths, results);
      this.progress?.end(results);
      return results;
    } catch (error) {
      this.fail(error);
      return summarizeRun(
        writer.entries.filter((entry) => entry.kind !== 'run-end'),
        { stop: this.stopReason, tally },
      );
    } finally {
      writer.close();
    }
  }

  private announce(entry: Entry): void {
    this.history.add(entry);
    this.progress?.entry(entry);
    for (const listener of this.entryListeners) listener(entry);
  }

  private servePeer(peer: Peer): void {
    peer.serve<ControlMethods>({
      pending: () => this.queue.pending(),
      question: () => this.queue.current(),
      submit: ({ origin, pins, ...response }) => this.queue.submit(response, origin, pins),
      learn: (row) => {
        this.history.add(row);
        this.writer?.catchUp(row.order);
        for (const listener of this.learnListeners) listener(row);
      },
    });
    serveRelay(peer, (question, record, signal) => this.ask(question, record, signal), this.defers);
  }

  private newQueue(relay?: Adapter): QuestionQueue {
    const publish = (question: Question) => this.progress?.question(question);
    const upToDate = (question: Question) =>
      question.changes
        ? toldOfSeen(
            question,
            seenChanges(this.history, this.ledger.code.fingerprint, this.settings),
          )
        : question;
    return new QuestionQueue(chooseAdapter(this, { relay, onRefusal: publish }), publish, upToDate);
  }
}
