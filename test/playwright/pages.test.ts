import { expect, test } from 'vitest';
import { NO_COPIES } from '../support/project.js';
import {
  answerAll,
  asking,
  outcomes,
  playwright,
  spec,
  startPlaywright,
  suiteWith,
} from './support.js';

test('pages that a suite sets up in its own way are asked about once', async () => {
  const project = await suiteWith({
    'site/a.html':
      '<h1>A</h1><a download href="/a.csv">Get</a><button onclick="this.append(confirm())">Ok</button>',
    'site/a.csv': 'a,b',
    'tests/a.spec.js': spec(`
      test.describe('no scripts', () => { test.use({ javaScriptEnabled: false }); ${asking('page', 'a')} });
      test('paused clock', async ({ page, ask }) => {
        await page.clock.install({ time: 0 });
        await page.goto('/a');
        await page.clock.pauseAt(3_600_000);
        await ask('Is it right?');
      });
      test('dialog and download', async ({ page, ask }) => {
        await page.goto('/a');
        page.once('dialog', (dialog) => dialog.accept());
        await page.getByRole('button').click();
        await expect(page.getByRole('button')).toHaveText('Oktrue');
        await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
        await ask('Is it right?');
      });
      test('error page', async ({ page }) => {
        await page.route('**/gone', (route) => route.fulfill({ status: 404, body: 'Gone' }));
        await page.goto('/gone');
        await expect(page).toHaveScreenshot();
      });
      test.describe('shared', () => {
        let page;
        test.beforeAll(async ({ browser }) => { page = await browser.newPage(); await page.goto('/a'); });
        for (const title of ['one', 'two']) test(title, () => expect(page).toHaveScreenshot());
      });`),
  });
  const first = await playwright(project);
  expect(Object.values(outcomes(first))).toEqual(Array(6).fill('never-judged'));
  const { events } = first.rows.find(
    (row) => row.open && row.scenarioTitle.includes('dialog'),
  ).evidence;
  expect(events.map(({ kind }) => kind)).toEqual(['dialog', 'download']);
  await answerAll(project, first, 'P');
  const second = await playwright(project);
  expect([second.exitCode, ...Object.values(outcomes(second))]).toEqual([
    0,
    ...Array(6).fill('reuse'),
  ]);
});

test('a change that many tests share takes one answer', async () => {
  const page = (name) => `<link rel="stylesheet" href="/s.css"><header>Shop</header><p>${name}</p>`;
  const project = await suiteWith({
    'site/s.css': 'header { background: teal }',
    'site/a.html': page('A'),
    'site/b.html': page('B'),
    'tests/a.spec.js': spec(asking('a', 'a') + asking('b', 'b')),
  });
  await answerAll(project, await playwright(project), 'P');
  project.edit('site/s.css', 'teal', 'gold');
  await playwright(project);
  const { groups } = (await project.call(['pending', '--json'])).json;
  expect(groups.length).toBeGreaterThan(0);
  for (const { id } of groups) await project.call(['answer', id, 'P']);
  expect(await project.labels()).toEqual(['clean', 'clean']);
});

test('a password that a test types reaches none of our files', async () => {
  const project = await suiteWith({
    'site/a.html':
      '<input type="password" oninput="document.querySelector(\'p\').textContent = this.value"><p></p>',
    'tests/a.spec.js': spec(`test('a', async ({ page, ask }) => {
      await page.goto('/a');
      await page.locator('input').fill(process.env.SHOP_LOGIN);
      await ask('Is it right?');
      expect(process.env.SHOP_LOGIN).toBe('');
    });`),
  });
  const { rows } = await playwright(project, [], { SHOP_LOGIN: 'tangerine-42' });
  expect(rows.map(({ by }) => by)).toEqual(['unanswered', 'auto']);
  const files = ['reports', 'screenshots'].flatMap((dir) =>
    project.list(dir).map((name) => `${dir}/${name}`),
  );
  expect(files.filter((file) => project.read(file).includes('tangerine-42'))).toEqual([]);
});

test("a question adds no calls of its own to Playwright's report", async () => {
  const project = await suiteWith({
    'site/a.html': '<h1>A</h1>',
    'tests/a.spec.js': spec(asking('page', 'a')),
    'steps.cjs': `module.exports = class {
      onStepEnd(test, result, { category, title }) { if (category === 'pw:api') console.log('step', title); }
    };`,
  });
  const { stdout } = await startPlaywright(project, ['--reporter=./steps.cjs']).done;
  const steps = stdout.match(/^step .*/gm).join('\n');
  expect(steps).toMatch(/Navigate/);
  expect(steps).not.toMatch(/Evaluate|Screenshot|snapshot|init script|Expose/i);
});

test('a question that cannot be asked fails its own test, at its own line', async () => {
  const calls = {
    mask: "ask('Fine?', { mask: 'div[[x' })",
    'masked screenshot': "expect(page).toHaveScreenshot({ mask: [page.locator('div[[x')] })",
    missing: "ask('Fine?', { selector: '#none', timeout: 1 })",
  };
  const failing = Object.entries(calls).map(
    ([title, call]) =>
      `test('${title}', async ({ page, ask }) => { await page.goto('/a');\nawait ${call}; });`,
  );
  const project = await suiteWith({
    'site/a.html': '<h1>A</h1>',
    'tests/a.spec.js': spec([...failing, "test('other', () => {});"].join('\n')),
  });
  const { exitCode, tests } = await playwright(project);
  expect([exitCode, tests.other.status]).toEqual([1, 'expected']);
  expect(tests.mask.error).toContain('The mask "div[[x" is not a valid selector');
  expect(tests['masked screenshot'].error).toMatch(/div\[\[x.* is not a valid selector/);
  const lines = Object.keys(calls).map((title) => tests[title].results[0].errorLocation.line);
  expect(lines).toEqual([3, 5, 7]);
});

test("a reporter's file is not code, so status is clean after a passing run", async () => {
  const project = await suiteWith(
    { 'tests/a.spec.js': spec(asking('home', '')) },
    { reporter: [['junit', { outputFile: 'results.xml' }]] },
    NO_COPIES,
  );
  await startPlaywright(project).done;
  await answerAll(project, { rows: project.rows() }, 'P');
  expect([project.has('results.xml'), await project.labels()]).toEqual([true, ['clean']]);
});
