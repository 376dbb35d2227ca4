import fs from 'node:fs';
import { expect, test } from 'vitest';
import { check, gateProject, statuses, taskList, tool } from './support.js';

const TEST = (title, value) => `import assert from 'node:assert';
import test from 'node:test';
test('${title}', () => assert.ok(${value} > 0));\n`;
const manifest = (dependencies) => ({
  scripts: {
    test: 'node --test test/cart.test.js',
    ...Object.fromEntries(
      ['lint', 'typecheck', 'build', 'test:integration', 'deploy'].map((name) => [
        name,
        tool(name.replace(':', '-')),
      ]),
    ),
  },
  type: 'module',
  dependencies,
  devDependencies: { vitest: '1' },
});

/**
 * The project that the labels in test/fixtures/criteria describe. Its types and its integration
 * tests are broken.
 */
async function shop() {
  const project = await gateProject(
    [],
    {
      '.gitignore': 'node_modules\nran.log\ndist\n',
      'package.json': manifest({ lodash: '4', moment: '2' }),
      'typecheck.broken': 'TS2322',
      'test-integration.broken': '1 failed',
      'src/cart.js':
        'export function addItem() {}\nexport function removeItem() {}\nexport function total() {}\n',
      'src/utils.js': 'export function clearCart() {}\n',
      'src/format-0.2.js': '',
      'src/components/CartBadge.jsx': 'export const CartBadge = () => <b />;\n',
      'test/cart.test.js': TEST('adds an item', 1),
      'test/checkout.test.js': TEST('applies a coupon', 0),
      'db/migrations/001_carts.sql': 'select 1;',
      'docs/api.md': '# API',
      'README.md': '# Shop',
      'CHANGELOG.md': '- Carts',
      '.env.example': 'STRIPE_KEY=\n# MAIL_KEY=\n',
      'tsconfig.json': { compilerOptions: { strict: false } },
    },
    { gates: {} },
  );
  fs.rmSync(project.path('src/format-0.2.js'));
  project.write({ 'package.json': manifest({ lodash: '4', zod: '4' }) });
  return project;
}

test('at least half of the everyday criteria are decided, and none wrongly', async () => {
  const parts = ['tuning', 'set-aside', 'fresh'];
  const rows = parts.flatMap((part) =>
    fs
      .readFileSync(`test/fixtures/criteria/${part}.tsv`, 'utf8')
      .trim()
      .split(/\r?\n/)
      .map((line) => [part, ...line.split('\t')]),
  );
  const project = await shop();
  const { json } = await project.cli(['criteria', '--json', ...rows.map(([, , text]) => text)]);
  const decided = rows
    .map(([part, label, text], at) => ({ part, label, text, result: json[at].result }))
    .filter(({ result }) => result !== 'ask');
  expect(
    decided.filter(({ label, result }) => label !== (result === 'pass' ? 'holds' : 'broken')),
  ).toEqual([]);
  expect(project.ran()).not.toContain('deploy');
  // The figures of docs/benchmarks.md.
  expect(parts.map((name) => decided.filter(({ part }) => part === name).length)).toEqual([
    26, 11, 10,
  ]);
});

test('what only seems to hold is not passed', async () => {
  const project = await shop();
  project.write({
    'build.broken': 'TS2322',
    'test/off.test.js': TEST('is off', 1).replace('test(', 'test.skip('),
  });
  const cases = [
    ['npm run build works', 'fail'],
    ['Command deploy works', 'ask'],
    ['It is live (run: `npm run deploy`)', 'ask'],
    ['`node tool.cjs anything` succeeds', 'ask'],
    ['src/legasy.js is deleted', 'ask'],
    ['momnet is no longer a dependency', 'ask'],
    ['zod is a dev dependency', 'fail'],
    ['.env.example includes `MAIL_KEY`', 'fail'],
    ['.env.example includes `STRIPE`', 'fail'],
    ['It is off (test: "is off")', 'fail'],
    ['It adds (test: test/cart.test.js "adds an itme")', 'fail'],
    ['src/cart.js exists and exports function clearCart', 'fail'],
    ['Export function addItem from src/cart.js and clearCart', 'ask'],
    ['No lint errors and tests', 'ask'],
    ['Tests pass and it is fast', 'ask'],
    ['The total is right (flow: missing)', 'fail'],
    ['The checkout flow passes', 'ask'],
  ];
  const { json } = await project.cli(['criteria', '--json', ...cases.map(([text]) => text)]);
  expect(json.map(({ criterion, result }) => [criterion, result])).toEqual(cases);
  expect(project.ran().filter((name) => name !== 'lint')).toEqual(['build']);
});

test("an agent's S settles no criterion, and a chosen gate takes no relayed pass", async () => {
  const tasks = taskList({ '[ ] T-1: Round': ['Prices are rounded'] });
  const project = await gateProject(
    ['tests', 'review'],
    { 'tasks.md': tasks },
    { workflow: { refuseRelayed: ['review'] } },
  );
  const done = async () => statuses(await project.done(['T-1', '--defer']));
  const relay = (id) => project.cli(['answer', id, 'P'], { env: { CLAUDECODE: '1' } });
  await done();
  await project.cli(['answer', 'criterion-1', 'S', '--agent']);
  expect((await relay('review')).stderr).toContain('takes no answer through an agent');
  expect(await done()).toMatchObject({ 'criterion-1': 'unanswered', review: 'unanswered' });
  await relay('criterion-1');
  await project.cli(['answer', 'review', 'P']);
  expect(await project.done(['T-1', '--defer'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('An agent relayed 1 verdict'),
  });
});

test('a criterion runs its flow, a question has its picture, and a failed walkthrough fails done', async () => {
  const flow = (text, more = '') =>
    `relatedTasks: [T-1]\nsteps:\n  - navigate: /\n  - assert: { selector: body, ${text} }\n    id: shown\n${more}`;
  const project = await gateProject(
    ['tests'],
    {
      'flows/home.yaml': flow('visible: true', '  - ask: { id: tidy, question: Is it tidy? }\n'),
      'tasks.md': taskList({
        '[ ] T-1: Home': ['It is tidy (check: tidy)', 'The page looks calm'],
      }),
    },
    { app: true },
  );
  const passed = await project.done(['T-1'], { answers: ['P', 'P'] });
  expect(passed.exitCode).toBe(0);
  expect(
    passed.questions.map(({ checkId, screenshotPath }) => [checkId, fs.existsSync(screenshotPath)]),
  ).toEqual([
    ['tidy', true],
    ['criterion-2', true],
  ]);

  expect((await project.cli(['run', 'flows/home.yaml'], { answers: ['I crowded'] })).exitCode).toBe(
    1,
  );
  project.write({
    'flows/gone.yaml':
      'steps:\n  - navigate: /\n  - assert: { selector: "#none", visible: true, timeout: 200 }\n',
  });
  project.configure({ regressionTesting: { enabled: false }, browserTesting: { enabled: false } });
  project.commit();
  expect(check(await project.done(), 'failedWalkthroughs').output).toContain(
    'tidy has an I: crowded',
  );
  await project.cli(['run', 'flows/gone.yaml', 'flows/home.yaml'], {
    answers: ['I still crowded'],
  });
  const failed = await project.done();
  expect(failed.exitCode).toBe(1);
  expect(check(failed, 'failedWalkthroughs').output).toMatch(
    /flows\/gone\.yaml .* failed.*flows\/home\.yaml .*tidy has an I: still crowded/s,
  );
});

test('the release gate can refuse a relayed pass, which is then asked for again', async () => {
  const flow = 'steps:\n  - navigate: /\n  - ask: { id: tidy, question: Is it tidy? }\n';
  const project = await gateProject(
    [],
    { 'flows/home.yaml': flow },
    { app: true, workflow: { refuseRelayed: ['release'] } },
  );
  const release = () => project.cli(['report', 'status', '--check']);
  await project.cli(['run', '--defer']);
  expect((await project.cli(['answer', 'tidy', 'P'], { env: { CLAUDECODE: '1' } })).exitCode).toBe(
    0,
  );
  expect(await release()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('came through an agent'),
  });
  expect((await project.cli(['run', '--defer'])).exitCode).toBe(3);
  await project.cli(['answer', 'tidy', 'P']);
  expect((await release()).exitCode).toBe(0);
});
