import path from 'node:path';
import type { Settings } from '../config/settings.js';
import { factLines } from '../core/fact.js';
import { shortHash } from '../core/hash.js';
import { changedView, changeOf, mainView } from '../core/published-question.js';
import { judgeOf, type Question } from '../core/question.js';
import { redactor, redactValues } from '../core/redact.js';
import { printable } from '../core/text.js';
import { withViewPaths } from '../core/view.js';
import { ledgerFiles } from '../ledger/reader.js';
import { projectName, splitSlug } from '../report/wording.js';
import { Inbox } from '../run/inbox.js';
import { statIfPresent } from '../system/files.js';
import { EvidenceFiles } from './evidence-files.js';
import type { AnswerReply, AnswerRequest, Item, State } from './protocol.js';

/** One sitting at the review page: the open questions, and those that were answered in it. */
export class ReviewSession {
  readonly files: EvidenceFiles;
  private readonly inbox: Inbox;
  private readonly project: string;
  private items = new Map<string, Item>();
  private deferred: Question[] = [];
  private ledgerStamp: string | undefined;
  private running = false;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    private readonly reviewer: string | null,
  ) {
    this.inbox = new Inbox(settings);
    this.files = new EvidenceFiles(settings.paths, redactor(settings.secrets));
    this.project = projectName(settings.paths.root);
  }

  state(): Promise<State> {
    return this.inTurn(async () => {
      await this.look();
      const { project, reviewer, running } = this;
      const items = [...this.items.values()];
      const version = shortHash(JSON.stringify([running, items.map(({ id, answer }) => [id, answer])]));
      return { version, project, reviewer, running, items };
    });
  }

  /** Resolves once the answer is in the ledger. */
  answer({ id, verdict, notes, correct }: AnswerRequest): Promise<AnswerReply> {
    return this.inTurn(async () => {
      await this.look();
      const item = this.items.get(id);
      if (!item)
        return { refused: 'This question is no longer open: it was answered elsewhere, or its run has moved on.' };
      if (item.answer && !correct) return { refused: 'This question has just been answered in another window.' };
      const response = { verdict, notes, by: 'person', reviewer: this.reviewer, origin: { route: 'page' } } as const;
      const taken = await (item.answer ? this.inbox.correct(id, response) : this.inbox.answer(id, response));
      if ('refused' in taken) return taken;
      item.answer = { choice: taken.choice, notes: taken.notes ?? '' };
      return { warning: taken.warning };
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => this.inbox.close());
  }

  /** Answers are recorded in the order in which they were given. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.last.then(work);
    this.last = turn.catch(() => {});
    return turn;
  }

  private async look(): Promise<void> {
    const run = await this.inbox.withRun(async (call) => ({ question: await call('question') }));
    this.running = run !== undefined;
    const stamp = this.stampOfLedger();
    if (stamp !== this.ledgerStamp) {
      this.inbox.refresh();
      this.deferred = this.inbox.history.openQuestions().map((row) => this.inbox.questionOf(row));
      this.ledgerStamp = stamp;
    }
    const open = [...(run?.question ? [run.question] : []), ...this.deferred];
    const ids = new Set(open.map(({ id }) => id));
    this.items = new Map([...this.items].filter(([id, item]) => item.answer || ids.has(id)));
    for (const question of open) {
      if (!this.items.has(question.id)) this.items.set(question.id, this.itemOf(question, question === run?.question));
    }
  }

  /** Changes when anyone else writes to the ledger. */
  private stampOfLedger(): string {
    const files = ledgerFiles(this.settings.paths.root).map((file) => path.join(this.settings.paths.root, file));
    return files.flatMap((file) => (file === this.inbox.ownFile ? [] : `${file} ${statIfPresent(file)?.size}`)).join();
  }

  private itemOf(question: Question, live: boolean): Item {
    const { id, kind, choices, reason } = question;
    // A text node keeps markup harmless, but would hide control characters and obey those that reverse the text.
    const { checkId, description, scenario, why, facts, findings, earlier } = redactValues(question, printable);
    const views = question.views.map((view) =>
      withViewPaths({ ...view, label: printable(view.label) }, (file) => this.files.offer(file, live)),
    );
    const pictures = views.filter((view) => view.kind === 'page' || view === mainView(views)).map((view) => view.path);
    const change = changeOf({ views, findings });
    return {
      ...{ id, kind, checkId, choices, scenario, reason, why, live, views, findings, facts, pictures },
      ...splitSlug(description),
      earlier: earlier.map(({ verdict, at, notes, ...judge }) => ({ verdict, at, notes, judge: judgeOf(judge) })),
      attachments: question.files.map((file) => this.files.attachment(file, live)),
      details: facts.flatMap(factLines),
      change: change && {
        before: change.earlierScreenshotPath,
        after: changedView(views)?.path ?? '',
        diff: change.diffPath ?? undefined,
        text: change.changedText,
      },
    };
  }
}
