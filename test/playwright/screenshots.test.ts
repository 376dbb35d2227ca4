import { expect, test } from 'vitest';
import { answerAll, OURS, outcomes, playwright, spec, suiteWithNoCopies } from './support.js';

const shot = (title, page, call) =>
  `test('${title}', async ({ page }) => { await page.goto('/${page}'); await expect(${call}; });`;
const LONG = 'with a very long title '.repeat(6).trim();

test('committed snapshots stand for what they show, and the rest is asked with the reason', async () => {
  const tests = [
    shot('same', 'short', "page).toHaveScreenshot('same.png')"),
    shot(
      'changed',
      'other',
      "page).toHaveScreenshot(['in', 'changed.png'], { maxDiffPixelRatio: 0.9 })",
    ),
    shot('window', 'long', "page).toHaveScreenshot('window.png', { threshold: 0.5 })"),
    shot('whole', 'long', "page).toHaveScreenshot('whole.png', { fullPage: true })"),
    shot(LONG, 'short', "page.locator('h1')).toHaveScreenshot()"),
    shot(
      'masked',
      'clock',
      "page).toHaveScreenshot({ mask: [page.locator('p')], maskColor: 'red' })",
    ),
    shot('uncommitted', 'short', "page).toHaveScreenshot('uncommitted.png')"),
  ].join('\n');
  const project = await suiteWithNoCopies({
    'site/short.html': '<h1>Short</h1>',
    'site/other.html': '<h1>Before</h1>',
    'site/long.html': '<h1>Long</h1><p style="margin-top:600px">End</p>',
    'site/clock.html':
      '<h1>Clock</h1><p></p><script>document.querySelector("p").append(Math.random())</script>',
    'tests/a.spec.js': spec(tests, '@playwright/test'),
  });
  await playwright(project, ['--update-snapshots']);
  project.git('add', '--', 'tests', ':!*uncommitted*');
  project.git('commit', '-qm', 'snapshots');
  project.edit('site/other.html', 'Before', 'After');
  project.write({
    'tests/a.spec.js': spec(tests + shot('new', 'short', "page).toHaveScreenshot('new.png')")),
  });

  const run = await playwright(project);
  expect(outcomes(run)).toEqual({
    'same same': 'snapshot',
    'changed in-changed': 'snapshot-changed',
    'window window': 'snapshot-shows-less',
    'whole whole': 'snapshot',
    [`${LONG} screenshot-1`]: 'snapshot',
    'masked screenshot-1': 'snapshot',
    'uncommitted uncommitted': 'never-judged',
    'new new': 'never-judged',
  });
  expect(run.tests.window.error).toContain('The snapshot never showed: Page');
  expect(run.tests.uncommitted.error).toContain('is not committed');
  expect(run.tests.changed.results[0].attachments.map(({ name }) => name)).toContain(
    'in-changed-diff.png',
  );
  expect(run.stderr.match(/needs no tolerance/g)).toHaveLength(1);

  // From now on the whole evidence counts: this change shows in no picture.
  project.edit('site/short.html', '<h1>', '<title>Oops</title><h1>');
  expect(outcomes(await playwright(project, ['-g', 'same']))).toEqual({
    'same same': 'screen-changed',
  });
});

test('each option is honoured, or refused by its name', async () => {
  const refused = {
    clip: '{ clip: { x: 0, y: 0, width: 9, height: 9 } }',
    animations: "{ animations: 'allow' }",
    caret: "{ caret: 'initial' }",
    omitBackground: '{ omitBackground: true }',
    scale: "{ scale: 'device' }",
    fullpage: '{ fullpage: true }',
    mask: "{ mask: ['p'] }",
  };
  const refusals = Object.entries(refused).map(
    ([name, options]) =>
      `await expect(expect(page).toHaveScreenshot(${options})).rejects.toThrow('${name}');`,
  );
  const random = (name) =>
    `<p class="${name}"></p><script>document.querySelector(".${name}").append(Math.random())</script>`;
  const project = await suiteWithNoCopies(
    {
      'site/a.html': `<h1>A</h1>${random('noise')}<iframe src="/inner" height="80"></iframe>`,
      'site/inner.html': `<b>Inner</b>${random('clock')}`,
      'hide.css': '.noise { visibility: hidden }',
      'tests/a.spec.mjs': spec(`
        test('refusals', async ({ page, ask }) => {
                    await page.goto('/a');
          ${refusals.join('\n')}
          await expect(expect(page).not.toHaveScreenshot()).rejects.toThrow('not.toHaveScreenshot');
          await expect(ask('Fine?', { masks: 'p' })).rejects.toThrow('Did you mean');
        });
        test('blank', ({ ask }) => ask('Blank?'));
        test('frames', async ({ page }) => {
          await page.goto('/a');
          const frame = page.frameLocator('iframe');
          const mask = [frame.locator('.clock')];
          await expect.soft(page).toHaveScreenshot('page.png', { mask });
          await expect(frame.getByText('Inner')).toHaveScreenshot('inner.png', { mask });
          await expect(page.locator('.noise')).toBeVisible();
        });
        test('second user', async ({ browser, ask }) => {
          const page = await browser.newPage();
          await page.goto('/inner');
          await page.evaluate(() => confirm('Sure?'));
          await ask('Fine?', { page, mask: '.clock', id: 'admin' });
        });`),
      'tests/b.spec.js': `const { test } = require('@playwright/test'); const { expect } = require('${OURS}');
        test('half', async ({ page }) => { await expect(expect(page).toHaveScreenshot()).rejects.toThrow('Change that import too'); });`,
    },
    { expect: { toHaveScreenshot: { stylePath: 'hide.css' } }, use: { deviceScaleFactor: 2 } },
  );
  const first = await playwright(project);
  expect([first.tests.refusals.error, first.tests.half.error]).toEqual(['', '']);
  expect(first.tests.blank.error).toContain('still blank');
  expect(Object.keys(outcomes(first))).toEqual([
    'frames page',
    'frames inner',
    'second user admin',
  ]);
  expect(first.rows.find((row) => row.checkId === 'admin').evidence.events).toMatchObject([
    { text: 'Sure?' },
  ]);
  await answerAll(project, first, 'P');
  const second = await playwright(project, ['-g', 'frames|user']);
  expect([second.exitCode, ...new Set(Object.values(outcomes(second)))]).toEqual([0, 'reuse']);
});

test('verdicts follow tests that are renamed or moved, in a fresh clone too', async () => {
  const unnamed = (title, page) => shot(title, page, 'page).toHaveScreenshot()');
  const project = await suiteWithNoCopies({
    ...Object.fromEntries(['a', 'b', 'c'].map((page) => [`site/${page}.html`, `<h1>${page}</h1>`])),
    'tests/a.spec.js': spec(
      [unnamed('shows cart', 'a'), unnamed('shows help', 'b'), unnamed('moves', 'c')].join('\n'),
    ),
  });
  await answerAll(project, await playwright(project), 'P');
  await project.call(['signoff']);
  project.commit();
  project.git('clean', '-fdxq', '-e', 'node_modules');
  project.write({
    'tests/a.spec.js': spec(
      [unnamed('renders the cart', 'a'), unnamed('renders the help', 'b')].join('\n'),
    ),
    'tests/b.spec.js': spec(`test.describe('group', () => { ${unnamed('moves', 'c')} });`),
  });
  const run = await playwright(project);
  expect([run.exitCode, ...Object.values(outcomes(run))]).toEqual([0, 'reuse', 'reuse', 'reuse']);
  expect(await project.labels()).toEqual(['clean', 'clean', 'clean']);
  expect((await project.call(['signoff', '--json'])).json.standing).toBe(3);
  project.commit();
  project.git('clean', '-fdxq', '-e', 'node_modules');
  expect((await playwright(project)).exitCode).toBe(0);
});
