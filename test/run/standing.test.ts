import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv, REPO, start } from '../support/command.js';
import { feature, projectWith, SMOKE } from '../support/project.js';

const home = feature({ Home: ['When I navigate to "/"', 'Then ask the human "1.01 clear?"'] });
const REUSE = { CABINET_VERIFY_SKIP_FRESH_PASSES: '1' };

test('each example row has its own picture and verdict, and an I stays with its row', async () => {
  const project = await projectWith({
    'site/basic.html': '<h1>Basic</h1>',
    'site/pro.html': '<h1>Pro</h1>',
    'features/a.feature': `Feature: Plans
      Scenario Outline: Plan
        When I navigate to "/<plan>"
        Then ask the human "1.01 clear?"
        @free
        Examples:
          | plan  |
          | basic |
        @api-small
        Examples:
          | plan |
          | pro  |`,
  });
  const run = await project.run({ answers: ['P', 'I cramped'] });
  expect(run.rows).toMatchObject([
    { verdict: 'human:P', example: { plan: 'basic' } },
    { verdict: 'human:I', example: { plan: 'pro' } },
  ]);
  expect(run.rows[0].screenshotPath).not.toBe(run.rows[1].screenshotPath);
  expect(await project.labels()).toEqual(['clean', 'has-issues']);

  const basicOnly = await project.run({ args: ['--tags', '@free'], answers: ['P'] });
  expect(basicOnly.questions[0].earlier).toMatchObject([{ verdict: 'P' }]);
  expect(await project.labels()).toEqual(['clean', 'has-issues']);
});

test("an I outlasts an S, an agent's pass, and edits to the steps and title, until a person who was shown it passes", async () => {
  const project = await projectWith({ 'features/a.feature': home });
  const [issue] = (await project.run({ answers: ['I cut off'] })).rows;
  expect((await project.run({ answers: ['S'] })).exitCode).toBe(3);
  expect(await project.labels()).toEqual(['has-issues']);

  project.write({
    'features/a.feature': feature({
      Renamed: ['When I navigate to "/?v=2"', 'Then ask the human "1.01 clearer?"'],
    }),
  });
  await project.run({ answers: [{ verdict: 'P', by: 'agent' }] });
  expect(await project.labels()).toEqual(['has-issues']);

  const run = await project.run({ answers: ['P'] });
  expect(run.questions[0]).toMatchObject({
    why: 'last verdict was I',
    earlier: [{ verdict: 'I', notes: 'cut off' }, { by: 'agent' }],
  });
  expect(run.rows[0].replaces).toEqual([issue.id]);
  expect(await project.labels()).toEqual(['clean']);
});

test('a pass survives a timeout, a smoke run and a year; a torn line that may have been an I does not let it be reused', async () => {
  const project = await projectWith({ 'features/a.feature': home });
  await project.run({ answers: ['P'] });
  const [first] = project.ledgers();
  const year = new Date().getUTCFullYear();
  const aged = project
    .readLines(first)
    .map((line) =>
      JSON.stringify({ ...line, order: line.order - 366 * 86_400_000 }).replaceAll(
        `${year}-`,
        `${year - 1}-`,
      ),
    );
  project.write({ [first]: `${aged.join('\n')}\n` });

  expect(
    (await project.call(['run'], { env: { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '1' } })).exitCode,
  ).toBe(3);
  const smoke = await project.run({ env: SMOKE });
  expect(smoke).toMatchObject({
    exitCode: 0,
    rows: [{ verdict: 'human:S', by: 'smoke', notes: 'AUTO_SKIP=1 (smoke run)' }],
  });
  expect(smoke.stderr).toContain('Smoke run: nobody judged 1 check');
  const reused = await project.run({ env: { ...REUSE, ...SMOKE } });
  expect(reused.rows).toMatchObject([
    {
      verdict: 'human:S',
      by: 'reuse',
      notes: expect.stringMatching(`^SKIP_FRESH_PASSES=1; prior human:P on ${year - 1}-`),
    },
  ]);

  await project.run({ answers: ['I'] });
  const torn = project.ledgers().at(-1);
  project.write({ [torn]: project.read(torn).split('"human:I"')[0] });
  const status = await project.cli(['report', 'status', '--check']);
  expect(status).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`${torn}:3 is torn`),
  });
  const doubted = await project.run({ env: REUSE, answers: ['P'] });
  expect(doubted.questions[0].why).toContain(`${torn}:3 is unreadable`);
  expect((await project.run({ env: REUSE })).rows).toMatchObject([{ by: 'reuse' }]);
});

test('the ledgers that 0.2 wrote show their I and their failure, through the 0.2 bins', async () => {
  const project = await projectWith({}, { app: false });
  fs.cpSync(path.join(REPO, 'test/fixtures/project-0.2'), project.dir, { recursive: true });
  const bin = (name, ...args) =>
    start(process.execPath, [path.join(REPO, `bin/cabinet-verify-${name}.js`), ...args], {
      cwd: project.dir,
      env: cleanEnv(),
    }).done;

  const { stdout, stderr } = await bin('report-status');
  expect(stderr).toBe('');
  expect(stdout).toMatch(/has-issues +A member sees private packages/);
  expect(stdout).toMatch(/✗ 2\.02 .*download tooltip shows raw \{\{what\}\}/);
  expect(stdout).toMatch(/has-issues +A package that is not there/);
  expect(stdout).toMatch(/✗ 6\.02 .*toBeVisible\(\) failed/);
  expect(stdout).toMatch(/stale +A visitor reads about a package/);
  const checks = (await project.status()).scenarios.flatMap((scenario) => scenario.checks);
  expect(checks.find((check) => check.checkId === '2.04').results).toMatchObject([
    { verdict: 'human:P' },
  ]);
  expect(checks.find((check) => check.checkId === '6.03').detail).toBe('not reached');

  expect((await bin('report-last', '--json')).json).toMatchObject({
    runId: 'run-2026-12-25T05-25-18-886Z',
    outcome: 'failed',
    failed: 2,
    checks: { reused: 3 },
  });
  expect((await bin('report-last', 'run-2026-12-25T05-22-45-596Z')).stdout).toContain(
    'Smoke run: nobody judged 9 checks',
  );
});
