import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesOf, seenAfter, withSeenMarked } from '../../src/core/causes.js';
import { exhibitsOf } from '../../src/core/exhibits.js';
import { groupQuestions } from '../../src/core/groups.js';
import { holds } from '../support/property.js';

const VIEWS = [
  { kind: 'screen', label: 'Screen', path: 'now', earlierPath: 'before' },
  { kind: 'page', label: 'Page', path: 'page', earlierPath: 'page before' },
];

/** Changes with one id are the same in all else too. */
function changeNumbered(number) {
  const box = { x: 0, y: 0, width: 50, height: number % 7 === 0 ? 600 : 20 };
  const cutOut = { path: `cut ${number}`, frame: box, box };
  const view = ['Screen', 'Page', 'A view that is gone'][number % 3];
  const keys = [...'abcde'].filter((_, bit) => (number >> bit) & 1);
  return { id: `c${number}`, keys, summary: `${keys}`, view, before: cutOut, after: cutOut };
}

const releases = fc
  .array(
    fc.record({
      changes: fc.array(fc.nat(40).map(changeNumbered), { maxLength: 6 }),
      mayJoinGroup: fc.nat(4).map(Boolean),
      standsAlone: fc.nat(9).map((number) => number === 0),
      check: fc.nat(7),
    }),
    { maxLength: 12 },
  )
  .map((screens) =>
    screens.map(({ check, ...screen }, at) => ({
      ...{ ...screen, id: `q${at}`, checkId: `k${check}`, views: VIEWS },
      scenario: { name: `S (variant: v${at})`, variant: `v${at}`, file: 'f', steps: [] },
    })),
  );

const keysOf = (members) => changesOf(members).flatMap(({ keys }) => keys);

test("each question is in one group, with its check's variants, and the gallery adds no cause", () => {
  holds(releases, (questions) => {
    const groups = groupQuestions(questions);
    const ids = (members) => members.map(({ id }) => id).sort();
    expect(ids(groups.flatMap(({ members }) => members))).toEqual(ids(questions));
    const before = new Set();
    for (const { members, isGallery } of groups) {
      if (members.some((one) => one.standsAlone)) {
        expect([members.length, isGallery]).toEqual([1, undefined]);
        continue;
      }
      const checks = new Set(members.map(({ checkId }) => checkId));
      expect(ids(members)).toEqual(
        ids(questions.filter((one) => checks.has(one.checkId) && !one.standsAlone)),
      );
      if (checks.size > 1 || isGallery) expect(members.every((one) => one.mayJoinGroup)).toBe(true);
      if (isGallery) expect(keysOf(members).filter((key) => !before.has(key))).toEqual([]);
      for (const key of keysOf(members)) before.add(key);
    }
    expect(groups.slice(0, -1).some(({ isGallery }) => isGallery)).toBe(false);
  });
});

test('the first group has the most unseen causes, and passing it leaves the others as they were', () => {
  holds(releases, (questions) => {
    const [first, ...rest] = groupQuestions(questions);
    if (!first || first.members[0].standsAlone) return;
    for (const question of questions)
      expect(new Set(keysOf([question])).size).toBeLessThanOrEqual(
        new Set(keysOf(first.members)).size,
      );
    const seen = seenAfter(first.members.map(({ changes }) => ({ changes, isPass: true })));
    const left = questions.filter((one) => !first.members.includes(one));
    const again = groupQuestions(left.map((one) => withSeenMarked(one, seen)));
    expect(again.map(({ id }) => id)).toEqual(rest.map(({ id }) => id));
  });
});

test("every change of a group's screens is in one of its pictures", () => {
  holds(releases, (questions) => {
    for (const { members } of groupQuestions(questions)) {
      const shown = exhibitsOf(members).flatMap(({ screen, views, cutOuts }) => [
        ...cutOuts,
        ...screen.changes.filter((change) => views.some(({ label }) => label === change.view)),
      ]);
      const ids = new Set(shown.map(({ id }) => id));
      expect(changesOf(members).filter(({ id }) => !ids.has(id))).toEqual([]);
    }
  });
});
