import { isHumanPass, isRealVerdict, type Row } from '../../core/entries.js';
import type { AnswerRules } from '../../core/question.js';
import { plural } from '../../core/text.js';
import type { History } from '../../ledger/history/history.js';
import { brokenRule, notesBeside } from '../../verdicts/questions/answer-rules.js';
import type { Item, Phase, Subject } from './phases.js';
import { carriedTo, type Hashes } from './reach.js';
import { hashOf, rowsOfTask } from './rows.js';
import { type CritiqueRow, isCritiqueRow } from './skips.js';

/** At this many issues in one phase, a person must look at the approach. */
const HALT_AT = 5;

interface Issue {
  row: Row;
  /** It has passed since, on other code. */
  fixed: boolean;
}

export interface PhaseStatus {
  phase: Phase;
  /** `stale`: it has answers, but all for other code. */
  status: 'passed' | 'failed' | 'halted' | 'skipped' | 'incomplete' | 'stale' | 'not-started';
  /** Why, in a line. */
  detail: string;
  /** The answers that hold, by item id. */
  answers: Map<string, Row>;
  /** The items that have none. */
  open: Item[];
  /** Every issue that the phase has found, on any code. */
  issues: Issue[];
  /** Every skip of the phase, on any code. */
  skips: CritiqueRow[];
  /** Post-code passed on earlier code, and holds while the issues of post-test are fixed. */
  carried?: boolean;
}

export interface CritiqueStatus extends Record<Phase, PhaseStatus> {
  /** The latest run of the tests on this code. */
  tests: Row | undefined;
  /** The tests ran on other code after post-test had found an issue. */
  testsRanAgain: boolean;
}

const isIssue = (row: Row) => row.verdict === 'human:I';

/** The verdicts that an item cannot take, given the phase's other answers. */
export function barredFor(
  item: Item,
  items: readonly Item[],
  { answers, issues }: Pick<PhaseStatus, 'answers' | 'issues'>,
): AnswerRules['barred'] {
  if (item.severity === 'CRITICAL')
    return {
      S: `${item.id} is CRITICAL, so it cannot be skipped. Check it, and answer P, I or N.`,
    };
  if (issues.some(({ row, fixed }) => row.checkId === item.id && !fixed))
    return {
      S: `${item.id} had an issue, and a skip cannot clear it. Answer P if it is fixed, else I.`,
    };
  const allSkipped = items.every(
    ({ id }) => id === item.id || answers.get(id)?.verdict === 'human:S',
  );
  return allSkipped
    ? { S: 'A phase in which every item is skipped has checked nothing. Answer P, I or N.' }
    : undefined;
}

/** What the ledger holds on one phase of one task. */
class PhaseRows {
  readonly verdicts: Row[];
  readonly issues: Issue[];
  private readonly own: CritiqueRow[];

  constructor(
    private readonly all: readonly CritiqueRow[],
    private readonly phase: Phase,
    private readonly items: readonly Item[],
    /** Answers up to this order may have been overturned by a line that is unreadable. */
    private readonly doubtedUpTo: number,
  ) {
    this.own = all.filter((row) => row.data.phase === phase);
    this.verdicts = this.own.filter((row) => isCritiqueRow(row, 'item') && isRealVerdict(row));
    const mends = (issue: Row, row: Row) =>
      row.checkId === issue.checkId &&
      row.order > issue.order &&
      row.code !== issue.code &&
      isHumanPass(row);
    this.issues = this.verdicts
      .filter(isIssue)
      .map((row) => ({ row, fixed: this.verdicts.some((later) => mends(row, later)) }));
  }

  on(code: string): PhaseStatus {
    const answers = this.answersOn(code);
    const open = this.items.filter(({ id }) => !answers.has(id));
    const skips = this.own.filter((row) => isCritiqueRow(row, 'skip'));
    const facts = { phase: this.phase, answers, open, issues: this.issues, skips };
    const found = this.issues.filter(({ row }) => row.code === code);
    const unheeded = this.issuesSinceReconsidered();
    const isSettled = open.length === 0 && found.length === 0 && unheeded < HALT_AT;
    const skip = skips.findLast((row) => row.code === code);

    if (isSettled)
      return {
        ...facts,
        status: 'passed',
        detail: `${plural(answers.size, 'item')} answered on this code.`,
      };
    if (skip && skip.order > (this.verdicts.at(-1)?.order ?? 0))
      return {
        ...facts,
        status: 'skipped',
        detail: 'Skipped with --skip-critique, so this code has not been reviewed.',
      };
    if (unheeded >= HALT_AT)
      return {
        ...facts,
        status: 'halted',
        detail: `Halted at ${unheeded} issues. A person must reconsider the approach.`,
      };
    if (found.length > 0)
      return {
        ...facts,
        status: 'failed',
        detail: `${plural(found.length, 'issue')} found. Change the code, and the phase starts again.`,
      };
    if (answers.size > 0 || this.own.some((row) => row.code === code && isCritiqueRow(row, 'item')))
      return {
        ...facts,
        status: 'incomplete',
        detail: `${open.length} of ${plural(this.items.length, 'item')} unanswered.`,
      };
    return this.verdicts.length + skips.length > 0
      ? {
          ...facts,
          status: 'stale',
          detail: 'The code has changed since, so the phase starts again.',
        }
      : { ...facts, status: 'not-started', detail: 'No item has been answered yet.' };
  }

  private issuesSinceReconsidered(): number {
    const reconsidered = this.own.findLast(
      (row) => isCritiqueRow(row, 'halt') && row.by === 'person' && isHumanPass(row),
    );
    return this.issues.filter(({ row }) => row.order > (reconsidered?.order ?? 0)).length;
  }

  /**
   * Answers can be given side by side, so the rules that depend on other answers are checked again
   * here.
   */
  private answersOn(code: string): Map<string, Row> {
    // Going back to code that once passed does not undo an issue that was found since.
    const restartedAt = Math.max(
      this.doubtedUpTo,
      this.issues.findLast(({ row }) => row.code !== code)?.row.order ?? 0,
    );
    const given = this.verdicts.filter(
      (row) => row.code === code && (row.order > restartedAt || isIssue(row)),
    );
    const answers = new Map<string, Row>();
    for (const item of this.items) {
      const rows = given.filter((row) => row.checkId === item.id && row.pathHash === hashOf(item));
      const row = rows.find(isIssue) ?? rows.at(-1);
      if (!row) continue;
      const rules = {
        barred: barredFor(item, this.items, { answers, issues: this.issues }),
        notesInUse: notesBeside(
          row,
          this.latestAnswers(code).filter((other) => other.order < row.order),
        ),
      };
      const answer = {
        choice: row.verdict.replace('human:', ''),
        notes: row.notes,
        by: 'person',
      } as const;
      if (isIssue(row) || !brokenRule(rules, answer)) answers.set(item.id, row);
    }
    return answers;
  }

  /** Of both phases. */
  private latestAnswers(code: string): Row[] {
    const rows = this.all.filter((row) => row.code === code && isRealVerdict(row));
    return [...new Map(rows.map((row) => [row.checkId, row])).values()];
  }
}

/**
 * A fix for a post-test issue goes on with post-test, so the pass of post-code lasts until
 * post-test has passed.
 */
function carriedPostCode(
  postCode: PhaseRows,
  postTest: PhaseRows,
  code: string,
): PhaseStatus | undefined {
  const last = postCode.verdicts.findLast((row) => row.code !== code);
  const issue = postTest.issues.at(-1)?.row;
  if (!last || !issue || (issue.order < last.order && issue.code !== last.code)) return undefined;
  const triedSince = new Set(
    postTest.verdicts.filter((row) => row.order > issue.order).map((row) => row.code),
  );
  if ([...triedSince].some((other) => other !== code && postTest.on(other).status === 'passed'))
    return undefined;
  const then = postCode.on(last.code);
  return then.status === 'passed'
    ? { ...then, carried: true, detail: 'Passed before the fixes for post-test.' }
    : undefined;
}

function withConditions(
  postTest: PhaseStatus,
  postCode: PhaseStatus,
  tests: Row | undefined,
): PhaseStatus {
  if (['skipped', 'halted', 'failed'].includes(postTest.status)) return postTest;
  if (tests?.verdict === 'auto:fail')
    return { ...postTest, status: 'failed', detail: 'The tests fail on this code.' };
  if (postTest.status !== 'passed') return postTest;
  if (postCode.status !== 'passed')
    return { ...postTest, status: 'incomplete', detail: 'Post-code has not passed.' };
  return tests
    ? postTest
    : { ...postTest, status: 'incomplete', detail: 'The tests have not run on this code.' };
}

/** Where both phases stand on the given code, from the ledger alone. */
export function critiqueStatus(
  history: History,
  subject: Subject,
  code: string,
  hashes: () => Hashes = () => ({}),
): CritiqueStatus {
  const { checklist } = subject;
  const rows = carriedTo(code, hashes, rowsOfTask(history, subject));
  const doubtedUpTo = Math.max(
    0,
    ...history.damage.filter(({ covers }) => !covers).map(({ order }) => order),
  );
  const first = new PhaseRows(rows, 'post-code', checklist.items['post-code'], doubtedUpTo);
  const second = new PhaseRows(rows, 'post-test', checklist.items['post-test'], doubtedUpTo);
  const now = first.on(code);
  const postCode =
    (['stale', 'incomplete'].includes(now.status) && carriedPostCode(first, second, code)) || now;
  const testRuns = rows.filter((row) => isCritiqueRow(row, 'tests'));
  const tests = testRuns.findLast((row) => row.code === code);
  return {
    'post-code': postCode,
    'post-test': withConditions(second.on(code), postCode, tests),
    tests,
    testsRanAgain: second.issues.some(({ row }) =>
      testRuns.some((run) => run.order > row.order && run.code !== row.code),
    ),
  };
}

export function hasPassed(standing: CritiqueStatus): boolean {
  return standing['post-code'].status === 'passed' && standing['post-test'].status === 'passed';
}
