import path from 'node:path';
import pLimit from 'p-limit';
import type { Settings } from '../config/settings.js';
import { withSeenMarked } from '../core/causes.js';
import { type Change, type Pin, pinOn } from '../core/change.js';
import type { Row } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import { LIMITS } from '../core/limits.js';
import { memoize } from '../core/memoize.js';
import { judgeOf } from '../core/question.js';
import { redactor } from '../core/redact.js';
import { byOrder } from '../ledger/order.js';
import { ledgerFiles } from '../ledger/reader.js';
import { projectName } from '../report/wording.js';
import { Inbox, type Taken } from '../run/inbox.js';
import { withLiveRun } from '../run/live-run.js';
import { statIfPresent } from '../system/files.js';
import type { Refusal } from '../verdicts/questions/answer.js';
import { seenChanges } from '../verdicts/seen-changes.js';
import { unseenVerdicts } from '../verdicts/unseen-verdicts.js';
import { DraftFile } from './draft-file.js';
import { EvidenceFiles } from './evidence-files.js';
import { givenVerdict, itemOf, withDistinctPlaces } from './items.js';
import type { AnswerPart, AnswerReply, AnswerRequest, Item, State } from './protocol.js';
import {
  answersByQuestion,
  latestRunAt,
  type StoredQuestion,
  storedQuestions,
} from './stored-questions.js';

/** The notes that are pinned to one of these changes. */
function pinsAmong(changes: readonly Change[], notes: AnswerPart['pins']): Pin[] | undefined {
  const pins = Object.entries(notes).flatMap(([id, note]) => {
    const change = changes.find((one) => one.id === id);
    return change && note.trim() ? pinOn(change, note.trim()) : [];
  });
  return pins.length > 0 ? pins : undefined;
}

/**
 * One sitting at the review page: the open questions, and the answers that can still be corrected.
 */
export class ReviewSession {
  readonly files: EvidenceFiles;
  readonly drafts: DraftFile;
  private readonly inbox: Inbox;
  private readonly project: string;
  private items = new Map<string, Item>();
  private stored = new Map<string, StoredQuestion>();
  /** The ids of the questions that were answered through this server. */
  readonly answeredHere = new Set<string>();
  private seen: ((code: string) => Set<string>) | undefined;
  /** Where in the ledger's order the latest run began. */
  private latestRunAt = 0;
  private ledgerStamp: string | undefined;
  private running = false;
  /** Answers are recorded in the order in which they were given. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly settings: Settings,
    private readonly reviewer: string | null,
  ) {
    this.inbox = new Inbox(settings);
    this.files = new EvidenceFiles(settings.paths, redactor(settings.secrets));
    this.drafts = new DraftFile(settings.paths, reviewer);
    this.project = projectName(settings.paths.root);
  }

  state(): Promise<State> {
    return this.inTurn(async () => {
      await this.look();
      const { project, reviewer, running } = this;
      const items = withDistinctPlaces([...this.items.values()].map((item) => this.withSeen(item)));
      const version = shortHash(
        JSON.stringify([
          running,
          items.map(({ id, verdicts, latest, isEarlier }) => [id, verdicts, latest, isEarlier]),
        ]),
      );
      return { version, project, reviewer, running, items };
    });
  }

  /** Resolves once the answer is in the ledger. */
  answer(request: AnswerRequest): Promise<AnswerReply> {
    return this.inTurn(async () => {
      await this.look();
      const reply: AnswerReply = { refused: {} };
      for (const part of request.questions) {
        const taken = await this.answerOne(request, part);
        if ('refused' in taken) reply.refused[part.id] = taken.refused;
        else reply.warning ??= taken.warning;
      }
      return reply;
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => this.inbox.close());
  }

  private async answerOne(
    { verdict, group }: AnswerRequest,
    { id, notes, pins, seen }: AnswerPart,
  ): Promise<Taken | Refusal> {
    const { inbox, reviewer } = this;
    if (Buffer.byteLength(notes + Object.values(pins).join('')) > LIMITS.responseBytes)
      return { refused: 'The answer is larger than the limit of 64 KB. Shorten the note.' };
    const item = this.items.get(id);
    const isAnswered = item ? !item.isOpen : inbox.verdictsOn(id).length > 0;
    if (!item && !isAnswered)
      return {
        refused:
          'This question is no longer open: it was answered elsewhere, or its run has moved on.',
      };
    const response = {
      ...({ verdict, notes, by: 'person', reviewer, origin: { route: 'page' } } as const),
      ...{ seen, group, pins: pinsAmong(item?.changes ?? [], pins) },
    };
    const taken = await (isAnswered ? inbox.correct(id, response) : inbox.answer(id, response));
    if ('refused' in taken) return taken;
    this.answeredHere.add(id);
    this.seen = undefined;
    if (!item) return taken;
    item.isOpen = false;
    item.verdicts = [
      {
        ...{ choice: taken.choice, judge: judgeOf(taken), notes: taken.notes ?? '', pins: [] },
        ...{ isOwn: true, order: Date.now() },
      },
    ];
    // A running run has written the row itself.
    if (!taken.rowId) await this.look();
    else this.update(item, inbox.verdictsOn(id).reverse());
    return taken;
  }

  /**
   * Marks the changes of a deferred question that have been passed since. A running run marks its
   * own.
   */
  private withSeen(item: Item): Item {
    const row = this.stored.get(item.id)?.row;
    if (!row || !item.changes || !item.isOpen) return item;
    this.seen ??= memoize((code) => seenChanges(this.inbox.history, code, this.settings));
    return withSeenMarked(item, this.seen(row.code));
  }

  private async look(): Promise<void> {
    const run = await withLiveRun(this.settings, async (call) => ({
      question: await call('question'),
    }));
    this.running = run !== undefined;
    const stamp = this.stampOfLedger();
    const hasChanged = stamp !== this.ledgerStamp;
    if (hasChanged) {
      this.inbox.refresh();
      this.stored = storedQuestions(this.inbox);
      this.ledgerStamp = stamp;
      this.seen = undefined;
      this.latestRunAt = latestRunAt(this.inbox.history);
    }
    const live = run?.question;
    // A task's or a critique's answer cannot be corrected, and stays only to show that it was given.
    const isKept = ({ id, kind, isEarlier }: Item) =>
      this.stored.has(id) ||
      id === live?.id ||
      (this.answeredHere.has(id) && (kind !== 'check' || !isEarlier));
    if (live && !this.items.has(live.id))
      this.items.set(live.id, itemOf(live, undefined, this.files));
    if (hasChanged) {
      for (const [id, { question, row }] of this.stored)
        if (!this.items.has(id)) this.items.set(id, itemOf(question, row, this.files));
      const answers = answersByQuestion(this.inbox.history);
      for (const item of this.items.values()) this.update(item, answers.get(item.id) ?? []);
    }
    this.items = new Map([...this.items].filter(([, item]) => isKept(item)));
  }

  /** `answers` are those that nobody has corrected, oldest first. */
  private update(item: Item, answers: readonly Row[]): void {
    const row = answers.at(-1) ?? this.stored.get(item.id)?.row;
    if (!row) return;
    const { history } = this.inbox;
    const { issues, latest } = unseenVerdicts(history, row);
    const standing = new Map([...issues, ...answers].map((one) => [one.id, one]));
    // A task records its own choices as verdicts, so only the page that gave one knows which it
    // was.
    if (item.kind !== 'task' || item.isOpen)
      item.verdicts = [...standing.values()]
        .filter(({ id }) => !history.verdicts.isReplaced(id))
        .sort(byOrder)
        .map((one) => givenVerdict(one, this.reviewer));
    item.isOpen = row.open !== undefined;
    item.isEarlier = (!row.open && row.order < this.latestRunAt) || undefined;
    item.latest = latest?.id ?? '';
  }

  /** Changes when anyone else writes to the ledger. */
  private stampOfLedger(): string {
    const files = ledgerFiles(this.settings.paths.root).map((file) =>
      path.join(this.settings.paths.root, file),
    );
    return files
      .flatMap((file) =>
        file === this.inbox.ownFile ? [] : `${file} ${statIfPresent(file)?.size}`,
      )
      .join();
  }
}
