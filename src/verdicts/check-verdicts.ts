import { isHumanPass, type Row } from '../core/entries.js';
import { type Evidence, systemOf } from '../core/evidence.js';
import type { Scenario } from '../core/scenario.js';
import { byOrder, type CheckHistory, type History } from '../ledger/history.js';
import { looksAmong } from '../ledger/looks.js';
import type { Damage } from '../ledger/reader.js';
import { type Identity, isSameCheck, issueFollows } from './identity.js';

/** What the ledger holds on one check. */
export interface CheckVerdicts {
  /** The I verdicts that no pass has replaced, oldest first. */
  issues: Row[];
  /** The latest real verdict for these steps and this context. */
  last?: Row;
  /** The verdicts that may stand for today's screen, newest first. See ledger/looks.ts. */
  looks: Row[];
  /** When there is no `last`: the latest real verdict under other steps or another context. */
  outdated?: Row;
  /** An unreadable line that may have overturned `last`. */
  doubt?: Damage;
}

function latest(rows: Row[]): Row | undefined {
  return rows.sort(byOrder).at(-1);
}

/** Whether a row of today's format has replaced a 0.2 row. As ever, an S clears no I, and nor does an agent. */
function replacesLegacy(row: Row, old: Row): boolean {
  if (old.pathHash && old.pathHash !== row.pathHash) return false;
  return old.verdict !== 'human:I' || (row.by === 'person' && (row.verdict !== 'human:S' || row.retires === true));
}

function verdictsFrom02(check: Identity, held: CheckHistory): { issues: Row[]; last?: Row } {
  const newer = [...held.verdicts.values()];
  const rows = [...held.legacy.values()].filter((row) => !row.pathHash || row.pathHash === check.pathHash);
  const stands = (old: Row) => !newer.some((row) => replacesLegacy(row, old));
  // Within one 0.2 run, a pass after an I was on another example row.
  const isCleared = (issue: Row) =>
    rows
      .filter((row) => isHumanPass(row) && (row.by === 'person' || issue.by === 'agent'))
      .some((row) => row.runId !== issue.runId && row.order > issue.order);
  return {
    issues: rows.filter((row) => row.verdict === 'human:I' && stands(row) && !isCleared(row)),
    last: latest(rows.filter(stands)),
  };
}

/** An unreadable line that may have overturned a verdict. */
export function doubtOn(history: History, row: Row): Damage | undefined {
  return history.damage.findLast(
    ({ order, covers }) => order >= row.order && (covers?.includes(row.scenarioFile) ?? true),
  );
}

/**
 * Given today's `evidence`, a verdict from the same operating system goes before one from another. `code` is today's
 * fingerprint.
 */
export function verdictsOn(
  history: History,
  check: Identity & { evidence?: Evidence | null },
  siblings: readonly Scenario[] = [],
  code?: string,
): CheckVerdicts {
  const held = history.check(check.scenarioFile, check.checkId);
  if (!held) return { issues: [], looks: [] };
  const legacy = verdictsFrom02(check, held);
  const follows = (row: Row) => issueFollows(row, check, siblings);
  const issues = [...held.issues.values()].filter((row) => !history.replaced.has(row.id) && follows(row));

  const verdicts = [...held.verdicts.values()].filter((row) => !history.corrected.has(row.id));
  const anywhere = verdicts.filter((row) => isSameCheck(row, check));
  const here = anywhere.filter((row) => systemOf(check) && systemOf(row) === systemOf(check));
  const same = here.length > 0 ? here : anywhere;
  const ownExample = same.filter((row) => row.exampleKey === check.exampleKey);
  const pool = ownExample.length > 0 ? ownExample : same;
  const last = latest(pool) ?? legacy.last;
  const looks = pool.length > 0 ? looksAmong(history, pool, code) : last && last.verdict !== 'human:I' ? [last] : [];
  return {
    issues: [...legacy.issues.filter((row) => !history.replaced.has(row.id)), ...issues].sort(byOrder),
    last,
    looks: looks.filter((look) => look === last || !doubtOn(history, look)),
    outdated: last ? undefined : latest([...verdicts.filter(follows), ...held.legacy.values()]),
    doubt: last && doubtOn(history, last),
  };
}

/** Every I that stands, whether or not its check still exists. */
export function allStandingIssues(history: History): Row[] {
  return [...history.allChecks()]
    .flatMap((held) => [
      ...held.issues.values(),
      ...[...held.legacy.values()].filter((row) => verdictsFrom02(row, held).issues.includes(row)),
    ])
    .filter((row) => !history.replaced.has(row.id))
    .sort(byOrder);
}
