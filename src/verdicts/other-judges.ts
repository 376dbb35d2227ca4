// Several judges can answer one question. None of them takes another's words away.
import { isHumanPass, type Row } from '../core/entries.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import { askingRowId, isSameJudge } from './unseen-verdicts.js';

/** Every verdict that a row's question has had, oldest first. */
function verdictsOnQuestion(history: History, row: Row): Row[] {
  return [...(history.verdicts.on(row)?.verdicts.values() ?? [])]
    .filter((other) => askingRowId(other) === askingRowId(row))
    .sort(byOrder);
}

/**
 * The row that a new verdict on `latest`'s question corrects. Judges correct themselves, and one
 * who overrules another corrects that one. Two issues or two passes both stand.
 */
export function rowToCorrect(
  history: History,
  latest: Row,
  given: Pick<Row, 'verdict' | 'by' | 'reviewer'>,
  isUpToDate: boolean,
): Row | undefined {
  if (latest.open) return undefined;
  const agrees = (row: Row) =>
    row.verdict === given.verdict || (isHumanPass(row) && isHumanPass(given));
  // Two people may share a name. Whoever has not seen a verdict does not mean to amend it.
  const own = verdictsOnQuestion(history, latest).findLast(
    (row) => isUpToDate && isSameJudge(row, given) && !history.verdicts.isCorrected(row.id),
  );
  return own ?? (agrees(latest) ? undefined : latest);
}

/**
 * What other judges said on the same question: the verdicts that stand too, and the notes of those
 * whose pass another judge overruled.
 */
export function verdictsBeside(history: History, verdict: Row): Row[] {
  const { verdicts } = history;
  return verdictsOnQuestion(history, verdict).filter((row) => {
    if (row.id === verdict.id || verdicts.isReplaced(row.id)) return false;
    const correction = verdicts.correctionOf(row.id);
    if (!correction) return true;
    return isHumanPass(row) && Boolean(row.notes || row.pins) && !isSameJudge(row, correction);
  });
}
