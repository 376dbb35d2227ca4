import { expect, test } from 'vitest';
import { cli, expectAccessible, MARKUP, openPage, shows, startReview } from '../review/support.js';
import { BUTTON, passedSite, stepsOf } from './support.js';

test('the review page leads with changes: a group takes one key, and a pin reaches the ledger and the reports', async () => {
  const numbers = [0, 1, 2, 3, 4];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  // s4 is taller than the window, and its button is below the fold.
  publish({ name: 'Northwind Market' }, { 4: { css: BUTTON } });
  await project.run({ args: ['--defer'] });
  const { page, seen } = await openPage(project, (await startReview(project)).url);
  const section = (name) => page.getByRole('region', { name });
  const verdicts = () => project.rows().filter((row) => row.by === 'person' && row.changes);

  await shows(page, '4 screens');
  await page.getByText('0 of 5 answered').waitFor();
  await section('On these screens').getByRole('heading', { name: 'text of header' }).waitFor();
  expect(await page.locator('.change .enlarged img').count()).toBe(2);
  await expectAccessible(page);

  await page.keyboard.press('ArrowRight');
  await shows(page, 's4');
  await section('Only on this screen')
    .getByRole('heading', { name: 'background-color of button.primary' })
    .waitFor();
  await section('Also on other screens').getByRole('heading', { name: 'text of header' }).waitFor();
  await page.keyboard.press('ArrowLeft');

  await shows(page, '4 screens');
  await page.getByLabel('Include s3').uncheck();
  await page.getByText('Your answer is for these 3 questions').click();
  await page.keyboard.press('p');
  await page.getByText('Saved: pass on 3 screens').waitFor();
  expect(verdicts().map(({ checkId, group }) => [checkId, /^g-/.test(group)])).toEqual([
    ['s0', true],
    ['s1', true],
    ['s2', true],
  ]);

  await page.getByRole('navigation').getByRole('button', { name: 's4' }).click();
  await shows(page, 's4');
  await section('Passed already').getByRole('heading', { name: 'text of header' }).waitFor();
  await page.keyboard.press('4');
  await page.keyboard.press('.');
  await page.keyboard.press('.');
  await page.getByRole('status').getByText('background-color of').waitFor();
  const { y } = await page.locator('.outline[aria-current]').boundingBox();
  expect(y > 0 && y < 720).toBe(true);

  await page.keyboard.press('5');
  await page.keyboard.press('!');
  await page.keyboard.type(`pale ${MARKUP}`);
  await page.keyboard.press('Enter');
  await expectAccessible(page);
  await page.keyboard.press('i');
  await page.keyboard.press('Enter');
  await page.getByText('on s4.').waitFor();
  expect(verdicts().at(-1)).toMatchObject({
    checkId: 's4',
    verdict: 'human:I',
    pins: [{ summary: expect.stringContaining('button.primary'), note: `pale ${MARKUP}` }],
  });
  expect(seen.errors).toEqual([]);

  await cli(project, 'report', 'html');
  expect(project.read('reports/report.html')).toContain('<blockquote>pale &#60;img');
  expect((await cli(project, 'report', 'status', '--format', 'markdown')).stdout).toContain(
    '📌 s4: pale',
  );
});
