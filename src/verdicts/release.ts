// A release is all that has changed since the last sign-off. Each verdict on a changed screen names
// its release, so that a clone can tell it from sign-offs alone.
import { areaOf, grown } from '../core/box.js';
import type { Change, CutOut } from '../core/change.js';
import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import { shortHash } from '../core/hash.js';
import type { History } from '../ledger/history/history.js';
import { byOrder, latestOf } from '../ledger/order.js';

/** In square pixels. Larger cut-outs stay out of git. */
const LARGEST_KEPT = 1280 * 300;
const WIDEST_MARGIN = 64;

/** The release of a question that is asked now. A sign-off ends one, unless it leaves work to do. */
export function currentRelease(history: History, code: string): string {
  const verdicts = history.verdicts.uncorrected();
  const last = latestOf(verdicts.filter((row) => row.release));
  const isUnfinished = (row: Row) =>
    row.release === last?.release &&
    (row.open !== undefined || history.verdicts.isStandingIssue(row));
  const goesOn =
    last &&
    (last.code === code ||
      !history.signedOff.has(last.id) ||
      [...verdicts, ...history.openQuestions()].some(isUnfinished));
  if (goesOn) return last.release as string;
  return shortHash(latestOf(verdicts.filter(({ id }) => history.signedOff.has(id)))?.id ?? '', 8);
}

/**
 * The verdicts and open questions of the release that today's `code` belongs to, oldest first. There
 * are none once it is signed off and the code has moved on.
 */
export function releaseRows(
  history: History,
  code: string,
  isForeign: (row: Row) => boolean,
): Row[] {
  const rows = [...history.verdicts.uncorrected(), ...history.openQuestions()];
  // The report of an earlier run is about that run's release.
  const onCode = latestOf(rows.filter((row) => row.release && row.code === code));
  const release = onCode?.release ?? currentRelease(history, code);
  return rows
    .filter((row) => (row.release ? row.release === release : row.changes && row.code === code))
    .filter((row) => row.code === code || history.signedOff.has(row.id) || !isForeign(row))
    .sort(byOrder);
}

/** The verdicts that tell the latest release, those that a later one has replaced too. */
export function latestReleaseVerdicts(history: History, isForeign: (row: Row) => boolean): Row[] {
  const stamped = history.verdicts
    .uncorrected()
    .filter((row) => row.release && (history.signedOff.has(row.id) || !isForeign(row)));
  const { release } = latestOf(stamped) ?? {};
  return stamped.filter((row) => row.release === release && row.changes).sort(byOrder);
}

const sizeOf = ({ before, after }: Change) =>
  Math.max(before ? areaOf(before.frame) : 0, after ? areaOf(after.frame) : 0);

/** In a view with many changes, most have the whole view for their picture. */
export const isCutClose = ({ frame, box }: CutOut) =>
  areaOf(frame) <= areaOf(grown(box, WIDEST_MARGIN));

const isSmall = (change: Change) =>
  sizeOf(change) <= LARGEST_KEPT &&
  [change.before, change.after].every((one) => !one || isCutClose(one));

/** The better example of a cause first: a small picture, with little else in it. */
export function byClarity(a: Change, b: Change): number {
  const rank = (change: Change) => (change.lines || !change.view ? 2 : Number(!isSmall(change)));
  return rank(a) - rank(b) || a.keys.length - b.keys.length || sizeOf(b) - sizeOf(a);
}

/** What a sign-off keeps of a row's changes: each cause once, and whatever has a pin. */
export function changesInBrief({
  changes,
  pins = [],
}: Pick<Row, 'changes' | 'pins'>): Change[] | undefined {
  const told = new Set<string>();
  return changes?.toSorted(byClarity).flatMap((change): Change | [] => {
    const { id, summary, view, before, after } = change;
    const isPinned = pins.some(({ changeId }) => changeId === id);
    const keys = change.keys.filter((key) => isPinned || !told.has(key));
    for (const key of keys) told.add(key);
    const names = change.names && keys.map((key) => change.names?.[change.keys.indexOf(key)] ?? '');
    const pictures = isSmall(change) && { before, after };
    return keys.length > 0 || isPinned ? { id, keys, names, summary, view, ...pictures } : [];
  });
}

const pathsOf = ({ before, after }: Change) => [before?.path ?? [], after?.path ?? []].flat();

/** Every cut-out that these rows name. */
export function cutOutsOf(rows: readonly Row[]): string[] {
  return rows.flatMap((row) => changesInBrief(row) ?? []).flatMap(pathsOf);
}

/** The cut-outs that a report of these rows needs: one example of each cause, and those with pins. */
export function examplesOf(rows: readonly Row[]): string[] {
  const uses = rows.flatMap((row) =>
    (changesInBrief(row) ?? []).flatMap((change) => {
      const isPinned = row.pins?.some(({ changeId }) => changeId === change.id);
      const causes = isPinned ? [change.id] : (change.names ?? [change.summary]);
      return change.after || change.before ? causes.map((cause) => ({ cause, change })) : [];
    }),
  );
  return [...groupBy(uses, ({ cause }) => cause).values()].flatMap((same) =>
    same
      .map(({ change }) => change)
      .sort(byClarity)
      .slice(0, 1)
      .flatMap(pathsOf),
  );
}
