import { isHumanPass, type Row } from '../core/entries.js';
import { type Evidence, isSameRenderer } from '../core/evidence.js';
import type { Scenario } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { standingFrom02 } from '../ledger/history/verdicts-0.2.js';
import { byOrder, latestOf } from '../ledger/order.js';
import type { Damage } from '../ledger/reader.js';
import { baselinesAmong } from './baselines.js';
import { type Identity, isSameCheck, issueFollows } from './identity.js';

/** What the ledger holds on one check. */
export interface CheckVerdicts {
  /** The issues that no pass has replaced, oldest first. */
  issues: Row[];
  /** Newest first. */
  baselines: Row[];
  /**
   * The latest real verdict for these steps and this context. It is no baseline if it is an issue.
   */
  latest?: Row;
  /** The latest pass, also one that an issue has cancelled since. */
  lastPass?: Row;
  /** When there is no `latest`: the latest real verdict under other steps or another context. */
  outdated?: Row;
}

/** An unreadable line that may have overturned a verdict. */
export function doubtOn(history: History, row: Row): Damage | undefined {
  return history.damage.findLast(
    ({ order, covers }) => order >= row.order && (covers?.includes(row.scenarioFile) ?? true),
  );
}

/** `preferred` if it has any rows, and else `all`. */
const orAll = (preferred: Row[], all: Row[]) => (preferred.length > 0 ? preferred : all);

/**
 * Given today's `evidence`, a verdict that could hold on its renderer goes before one that could not.
 * `code` is today's fingerprint.
 */
export function verdictsOn(
  history: History,
  check: Identity & { evidence?: Evidence | null },
  siblings: readonly Scenario[] = [],
  code?: string,
): CheckVerdicts {
  const held = history.verdicts.on(check);
  if (!held) return { issues: [], baselines: [] };
  const old = standingFrom02(held, check.pathHash);
  const follows = (row: Row) => issueFollows(row, check, siblings);
  const issues = [...old.issues, ...[...held.issues.values()].filter(follows)];

  const verdicts = [...held.verdicts.values()].filter(
    ({ id }) => !history.verdicts.isCorrected(id),
  );
  const anywhere = verdicts.filter((row) => isSameCheck(row, check));
  const own = orAll(
    anywhere.filter((row) => row.exampleKey === check.exampleKey),
    anywhere,
  );
  const pool = orAll(own, old.latest ? [old.latest] : []);
  const here = orAll(
    pool.filter(({ evidence }) => evidence?.copy || isSameRenderer(evidence, check.evidence)),
    pool,
  );
  const latest = latestOf(here);
  return {
    issues: issues.filter(({ id }) => !history.verdicts.isReplaced(id)).sort(byOrder),
    baselines: baselinesAmong(history, pool, code).filter(
      (row) => row === latest || (here.includes(row) && !doubtOn(history, row)),
    ),
    latest,
    lastPass: latestOf(here.filter(isHumanPass)),
    outdated: latest ? undefined : latestOf([...verdicts.filter(follows), ...held.from02.values()]),
  };
}

/** Every issue that stands, whether or not its check still exists. */
export function allStandingIssues(history: History): Row[] {
  return history.verdicts
    .allChecks()
    .flatMap((held) => [
      ...held.issues.values(),
      ...[...held.from02.values()].filter((row) =>
        standingFrom02(held, row.pathHash).issues.includes(row),
      ),
    ])
    .filter(({ id }) => !history.verdicts.isReplaced(id))
    .sort(byOrder);
}
