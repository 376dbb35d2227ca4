import { expect, test } from 'vitest';
import { claimsLess, showsLess } from '../../src/workflow/gates/reductions/claims.js';
import { staticCheckReductions } from '../../src/workflow/gates/reductions/static-checks.js';
import { testReductions } from '../../src/workflow/gates/reductions/tests.js';
import { projectWith } from '../support/project.js';

/** The app's source has had "Saved" replaced by "Stored". */
const APP = { before: "say('Saved it')", after: "say('Stored it')" };
const rewording = () => ({ removed: new Set(['saved']), added: new Set(['stored']) });

function isShown(before, after, path = 'a.test.js') {
  const inTest = (line) =>
    path.endsWith('.py') ? `def test_a():\n    ${line}\n` : `test('a', () => { ${line}; });`;
  const side = (app, line) => (file) => (file.path === path ? inTest(line) : app);
  const files = [path, 'app.js'].map((name) => ({ path: name, type: 'modified' }));
  return (
    testReductions({
      files,
      before: side(APP.before, before),
      after: side(APP.after, after),
    } as never).length > 0
  );
}

/**
 * Each rung says less than those above it. A step down is shown, and a step up or along a rung is
 * not.
 */
function expectLadder(rungs, isLooser) {
  const all = rungs.flatMap((forms, rung) => forms.map((form) => ({ form, rung })));
  const wrong = all.flatMap((from) =>
    all.flatMap((to) =>
      isLooser(from.form, to.form) === to.rung > from.rung ? [] : `${from.form} -> ${to.form}`,
    ),
  );
  expect(wrong).toEqual([]);
}

test('a number that is asserted more loosely is shown, in any style', () => {
  expectLadder(
    [
      [
        'expect(n).toBe(900)',
        'expect(n).toEqual(950)',
        'assert.strictEqual(n, 900)',
        'assert(n === 900)',
        'expect(sum).to.equal(900)',
      ],
      ['expect(n).toBeGreaterThan(800)', 'assert.ok(n > 800)', 'expect(n > 800).toBe(true)'],
      ['expect(n).toBeGreaterThanOrEqual(0)', 'expect(n).to.be.above(0)'],
      ["expect(typeof n).toBe('number')"],
    ],
    isShown,
  );
  expectLadder(
    [
      ['assert n == 900', 'self.assertEqual(n, 900)'],
      ['assert n > 800'],
      ['assert n >= 0'],
      ['assert n is not None'],
    ],
    (before, after) => isShown(before, after, 'test_a.py'),
  );
  for (const looser of [
    'not.toBe(0)',
    'toEqual(expect.any(Number))',
    'toBeCloseTo(900, -3)',
    'toBeOneOf([900, 0])',
  ])
    expect([looser, isShown('expect(n).toBe(900)', `expect(n).${looser}`)]).toEqual([looser, true]);
});

test('so is a text or an object, but not one that follows the app', () => {
  expectLadder(
    [
      ["expect(text).toBe('Total $13.49')", "expect(text).toHaveText('Sum $2')"],
      ["expect(text).toContain('Total $13.49')", "assert(text.includes('Total $14.99'))"],
      ["expect(text).toContain('Total')", 'expect(text).toMatch(/Total/)'],
      ['expect(text).toBeVisible()'],
    ],
    isShown,
  );
  expectLadder(
    [
      ['expect(o).toEqual({ a: 1, b: 2 })'],
      ['expect(o).toMatchObject({ a: 1, b: 2 })'],
      ['expect(o).toMatchObject({ a: 1 })'],
    ],
    isShown,
  );
  expectLadder([["expect(f).toThrow('No cart')"], ['expect(f).toThrow()']], isShown);
  const equals = (value) => `expect(o).toEqual(${value})`;
  const edits = [
    '{ a: 1, at: expect.any(Date) }',
    '{ a: expect.any(Number) }',
    'expect.objectContaining({ a: 1 })',
  ];
  expect(edits.map((value) => isShown(equals('{ a: 1 }'), equals(value)))).toEqual([
    false,
    true,
    true,
  ]);
  expect(isShown("expect(h).toHaveText('Paid')", 'expect(h).toHaveText(/Paid/)')).toBe(true);
  const contains = (text) => `expect(page).toContain('${text}')`;
  expect(['Stored', 'Status'].map((text) => isShown(contains('Saved'), contains(text)))).toEqual([
    false,
    true,
  ]);
  expect(isShown('expect(s).toMatch(/Paid/)', 'expect(s).toMatch(/Paid|Due/)')).toBe(true);
});

test("a walkthrough's claims follow the same rules", () => {
  const isLooser = (before, after) =>
    claimsLess(`verify "id" that ${before}`, `verify "id" that ${after}`, rewording);
  const ofTotal = (rungs) => rungs.map((claims) => claims.map((claim) => `".total" ${claim}`));
  const texts = [
    ['has the text "$13.49"', 'has the text "Free"'],
    ['contains "$13.49"', 'contains "$14.99"'],
    ['contains "$"'],
  ];
  expectLadder(ofTotal([...texts, ['is visible'], ['exists']]), isLooser);
  expectLadder(
    ofTotal([['has a count of 3'], ['has a count of at least 3'], ['has a count of at least 1']]),
    isLooser,
  );
  expectLadder(
    [['the URL is "/cart/pay"'], ['the URL contains "/cart/pay"'], ['the URL contains "/cart"']],
    isLooser,
  );
  expectLadder(
    [
      ['the page is accessible'],
      ['the page is accessible apart from "label"'],
      ['the page is accessible apart from "label, region"'],
    ],
    isLooser,
  );
  expectLadder([['".total" contains "9" and it is visible'], ['".total" contains "9"']], isLooser);
  expect(isLooser('".total" contains "9"', '"body" contains "9"')).toBe(true);
  expect(isLooser('".total" contains "9"', '".sum" contains "9"')).toBe(false);
  const shows = (text) => `the text "${text}" is visible`;
  expect([
    isLooser(shows('$13.49'), shows('Total')),
    isLooser(shows('Saved'), shows('Stored')),
  ]).toEqual([true, false]);
  const ask = 'ask the human "id Is it tidy?"';
  for (const narrowed of [`${ask} about "h1"`, `${ask}, ignoring downloads`])
    expect([showsLess(ask, narrowed), showsLess(narrowed, ask)]).toEqual([true, false]);
});

test('a new `exclude` is shown in the settings that the type check goes by', async () => {
  const scripts = { typecheck: 'tsc --noEmit -p tsconfig.check.json' };
  const project = await projectWith({ 'package.json': { scripts } }, { app: false });
  const isExcludeShown = (path, checker) => {
    project.write({ 'tsconfig.check.json': checker });
    const sides = { before: () => '{}', after: () => '{ "exclude": ["src/page"] }' };
    return (
      staticCheckReductions({
        root: project.dir,
        files: [{ path, type: 'modified' }],
        ...sides,
      } as never).length > 0
    );
  };
  const checkers = [
    { include: ['src'], exclude: [] },
    { include: ['src'] },
    { include: ['test'], exclude: [] },
    { include: ['src'], exclude: ['src/page'] },
  ];
  expect(checkers.map((checker) => isExcludeShown('tsconfig.json', checker))).toEqual([
    false,
    true,
    true,
    true,
  ]);
  const others = ['tsconfig.check.json', 'tsconfig.app.json', 'tsconfig.build.json'];
  expect(others.map((path) => isExcludeShown(path, {}))).toEqual([true, true, false]);
  project.write({ 'src/page/logo.svg': '' });
  expect(isExcludeShown('tsconfig.json', {})).toBe(false);
  project.write({ 'src/page/parts/main.tsx': '' });
  expect(isExcludeShown('tsconfig.json', {})).toBe(true);
});
