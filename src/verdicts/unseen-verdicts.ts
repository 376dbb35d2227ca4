// A question shows the verdicts that stood when it was put. Others can arrive while it is open, or
// after it was answered.
import type { Row } from '../core/entries.js';
import { systemOf } from '../core/evidence.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import { isSameCheck } from './identity.js';

export interface UnseenVerdicts {
  /** The I verdicts that the question itself showed. */
  shown: Row[];
  /**
   * The I verdicts that it did not, and that would stand if its answer were taken back. Oldest
   * first.
   */
  issues: Row[];
  /** The newest of those and of its answer. A judge who has seen this one is up to date. */
  latest: Row | undefined;
}

/** The row of the run that asked. */
export function askingRowId(row: Row): string {
  return row.answers ?? row.id;
}

/** `asked` is a deferred question's row, or a question's latest answer. */
export function unseenVerdicts(history: History, asked: Row): UnseenVerdicts {
  const held = history.verdicts.on(asked);
  const question =
    history.deferred.get(askingRowId(asked)) ?? held?.verdicts.get(askingRowId(asked)) ?? asked;
  const wasShown = (issue: Row) =>
    [...(question.leavesOpen ?? []), ...(question.replaces ?? [])].includes(issue.id);
  const isOnThisCheck = (issue: Row) =>
    askingRowId(issue) === askingRowId(asked) ||
    (asked.topic === 'walkthrough' &&
      isSameCheck(issue, asked) &&
      issue.exampleKey === asked.exampleKey &&
      issue.scenario === asked.scenario &&
      systemOf(issue) === systemOf(asked));
  const stands = (issue: Row) =>
    !history.verdicts.isReplaced(issue.id) || asked.replaces?.includes(issue.id);
  const issues = [...(held?.issues.values() ?? [])]
    .filter((issue) => !wasShown(issue) && isOnThisCheck(issue) && stands(issue))
    .sort(byOrder);
  return {
    shown: [...(held?.issues.values() ?? []), ...(held?.from02.values() ?? [])].filter(wasShown),
    issues,
    latest: [...issues, ...(asked.open ? [] : [asked])].sort(byOrder).at(-1),
  };
}

export function isSameJudge(
  a: Pick<Row, 'by' | 'reviewer'>,
  b: Pick<Row, 'by' | 'reviewer'>,
): boolean {
  return a.by === b.by && a.reviewer === b.reviewer;
}

/**
 * The late I verdicts that a judge knows of: all, if `seen` names the latest verdict; else those
 * that are their own.
 */
export function issuesKnownTo(
  judge: Pick<Row, 'by' | 'reviewer'>,
  asked: Row,
  late: UnseenVerdicts,
  seen: string | undefined,
): Row[] {
  if (seen !== undefined) return seen === late.latest?.id ? late.issues : [];
  const isOwn = (issue: Row) =>
    askingRowId(issue) === askingRowId(asked) && isSameJudge(issue, judge);
  return late.issues.filter((issue) => isOwn(issue) || asked.replaces?.includes(issue.id));
}
