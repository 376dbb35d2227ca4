import path from 'node:path';
import pLimit from 'p-limit';
import type { Settings } from '../config/settings.js';
import { type Change, type Pin, withChangePaths } from '../core/change.js';
import type { Row } from '../core/entries.js';
import { distinctChanges, withSeenMarked } from '../core/groups.js';
import { shortHash } from '../core/hash.js';
import { memoize } from '../core/memoize.js';
import { judgeOf, type Question } from '../core/question.js';
import { redactor, redactValues } from '../core/redact.js';
import { printable } from '../core/text.js';
import { withViewPaths } from '../core/view.js';
import { ledgerFiles } from '../ledger/reader.js';
import { projectName, splitSlug } from '../report/wording.js';
import { Inbox } from '../run/inbox.js';
import { withLiveRun } from '../run/live-run.js';
import { statIfPresent } from '../system/files.js';
import { seenChanges } from '../verdicts/seen-changes.js';
import { unseenVerdicts } from '../verdicts/unseen-verdicts.js';
import { EvidenceFiles } from './evidence-files.js';
import type { AnswerReply, AnswerRequest, Item, PinnedNotes, State } from './protocol.js';
import {
  latestAnswers,
  latestRunAt,
  type StoredQuestion,
  storedQuestions,
} from './stored-questions.js';

/** The notes that are pinned to one of these changes. */
function pinsAmong(changes: readonly Change[], notes: PinnedNotes): Pin[] | undefined {
  const pins = changes.flatMap(({ id, summary }) =>
    notes[id]?.trim() ? { changeId: id, summary, note: notes[id].trim() } : [],
  );
  return pins.length > 0 ? pins : undefined;
}

function pinnedNotes({ pins }: Row): PinnedNotes | undefined {
  return pins && Object.fromEntries(pins.map(({ changeId, note }) => [changeId, printable(note)]));
}

/**
 * One sitting at the review page: the open questions, and the answers that can still be corrected.
 */
export class ReviewSession {
  readonly files: EvidenceFiles;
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
    this.project = projectName(settings.paths.root);
  }

  state(): Promise<State> {
    return this.inTurn(async () => {
      await this.look();
      const { project, reviewer, running } = this;
      const items = [...this.items.values()].map((item) => this.withSeen(item));
      const version = shortHash(
        JSON.stringify([
          running,
          items.map(({ id, answer, latest, isEarlier }) => [id, answer, latest, isEarlier]),
        ]),
      );
      return { version, project, reviewer, running, items };
    });
  }

  /** Resolves once the answer is in the ledger. */
  answer(request: AnswerRequest): Promise<AnswerReply> {
    return this.inTurn(async () => {
      await this.look();
      const reply = await this.answerOne(request);
      if ('refused' in reply || !request.group) return reply;
      const others: AnswerReply['others'] = {};
      for (const other of request.group.others)
        others[other.id] = await this.answerOne({ ...request, ...other });
      return { ...reply, others };
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => this.inbox.close());
  }

  private async answerOne({
    id,
    verdict,
    notes,
    correct,
    seen,
    pins = {},
    group,
  }: AnswerRequest): Promise<AnswerReply> {
    const item = this.items.get(id);
    const isAnswered = item ? item.answer !== undefined : this.inbox.verdictsOn(id).length > 0;
    if (!item && !isAnswered)
      return {
        refused:
          'This question is no longer open: it was answered elsewhere, or its run has moved on.',
      };
    if (isAnswered && !correct && seen === undefined && verdict !== 'I')
      return {
        refused: `This question has just been answered in another window${item?.answer?.notes ? `: ${item.answer.choice}, ${item.answer.notes}` : ''}.`,
      };
    const response = {
      ...({
        verdict,
        notes,
        by: 'person',
        reviewer: this.reviewer,
        origin: { route: 'page' },
      } as const),
      // A caller that knows of no answer has seen none.
      seen: seen ?? (correct ? undefined : ''),
      group: group?.id,
      pins: item && pinsAmong(distinctChanges([item]), pins),
    };
    const taken = await (isAnswered
      ? this.inbox.correct(id, response)
      : this.inbox.answer(id, response));
    if ('refused' in taken) return taken;
    this.answeredHere.add(id);
    if (!item) return {};
    item.answer = { choice: taken.choice, notes: taken.notes ?? '' };
    // A running run has written the row itself.
    if (!taken.rowId) await this.look();
    else this.update(item, this.inbox.verdictsOn(id)[0]);
    this.seen = undefined;
    return {
      warning: taken.warning,
      latest: seen === undefined ? undefined : (taken.rowId ?? item.latest),
    };
  }

  /**
   * Marks the changes of a deferred question that have been passed since. A running run marks its
   * own.
   */
  private withSeen(item: Item): Item {
    const row = this.stored.get(item.id)?.row;
    if (!row || !item.changes || item.answer) return item;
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
    const isKept = (id: string) =>
      this.stored.has(id) || this.answeredHere.has(id) || id === live?.id;
    this.items = new Map([...this.items].filter(([id]) => isKept(id)));
    if (live && !this.items.has(live.id)) this.items.set(live.id, this.itemOf(live, true));
    if (!hasChanged) return;
    for (const [id, { question }] of this.stored)
      if (!this.items.has(id)) this.items.set(id, this.itemOf(question, false));
    const answers = latestAnswers(this.inbox.history);
    for (const item of this.items.values())
      this.update(item, answers.get(item.id) ?? this.stored.get(item.id)?.row);
  }

  /** `row` is the item's latest answer, or its deferred row. */
  private update(item: Item, row: Row | undefined): void {
    if (!row) return;
    const { history } = this.inbox;
    const { issues, latest } = unseenVerdicts(history, row);
    const choice = (row.data as { choice?: string } | undefined)?.choice ?? row.verdict.slice(-1);
    // A task records its own choices as verdicts, so only the page that gave one knows which it
    // was.
    if (!row.open && (item.kind !== 'task' || !item.answer))
      item.answer = {
        choice,
        notes: printable(row.notes ?? ''),
        group: row.group,
        pins: pinnedNotes(row),
      };
    item.isEarlier = (!row.open && row.order < this.latestRunAt) || undefined;
    item.latest = latest?.id ?? '';
    item.lateIssues = issues
      .filter((issue) => !history.verdicts.isReplaced(issue.id))
      .map((issue) => ({
        id: issue.id,
        judge: printable(judgeOf(issue)),
        notes: issue.notes && printable(issue.notes),
      }));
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

  private itemOf(question: Question, live: boolean): Item {
    const { id, kind, choices, reason, mayJoinGroup } = question;
    // A text node keeps markup harmless, but would hide control characters and obey those that
    // reverse the text.
    const { checkId, description, scenario, why, facts, findings, earlier, changes } = redactValues(
      question,
      printable,
    );
    const views = question.views.map((view) =>
      withViewPaths({ ...view, label: printable(view.label) }, (file) =>
        this.files.offer(file, live),
      ),
    );
    return {
      ...{ id, kind, checkId, choices, scenario, reason, why, live, views, findings, facts },
      ...splitSlug(description),
      mayJoinGroup,
      changes: changes?.map((one) => withChangePaths(one, (file) => this.files.offer(file, live))),
      lateIssues: [],
      latest: '',
      earlier: earlier.map(({ verdict, at, notes, ...judge }) => ({
        verdict,
        at,
        notes,
        judge: judgeOf(judge),
      })),
      attachments: question.files.map((file) => this.files.attachment(file, live)),
    };
  }
}
