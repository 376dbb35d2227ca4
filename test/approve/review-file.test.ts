import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { exportReview } from '../../src/review/export/write-file.js';
import {
  answerOnPage,
  askAbout,
  deferRun,
  expectAccessible,
  MARKUP,
  openPage,
  openRun,
  shows,
} from '../review/support.js';
import { launchBrowser, listen } from '../support/browser.js';
import { projectWith } from '../support/project.js';
import { record, reviewFileOf, settingsOf } from './support.js';

const urlOf = (project) => pathToFileURL(project.path('review.html')).href;
const write = (project, mostBytes = undefined) =>
  exportReview(settingsOf(project), project.path('review.html'), mostBytes);
const button = (page, name) => page.getByRole('button', { name, exact: true });

test('the file works from disk with no request, keeps its drafts, and ends with answers that are recorded', async () => {
  const project = await projectWith(
    { 'downloads/run/export.csv': 'token,raw-secret' },
    { app: false },
  );
  await deferRun(project, { b: {} });
  await record(project, reviewFileOf(project)('Ben', { b: 'issue too dark' }));
  const files = [{ name: 'export.csv', path: project.path('downloads/run/export.csv') }];
  const row = { description: `${MARKUP}</script><!--` };
  await deferRun(project, { a: { row, question: { files } }, b: { shade: 1 } });
  const exported = await project.call(['review', '--export', 'review.html']);
  expect([exported.exitCode, exported.stderr]).toEqual([
    0,
    expect.stringContaining('holds 2 questions'),
  ]);
  expect(project.read('review.html')).not.toContain('raw-secret');

  const { page, seen } = await openPage(project, urlOf(project));
  const line = page.getByLabel('Your answer', { exact: true });
  await page.locator('nav').getByRole('button', { name: MARKUP }).click();
  await line.fill('i the price is');
  await page.reload();
  await shows(page, MARKUP);
  expect(await line.inputValue()).toBe('i the price is');
  await answerOnPage(page, ' cut off');
  await page.reload();
  await shows(page, 'is it right?');
  await page.getByText('too dark').first().waitFor();
  await answerOnPage(page, 'p');
  // The page may ask once more before a pass replaces an issue.
  if (await page.getByText('Answer once more').isVisible()) await page.keyboard.press('Enter');

  await button(page, 'Hand in your answers').click();
  await button(page, 'Save answers').click();
  await page.getByText('Give your name first.').waitFor();
  await page.keyboard.type('Zoë Pim');
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Save answers').click(),
  ]);
  await download.saveAs(project.path('answers.txt'));
  expect(seen.errors).toEqual([]);
  expect(
    seen.requests.filter((url) => url !== urlOf(project) && !/^(data|blob):/.test(url)),
  ).toEqual([]);

  expect((await project.call(['answer', '--from', 'answers.txt'])).exitCode).toBe(0);
  expect(project.rows().filter(({ reviewer }) => reviewer === 'Zoë Pim')).toMatchObject([
    { checkId: 'a', verdict: 'human:I', notes: 'the price is cut off' },
    { checkId: 'b', verdict: 'human:P', replaces: [expect.any(String)] },
  ]);
});

test('where scripts or storage are refused, or a picture is gone, the file says what to do', async () => {
  const project = await projectWith({}, { app: false });
  await deferRun(project, { a: {} });
  await record(project, reviewFileOf(project)('Ana', { a: 'pass' }));
  const { rows } = await deferRun(project, {
    a: { shade: 1 },
    gone: { shade: 2, row: { description: MARKUP } },
  });
  fs.rmSync(project.path(`screenshots/${rows[1].evidence.views[0].picture}.png`));
  expect((await write(project)).incomplete).toEqual(['gone in Shop']);
  const { url } = await listen((request, response) =>
    response
      .writeHead(200, {
        'content-type': 'text/html',
        'content-security-policy': decodeURIComponent(request.url.slice(1)),
      })
      .end(project.read('review.html')),
  );
  const page = await (await launchBrowser()).newPage();
  for (const policy of ['sandbox', "script-src 'none'"]) {
    await page.goto(`${url}/${policy}`);
    await page.getByText('Download this file, and open it').waitFor();
    await page.getByRole('heading', { name: MARKUP }).waitFor();
    for (const name of ['Page, before', 'Page, now'])
      await expect
        .poll(async () => (await page.getByAltText(name).boundingBox()).width, { timeout: 60_000 })
        .toBe(42);
  }

  await page.goto(`${url}/sandbox allow-scripts`);
  await page.locator('nav').getByRole('button', { name: MARKUP }).click();
  await shows(page, MARKUP);
  await answerOnPage(page, 'p');
  await page.getByText('nobody can pass this').waitFor();
  await page.getByLabel('Your answer', { exact: true }).fill('i no picture');
  await page.keyboard.press('Enter');
  await button(page, 'Hand in').click();
  await page.getByText('This browser keeps nothing').waitFor();
  await page.getByLabel('Your name').fill('Ana');
  expect(await record(project, await page.getByLabel('Your answers').inputValue())).toEqual([
    'recorded',
  ]);
});

test('pictures are lossless while they fit, and the file stays within its size when they do not', async () => {
  const project = await projectWith({}, { app: false });
  const run = await openRun(project, { defer: true });
  const photos = [1, 2, 3].map((seed) => {
    const png = new PNG({ width: 200, height: 200 });
    const [grain] = fc.sample(
      fc.noBias(fc.uint8Array({ minLength: 160_000, maxLength: 160_000 })),
      { seed, numRuns: 1 },
    );
    png.data = Buffer.from(grain.map((value, at) => (at % 4 === 3 ? 255 : value)));
    return png;
  });
  for (const [at, png] of photos.entries()) {
    const picture = run.store.put(PNG.sync.write(png), 'png');
    const evidence = { views: [{ kind: 'page', label: 'Page', picture }], aria: null };
    await askAbout(run, `photo-${at}`, { row: { evidence } });
  }
  await run.finish();

  const whole = await write(project);
  expect(whole.remark).toBeUndefined();
  const { page } = await openPage(project, urlOf(project));
  await shows(page, 'photo-0');
  const drawn = await page
    .locator('main img')
    .first()
    .evaluate((image) => {
      const context = new OffscreenCanvas(200, 200).getContext('2d');
      context.drawImage(image, 0, 0);
      return [...context.getImageData(0, 0, 200, 200).data];
    });
  expect(Buffer.from(drawn).equals(photos[0].data)).toBe(true);

  const most = whole.bytes - 250_000;
  const small = await write(project, most);
  expect([small.bytes <= most, small.remark]).toEqual([
    true,
    expect.stringContaining('loss of detail'),
  ]);
  await page.reload();
  await page.getByText('loss of detail').waitFor();
  await expectAccessible(page);
});
