import { surplus } from '../../../core/collections.js';
import { plural } from '../../../core/text.js';
import type { Changes } from '../../../system/changes.js';
import { isCodeFile, isPickedName, isTestFile } from '../../scan/file-kinds.js';
import { type TestCase, type TestFile, type TestMode, testsIn } from '../../scan/test-cases.js';
import { loosened, rewordingIn } from './expectations.js';
import { diffOf, pairUp, type Reduction } from './reduction.js';

/** Nearly any value passes these, so one cannot stand in for an assertion that said more. */
const VAGUE = /\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined))\(\)$/;
const NO_TESTS: TestFile = { tests: [], shared: [], expectations: new Map() };

const MODE_WORDS: Record<TestMode, string> = {
  skip: 'is skipped',
  todo: 'is marked todo',
  only: 'is marked `only`, so no other test runs',
  conditional: 'is now skipped under a condition',
  exits: 'is in a file that now calls process.exit',
  fails: 'is now expected to fail',
};

function saysLess(assertion: string, lost: readonly string[]): boolean {
  const truthy = /^assert(?:\.ok)?\((.+)\)$/.exec(assertion)?.[1];
  if (truthy)
    return lost.some(
      (old) => old.includes(`(${truthy},`) && !/^assert(?:\.ok)?\(|,true\)$/.test(old),
    );
  return VAGUE.test(assertion) && !lost.some((old) => VAGUE.test(old));
}

function bothSides(changes: Changes) {
  return changes.files.flatMap((file) => {
    const was = file.movedFrom ?? file.path;
    const read = (name: string, text: () => string | undefined) =>
      isTestFile(name) || /(^|\/)steps\//.test(name) ? testsIn(name, text() ?? '') : NO_TESTS;
    const isHidden = (isPickedName(was) && !isPickedName(file.path)) || !isCodeFile(file.path);
    const before = read(was, () => changes.before(file));
    const after = isHidden ? NO_TESTS : read(file.path, () => changes.after(file));
    return before && after ? { file, before, after } : [];
  });
}

/** The tests that were removed, switched off or given fewer or looser assertions. */
export function testReductions(changes: Changes): Reduction[] {
  const files = bothSides(changes);
  const [before = [], after = []] = (['before', 'after'] as const).map((side) =>
    files.flatMap((file) => file[side].tests),
  );
  const assertionsOf = (side: 'before' | 'after') =>
    files.flatMap((file) => [
      ...file[side].shared,
      ...file[side].tests.flatMap((test) => test.assertions),
    ]);
  const pairs = pairUp(
    before,
    after,
    [
      ({ text }) => text,
      ({ file, title }) => `${file}\n${title}`,
      ({ title }) => title,
      (test) => test.assertions.join('\n') || test.text,
    ],
    ({ text }) => text,
  );
  const earlierOf = new Map([...pairs].map(([old, now]) => [now, old]));
  // An assertion that has turned up in another test or a helper has only moved.
  const arrived = new Set([
    ...after.flatMap((test) => surplus(test.assertions, earlierOf.get(test)?.assertions ?? [])),
    ...files.flatMap((file) => surplus(file.after.shared, file.before.shared)),
  ]);
  const shortfall = (old: string[], now: string[]) => {
    const lost = surplus(old, now).filter((assertion) => !arrived.has(assertion));
    return lost.length - surplus(now, old).filter((assertion) => !saysLess(assertion, lost)).length;
  };
  const rewording = rewordingIn(changes);
  const expectations = new Map(
    files.flatMap((file) => [...file.before.expectations, ...file.after.expectations]),
  );
  const demands = (assertions: string[]) =>
    assertions.flatMap((assertion) => expectations.get(assertion) ?? []);
  const looser = (old: string[], now: string[]) => {
    const lost = surplus(old, now).filter((assertion) => !arrived.has(assertion));
    return loosened(demands(lost), demands(surplus(now, old)), rewording).length;
  };
  const about = (test: TestCase, what: string, old = ''): Reduction => ({
    file: test.file,
    line: test.line,
    summary: `The test "${test.title}" ${what}`,
    diff: diffOf(old, test.text),
  });

  const removed = before
    .filter((old) => !pairs.has(old) && !old.modes.includes('skip') && !old.modes.includes('todo'))
    .filter((old) => old.assertions.length === 0 || shortfall(old.assertions, []) > 0)
    .map((old) => ({ ...about(old, 'was removed'), diff: diffOf(old.text, '') }));
  const weakened = after.flatMap((now) => {
    const old = earlierOf.get(now);
    // A new test may well be for one platform only. One that never runs only seems to check
    // something.
    const mode = now.modes.find((mode) =>
      old ? !old.modes.includes(mode) : ['skip', 'todo', 'only'].includes(mode),
    );
    const wasOff = old?.modes.includes('skip') || old?.modes.includes('todo');
    if (mode && (mode === 'only' || !wasOff)) return about(now, MODE_WORDS[mode], old?.text);
    if (!old) return [];
    const [fewer, fewerRows] = [
      shortfall(old.assertions, now.assertions),
      (old.rows ?? 0) - (now.rows ?? Number.POSITIVE_INFINITY),
    ];
    if (fewer > 0) return about(now, `has lost ${plural(fewer, 'assertion')}`, old.text);
    const loose = looser(old.assertions, now.assertions);
    if (loose > 0) return about(now, `has ${plural(loose, 'looser assertion')}`, old.text);
    const guarded = surplus(now.guarded, old.guarded).filter((assertion) => {
      const isUnguardedIn = (test: TestCase) =>
        surplus(test.assertions, test.guarded).includes(assertion);
      return isUnguardedIn(old) && !isUnguardedIn(now);
    });
    if (guarded.length > 0)
      return about(
        now,
        `now makes ${plural(guarded.length, 'assertion')} only under a condition`,
        old.text,
      );
    return fewerRows > 0 ? about(now, `has lost ${plural(fewerRows, 'case')}`, old.text) : [];
  });
  const fewerInAll = assertionsOf('after').length < assertionsOf('before').length;
  const inHelpers = files.flatMap(({ file, before, after }): Reduction[] => {
    const fewer =
      fewerInAll && file.type !== 'deleted' ? shortfall(before.shared, after.shared) : 0;
    const loose = looser(before.shared, after.shared);
    if (fewer <= 0 && loose === 0) return [];
    const what =
      fewer > 0 ? `lost ${plural(fewer, 'assertion')}` : plural(loose, 'looser assertion');
    const diff = diffOf(changes.before(file) ?? '', changes.after(file) ?? '');
    return [{ file: file.path, summary: `The test helpers have ${what}`, diff }];
  });
  return [...removed, ...weakened, ...inHelpers];
}
