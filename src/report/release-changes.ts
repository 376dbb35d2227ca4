// What has changed in a release, gathered from the rows of its screens. Both reports open with it.

import { causesIn, changesOf } from '../core/causes.js';
import type { Change, Pin } from '../core/change.js';
import { countEach, groupBy } from '../core/collections.js';
import { isHumanPass, isRealVerdict, type Row } from '../core/entries.js';
import { judgeOf } from '../core/question.js';
import { plural } from '../core/text.js';
import type { History } from '../ledger/history/history.js';
import { byClarity, releaseRows } from '../verdicts/release.js';
import { otherBranchTest } from '../verdicts/signoff-rows.js';
import { askingRowId } from '../verdicts/unseen-verdicts.js';

export interface ReleasePin extends Pin {
  row: Row;
  /** The very region that it is on. */
  change?: Change;
}

/** One screen that has a cause, and what became of the cause there. */
interface Outcome {
  row: Row;
  state: 'passed' | 'issue' | 'open' | 'other';
  words: string;
}

export interface ReleaseChange {
  words: string;
  /** Its regions and lines, the clearest first. */
  examples: Change[];
  screens: Outcome[];
  pins: ReleasePin[];
}

const screenOf = ({ scenarioFile, checkId, context, exampleKey, scenario }: Row) =>
  [scenarioFile, scenario, checkId, context, exampleKey].join('\0');

/** "looks (screen: orders, variant: phone)". */
export function screenName({ checkId, example }: Row): string {
  const cells = Object.values(example ?? {});
  return cells.length > 0 ? `${checkId} (${cells.join(', ')})` : checkId;
}

const judgesOf = (rows: readonly Row[]) => [...new Set(rows.map(judgeOf))].join(' and ');

/**
 * `rows` are one screen's that have the cause, oldest first. An issue is about a cause if it has a
 * pin there; or, with no pin at all, if nobody has passed that cause anywhere.
 */
function outcomeOn(
  rows: readonly Row[],
  history: History,
  isAbout: (issue: Row) => boolean,
  isOnlyInFixes: boolean,
): Outcome {
  const row = rows.at(-1) as Row;
  const { verdicts } = history;
  const issues = rows.filter(({ verdict }) => verdict === 'human:I');
  const standing = issues.filter(({ id }) => !verdicts.isReplaced(id));
  const own = standing.filter(isAbout);
  if (own.length > 0) return { row, state: 'issue', words: `an issue from ${judgesOf(own)}` };
  if (standing.length > 0) return { row, state: 'open', words: 'held up by another issue' };
  if (!isRealVerdict(row)) return { row, state: 'open', words: 'not judged' };
  if (row.verdict === 'human:S')
    return { row, state: 'other', words: `skipped by ${judgeOf(row)}` };
  if (isHumanPass(row)) {
    const together = rows.filter(
      (one) => isHumanPass(one) && askingRowId(one) === askingRowId(row),
    );
    const remark = row.replaces && isOnlyInFixes ? ', in a fix' : '';
    return { row, state: 'passed', words: `passed by ${judgesOf(together)}${remark}` };
  }
  const all = [...(verdicts.on(row)?.verdicts.values() ?? [])];
  const closer = judgesOf(all.filter(({ replaces }) => replaces?.includes(row.id)));
  return isAbout(row)
    ? { row, state: 'other', words: `an issue from ${judgeOf(row)}, closed by ${closer}` }
    : { row, state: 'passed', words: `passed by ${closer}` };
}

/** `code` is the fingerprint that the report is about. What shows on the most screens comes first. */
export function releaseChanges(root: string, history: History, code: string): ReleaseChange[] {
  const rows = releaseRows(history, code, otherBranchTest(root));
  const rowOf = new Map(
    rows.flatMap((row) => row.changes?.map((one) => [one, row] as const) ?? []),
  );
  const pins = rows.flatMap((row) =>
    (row.pins ?? []).map((pin) => ({
      ...pin,
      row,
      change: row.changes?.find(({ id }) => id === pin.changeId),
    })),
  );
  const causes = causesIn(changesOf(rows));
  const passes = ({ changes }: (typeof causes)[number]) =>
    changes.filter((change) => isHumanPass(rowOf.get(change) as Row)).length;
  // A region can have several causes. Its pin stands under the one that is passed least.
  const homes = new Map(
    pins.map((pin) => {
      const holding = causes.filter(({ changes }) => pin.change && changes.includes(pin.change));
      return [pin, holding.sort((a, b) => passes(a) - passes(b))[0]];
    }),
  );
  const found = causes.map((cause): ReleaseChange => {
    const own = pins.filter((pin) => homes.get(pin) === cause);
    const isAbout = (issue: Row) =>
      issue.pins ? own.some(({ row }) => row === issue) : passes(cause) === 0;
    const having = [...new Set(cause.changes.map((change) => rowOf.get(change) as Row))];
    return {
      words: cause.words,
      examples: cause.changes.toSorted(byClarity),
      screens: [...groupBy(having, screenOf).values()].map((same) =>
        outcomeOn(
          same,
          history,
          isAbout,
          having.every(({ replaces }) => replaces),
        ),
      ),
      // A pin on a group's card is in the row of each of its screens.
      pins: [
        ...groupBy(own, (pin) => `${pin.changeId} ${pin.note} ${judgeOf(pin.row)}`).values(),
      ].map(([first]) => first as ReleasePin),
    };
  });
  const rank = ({ pins, screens, examples }: ReleaseChange) =>
    (screens.some(({ state }) => state === 'issue') || pins.length > 0 ? 0 : 2) +
    (examples.some(({ view }) => view) ? 0 : 1);
  return found.sort((a, b) => rank(a) - rank(b) || b.screens.length - a.screens.length);
}

/** "passed by Ana on 199 screens; an issue from Ben on 1 screen". */
export function describeOutcomes({ screens }: ReleaseChange): string {
  const counts = countEach(screens.map(({ words }) => words));
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([outcome, count]) =>
      counts.size > 1 ? `${outcome} on ${plural(count, 'screen')}` : outcome,
    )
    .join('; ');
}
