// A baseline is a verdict, with its evidence, that may stand for a check's screen. A check can have
// several: its screen may have two renderings, or differ from branch to branch. A sign-off is a
// baseline that is kept in git.
import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import { isSameRenderer } from '../core/evidence.js';
import type { History } from '../ledger/history/history.js';
import type { CheckHistory } from '../ledger/history/verdicts.js';
import { byOrder } from '../ledger/order.js';

/** The verdict was given on this code, or a run on this code saw its screen. */
export function wasSeenOn(history: History, baseline: Row, code: string | undefined): boolean {
  if (code === undefined) return false;
  if (baseline.code === code) return true;
  const sightings = history.verdicts.on(baseline)?.sightings.get(code)?.values() ?? [];
  return [...sightings].some((seen) => seen.sameAs === baseline.id);
}

/**
 * Whether a verdict takes the place of an earlier one. It does on its own renderer, and on every
 * other if it has a copy. But of a page that a script lays out by its fonts, each renderer keeps its
 * own: the copies then have one shape, and neither gives the other's pictures.
 */
export function takesPlaceOf({ evidence: later }: Row, { evidence: earlier }: Row): boolean {
  return (
    isSameRenderer(later, earlier) ||
    (later?.copy !== undefined && later.copy.shape !== earlier?.copy?.shape)
  );
}

/**
 * A pass that replaces an issue counts too, because a clone may have that pass without the issue.
 */
function isOrReplacesIssue(row: Row): boolean {
  return row.verdict === 'human:I' || (row.replaces?.some((id) => id !== row.corrects) ?? false);
}

/**
 * Reporting an issue cancels the screen's earlier passes, except a sign-off of other code whose
 * screen differs from it.
 */
function cancels(history: History, issue: Row, pass: Row): boolean {
  const isSpared =
    history.signedOff.has(pass.id) &&
    issue.code !== pass.code &&
    issue.differsFrom?.includes(pass.id);
  const couldHoldThere = pass.evidence?.copy || isSameRenderer(issue.evidence, pass.evidence);
  return byOrder(pass, issue) < 0 && Boolean(couldHoldThere) && !isSpared;
}

/** Those of the verdicts whose place none before them in the list takes. */
export function leadingAmong(verdicts: readonly Row[]): Row[] {
  return verdicts.filter(
    (row) => verdicts.find((one) => one === row || takesPlaceOf(one, row)) === row,
  );
}

/**
 * The baselines among one check's verdicts, newest first: the latest verdict for each renderer, any
 * sign-off that is checked out, and any verdict that was seen on the same code as one of the latest
 * or on today's `code`, unless a sign-off supersedes it.
 */
export function baselinesAmong(history: History, verdicts: readonly Row[], code?: string): Row[] {
  const standing = verdicts
    .filter(({ id }) => !history.verdicts.isCorrected(id))
    .sort((a, b) => byOrder(b, a));
  const latest = leadingAmong(standing);
  const issues = standing.filter(isOrReplacesIssue);
  // Outside git the fingerprint may leave out the app, so equal fingerprints prove nothing.
  const isOnSameCode = (row: Row) =>
    row.gitSha !== 'unknown' &&
    (latest.some((one) => takesPlaceOf(one, row) && wasSeenOn(history, row, one.code)) ||
      wasSeenOn(history, row, code));
  const signedOff = standing.filter((row) => history.signedOff.has(row.id));
  // Without this, a merge that brings back the old code would bring back the baseline that a
  // sign-off replaced.
  const isSuperseded = (row: Row) =>
    signedOff.some(
      (later) =>
        byOrder(row, later) < 0 &&
        takesPlaceOf(later, row) &&
        !wasSeenOn(history, row, later.code) &&
        !wasSeenOn(history, later, code),
    );
  const isKept = (row: Row) =>
    row.topic === 'walkthrough' &&
    (signedOff.includes(row) || (isOnSameCode(row) && !isSuperseded(row)));
  return standing.filter(
    (row) =>
      row.verdict !== 'human:I' &&
      !row.retires &&
      (latest.includes(row) || isKept(row)) &&
      !issues.some((issue) => cancels(history, issue, row)),
  );
}

/** A check id's verdicts, in one list for each pathHash, context and example row. */
export function verdictsByPlace({ verdicts }: CheckHistory): Row[][] {
  const placeOf = (row: Row) => `${row.pathHash} ${row.context} ${row.exampleKey}`;
  return [...groupBy(verdicts.values(), placeOf).values()];
}
