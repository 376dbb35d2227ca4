import { expect, test } from 'vitest';
import {
  answerOnPage,
  cli,
  expectAccessible,
  MARKUP,
  openPage,
  shows,
  startReview,
} from '../review/support.js';
import { BUTTON, passedSite, stepsOf } from './support.js';

test('the review page leads with changes: what is new comes first, an untick outlives a reload, and a pin reaches the ledger and the reports', async () => {
  const numbers = [0, 1, 2, 3, 4];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  // s4 is taller than the window, and its button is below the fold.
  publish({ name: 'Northwind Market' }, { 4: { css: BUTTON } });
  await project.run({ args: ['--defer'] });
  const { page, seen } = await openPage(project, (await startReview(project)).url);
  const verdicts = () => project.rows().filter((row) => row.by === 'person' && row.changes);
  const entry = (name) => page.getByRole('navigation').getByRole('button', { name });
  const pinOn = (name) =>
    page.locator('.change', { hasText: name }).getByText('Pin a note').first();

  // It has the header's change and one more.
  await shows(page, 's4');
  await page.getByText('0 of 5 answered').waitFor();
  await expectAccessible(page);
  await pinOn('on buttons').click();
  await page.keyboard.type(`pale ${MARKUP}\n`);
  await expectAccessible(page);

  await page.keyboard.press('ArrowRight');
  await shows(page, '4 screens');
  expect(await page.locator('.change .enlarged img').count()).toBe(2);
  expect(await page.locator('.change small').first().innerText()).toMatch(/^s0 · All; s1.*1 more/);
  await expectAccessible(page);
  await page.getByLabel('Include s3').uncheck();
  await entry('s4').click();
  await page.reload();
  await entry('3 screens').click();
  await shows(page, '3 screens');
  await answerOnPage(page, 'p');
  await page.getByText('Saved: pass on 3 screens').waitFor();
  expect(verdicts().map(({ checkId, group }) => [checkId, /^g-/.test(group)])).toEqual([
    ['s0', true],
    ['s1', true],
    ['s2', true],
  ]);

  await entry(/s4.*Unsaved/).click();
  await shows(page, 's4');
  expect(await page.locator('.change.seen h3').first().innerText()).toMatch(/Seen/);
  expect(await page.locator('.change.new h3').innerText()).toMatch(/on buttons/);
  await answerOnPage(page, 'i');
  await page.getByText('on s4.').waitFor();
  await shows(page, 's3');
  expect(verdicts().at(-1)).toMatchObject({
    checkId: 's4',
    verdict: 'human:I',
    pins: [{ summary: expect.stringContaining('on buttons'), note: `pale ${MARKUP}` }],
  });
  expect(seen.errors).toEqual([]);

  await cli(project, 'report', 'html');
  expect(project.read('reports/report.html')).toContain('<blockquote>pale &#60;img');
  expect((await cli(project, 'report', 'status', '--format', 'markdown')).stdout).toContain(
    '📌 s4: pale',
  );
});
