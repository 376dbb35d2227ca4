import { type Pin, pinOn } from '../core/change.js';
import { groupBy } from '../core/collections.js';
import { isHumanPass, type Row, type Verdict, verdictOf } from '../core/entries.js';
import { LIMITS } from '../core/limits.js';
import type { Origin } from '../core/origin.js';
import { type Answer, describeVerdict, VERDICT_CHOICES } from '../core/question.js';
import { type Redact, redactor, redactValues } from '../core/redact.js';
import type { History } from '../ledger/history/history.js';
import { byOrder, latestOf } from '../ledger/order.js';
import { readLedgerFile, runFiles } from '../ledger/reader.js';
import type { Inbox } from '../run/inbox.js';
import { isSameCheck } from '../verdicts/identity.js';
import { readChoice } from '../verdicts/questions/answer.js';
import { newQuestion } from '../verdicts/questions/port.js';
import { askingRowId, isSameJudge, unseenVerdicts } from '../verdicts/unseen-verdicts.js';
import { evidenceKey, issuesAtStake, labelOf, readReference, tagOf } from './reference.js';
import type { WrittenAnswer, WrittenAnswers } from './text.js';

/** What became of one written answer. */
export type Receipt = { label: string; verdict: string } & (
  | { result: 'recorded' | 'repeated'; warning?: string }
  | { result: 'refused'; reason: string; isUnknown?: true }
);

type Judge = Pick<Answer, 'by' | 'reviewer'>;

const NOT_ASKED =
  'No question here shows what its judge saw. Its screen or steps have changed since, or the answers are for another run.';

const CHANGED_SINCE = 'Its screen has changed since this answer, so its question is still open.';

/** Records judges' written answers, each on the evidence that it names. */
export class AnswerRecorder {
  private readonly history: History;
  private readonly redact: Redact;
  /** By evidence key: the deferred questions and the verdicts. */
  private readonly rows: Map<string, Row[]>;
  private readonly open: Set<Row>;
  private overtaken: Map<string, Row[]> | undefined;
  /** The rows that were written. */
  readonly recorded: Row[] = [];

  constructor(private readonly inbox: Inbox) {
    this.history = inbox.history;
    this.redact = redactor(inbox.settings.secrets);
    this.rows = groupBy(this.history.judgedRows(), evidenceKey);
    this.open = new Set(this.history.openQuestions());
  }

  async record(text: WrittenAnswers, judge: Judge, origin: Origin): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    for (const answer of text.answers)
      receipts.push(await this.recordOne(answer, { ...judge, writtenAt: text.writtenAt }, origin));
    return receipts;
  }

  private async recordOne(
    answer: WrittenAnswer,
    judge: Judge & { writtenAt: string },
    origin: Origin,
  ): Promise<Receipt> {
    const { history } = this;
    const { key, issueTags } = readReference(answer.reference);
    const rows = this.rowsWith(key);
    const [known] = rows;
    const named = { label: known ? labelOf(known) : answer.label || key, verdict: answer.verdict };
    const refuse = (reason: string) => ({ ...named, result: 'refused', reason }) as const;
    if (!known) return { ...refuse(NOT_ASKED), isUnknown: true };
    if (Buffer.byteLength(JSON.stringify([answer.notes, answer.pins])) > LIMITS.responseBytes)
      return refuse('Its notes are larger than the limit of 64 KB. Shorten them.');

    const own = latestOf(rows.filter((row) => !row.open && isSameJudge(row, judge)));
    const unanswered = rows.findLast(
      (row) => this.open.has(row) && !history.verdicts.isAnswered(row.id),
    );
    const asked = unanswered ?? own ?? asQuestion(rows);
    const question =
      asked.open ?? history.deferred.get(asked.answers)?.open ?? plainQuestion(asked);
    const read = readChoice(answer.verdict, question.choices);
    const choice = 'choice' in read ? read.choice.value : undefined;
    const isPass = isHumanPass({ verdict: `human:${choice}` as Verdict });
    const issues = issuesAtStake(history, asked);
    const pins = pinsOn(asked, answer.pins);

    if (own) {
      const isSame = saysTheSame(
        own,
        redactValues({ choice, notes: answer.notes, pins }, this.redact),
      );
      // The same pass is news where it answers an issue, or a question that was put again.
      const isNews = isPass && (issues.length > 0 || unanswered !== undefined);
      const isLater = judge.writtenAt > (own.writtenAt ?? own.ts);
      if (isSame && !(isNews && isLater)) return { ...named, result: 'repeated' };
      // An issue counts whenever it comes, unless its judge has taken one back since.
      if (!isLater && (choice !== 'I' || own.replaces))
        return refuse(`Its judge has answered again since: ${describeVerdict(verdictOf(own))}`);
    }
    const isOwn = (issue: Row) =>
      isSameJudge(issue, judge) && rows.some(({ id }) => id === issue.id);
    const unseen = issues.filter((issue) => !issueTags.includes(tagOf(issue)) && !isOwn(issue));
    if (choice && choice !== 'I' && unseen.length > 0) return refuse(notShown(history, unseen));

    const taken = await this.inbox.settle(asked, question, {
      ...{ verdict: answer.verdict, notes: answer.notes, pins, origin, ...judge },
      seen: unseenVerdicts(history, asked).latest?.id ?? '',
    });
    if ('refused' in taken) return refuse(taken.refused);
    const row = history.verdicts.on(asked)?.verdicts.get(taken.rowId ?? '') as Row;
    this.rows.set(key, [...rows, row]);
    this.recorded.push(row);
    const isAskedAnew = (other: Row) =>
      isSameCheck(other, asked) && other.scenario === asked.scenario && evidenceKey(other) !== key;
    const stale = [...this.open].some(isAskedAnew) ? CHANGED_SINCE : undefined;
    return { ...named, result: 'recorded', warning: taken.warning ?? stale };
  }

  /** Oldest first. */
  private rowsWith(key: string): Row[] {
    return (this.rows.get(key) ?? this.overtakenQuestions().get(key) ?? []).toSorted(byOrder);
  }

  /** The history keeps only the latest question at each place. The others are still in their files. */
  private overtakenQuestions(): Map<string, Row[]> {
    const { root } = this.inbox.settings.paths;
    this.overtaken ??= groupBy(
      runFiles(root).flatMap((file) =>
        readLedgerFile(root, file).entries.filter(
          (entry): entry is Row => !entry.kind && entry.topic === 'walkthrough' && !!entry.open,
        ),
      ),
      evidenceKey,
    );
    return this.overtaken;
  }
}

function plainQuestion({ questionId, checkId, description }: Row) {
  const question = newQuestion({ kind: 'check', checkId, description, choices: VERDICT_CHOICES });
  return { ...question, id: questionId ?? question.id };
}

/**
 * The question that a second judge answers. A clone has only the first judge's sign-off, which
 * tells enough of it.
 */
function asQuestion(rows: readonly Row[]): Row {
  const latest = rows.at(-1) as Row;
  return (
    rows.findLast((row) => row.open) ?? {
      ...latest,
      id: askingRowId(latest),
      open: plainQuestion(latest),
      answers: undefined,
    }
  );
}

/** A later run may compare the same screen with another baseline. The pin is kept all the same. */
function pinsOn({ changes }: Row, pins: readonly Pin[]): Pin[] | undefined {
  const placed = pins.map((pin) => {
    const change = changes?.find(({ id }) => id === pin.changeId);
    return change ? pinOn(change, pin.note) : pin;
  });
  return placed.length > 0 ? placed : undefined;
}

function saysTheSame(row: Row, given: { choice?: string; notes: string; pins?: Pin[] }): boolean {
  const pinned = (pins: readonly Pin[] = []) =>
    JSON.stringify(pins.map(({ changeId, note }) => [changeId, note]).sort());
  const choice = (row.data as { choice?: string } | undefined)?.choice ?? row.verdict.slice(-1);
  return (
    choice === given.choice &&
    (row.notes ?? '') === given.notes.trim() &&
    pinned(row.pins) === pinned(given.pins)
  );
}

function notShown(history: History, issues: readonly Row[]): string {
  const known = history.verdicts.all().filter((row) => issues.some(({ id }) => id === row.id));
  const told = known.map((issue) => describeVerdict(verdictOf(issue))).join('; ');
  return `An issue stands that its judge was not shown${told && ` (${told})`}. To replace it, answer in a newer review file, which shows it.`;
}
