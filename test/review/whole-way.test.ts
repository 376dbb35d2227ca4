import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { feature, projectWith } from '../support/project.js';
import {
  cli,
  cloneOf,
  expectAccessible,
  IGNORED,
  MARKUP,
  openPage,
  shows,
  startReview,
} from './support.js';

const pageWith = (body) =>
  `<!doctype html><title>Shop</title><link rel="stylesheet" href="/style.css">${body}`;
const visit = (route, question) => [
  `When I navigate to "${route}"`,
  `Then ask the human '${question}'`,
];

const SHOP = {
  '.gitignore': IGNORED,
  // The colour is a different change on each of two screens, so they form no group.
  'site/style.css':
    ':root { --brand: #2255aa } button { background: var(--brand); color: white } h2 { color: var(--brand) }',
  'site/index.html': pageWith('<h1>Welcome</h1>'),
  'site/cart.html': pageWith('<h1>Cart</h1><button>Pay</button>'),
  'site/help.html': pageWith('<h1>Help</h1>'),
  'site/offer.html': pageWith('<h1>Offer</h1><h2>Take it</h2>'),
  'features/shop.feature': feature({
    [`Home ${MARKUP}`]: visit('/', `1.01 home: is ${MARKUP} right?`),
    Cart: visit('/cart', '1.02 cart: is the cart right?'),
    Help: visit('/help', '1.03 help: is the help right?'),
    Offer: visit('/offer', '1.04 offer: is the offer right?'),
  }),
};

test('a sign-off made by keyboard holds in a clean clone, until the screen changes', async () => {
  const project = await projectWith(SHOP, { git: true });
  const deferred = await project.run({ args: ['--defer'] });
  expect(deferred.exitCode, deferred.output).toBe(3);
  expect((await cli(project, 'pending', '--json')).json.questions).toHaveLength(4);

  const review = await startReview(project);
  const { page, seen } = await openPage(project, review.url);
  const press = (key) => page.keyboard.press(key);
  const type = (text) => page.keyboard.type(text);
  await shows(page, '1.01');
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toContain(MARKUP);
  expect(await page.getByRole('navigation').getByRole('heading').allTextContents()).toEqual([
    `Home ${MARKUP}`,
    'Cart',
    'Help',
    'Offer',
  ]);
  expect(await page.locator('#context').innerText()).toMatch(
    /Never judged.*When I navigate to "\/"/s,
  );
  await expectAccessible(page);
  await type(`pins ${MARKUP} in ${project.dir}\nn\n`);
  await shows(page, '1.02');
  await type('i\n');
  await page.getByText('Saved: issues on 1.02').waitFor();
  await press('ArrowLeft');
  await shows(page, '1.02');
  await type('P\n\n');
  await shows(page, '1.03');
  await type('s\n');
  await shows(page, '1.04');
  await type('pass\n');
  await page.getByText('Saved: pass on 1.04').waitFor();
  await shows(page, 'All answered');
  expect(seen.requests.filter((url) => !url.startsWith(review.url))).toEqual([]);
  expect(await review.stop()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('4 questions answered'),
  });

  const [, answers] = project.ledgers();
  const rows = project.rows([answers]);
  expect(rows.map((row) => `${row.checkId} ${row.verdict} ${row.reviewer}`)).toEqual([
    '1.01 human:N Tester',
    '1.02 human:I Tester',
    '1.02 human:P Tester',
    '1.03 human:S Tester',
    '1.04 human:P Tester',
  ]);
  expect(rows[2]).toMatchObject({
    corrects: rows[1].id,
    replaces: [rows[1].id],
    evidence: deferred.rows[1].evidence,
  });
  expect((await cli(project, 'report', 'last', '--json')).json).toMatchObject({
    runId: deferred.rows[0].runId,
    outcome: 'passed',
  });
  expect(await project.labels()).toEqual(['clean', 'clean', 'clean', 'clean']);

  expect((await cli(project, 'signoff', '--json')).json).toMatchObject({
    standing: 4,
    warnings: [],
  });
  project.commit('sign off');
  const signed = project
    .list('signoffs/verdicts')
    .map((file) => project.read(`signoffs/verdicts/${file}`));
  expect(signed.join()).not.toContain(project.dir);

  const clone = cloneOf(project, '--config', 'core.autocrlf=true');
  await clone.serve();
  const gate = await clone.run({ args: ['--defer'] });
  expect(gate.exitCode, gate.output).toBe(0);
  expect(gate.rows.map((row) => row.by)).toEqual(['reuse', 'reuse', 'reuse', 'reuse']);

  clone.edit('site/style.css', '#2255aa', '#2a66bb');
  expect((await clone.run({ args: ['--defer'] })).exitCode).toBe(3);
  const { questions } = (await cli(clone, 'pending', '--json')).json;
  expect(questions.map(({ checkId, why }) => `${checkId} ${why}`)).toEqual([
    '1.02 screen changed',
    '1.04 screen changed',
  ]);

  const second = await startReview(clone);
  await page.goto(second.url);
  await shows(page, '1.02');
  const pictures = () =>
    page
      .locator('.view img:visible')
      .evaluateAll((images) => images.map((image) => `${image.alt} ${image.naturalWidth}`));
  const mode = (name) => page.getByRole('button', { name, exact: true }).click();
  await press('Space');
  await expect.poll(pictures).toEqual(['Before 1280']);
  await mode('Side by side');
  await shows(page, '1.02');
  expect(await pictures()).toEqual(['Before 1280', 'Now 1280']);
  expect(await page.locator('#context').innerText()).toMatch(/Screen changed.*P\s+By Tester/s);
  await mode('Slider');
  await page.getByRole('slider').press('ArrowLeft');
  expect(await page.locator('.over').evaluate((over) => getComputedStyle(over).clipPath)).toContain(
    '52%',
  );
  await expectAccessible(page);
  await mode('Diff');
  await shows(page, '1.02');
  expect(await pictures()).toEqual(['What changed 1280']);
  for (let times = 0; times < 3; times++) await mode('Zoom in');
  expect((await page.getByAltText('What changed').boundingBox()).width).toBeGreaterThan(1280);
  await type(`i ${MARKUP}\n`);
  await page.getByText('Saved: issues on 1.02').waitFor();
  await second.stop();
  await page.getByText('The review server cannot be reached').waitFor();

  expect((await cli(clone, 'report', 'html', '--output', 'release/report.html')).exitCode).toBe(0);
  const reportUrl = pathToFileURL(clone.path('release/report.html')).href;
  // In a page of its own: the review page goes on polling, and its requests are not the report's.
  const report = await openPage(project, reportUrl);
  expect(await report.page.title()).toMatch(/^Failed/);
  expect(await report.page.getByRole('heading', { level: 3 }).allTextContents()).toEqual([
    'Cart',
    'Offer',
    `Home ${MARKUP}`,
    'Help',
  ]);
  const checks = await report.page.locator('details.scenario .check').allInnerTexts();
  expect(checks[0]).toMatch(
    /^Issues.*Judged by Other on \d{4}-.*onerror.*Before.*Now.*What changed/s,
  );
  expect(checks[1]).toMatch(/^Open.*screen changed/s);
  expect(checks[2]).toMatch(/^Passed.*Judged by Tester on .*unchanged since.*pins <img/s);
  expect(checks[3]).toMatch(/^Skipped/);
  const backgrounds = await report.page
    .locator('details.scenario')
    .getByRole('img')
    .evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundImage.slice(0, 19)));
  expect(backgrounds).toEqual(Array(8).fill('url("data:image/png'));
  await expectAccessible(report.page);
  expect(
    report.seen.requests.filter((url) => url !== reportUrl && !url.startsWith('data:')),
  ).toEqual([]);
  expect([...seen.errors, ...report.seen.errors]).toEqual([]);

  const markdown = await cli(clone, 'report', 'status', '--format', 'markdown', '--check');
  expect(markdown.exitCode).toBe(1);
  expect(markdown.stdout).toMatch(
    /^### ❌ Walkthroughs: 1 has-issues, 1 stale, 2 clean\n.*has-issues \| Cart.*I by Other.*stale \| Offer.*<details>/s,
  );
  expect(markdown.stdout).not.toMatch(/[^\\]<img/);
});
