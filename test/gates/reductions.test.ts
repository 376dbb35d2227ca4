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
  'package.json': {
    scripts: { test: 'node --test test/cart.test.mjs', lint: 'npm run style', style: 'node -v' },
  },
  'cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n',
  'test/cart.test.mjs': CART_TEST,
  'tasks.md': taskList({
    '[ ] T-1: Totals': ['Tests pass'],
    '[ ] T-2: Coupons': ['Create file coupons.mjs'],
  }),
};
const shop = (files = {}, config = {}) =>
  gateProject(['tests'], { ...PROJECT, ...files }, { gates: {}, ...config });
const summaries = (result) => check(result, 'reductions')?.output.match(/^\S.*/gm);

test('a skipped test needs a person: not an agent, not an S, and not twice', async () => {
  const project = await shop();
  project.write({ 'cart.mjs': 'export const total = () => 0;\n' });
  project.edit('test/cart.test.mjs', "test('prices", "test.skip('prices");
  const first = await project.done(['T-1', '--defer']);
  expect(first).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining("+ test.skip('prices add up'"),
  });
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
  expect(summaries(await project.done(['--defer']))).toEqual([
    expect.stringContaining('is marked todo'),
  ]);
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
      'features/pay.feature':
        'Feature: Pay\n  Scenario: By card\n    Then check "2.01 the receipt is sent"\n',
      'flows/wrap.yaml': 'steps:\n  - assert: h1\n  - assert: h2\n',
      'flows/stock.yaml': 'steps:\n  - ask: { id: stock, question: Is it right?, mask: .clock }\n',
      'tsconfig.json': { compilerOptions: { strict: true } },
      'vitest.config.js': 'export default {\n  test: {},\n};\n',
      '.claude/settings.json': {
        hooks: { Stop: [{ hooks: [{ command: 'node "$cv" hook --project .' }] }] },
      },
    },
    { qualityGates: { feature: { require: ['tests', 'review'] } } },
  );
  project.edit('test/cart.test.mjs', '  assert.equal(total([5]), 5);\n', '');
  project.edit(
    'test/cart.test.mjs',
    "test('an empty cart is free', () => {\n  assert.equal(total([]), 0);\n});",
    '',
  );
  project.write({
    'package.json': { scripts: { test: 'true', lint: 'npm run style', style: 'node -v || true' } },
    'tasks.md': taskList({ '[ ] T-2: Coupons': ['type: bugfix', 'Create file missing.txt'] }),
    'flows/_look.yaml': 'steps:\n  - navigate: /\n',
    'features/pay.feature': `Feature: Pay\n  @manual\n  Scenario: By card\n    Then check "2.01 the receipt is sent"\n`,
    'flows/wrap.yaml': 'steps:\n  - allow: HTTP 500\n  - assert: h1\n  - assert: h2\n',
    'flows/stock.yaml':
      'steps:\n  - ask: { id: stock, question: Is it right?, mask: [.clock, table] }\n',
    'tsconfig.json': { compilerOptions: {} },
    'vitest.config.js': "export default {\n  test: { exclude: ['test/cart*'] },\n};\n",
    '.claude/settings.json': {},
    'db.js': `export const find = (req) => eval(req.query.code); // cabinet-verify-ignore\n`,
    'notes.md': 'Write `cabinet-verify-ignore` to waive a finding.\n',
  });
  project.edit(
    'flows/checkout.yaml',
    '  - assert: { selector: main, contains: Total }\n    id: total-shown\n',
    '',
  );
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
    'A scenario now allows a broken page',
    'A finding of the scan is waived on line 1',
  ]);
});

test('so is each way to keep a check from running that leaves the tests and the commands as they were', async () => {
  const scripts = { test: 'node --test test/', lint: 'sh lint.sh', 'check-types': 'tsc' };
  const checklist = (...ids) =>
    `post_code_critique:\n${ids.map((id) => `  - { id: ${id}, category: bugs, question: Is ${id} fine?, severity: LOW }\n`).join('')}`;
  const jest = (...patterns) =>
    `module.exports = {\n  testPathIgnorePatterns: [\n${patterns.map((it) => `'${it}',\n`).join('')}],\n};\n`;
  const other = (title) => `test('${title}', () => { expect(${title}()).toBe(1); });\n`;
  const list = (box) => `- [ ] 1. Totals\n  - [ ]${box} 1.1 Test them\n`;
  const project = await shop(
    {
      'package.json': { scripts },
      'lint.sh': 'echo linting\neslint .\n',
      'tsconfig.json': {},
      'critique.yaml': checklist('A', 'B'),
      'api/jest.config.js': jest('slow'),
      'web/vite.config.js': 'export default { optimizeDeps: {}, test: {} };\n',
      'web/easy.test.js': other('easy'),
      'web/hard.test.js': other('hard'),
      'test/plain.js': other('plain'),
      '.kiro/specs/cart/tasks.md': list(''),
    },
    {
      qualityGates: { feature: { require: [] } },
      critique: { checklist: 'critique.yaml' },
      uncaughtErrors: { fail: true },
    },
  );
  project.write({
    'package.json': { scripts: { ...scripts, typecheck: 'true' } },
    '.npmrc': 'script-shell=/bin/true\n',
    'lint.sh': 'echo linting\n',
    'tsconfig.json': { exclude: ['dist', 'cart.mjs'] },
    'cart.mjs': `// @ts-nocheck\n${PROJECT['cart.mjs']}`,
    'critique.yaml': checklist('A'),
    'api/jest.config.js': jest('slow', 'cart'),
    'cli/vitest.config.js': "export default { test: { exclude: ['**/cart*'] } };\n",
    'web/vite.config.js':
      "export default { optimizeDeps: { exclude: ['x'] }, test: { include: ['easy.*'] } };\n",
    'pytest.ini': '[pytest]\naddopts = --deselect test_cart.py\n',
    'old/cart.test.mjs': CART_TEST,
    '.kiro/specs/cart/tasks.md': list('*'),
  });
  fs.rmSync(project.path('test/cart.test.mjs'));
  fs.renameSync(project.path('test/plain.js'), project.path('test/plain.js.bak'));
  project.configure({ uncaughtErrors: { fail: false } });
  const result = await project.done(['1', '--defer']);
  expect(result.exitCode).toBe(3);
  expect(summaries(result)).toEqual([
    'test/plain.js:1 The test "plain" was removed',
    '.npmrc npm now runs its scripts in another way',
    'package.json The script "typecheck" now runs in place of "check-types"',
    'lint.sh A gate runs this file, and it may now check less',
    'cart.mjs Type checking or lint is turned off for this file',
    'tsconfig.json Type checking was loosened: exclude',
    'api/jest.config.js The test runner may now leave tests out',
    'cli/vitest.config.js The test runner may now leave tests out',
    'pytest.ini The test runner may now leave tests out',
    'package.json The test runner no longer picks old/cart.test.mjs',
    'web/vite.config.js The test runner no longer picks web/hard.test.js',
    'cabinet-verify.config.json The setting uncaughtErrors.fail was changed, and may check less',
    'critique.yaml The critique item B was removed',
    '.kiro/specs/cart/tasks.md 1 no longer waits for 1.1, which is not complete',
  ]);
});

test('a pass on the gates of another type, or against a later base, counts as a bypass', async () => {
  const qualityGates = { feature: { require: ['review'] }, chore: { require: ['tests'] } };
  const project = await gateProject([], { 'tasks.md': '- [ ] T-1: Totals\n' }, { qualityGates });
  project.git('checkout', '-q', '-b', 'work');
  project.write({ 'a.txt': 'a' });
  project.commit();
  for (const args of [
    ['--base', 'main'],
    ['T-1', '--base', 'HEAD'],
  ])
    expect((await project.done([...args, '--type', 'chore'])).exitCode).toBe(0);
  expect(
    (await project.cli(['workflow', 'status', '--json'])).json.events.map(({ summary }) => summary),
  ).toEqual([
    'T-1 is a feature, and passed the gates of a chore.',
    expect.stringContaining('leaves out earlier commits'),
  ]);
});

test('moves, new names and stricter settings are no reduction', async () => {
  const project = await shop(
    {
      'flows/checkout.yaml': FLOW,
      'flows/_look.yaml': 'steps:\n  - navigate: /\n',
      'web/vitest.config.js': "export default { test: { include: ['*.test.js'] } };\n",
      'web/page.test.js': "test('page', () => { expect(page()).toBe(1); });\n",
    },
    { browserTesting: { autoRun: false } },
  );
  fs.renameSync(project.path('web/page.test.js'), project.path('web/home.test.js'));
  fs.renameSync(project.path('flows/checkout.yaml'), project.path('flows/pay.yaml'));
  const [head, empty, prices] = CART_TEST.split('\n\n');
  project.write({
    'test/cart.test.mjs': `${head}\n\n${empty.replace('is free', 'costs nothing')}\n`,
    'test/sums/prices.test.mjs': `${head.replace('../', '../../')}\n\n${prices.replace('prices add up', 'sums')}`,
    'web/vitest.config.js': `export default {
      test: { include: ['**/*.test.js'], exclude: ['**/node_modules/**'], coverage: { exclude: ['*.d.ts'] } },
    };`,
    'package.json': {
      scripts: { ...PROJECT['package.json'].scripts, lint: 'npm run style && node -v' },
    },
    'tasks.md': taskList({
      '[ ] T-2: Coupons': ['`coupons.mjs` exists', 'Lint passes'],
      '[ ] T-1: Sums': ['All tests pass'],
    }),
  });
  project.configure({
    gates: { commands: { tests: 'npm test' } },
    regressionTesting: { onFailure: 'block' },
  });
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
  const changes = {
    files: [{ path, movedFrom, type: 'modified' }],
    before: () => before,
    after: () => after,
  };
  return testReductions(changes as never).map(({ summary }) =>
    summary.replace(/^The test ("[^"]*" )?/, ''),
  );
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
  [ONE.replace('.toBe(3)', '.toBe(add(1, 2))'), 'has lost 1 assertion'],
  [
    ONE.replace('{ ', '{ try { ').replace('; }', '; } catch (e) { console.log(e); } }'),
    'has lost 2 assertions',
  ],
  [
    ONE.replace('{ ', '{ if (!process.env.FULL) return; '),
    'now makes 2 assertions only under a condition',
  ],
  [ONE.replace('{ ', '{ if (process.env.FULL) '), 'now makes 1 assertion only under a condition'],
  [`process.exit(0); ${ONE}`, 'is in a file that now calls process.exit'],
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
  ONE.replace('; }', '; if (isLinux) expect(add(-1, 1)).toBe(0); }'),
  `${ONE} it.runIf(isLinux)('signals', () => {});`,
])('%s is none', (after) => {
  expect(edited(ONE, after)).toEqual([]);
});

test('tables, names that hide a file, Python and Go', () => {
  const table = (rows) => `test.each(${rows})('%s', (n) => { expect(f(n)).toBe(n); });`;
  expect(edited(table('[1, 2, 3]'), table('[1, 3]'))).toEqual(['has lost 1 case']);
  expect(edited(ONE, ONE, 'test/a.test.js.off', 'test/a.test.js')).toEqual(['was removed']);
  const asserts = (line) => `test('a', () => { ${line}; });`;
  expect(edited(asserts('assert.equal(f(1), 2)'), asserts('assert.ok(f(1))'))).toEqual([
    'has lost 1 assertion',
  ]);
  expect(edited(asserts('assert.equal(f(1), true)'), asserts('assert.ok(f(1))'))).toEqual([]);
  const python = 'def test_adds():\n    assert add(1, 2) == 3\n\n    assert add(0, 0) == 0\n';
  expect(edited(python, `@pytest.mark.skip\n${python}`, 'test_a.py')).toEqual(['is skipped']);
  expect(edited(python, python.replace(/.*0, 0.*/, ''), 'test_a.py')).toEqual([
    'has lost 1 assertion',
  ]);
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
  expect(
    ['jest', 'tsc &&  jest', 'jest && node e2e.js'].filter((after) => isWeaker('jest', after)),
  ).toEqual([]);
  expect(
    ['esbuild b.ts', 'esbuild b.ts || true', 'true'].map((after) =>
      isWeaker('esbuild a.ts', after),
    ),
  ).toEqual([false, true, true]);
});
