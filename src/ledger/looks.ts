// A screen can be right in more than one way: it may have two renderings, or differ from branch to branch. Each verdict
// that still describes one of them is a "look" of the check.
import type { Row } from '../core/entries.js';
import { systemOf } from '../core/evidence.js';
import { byOrder, type CheckHistory, type History } from './history.js';

/** The verdict was given on this code, or a run on this code saw its screen. */
export function wasSeenOn(history: History, look: Row, code: string | undefined): boolean {
  if (code === undefined) return false;
  if (look.code === code) return true;
  const sightings = history.check(look.scenarioFile, look.checkId)?.sightings.get(code)?.values() ?? [];
  return [...sightings].some((seen) => seen.sameAs === look.id);
}

/** A pass that replaces an I stands in for it, because a clone may have the one without the other. */
function tellsOfIssue(row: Row): boolean {
  return row.verdict === 'human:I' || (row.replaces?.some((id) => id !== row.corrects) ?? false);
}

/** An I revokes every earlier look, but for a sign-off of other code whose screen it was plainly not about. */
function revokes(history: History, issue: Row, look: Row): boolean {
  const isSpared = history.signedOff.has(look.id) && issue.code !== look.code && issue.differsFrom?.includes(look.id);
  return byOrder(look, issue) < 0 && !isSpared;
}

/**
 * Of the verdicts on one check, those that may stand for today's screen, newest first: the latest, any sign-off that is
 * checked out, and any that was seen on the same code as the latest or on today's `code`, unless a sign-off supersedes it.
 */
export function looksAmong(history: History, verdicts: readonly Row[], code?: string): Row[] {
  const standing = verdicts.filter((row) => !history.corrected.has(row.id)).sort((a, b) => byOrder(b, a));
  const [latest] = standing;
  if (!latest) return [];
  const issues = standing.filter(tellsOfIssue);
  // Outside git the fingerprint leaves out the app, so equal fingerprints prove nothing.
  const isOnSameCode = (row: Row) =>
    row.gitSha !== 'unknown' && (wasSeenOn(history, row, latest.code) || wasSeenOn(history, row, code));
  const signedOff = standing.filter((row) => history.signedOff.has(row.id));
  // Without this, a merge that brings back the old code would bring back the look that a sign-off replaced.
  const isSuperseded = (row: Row) =>
    signedOff.some(
      (later) => byOrder(row, later) < 0 && !wasSeenOn(history, row, later.code) && !wasSeenOn(history, later, code),
    );
  const isKept = (row: Row) =>
    row.topic === 'walkthrough' && (signedOff.includes(row) || (isOnSameCode(row) && !isSuperseded(row)));
  return standing.filter(
    (row) =>
      row.verdict !== 'human:I' &&
      !row.retires &&
      (row === latest || isKept(row)) &&
      !issues.some((issue) => revokes(history, issue, row)),
  );
}

/** A check id's verdicts, in one list for each pathHash, context, example row and operating system. */
export function verdictsByPlace({ verdicts }: CheckHistory): Row[][] {
  const places = new Map<string, Row[]>();
  for (const row of verdicts.values()) {
    const key = `${row.pathHash} ${row.context} ${row.exampleKey} ${systemOf(row)}`;
    const rows = places.get(key);
    if (rows) rows.push(row);
    else places.set(key, [row]);
  }
  return [...places.values()];
}
