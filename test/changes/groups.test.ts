import fs from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../review/support.js';
import { detailsOf, feature } from '../support/project.js';
import { BUTTON, passedSite, pendingGroups, stepsOf } from './support.js';

const checksOf = (groups) => groups.map(({ checks }) => checks.join(' '));

test('one colour on buttons with different labels is one decision, and a defect inside it stands apart', async () => {
  const numbers = [0, 1, 2, 3, 4];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  publish({ css: BUTTON }, { 2: { css: `${BUTTON} button.primary { color: #4a86db }` } });
  expect((await project.run({ args: ['--defer'] })).exitCode).toBe(3);

  const [flawed, shared, ...others] = await pendingGroups(project);
  expect([checksOf([shared, flawed]), others]).toEqual([['s0 s1 s3 s4', 's2'], []]);
  expect(shared).toMatchObject({ gallery: true, summary: 'Only changes that earlier groups show' });
  expect(flawed.summary).toContain('text colour #ffffff → #4a86db on buttons');
  // Each label is another before and after, and the judge gets them all.
  expect(shared.changes).toHaveLength(4);
  for (const { before, after } of shared.changes)
    expect(shared.pictures).toEqual(expect.arrayContaining([before.path, after.path]));
  expect(shared.pictures.filter((file) => !fs.existsSync(file))).toEqual([]);
  expect((await cli(project, 'pending')).stdout).toContain(
    `answer ${shared.id} <P|I|S|N> [notes] [--except <ids>]`,
  );

  const answer = (...args) => cli(project, 'answer', shared.id, ...args);
  const verdicts = () =>
    project
      .rows()
      .flatMap((row) => (row.group === shared.id ? `${row.checkId} ${row.verdict}` : []));
  const stranger = await answer('P', '--except', 's2');
  expect([stranger.exitCode, verdicts()]).toEqual([2, []]);
  expect(stranger.stderr).toContain('s2, which is not in the group');
  expect((await answer('P', '--except', 's0', 's1')).exitCode).toBe(2);
  expect((await answer('P', '--except', 's4')).stdout).toContain('P on 3 checks');
  expect(verdicts().sort()).toEqual(['s0 human:P', 's1 human:P', 's3 human:P']);
  expect(checksOf(await pendingGroups(project)).sort()).toEqual(['s2', 's4']);

  expect((await answer('I', 'too pale', '--correct', '--except', 's0,s1')).exitCode).toBe(0);
  expect(verdicts().slice(3)).toEqual(['s3 human:I']);
  const again = await project.run({ args: ['--defer'] });
  expect(again.rows.filter((row) => row.by === 'reuse').map((row) => row.checkId)).toEqual([
    's0',
    's1',
  ]);
  expect(again.exitCode).toBe(3);

  const markdown = (await cli(project, 'report', 'status', '--format', 'markdown')).stdout.split(
    '\n',
  );
  expect(markdown[2]).toBe('| What has changed | Screens | Verdict |');
  expect(markdown[4]).toMatch(/^\| background.*on buttons \| 5<br>.*passed by Tester on 2 screens/);
  await cli(project, 'report', 'html');
  expect(project.read('reports/report.html')).toMatch(
    /What has changed.*background #2255aa → #2a66bb on buttons/s,
  );
});

test('what a banner pushes down is no change; passed changes are seen; and some checks always stand alone', async () => {
  const plain = { All: stepsOf([0, 1, 2, 4]), Edited: stepsOf([3]), Doubted: stepsOf([5]) };
  const alwaysAsked = `\n  @always-ask\n  Scenario: Always\n    ${stepsOf([6]).join('\n    ')}\n`;
  const { project, publish } = await passedSite(
    feature(plain) + alwaysAsked,
    [0, 1, 2, 3, 4, 5, 6, 7],
  );
  expect((await cli(project, 'answer', 's5', 'I', '--correct')).exitCode).toBe(0);
  const edited = {
    ...plain,
    Edited: ['When I navigate to "/0"', ...stepsOf([3])],
    New: stepsOf([7]),
  };
  project.write({ 'features/site.feature': feature(edited) + alwaysAsked });
  const banner = 'Closed on Monday.';
  publish({ banner }, { 0: { name: 'Northwind Market' } });
  await project.run({ args: ['--defer'] });

  const groups = await pendingGroups(project);
  expect(checksOf(groups).sort()).toEqual(['s0', 's1 s2 s4', 's3', 's5', 's6', 's7']);
  expect(groups[0].summary).toContain('“Closed on Monday.” was added');

  expect((await cli(project, 'answer', 's0', 'P')).exitCode).toBe(0);
  expect((await pendingGroups(project)).at(-1)).toMatchObject({
    checks: ['s1', 's2', 's4'],
    summary: 'Only changes that have been passed already',
  });
});

test('in a live run, a screen whose changes have all been passed says so, and is still asked', async () => {
  const numbers = [0, 1, 2];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  publish({ name: 'Northwind Market' }, { 2: { css: BUTTON } });
  const env = { CABINET_VERIFY_SKIP_FRESH_PASSES: '1' };
  const { questions, exitCode } = await project.run({ answers: ['P', 'P', 'I'], env });
  const saysSo = (question) =>
    detailsOf(question).includes('All of its changes have been passed already, on other screens.');
  expect([questions.map(saysSo), exitCode]).toEqual([[false, true, false], 1]);
  const drawn = questions[2].changes.filter((change) => change.view);
  expect(drawn.map(({ summary, seen }) => [summary, seen])).toEqual([
    ['Northwind Stores → Northwind Market', true],
    ['background #2255aa → #2a66bb on buttons', undefined],
  ]);
});

test('with no record of the elements, as in an older sign-off, pixels alone group the screens', async () => {
  const numbers = [0, 1, 2];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  for (const { evidence } of project.rows())
    fs.rmSync(project.path(`screenshots/${evidence.elements}.txt`), { force: true });
  publish({ name: 'Northwind Market' }, { 1: { name: 'Northwind Markte' } });
  await project.run({ args: ['--defer'] });
  const groups = await pendingGroups(project);
  expect(checksOf(groups)).toEqual(['s0 s2', 's1']);
  expect(groups[0].summary).toMatch(/^pixels changed/);
});
