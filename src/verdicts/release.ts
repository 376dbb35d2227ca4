// A release is all that has changed since the last sign-off.
import { areaOf } from '../core/box.js';
import type { Change } from '../core/change.js';
import type { Row } from '../core/entries.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';

/** In square pixels. Larger cut-outs stay out of git. */
const LARGEST_KEPT = 1280 * 300;

/**
 * The verdicts and open questions of the release that today's `code` belongs to, oldest first. There
 * are none once it is signed off and the code has moved on.
 */
export function releaseRows(
  history: History,
  code: string,
  isForeign: (row: Row) => boolean,
): Row[] {
  return [...history.verdicts.uncorrected(), ...history.openQuestions()]
    .filter((row) => row.code === code || !(history.signedOff.has(row.id) || isForeign(row)))
    .sort(byOrder);
}

const sizeOf = ({ before, after }: Change) =>
  Math.max(before ? areaOf(before.frame) : 0, after ? areaOf(after.frame) : 0);

/** The better example of a cause first: a small picture, with little else in it. */
export function byClarity(a: Change, b: Change): number {
  const rank = (change: Change) =>
    change.lines || !change.view ? 2 : Number(sizeOf(change) > LARGEST_KEPT);
  return rank(a) - rank(b) || a.keys.length - b.keys.length || sizeOf(b) - sizeOf(a);
}
