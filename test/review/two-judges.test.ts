import { expect, test } from 'vitest';
import { projectWith } from '../support/project.js';
import {
  askAbout,
  cli,
  deferRun,
  expectAccessible,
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

/** With no pause between the keys, however busy the machine is. */
const pressAtOnce = (page, keys) =>
  page.evaluate((all) => {
    for (const event of [...all].map((key) => new KeyboardEvent('keydown', { key, bubbles: true })))
      document.body.dispatchEvent(event);
  }, keys);

test('a note follows its key, no stray key answers, and answers can be corrected after a restart', async () => {
  const project = await projectWith({}, { app: false });
  await deferRun(project, { a1: {}, b2: {}, c3: {}, d4: {}, e5: {}, f6: {} });
  const review = await startReview(project);
  const { page, seen } = await openPage(project, review.url);
  const { keyboard } = page;

  await shows(page, 'a1');
  await keyboard.type('iprice is wrong\n');
  await shows(page, 'b2');
  await pressAtOnce(page, 'pp');
  await page.getByText('Saved: pass on b2').waitFor();
  await shows(page, 'c3');
  await keyboard.type('n\n');
  await page.getByText('Type your observation').waitFor();
  await keyboard.type('a bit tight\n');
  await shows(page, 'd4');
  await pressAtOnce(page, 'p ');
  await keyboard.type('fine as is\n');
  await shows(page, 'e5');
  // With no Enter, the I and its note are saved all the same.
  await keyboard.type('isign is missing');
  await expect
    .poll(() => verdictsIn(project), { timeout: 60_000 })
    .toContain('e5 I sign is missing');
  expect(await latestIn(project)).toEqual([
    'a1 I price is wrong',
    'b2 P',
    'c3 N a bit tight',
    'd4 P fine as is',
    'e5 I sign is missing',
    'f6 open',
  ]);

  await review.stop();
  const again = await startReview(project);
  await page.goto(again.url);
  await page.getByRole('button', { name: 'a1' }).click();
  await shows(page, 'a1');
  await keyboard.press('p');
  await page.getByText('Pass would replace it').waitFor();
  await keyboard.press('Enter');
  await page.getByText('Saved: pass on a1').waitFor();
  expect(verdictsIn(project).at(-1)).toBe('a1 P');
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
  await other.keyboard.type('itotal is wrong\n');
  await other.getByText('Saved: issues on a1').waitFor();
  await page.keyboard.press('p');
  await page.getByText(/Pass on a1 was not saved.*I by Ana.*total is wrong/).waitFor();
  await shows(other, 'b2');
  await other.keyboard.press('p');
  await other.getByText('Saved: pass on b2').waitFor();
  await shows(page, 'b2');
  await page.keyboard.type('itoo dark\n');
  await page.getByText('Saved: issues on b2').waitFor();
  expect(await latestIn(project)).toEqual(['a1 I total is wrong', 'b2 I too dark', 'c3 open']);

  await page.unroute('**/state?*');
  await page.getByRole('button', { name: 'a1' }).click();
  await page.getByText('I by Ana: total is wrong').waitFor();
  await page.keyboard.press('p');
  await page.getByText('Pass would replace it. Enter confirms').waitFor();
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
