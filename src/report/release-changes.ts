// What has changed in a release, gathered from the rows of its screens. Both reports open with it.

import type { Change, Pin } from '../core/change.js';
import { countEach } from '../core/collections.js';
import { isHumanPass, isRealVerdict, type Row } from '../core/entries.js';
import { judgeOf } from '../core/question.js';
import { plural } from '../core/text.js';

export interface ReleaseChange {
  /** The first of the changes that have this summary. */
  example: Change;
  /** One for each screen that has it: its verdict, or the question that still waits for one. */
  rows: Row[];
  pins: (Pin & { row: Row })[];
}

/**
 * Text mostly repeats what the pixels show, so it is listed only for a screen whose pixels are as
 * they were.
 */
function worthListing(changes: readonly Change[]): readonly Change[] {
  const drawn = changes.filter(({ view }) => view !== undefined);
  return drawn.length > 0 ? drawn : changes;
}

/** Those on the most screens come first. */
export function releaseChanges(rows: readonly Row[]): ReleaseChange[] {
  const bySummary = new Map<string, ReleaseChange>();
  for (const row of new Set(rows)) {
    for (const change of worthListing(row.changes ?? [])) {
      const found = bySummary.get(change.summary) ?? { example: change, rows: [], pins: [] };
      bySummary.set(change.summary, found);
      if (found.rows.at(-1) !== row) found.rows.push(row);
      const isNew = ({ changeId, note }: Pin) =>
        changeId === change.id &&
        !found.pins.some((pin) => pin.changeId === changeId && pin.note === note);
      found.pins.push(...(row.pins ?? []).filter(isNew).map((pin) => ({ ...pin, row })));
    }
  }
  return [...bySummary.values()].sort((a, b) => b.rows.length - a.rows.length);
}

function outcomeOf(row: Row): string {
  if (!isRealVerdict(row)) return 'not judged';
  const word = isHumanPass(row) ? 'passed' : row.verdict === 'human:I' ? 'an issue' : 'skipped';
  return `${word} ${word === 'an issue' ? 'from' : 'by'} ${judgeOf(row)}`;
}

/** "passed by Ana on 199 screens; an issue from Ben on 1 screen". */
export function describeOutcomes({ rows }: ReleaseChange): string {
  const counts = countEach(rows.map(outcomeOf));
  return [...counts]
    .map(([outcome, count]) =>
      counts.size > 1 ? `${outcome} on ${plural(count, 'screen')}` : outcome,
    )
    .join('; ');
}
