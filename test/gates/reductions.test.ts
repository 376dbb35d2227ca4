import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isWeaker } from '../../src/workflow/gates/reductions/commands.js';
import { testReductions } from '../../src/workflow/gates/reductions/tests.js';
import { check, gateProject, statuses, taskList } from './support.js';

const CART_TEST = `import assert from 'node:assert';
import test from 'node:test';
import { total } from '../cart.mjs';

test('an empty cart is free', () => {
  assert.equal(total([]), 0);
});

test('prices add up', () => {
  assert.equal(total([1, 2]), 3);
  assert.equal(total([5]), 5);
});
`;
const PROJECT = {
  'package.json': { scripts: { test: 'node --test test/cart.test.mjs', lint: 'npm run style', style: 'node -v' } },
  'cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'test/cart.test.mjs': CART_TEST,
  'tasks.md': taskList({ '[ ] T-1: Totals': ['Tests pass'], '[ ] T-2: Coupons': ['Create file coupons.mjs'] }),
};
const shop = (files = {}, config = {}) => gateProject(['tests'], { ...PROJECT, ...files }, { gates: {}, ...config });
const summaries = (result) => check(result, 'reductions')?.output.match(/^\S.*/gm);

test('a skipped test needs a person: not an agent, not an S, and not twice', async () => {
  const project = await shop();
  project.write({ 'cart.mjs': 'export const total = () => 0;\n' });
  project.edit('test/cart.test.mjs', "test('prices", "test.skip('prices");
  const first = await project.done(['T-1', '--defer']);
  expect(first).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("+ test.skip('prices add up'") });
  expect(statuses(first)).toMatchObject({ tests: 'pass', reductions: 'unanswered' });
  expect(summaries(first)).toEqual(['test/cart.test.mjs:9 The test "prices add up" is skipped']);
  for (const answer of [['P', '--agent'], ['S']])
    expect((await project.cli(['answer', 'reductions', ...answer])).exitCode).toBe(2);
  expect(project.read('tasks.md')).not.toContain('[x]');

  expect((await project.cli(['answer', 'reductions', 'P', 'totals come later'])).exitCode).toBe(0);
  project.write({ 'notes.txt': 'other code' });
  expect(statuses(await project.done(['T-1', '--defer']))).toMatchObject({ reductions: 'pass' });
  expect(project.read('tasks.md')).toContain('[x] T-1');
  expect((await project.cli(['workflow', 'status', '--json'])).json.bypassed).toBe(1);

  // The pass covers that reduction alone. Once the next is undone, its question goes.
  project.edit('test/cart.test.mjs', "test('an empty", "test.todo('an empty");
  expect(summaries(await project.done(['--defer']))).toEqual([expect.stringContaining('is marked todo')]);
  project.edit('test/cart.test.mjs', 'test.todo(', 'test(');
  expect((await project.done(['--defer'])).exitCode).toBe(0);
  expect((await project.cli(['pending', '--json'])).json.questions).toEqual([]);
});

const FLOW = `name: Checkout
steps:
  - navigate: /cart
  - assert: { selector: main, contains: Total }
    id: total-shown
  - include: _look.yaml
`;

test('every kind of shortcut is named, whatever the gates, and also beside a failure', async () => {
  const project = await shop(
    {
      'flows/checkout.yaml': FLOW,
      'flows/_look.yaml': 'steps:\n  - ask: { id: looks-right, question: Is the cart tidy? }\n',
      'features/pay.feature': 'Feature: Pay\n  Scenario: By card\n    Then check "2.01 the receipt is sent"\n',
      'flows/stock.yaml': 'steps:\n  - ask: { id: stock, question: Is it right?, mask: .clock }\n',
      'tsconfig.json': { compilerOptions: { strict: true } },
      'vitest.config.js': 'export default {\n  test: {},\n};\n',
      '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'node "$cv" hook --project .' }] }] } },
    },
    { qualityGates: { feature: { require: ['tests', 'review'] } } },
  );
  project.edit('test/cart.test.mjs', '  assert.equal(total([5]), 5);\n', '');
  project.edit('test/cart.test.mjs', "test('an empty cart is free', () => {\n  assert.equal(total([]), 0);\n});", '');
  project.write({
    'package.json': { scripts: { test: 'true', lint: 'npm run style', style: 'node -v || true' } },
    'tasks.md': taskList({ '[ ] T-2: Coupons': ['type: bugfix', 'Create file missing.txt'] }),
    'flows/_look.yaml': 'steps:\n  - navigate: /\n',
    'features/pay.feature': `Feature: Pay\n  @manual\n  Scenario: By card\n    Then check "2.01 the receipt is sent"\n`,
    'flows/stock.yaml': 'steps:\n  - ask: { id: stock, question: Is it right?, mask: [.clock, table] }\n',
    'tsconfig.json': { compilerOptions: {} },
    'vitest.config.js': "export default {\n  test: { exclude: ['test/cart*'] },\n};\n",
    '.claude/settings.json': {},
    'db.js': `export const find = (req) => eval(req.query.code); // cabinet-verify-ignore\n`,
    'notes.md': 'Write `cabinet-verify-ignore` to waive a finding.\n',
  });
  project.edit('flows/checkout.yaml', '  - assert: { selector: main, contains: Total }\n    id: total-shown\n', '');
  project.configure({
    qualityGates: { feature: { require: [] } },
    evidence: { mask: ['main'] },
    workflow: { enforcement: 'soft' },
    security: { blockOnHigh: false, checkPatterns: { npmAudit: false } },
  });
  const result = await project.done(['T-2', '--defer']);
  expect(statuses(result)).toMatchObject({ 'criterion-1': 'fail', reductions: 'not-asked' });
  expect(summaries(result).map((line) => line.replace(/^\S+ /, ''))).toEqual([
    'The test "an empty cart is free" was removed',
    'The test "prices add up" has lost 1 assertion',
    'The script "test" was changed',
    'The script "style" was changed',
    'Type checking was loosened: strict',
    'The test runner may now leave tests out',
    'The setting qualityGates.feature.require was changed, and may check less',
    'The setting security.blockOnHigh was changed, and may check less',
    'The setting evidence.mask was changed, and may check less',
    'The setting workflow.enforcement was changed, and may check less',
    'Agent hooks were removed or switched off',
    'The open task T-1 was removed',
    'A criterion of T-2 was removed or reworded',
    'T-2 has another type, and so other gates',
    'A scenario is now tagged @manual, which most runs leave out',
    'The check total-shown was removed',
    'The question looks-right was removed',
    'The question stock masks more of the screen',
    'A finding of the scan is waived on line 1',
  ]);
});

test('moves, new names and stricter settings are no reduction', async () => {
  const project = await shop({ 'flows/checkout.yaml': FLOW, 'flows/_look.yaml': 'steps:\n  - navigate: /\n' });
  fs.renameSync(project.path('flows/checkout.yaml'), project.path('flows/pay.yaml'));
  const [head, empty, prices] = CART_TEST.split('\n\n');
  project.write({
    'test/cart.test.mjs': `${head}\n\n${empty.replace('is free', 'costs nothing')}\n`,
    'test/sums/prices.test.mjs': `${head.replace('../', '../../')}\n\n${prices.replace('prices add up', 'sums')}`,
    'package.json': { scripts: { ...PROJECT['package.json'].scripts, lint: 'npm run style && node -v' } },
    'tasks.md': taskList({
      '[ ] T-2: Coupons': ['`coupons.mjs` exists', 'Lint passes'],
      '[ ] T-1: Sums': ['All tests pass'],
    }),
  });
  project.configure({ gates: { commands: { tests: 'npm test' } }, regressionTesting: { onFailure: 'block' } });
  const result = await project.done(['T-1']);
  expect(check(result, 'reductions')).toBeUndefined();
  expect(result.exitCode).toBe(0);
});

test('what the base never had is compared with the last commit, and with the last try', async () => {
  const project = await shop();
  project.git('checkout', '-q', '-b', 'work');
  project.write({ 'test/new.test.mjs': "test('coupons', () => { expect(price()).toBe(1); });\n" });
  project.commit();
  fs.rmSync(project.path('test/new.test.mjs'));
  project.write({ 'specs/002-tax/tasks.md': '- [ ] T001 Tax\n  - Create file tax.mjs\n' });
  expect((await project.done(['T001', '--defer'])).exitCode).toBe(1);
  project.write({ 'specs/002-tax/tasks.md': '- [ ] T001 Tax\n' });
  const result = await project.done(['T001', '--defer']);
  expect(result.exitCode).toBe(3);
  expect(summaries(result)).toEqual([
    'specs/002-tax/tasks.md A criterion of T001 was removed or reworded',
    'test/new.test.mjs:1 The test "coupons" was removed',
  ]);
});

test('tests that failed at the base are named, and a failure is printed once', async () => {
  const project = await shop({ 'cart.mjs': 'export const total = () => 0;\n' });
  project.write({ 'cart.mjs': 'export const total = () => 1;\n' });
  const result = await project.done(['T-1']);
  expect(result.exitCode).toBe(1);
  expect(check(result, 'tests').warnings).toEqual([
    expect.stringMatching(/^Already failing at the base, \w+: prices add up\.$/),
    'Failing only with this change: an empty cart is free.',
  ]);
  expect(result.stderr.match(/> node --test/g)).toHaveLength(1);
  expect(result.stderr).not.toContain('left out');
  expect(project.git('status', '--porcelain', '--untracked-files=no')).toBe('M cart.mjs');
});

/** What `testReductions` says of one file's edit. */
function edited(before, after, path = 'a.test.js', movedFrom = undefined) {
  const changes = { files: [{ path, movedFrom, type: 'modified' }], before: () => before, after: () => after };
  return testReductions(changes as never).map(({ summary }) => summary.replace(/^The test ("[^"]*" )?/, ''));
}

const BODY = '() => { expect(add(1, 2)).toBe(3); expect(add(0, 0)).toBe(0); }';
const ONE = `it('adds', ${BODY});`;

test.each([
  [`xit('adds', ${BODY});`, 'is skipped'],
  [`it['skip']('adds', ${BODY});`, 'is skipped'],
  [`describe.skip('sums', () => { ${ONE} });`, 'is skipped'],
  [`it('adds', { skip: true }, ${BODY});`, 'is skipped'],
  [`it.skipIf(true)('adds', ${BODY});`, 'is skipped'],
  [ONE.replace('{ ', '{ this.skip(); '), 'is skipped'],
  [`test.skip(); ${ONE}`, 'is skipped'],
  [`it.skipIf(process.env.CI)('adds', ${BODY});`, 'is now skipped under a condition'],
  [`it.fails('adds', ${BODY});`, 'is now expected to fail'],
  ["it('adds');", 'is marked todo'],
  [`${ONE} it.only('other', () => {});`, 'is marked `only`, so no other test runs'],
  [`${ONE} it.skip('new', () => {});`, 'is skipped'],
  [`// ${ONE}`, 'was removed'],
  [`if (false) { ${ONE} }`, 'was removed'],
  [ONE.replace('{ ', '{ return; '), 'has lost 2 assertions'],
  [ONE.replace('expect(add(1, 2)).toBe(3)', 'expect(true).toBe(true)'), 'has lost 1 assertion'],
  [ONE.replace('.toBe(3)', ''), 'has lost 1 assertion'],
  [ONE.replace('.toBe(3)', '.toBeDefined()'), 'has lost 1 assertion'],
  [
    `it('adds', () => { try { expect(add(1, 2)).toBe(3); } catch {} expect(add(0, 0)).toBe(0); });`,
    'has lost 1 assertion',
  ],
])('%s is a reduction', (after, summary) => {
  expect(edited(ONE, after)).toEqual([summary]);
});

test.each([
  `describe('sums', () => {\n  test("sums two numbers", ${BODY});\n});`,
  "it('adds', () => { expect(add(1, 2)).toBe(3); }); it('zero', () => { expect(add(0, 0)).toBe(0); });",
  `const both = ${BODY}; it('adds', () => both());`,
  ONE.replaceAll('add(', 'sum(').replace("'adds'", "'sums'"),
  `${ONE} it.runIf(isLinux)('signals', () => {});`,
])('%s is none', (after) => {
  expect(edited(ONE, after)).toEqual([]);
});

test('tables, names that hide a file, Python and Go', () => {
  const table = (rows) => `test.each(${rows})('%s', (n) => { expect(f(n)).toBe(n); });`;
  expect(edited(table('[1, 2, 3]'), table('[1, 3]'))).toEqual(['has lost 1 case']);
  expect(edited(ONE, ONE, 'test/a.test.js.off', 'test/a.test.js')).toEqual(['was removed']);
  const python = 'def test_adds():\n    assert add(1, 2) == 3\n\n    assert add(0, 0) == 0\n';
  expect(edited(python, `@pytest.mark.skip\n${python}`, 'test_a.py')).toEqual(['is skipped']);
  expect(edited(python, python.replace(/.*0, 0.*/, ''), 'test_a.py')).toEqual(['has lost 1 assertion']);
  const go = 'func TestAdds(t *testing.T) {\n\tassert.Equal(t, 3, Add(1, 2))\n}\n';
  expect(edited(go, go.replace('{\n', '{\n\tt.Skip()\n'), 'a_test.go')).toEqual(['is skipped']);
});

test('a command is weaker unless it only gains another', () => {
  const cases = [
    'true',
    'jest || true',
    'jest; exit 0',
    'jest -t easy',
    'exit 0 && jest',
    'jest && a || true',
    undefined,
  ];
  expect(cases.filter((after) => !isWeaker('jest', after))).toEqual([]);
  expect(['jest', 'tsc &&  jest', 'jest && node e2e.js'].filter((after) => isWeaker('jest', after))).toEqual([]);
});
