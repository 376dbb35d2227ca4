import { expect, test } from 'vitest';
import { until } from '../support/command.js';
import { feature, SMOKE } from '../support/project.js';
import {
  answerAll,
  asking,
  outcomes,
  playwright,
  spec,
  startPlaywright,
  suiteWithNoCopies,
} from './support.js';

const SITE = { 'site/a.html': '<h1>A</h1>', 'site/b.html': '<h1>B</h1>' };
const lastOutcome = async (project) =>
  (await project.call(['report', 'last', '--json'])).json.outcome;

test('an open question is hidden by no retry, test.fail, test.skip or missing await', async () => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(`
      test('flaky', async ({ page, ask }, { retry }) => { await page.goto('/a'); if (!retry) await ask('Fine?'); });
      test('fails', async ({ page, ask }) => { test.fail(); await page.goto('/a'); await ask('Fine?'); throw new Error('known'); });
      test('skips', async ({ page, ask }) => { await page.goto('/a'); await ask('Fine?'); test.skip(); });
      test('hasty', async ({ page, ask }) => { await page.goto('/a'); ask('Fine?').catch(() => {}); });
      test('mends', async ({}, { retry }) => { expect(retry).toBe(1); });`),
  });
  const { all } = await playwright(project, ['--retries=1']);
  expect(all.map(({ title, status }) => `${title} ${status}`)).toEqual([
    ...['flaky', 'fails', 'skips', 'hasty'].map((title) => `${title} unexpected`),
    'mends flaky',
  ]);
});

test('an issue keeps the suite red, whatever becomes of its test, until it is passed or retired', async () => {
  const other = asking('other', 'b');
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(asking('first', 'a') + other),
  });
  const asked = await playwright(project);
  const [issue, pass] = asked.rows.filter((row) => row.open).map((row) => row.questionId);
  await project.call(['answer', issue, 'I', 'it is bare']);
  await project.call(['answer', pass, 'P']);

  const runWith = (body, args) => {
    project.write({ 'tests/a.spec.js': spec(body + other) });
    return playwright(project, args);
  };
  project.edit('site/b.html', 'B', 'Bee');
  // A pass on the same question of another test leaves it standing.
  await answerAll(project, await playwright(project, ['-g', 'other']), 'P');
  const renamed = await runWith(asking('second', 'a'));
  expect(renamed.tests.second.error).toContain('it is bare');
  for (const body of [
    "test('second', async () => {});",
    asking('second', 'a').replace('test(', 'test.skip('),
    '',
  ]) {
    const { exitCode, stderr } = await runWith(body);
    expect([body, exitCode]).toEqual([body, 1]);
    expect(stderr).toContain('An issue stands');
  }
  project.write({ 'tests/a.spec.js': spec(other.replace('test(', 'test.skip(')) });
  expect((await playwright(project)).exitCode).toBe(1);
  project.write({ 'tests/a.spec.js': spec(other) });
  expect((await project.call(['answer', issue, 'retire', 'the page is gone'])).exitCode).toBe(0);
  expect((await playwright(project)).exitCode).toBe(0);
  expect(await project.labels()).toEqual(['clean']);
});

test('what Playwright failed or left out stays in the outcome after the answers', async () => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/serial.spec.js': spec(`test.describe.configure({ mode: 'serial' });
      ${asking('one', 'a')} test('two', () => {});`),
    'tests/hook.spec.js': spec(
      "test.afterAll(() => { throw new Error('late'); }); test('hooked', () => {});",
    ),
  });
  await answerAll(project, await playwright(project), 'P');
  const { scenarios } = await project.status();
  expect(Object.fromEntries(scenarios.map(({ name, status }) => [name, status]))).toEqual({
    one: 'clean',
    two: 'unverdicted',
    hooked: 'has-issues',
  });
  expect(await lastOutcome(project)).toBe('failed');
});

test('a smoke run skips the questions, and says so', async () => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(asking('first', 'a')),
  });
  const { exitCode, stderr, tests } = await playwright(project, [], SMOKE);
  expect(exitCode).toBe(0);
  expect(stderr).toContain('Smoke run: nobody judged 1 check');
  expect(tests.first.results[0].annotations[0].description).toContain('nobody judged');
  expect(await project.labels()).toEqual(['unverdicted']);
});

test('a merge gives one outcome for the shards of both runners', async () => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(asking('first', 'a')),
    'features/b.feature': feature({ B: ['When I navigate to "/b"'] }),
  });
  const merge = () => project.call(['report', 'merge', '.']);
  await answerAll(project, await playwright(project, ['--shard=1/2']), 'P');
  await project.run();
  const partial = await merge();
  expect(partial.exitCode).toBe(3);
  expect(partial.output).toContain('playwright.config.js: Shard 2 of 2 is missing');
  expect((await playwright(project, ['--shard', '2/2'])).exitCode).toBe(0);
  const whole = await merge();
  expect(whole.exitCode).toBe(0);
  expect(whole.output).toContain('2: 2 passed');
});

test('done runs the suite once for each state of the code, and waits for its questions', async () => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(asking('first', 'a')),
    'package.json': { scripts: { test: 'node -e 0' } },
  });
  project.write({ 'site/a.html': '<h1>New</h1>' });
  const done = async () => {
    const { exitCode, rows, output } = await project.cli(['done', '--defer']);
    return { exitCode, rows, output, ran: rows.some(({ checkId }) => checkId === 'test') };
  };
  const first = await done();
  expect(first, first.output).toMatchObject({ exitCode: 3, ran: true });
  expect(await done()).toMatchObject({ exitCode: 3, ran: false });
  await answerAll(project, first, 'P');
  expect(await done()).toMatchObject({ exitCode: 0, ran: true });
  expect(await done()).toMatchObject({ exitCode: 0, ran: false });
  project.write({ 'tests/b.spec.js': spec("test('new', () => { expect(1 + 1).toBe(3); });") });
  const failed = await done();
  expect(failed.exitCode).toBe(1);
  expect(failed.output).toContain('npx playwright test tests/b.spec.js');

  // Where the suite is the project's test command, it still runs once, and a question is no failure.
  project.write({
    'package.json': { scripts: { test: 'node node_modules/@playwright/test/cli.js test' } },
    'tests/b.spec.js': spec(asking('new', 'b')),
  });
  project.commit();
  const gated = await done();
  expect(gated.exitCode, gated.output).toBe(3);
  expect(gated.rows.filter(({ checkId }) => checkId === 'test')).toHaveLength(2);
});

test.skipIf(process.platform === 'win32').each([
  ['SIGINT', 'interrupted'],
  ['SIGKILL', 'incomplete'],
])('after %s the run is closed, and the folder is free', async (signal, outcome) => {
  const project = await suiteWithNoCopies({
    ...SITE,
    'tests/a.spec.js': spec(
      "test('slow', async ({ page }) => { await page.goto('/a'); await new Promise(() => {}); });",
    ),
  });
  const running = startPlaywright(project);
  await until(() => project.requests.includes('/a'));
  running.child.kill(signal);
  await until(() => !project.list('.verify-state').some((name) => name.endsWith('lock')));
  expect([project.readJson('.last-verify-run').outcome]).toEqual([outcome]);
});

test('a bad config file fails each test with its message', async () => {
  const project = await suiteWithNoCopies(
    { 'tests/a.spec.js': spec("test('a', () => {});") },
    {},
    { worker: 2 },
  );
  const run = await playwright(project);
  expect([run.exitCode, outcomes(run)]).toEqual([1, {}]);
  expect(run.tests.a.error).toContain('cabinet-verify.config.json');
});

test('a moved file keeps its open questions and its issues, also when only some tests run', async () => {
  const shooting = (title) =>
    `test('${title}', async ({ page }) => { await page.goto('/'); await expect(page).toHaveScreenshot(); });`;
  const inHook = `test.describe('hook', () => { test('three', async ({ page }) => { await page.goto('/'); });
    test.afterEach(({ page }) => expect(page).toHaveScreenshot('after.png')); });`;
  const kept = [shooting('one'), shooting('two'), inHook];
  const project = await suiteWithNoCopies({
    'tests/a.spec.js': spec([shooting('checkout'), ...kept].join('\n')),
  });
  const open = async () => (await project.cli(['pending', '--json'])).json.questions;
  const first = await playwright(project);
  expect(first.tests.three.error).toContain('1 question is open');
  expect(first.tests.three.error).not.toContain('timeout');
  for (const { id, scenario } of await open()) {
    const verdict = { checkout: 'I', one: 'P' }[scenario.name];
    if (verdict) await project.cli(['answer', id, verdict, 'noted']);
  }

  project.git('rm', '-q', 'tests/a.spec.js');
  project.write({ 'tests/b.spec.js': spec(kept.join('\n')) });
  const second = await playwright(project, ['-g', 'one']);
  expect([second.exitCode, second.tests.one.status]).toEqual([1, 'expected']);
  expect(second.output).toMatch(/An issue stands on .*checkout/);
  expect((await open()).map(({ scenario }) => scenario.name).sort()).toEqual([
    'hook › three',
    'two',
  ]);
});
