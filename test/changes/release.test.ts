import { devices } from 'playwright';
import { expect, test } from 'vitest';
import { answerOnPage, cli, cloneOf, openPage, shows, startReview } from '../review/support.js';
import { BUTTON, passedSite, pendingGroups, stepsOf } from './support.js';

const markdownOf = async (project) =>
  (await cli(project, 'report', 'status', '--format', 'markdown')).stdout.split('\n');

test('the reports tell the release after a fix and in a fresh clone, and a pin reaches the next judge', async () => {
  const numbers = [0, 1, 2];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  await cli(project, 'signoff');
  const header = { name: 'Northwind Market' };
  publish(header, { 2: { css: BUTTON } });
  await project.run({ args: ['--defer'] });
  const { page } = await openPage(project, (await startReview(project, '--reviewer', 'Ana')).url);
  await shows(page, 's2');
  await page.getByRole('button', { name: 'Pin a note to: background' }).first().click();
  await page.keyboard.type('too pale\n');
  await answerOnPage(page, 'i');
  await shows(page, '2 screens');
  await answerOnPage(page, 'p');
  await page.getByText('Saved: pass on 2 screens').waitFor();

  // Nothing is mended.
  await project.run({ args: ['--defer'] });
  for (const command of ['pending', 'report status'])
    expect((await cli(project, ...command.split(' '))).stdout.replace(/\s+/g, ' ')).toMatch(
      /too pale \(pinned to: background .* on buttons; Screen, at \d+, \d+\)/,
    );
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /Open:.*s2/ })
    .click();
  await page.locator('.outline.pinned', { hasText: 'too pale' }).waitFor();

  publish(header);
  await project.run({ args: ['--defer'] });
  const [mended] = await pendingGroups(project);
  expect(mended.checks).toEqual(['s2']);
  // Ana need not have looked at the header, so Bo is shown it.
  expect((await cli(project, 'pending')).stdout).toContain('Northwind Stores → Northwind Market');
  expect((await cli(project, 'answer', mended.id, 'P', '--reviewer', 'Bo')).exitCode).toBe(0);
  const HEADER_ROW =
    /^\| Northwind Stores → Northwind Market \| 3<br><sub>s\d, s\d, s\d<\/sub> \| Passed by Ana on 2 screens; passed by Bo on 1 screen \|$/i;
  const BUTTON_ROW = /^\| background.*📌 s2: too pale \(Ana\).*an issue from Ana, closed by Bo/;
  const expectRelease = async (folder) => {
    const lines = await markdownOf(folder);
    expect(lines).toContainEqual(expect.stringMatching(HEADER_ROW));
    expect(lines).toContainEqual(expect.stringMatching(BUTTON_ROW));
    await cli(folder, 'report', 'html');
    const [section] = /What has changed.*?<h2>/s.exec(folder.read('reports/report.html'));
    expect(section).not.toContain('no longer there');
    expect(section.match(/(?<=class="caption">)\w+/g)).toEqual(
      Array(2).fill(['Before', 'Now']).flat(),
    );
  };
  await expectRelease(project);

  await cli(project, 'signoff');
  project.commit('sign off');
  const clone = cloneOf(project);
  await clone.serve();
  expect((await clone.run({ args: ['--defer'] })).exitCode).toBe(0);
  await expectRelease(clone);

  // The next release tells only its own changes.
  publish({ ...header, version: '4.2.0' });
  await project.run({ args: ['--defer'] });
  expect((await markdownOf(project)).filter((line) => line.includes('→'))).toEqual([
    expect.stringContaining('4.1.9 → Version 4.2.0'),
  ]);
});

test('by touch: one screen leads, and the gallery is passed only once it has been in view', async () => {
  const numbers = [0, 1, 2, 3];
  const { project, publish } = await passedSite({ All: stepsOf(numbers) }, numbers);
  publish({ css: 'body { font-size: 17px }' });
  await project.run({ args: ['--defer'] });
  const desktop = await openPage(project, 'about:blank');
  const page = await desktop.page.context().browser().newPage(devices['iPhone 15']);
  await page.goto((await startReview(project)).url);
  const passes = () => project.rows().filter(({ route }) => route === 'page').length;
  /** Gives whether a tap was refused. One that makes a double tap with the last is ignored. */
  const passByTouch = async () => {
    const heading = () => page.locator('h1').textContent();
    const first = await heading();
    let wasRefused = false;
    while ((await heading()) === first) {
      await page.waitForFunction(() => !document.querySelector('[data-state=loading]'));
      await page.getByRole('button', { name: 'Pass', exact: true }).tap();
      wasRefused ||= await page.getByText('had not been in view').isVisible();
    }
    await page.getByText('Saved: pass').waitFor();
    return wasRefused;
  };
  await page.getByRole('button', { name: 'font size 16 → 17 px', exact: true }).waitFor();
  await passByTouch();
  expect(passes()).toBe(1);
  await shows(page, '3 screens: nothing new');
  expect(await page.locator('.outline.new').count()).toBe(0);
  expect(await passByTouch()).toBe(true);
  await page.getByText('Saved: pass on 3 screens').waitFor();
  expect(passes()).toBe(4);
});
