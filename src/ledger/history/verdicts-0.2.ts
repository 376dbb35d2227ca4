// 0.2 did not record which issue a pass replaces, so that is worked out from the order of its rows.
import { isHumanPass, type Row } from '../../core/entries.js';
import { latestOf } from '../order.js';
import type { CheckHistory } from './verdicts.js';

/**
 * Whether a newer row has replaced a 0.2 row. As ever, a skip clears no issue, and nor does an
 * agent.
 */
function replaces(row: Row, old: Row): boolean {
  if (old.pathHash && old.pathHash !== row.pathHash) return false;
  return (
    old.verdict !== 'human:I' ||
    (row.by === 'person' && (row.verdict !== 'human:S' || row.retires === true))
  );
}

/**
 * The 0.2 issues that stand on the steps with this pathHash, and the latest 0.2 verdict that does.
 */
export function standingFrom02(
  check: CheckHistory,
  pathHash: string,
): { issues: Row[]; latest?: Row } {
  const newer = [...check.verdicts.values()];
  const rows = [...check.from02.values()].filter(
    (row) => !row.pathHash || row.pathHash === pathHash,
  );
  const stands = (old: Row) => !newer.some((row) => replaces(row, old));
  // Within one 0.2 run, a pass after an issue was on another example row.
  const isCleared = (issue: Row) =>
    rows
      .filter((row) => isHumanPass(row) && (row.by === 'person' || issue.by === 'agent'))
      .some((row) => row.runId !== issue.runId && row.order > issue.order);
  return {
    issues: rows.filter((row) => row.verdict === 'human:I' && stands(row) && !isCleared(row)),
    latest: latestOf(rows.filter(stands)),
  };
}
