import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';
import {
  askAbout,
  cli,
  deferRun,
  expectAccessible,
  IGNORED,
  openPage,
  openRun,
  shows,
  startReview,
} from './support.js';

const verdictsIn = (project) =>
  project
    .rows()
    .filter(({ by }) => by === 'person')
    .sort((a, b) => a.order - b.order)
    .map(({ checkId, verdict, notes }) =>
      [checkId, verdict.at(-1), notes].filter(Boolean).join(' '),
    );

/** The verdicts that count now. */
const latestIn = async (project) =>
  (await cli(project, 'report', 'last', '--json')).json.rows.map(
    ({ checkId, verdict, notes, open }) =>
      open ? `${checkId} open` : [checkId, verdict.at(-1), notes].filter(Boolean).join(' '),
  );

test('only Enter or a button answers, no letter is lost, and drafts outlive a restart', async () => {
  const project = await projectWith({}, { app: false });
  const checks = { a1: {}, b2: {}, c3: {}, d4: {}, e5: {}, f6: {} };
  await deferRun(project, checks);
  const review = await startReview(project);
  const { page, seen } = await openPage(project, review.url);
  const { keyboard } = page;
  const line = page.getByLabel('Your answer');
  const button = (name) => page.getByRole('button', { name, exact: true });

  await shows(page, 'a1');
  await button('Issues').click();
  await keyboard.type('price is cut off\n');
  await shows(page, 'b2');
  for (const note of ['not aligned', 'icon is missing', 'padding is wrong', '3 items. +1?']) {
    await line.fill('');
    await keyboard.type(`${note}\n`);
    await page.getByText('What does this note go with?').waitFor();
    expect((await line.inputValue()).trim()).toBe(note);
  }
  await button('Pass').click();
  await shows(page, 'c3');
  await keyboard.type('n\n');
  await page.getByText('Type your observation').waitFor();
  await keyboard.type('a bit tight\n');
  await shows(page, 'd4');
  await keyboard.type('fine as is\np\n');
  await shows(page, 'e5');
  await keyboard.type('i sign is missing');
  await page.reload();
  await shows(page, 'e5');
  expect(await line.inputValue()).toBe('i sign is missing');
  expect(await latestIn(project)).toEqual([
    'a1 I price is cut off',
    'b2 P 3 items. +1?',
    'c3 N a bit tight',
    'd4 P fine as is',
    'e5 open',
    'f6 open',
  ]);

  await expect.poll(async () => (await fetch(`${review.url}drafts`)).text()).toContain('missing');
  await review.stop();
  await deferRun(project, { e5: {} });
  const again = await startReview(project);
  await page.goto(again.url);
  await shows(page, 'e5');
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /e5.*Unsaved/ })
    .waitFor();
  await keyboard.press('Enter');
  await page.getByText('Saved: issues on e5').waitFor();
  await page.getByRole('button', { name: 'a1' }).click();
  await shows(page, 'a1');
  await keyboard.type('p\n');
  await page.getByText('a pass would replace it').waitFor();
  await keyboard.press('Enter');
  await page.getByText('Saved: pass on a1').waitFor();
  expect(verdictsIn(project).slice(-2)).toEqual(['e5 I sign is missing', 'a1 P']);
  expect(seen.errors).toEqual([]);
  await again.stop();
});

test('a pass is shown the I that came first and must choose to replace it, and an I that comes second counts', async () => {
  const project = await projectWith({}, { app: false });
  await deferRun(project, { a1: {}, b2: {}, c3: {} });
  const [ana, bo] = await Promise.all(
    ['Ana', 'Bo'].map((name) => startReview(project, '--reviewer', name)),
  );
  const { page } = await openPage(project, bo.url);
  const other = await page.context().browser().newPage();
  await other.goto(ana.url);
  await shows(other, 'a1');
  await shows(page, 'a1');

  // Bo's page hears nothing for a while, so his keys are as stale as they can be.
  await page.route('**/state?*', (route) => route.fulfill({ status: 204 }));
  await other.keyboard.type('i total is wrong\n');
  await other.getByText('Saved: issues on a1').waitFor();
  await page.keyboard.type('p\n');
  await page.getByText(/Pass on a1 was not saved.*I by Ana.*total is wrong/).waitFor();
  await shows(other, 'b2');
  await other.keyboard.type('p\n');
  await other.getByText('Saved: pass on b2').waitFor();
  await shows(page, 'b2');
  await page.keyboard.type('i too dark\n');
  await page.getByText('Saved: issues on b2').waitFor();
  expect(await latestIn(project)).toEqual(['a1 I total is wrong', 'b2 I too dark', 'c3 open']);

  await page.unroute('**/state?*');
  await page.getByRole('button', { name: 'a1' }).click();
  await page.getByText('An issue from Ana').waitFor();
  await page.keyboard.press('Enter');
  await page.getByText('a pass would replace it').waitFor();
  await expectAccessible(page);
  if (process.env.SHOT) await page.screenshot({ path: process.env.SHOT });
  expect(verdictsIn(project)).not.toContain('a1 P');
  await page.keyboard.press('Enter');
  await page.getByText('Saved: pass on a1').waitFor();
  expect((await latestIn(project))[0]).toBe('a1 P');
  await Promise.all([ana.stop(), bo.stop()]);

  for (const flags of [[], ['--correct']]) {
    const stale = await cli(project, 'answer', 'b2', 'P', '--reviewer', 'Ana', ...flags);
    expect(stale).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/I by Bo.*too dark.*--seen/s),
    });
    if (flags.length === 0) continue;
    const [, id] = /--seen\s+"(.*)"/.exec(stale.stderr);
    expect(
      (await cli(project, 'answer', 'b2', 'P', '--reviewer', 'Ana', '--seen', id)).exitCode,
    ).toBe(0);
  }
  expect((await deferRun(project, { a1: {}, b2: {} })).open).toEqual({});
});

test("two judges' issues or notes both stand, in every report and in the sign-offs", async () => {
  const project = await projectWith({ '.gitignore': IGNORED }, { app: false, git: true });
  const { rows } = await deferRun(project, { issues: {}, notes: {}, split: {} });
  const given = { Ana: ['I', 'N', 'N'], Bo: ['I', 'N', 'I'] };
  const words = [];
  for (const [judge, verdicts] of Object.entries(given))
    for (const [at, { checkId, questionId }] of rows.entries()) {
      words.push(`${judge} says ${checkId}`);
      const args = [questionId, verdicts[at], words.at(-1), '--reviewer', judge];
      expect((await cli(project, 'answer', ...args)).exitCode).toBe(0);
    }
  await cli(project, 'report', 'html');
  await cli(project, 'signoff');
  const signed = project
    .list('signoffs/verdicts')
    .map((file) => JSON.parse(project.read(`signoffs/verdicts/${file}`)));
  for (const { reviewer, notes } of signed) expect(notes).toMatch(new RegExp(`^${reviewer} says`));
  const views = [
    (await cli(project, 'report', 'last')).stdout.replace(/\s+/g, ' '),
    (await cli(project, 'report', 'last', '--json')).stdout,
    project.read('reports/report.html'),
    JSON.stringify(signed),
  ];
  for (const view of views) expect(words.filter((note) => !view.includes(note))).toEqual([]);
});

test('a question that a run is asking is put again when an I on its check arrives', async () => {
  const project = await projectWith({}, { app: false });
  const [deferred] = (await deferRun(project, { a: {} })).rows;
  const run = await openRun(project);
  const asking = askAbout(run, 'a');
  const first = await project.question();
  await cli(project, 'answer', deferred.questionId, 'I', 'cut off');
  const second = await project.question(({ id }) => id !== first.id);
  expect(second.earlier).toMatchObject([{ verdict: 'I', notes: 'cut off' }]);

  for (const id of [first.id, 'a'])
    expect((await cli(project, 'answer', id, 'P')).exitCode).toBe(2);
  project.respond({ checkId: 'a', verdict: 'P' });
  expect((await project.question(({ error }) => error)).error).toContain('cut off');
  project.respond({ id: second.id, verdict: 'P' });
  expect((await asking).replaces).toHaveLength(1);
  expect((await run.finish()).outcome).toBe('passed');
});
