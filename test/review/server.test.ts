import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { newQuestion } from '../../src/verdicts/questions/port.js';
import { reviewChoices } from '../../src/workflow/tasks/questions.js';
import { projectWith } from '../support/project.js';
import {
  askAbout,
  cli,
  deferRun,
  expectAccessible,
  MARKUP,
  openPage,
  openRun,
  shows,
  startReview,
} from './support.js';

/** Unlike fetch, this sends the path and the Host header as they are given. */
function request(url, route, { headers = {}, body = undefined } = {}) {
  const { hostname, port, pathname } = new URL(url);
  const options = {
    hostname,
    port,
    path: route.startsWith('/') ? route : pathname + route,
    headers,
    method: body ? 'POST' : 'GET',
  };
  return new Promise((resolve, reject) => {
    const onResponse = async (response) =>
      resolve({
        status: response.statusCode,
        headers: response.headers,
        body: await text(response),
      });
    http.request(options, onResponse).on('error', reject).end(body);
  });
}

test('the server needs its token, its own host and origin, and serves only evidence', async () => {
  const project = await projectWith(
    {
      '.env.local': 'API_TOKEN=very-secret',
      'notes.txt': 'private',
      'downloads/run-1/log.txt': 'token very-secret',
      'downloads/run-1/page.html': MARKUP,
    },
    { app: false },
  );
  fs.symlinkSync(project.path('notes.txt'), project.path('downloads/run-1/link.txt'));
  const files = [
    'downloads/run-1/log.txt',
    'downloads/run-1/page.html',
    'notes.txt',
    'downloads/run-1/link.txt',
  ];
  const links = files.map((file) => ({ name: file, path: project.path(file) }));
  await deferRun(project, {
    a: { question: { files: links } },
    b: { question: { views: [{ kind: 'page', label: 'Page', path: project.path('notes.txt') }] } },
  });
  const { url, stop } = await startReview(project, '--reviewer', 'Release manager');
  const { origin, port, hostname } = new URL(url);
  const statusOf = async (...args) => (await request(url, ...args)).status;
  expect(hostname).toBe('127.0.0.1');

  const [a, b] = JSON.parse((await request(url, 'state')).body).items;
  const bodyOf = (verdict, notes) =>
    JSON.stringify({ verdict, questions: [{ id: a.id, notes, pins: {}, seen: '' }] });
  const post = async (body) => (await request(url, 'answer', { body, headers: { origin } })).body;
  const body = bodyOf('P', '');
  expect([
    await statusOf('/'),
    await statusOf(`/${'0'.repeat(32)}/state`),
    await statusOf(`/${a.views[0].path}`),
    await statusOf('state', { headers: { host: `shop.example:${port}` } }),
    await statusOf('answer', { body }),
    await statusOf('answer', { body, headers: { origin: 'http://shop.example' } }),
  ]).toEqual(Array(6).fill(403));
  for (const route of [
    '../notes.txt',
    'evidence/../../notes.txt',
    'evidence/notes.txt',
    b.views[0].path,
  ])
    expect(await statusOf(route), route).toBe(404);
  expect(await statusOf('answer', { body: '{', headers: { origin } })).toBe(400);
  expect(await statusOf('drafts', { body: '{"a":1}', headers: { origin } })).toBe(400);
  expect(await statusOf('drafts', { body: '{}' })).toBe(403);
  expect(await post(bodyOf('P', 'x'.repeat(70_000)))).toContain('limit of 64 KB');
  expect(project.ledgers()).toHaveLength(1);

  expect(a.attachments.map((file) => file.url !== undefined)).toEqual([true, true, false, false]);
  expect((await request(url, a.attachments[0].url)).body).toBe('token [redacted]');
  expect((await request(url, a.attachments[1].url)).headers['content-disposition']).toMatch(
    /^attachment/,
  );
  expect((await request(url, a.views[0].path)).headers['content-type']).toBe('image/png');

  expect(await post(body)).toBe('{"refused":{}}');
  expect(await post(bodyOf('S', ''))).toContain('A verdict that you have not seen came first');
  expect(project.rows().filter((row) => row.answers)).toMatchObject([
    { by: 'person', reviewer: 'Release manager' },
  ]);
  expect(await cli(project, 'review', '--port', port)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
  await stop();
});

test("the page takes a running run's questions, with their own choices, details and diffs", async () => {
  const project = await projectWith(
    {
      'change.diff': `diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a/old\n+${MARKUP}\n`,
    },
    { app: false },
  );
  const { url, stop } = await startReview(project);
  const { page, seen } = await openPage(project, url);
  await shows(page, 'Nothing to review');
  const run = await openRun(project);
  await shows(page, 'Waiting for the run');

  const choices = [
    { value: 'continue', key: 'C', words: [], label: 'continue', meaning: 'go on' },
    {
      value: 'revise',
      key: 'R',
      words: [],
      label: 'revise',
      meaning: 'try again',
      needsNote: 'Say what to change.',
    },
  ];
  const links = [{ name: 'The diff', path: project.path('change.diff') }];
  const task = newQuestion({
    kind: 'task',
    checkId: 'T1',
    description: 'Add a footer',
    choices,
    files: links,
    facts: [{ kind: 'text', text: MARKUP }],
  });
  const reply = run.ask(task, (given) => given);
  await shows(page, 'T1');
  expect(await page.locator('.diff .added').textContent()).toBe(`+${MARKUP}`);
  expect(await page.locator('.diff :is(.file, .removed)').allTextContents()).toEqual([
    'x',
    '--- a/old',
  ]);
  expect(await page.locator('.details').textContent()).toBe(MARKUP);
  await expectAccessible(page);
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.getByText('try again').isVisible()).toBe(true);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.keyboard.type('r\n');
  await page.getByText('Say what to change. Then press Enter.').waitFor();
  await page.keyboard.type('center it');
  await page.keyboard.press('Enter');
  expect(await reply).toMatchObject({ choice: 'revise', notes: 'center it', by: 'person' });
  await shows(page, 'Waiting for the run');

  // A task's answer cannot be taken back: a stray note must not give it.
  const undo = run.ask(
    newQuestion({
      kind: 'task',
      checkId: 'T2',
      description: 'Add a menu',
      choices: reviewChoices(true),
    }),
    (given) => given,
  );
  await shows(page, 'T2');
  await page.keyboard.type('cut off at the bottom\n');
  await page.getByText('What does this note go with?').waitFor();
  await page.getByLabel('Your answer').fill('b');
  await page.getByText('Enter records: back on T2').waitFor();
  await page.keyboard.press('Enter');
  expect(await undo).toMatchObject({ choice: 'rollback' });
  await shows(page, 'Waiting for the run');

  // A question that is answered elsewhere stays in view, so that a key meant for it cannot land on
  // the next.
  const first = askAbout(run, 'a1');
  const second = askAbout(run, 'b2', { shade: 1 });
  await shows(page, 'a1');
  await cli(project, 'answer', 'a1', 'S');
  await page.getByText('no longer open').waitFor();
  await page.getByRole('button', { name: 'b2' }).waitFor();
  await page.keyboard.type('p\n');
  await shows(page, 'b2');
  await page.setViewportSize({ width: 375, height: 700 });
  await page.getByRole('button', { name: 'Pass' }).click();
  expect([(await first).verdict, (await second).verdict]).toEqual(['human:S', 'human:P']);

  await page.getByRole('button', { name: 'Questions' }).click();
  await page.getByRole('button', { name: 'b2' }).click();
  await shows(page, 'b2');
  await page.getByRole('button', { name: 'Issues' }).click();
  await page.keyboard.type('logo is cut off\n');
  await page.getByText('Saved: issues on b2').waitFor();
  expect((await run.finish()).outcome).toBe('failed');
  expect(seen.errors).toEqual([]);
  await stop();
});
