import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';
import { cli, openPage, shows, startReview } from './support.js';

const CODES = '\u001b[2J\u009b31m\u202e';
const SPELT = '\\x1b[2J\\x9b31m\\u202e';
const TAGS = '<i>x</i></failure>]]> &lt; [a](b) *c* | `d`';
const odd = (name) => `${name}${CODES}${TAGS}`;
const asText = (name) => `${name}${SPELT}${TAGS}`;
const hasCodes = (text) => [...'\u001b\u009b\u202e'].some((code) => text.includes(code));
const pageWith = (text) =>
  `<h1></h1><script>document.querySelector('h1').append(${JSON.stringify(text)})</script>`;

/** What a reader sees of Markdown, and the elements that it makes. */
function readMarkdown(source) {
  const leaves = (node) => [node, ...(node.children ?? []).flatMap(leaves)];
  const nodes = leaves(fromMarkdown(source));
  return {
    text: nodes.flatMap(({ type, value }) => (type === 'text' ? value : [])).join(''),
    elements: [...new Set(nodes.map(({ type, value }) => (type === 'html' ? value : type)))],
  };
}

test('escape codes and markup in titles, questions, notes, errors and page text stay text in every view', async () => {
  const project = await projectWith({
    'site/index.html': pageWith('Plain'),
    'steps/a.mjs': steps(
      `cv.registerCheck('2 sum', () => { throw new Error(${JSON.stringify(`error${TAGS}`)}); });`,
    ),
    'features/a.feature': feature({
      [odd('title')]: [
        'When I navigate to "/"',
        `Then ask the human "1 ${odd('question')}"`,
        'And check "2 sum" the total adds up',
        'And check "2 sum" it still does',
      ],
    }),
  });
  const note = `${odd('note')}\n::error::forged`;
  const first = await project.run({
    answers: [{ verdict: 'I', notes: note, reviewer: odd('judge') }],
  });
  project.write({ 'site/index.html': pageWith(odd('page')) });
  const second = await project.run({ args: ['--defer'] });
  const pending = await cli(project, 'pending');

  const review = await startReview(project);
  const { page } = await openPage(project, review.url);
  const expectOnPage = async (...names) => {
    const text = await page.locator('body').textContent();
    for (const name of names) expect(text).toContain(asText(name));
    // The ARIA snapshot has its own spelling for some control characters.
    expect(text).toMatch(/Plain → page\\.*<i>x<\/i>/);
    expect([hasCodes(text), await page.locator('i').count()]).toEqual([false, 0]);
  };
  await shows(page, 'question');
  await expectOnPage('title', 'question', 'note', 'judge');
  await review.stop();

  const answered = await cli(project, 'answer', '1', 'I', note, '--reviewer', odd('judge'));
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project.path('summary.md') };
  const merged = await project.cli(['report', 'merge', '.', '--format', 'junit:junit.xml'], {
    env,
  });
  // Before the reports, which must show as much from a signed-off verdict.
  const signoff = await cli(project, 'signoff');
  const [last, status, markdown] = await Promise.all(
    ['report last', 'report status', 'report status --format markdown', 'report html'].map((line) =>
      cli(project, ...line.split(' ')),
    ),
  );

  for (const { output } of [
    first,
    second,
    pending,
    answered,
    merged,
    last,
    status,
    signoff,
    markdown,
  ])
    expect(hasCodes(output), output).toBe(false);
  for (const { output } of [first, pending, last, status, signoff])
    expect(output).toContain(`note${SPELT}`);
  expect(merged.output.split('\n').filter((line) => /^\s*::/.test(line))).toEqual([
    expect.stringContaining(`::${asText('note')}%0A::error::forged`),
    expect.stringContaining(`::error${TAGS}`),
  ]);

  const [table, summary] = [markdown.stdout, project.read('summary.md')].map(readMarkdown);
  for (const name of ['title', 'question', 'note', 'judge'])
    expect(table.text).toContain(asText(name));
  expect(table.elements).toEqual([
    'root',
    'heading',
    'text',
    'paragraph',
    '<br>',
    '<sub>',
    '</sub>',
    'strong',
  ]);
  expect(
    markdown.stdout
      .trim()
      .split('\n')
      .at(-1)
      .match(/(?<!\\)\|/g),
  ).toHaveLength(4);
  expect(summary.text).toContain(asText('title'));
  expect(summary.elements).toEqual([
    'root',
    'heading',
    'text',
    'paragraph',
    'strong',
    'list',
    'listItem',
    'code',
  ]);

  await page.goto(pathToFileURL(project.path('reports/report.html')).href);
  await expectOnPage('title', 'question', 'note', 'judge');
  expect(await page.locator('.error').textContent()).toBe(`error${TAGS}`);
  expect(await page.locator('.what').nth(1).textContent()).toBe('2 The total adds up sum');

  const junit = await page.evaluate((xml) => {
    const root = new DOMParser().parseFromString(xml, 'text/xml');
    const tags = [...root.querySelectorAll('*')].map(({ tagName }) => tagName);
    return {
      tags,
      name: root.querySelector('testcase')?.getAttribute('name'),
      text: root.firstChild.textContent,
    };
  }, project.read('junit.xml'));
  expect(junit).toEqual({
    tags: ['testsuites', 'testsuite', 'testcase', 'failure', 'system-out'],
    name: asText('title'),
    text: expect.stringContaining(asText('note')),
  });
});

test('a secret that 0.2 wrote into its ledger reaches no report and no sign-off', async () => {
  const project = await projectWith({}, { app: false });
  fs.cpSync(path.join(REPO, 'test/fixtures/project-0.2'), project.dir, { recursive: true });
  // These words stand in the notes of an I, and in an error.
  project.env = { SHOP_TOKEN: 'beta page', SHOP_PASSWORD: 'toBeVisible' };
  const views = await Promise.all(
    [
      'report last',
      'report last --json',
      'report status',
      'report status --format markdown',
      'signoff',
    ].map(async (line) => (await cli(project, ...line.split(' '))).stdout),
  );
  await cli(project, 'report', 'html');
  const signed = project
    .list('signoffs/verdicts')
    .map((file) => project.read(`signoffs/verdicts/${file}`));
  for (const view of [...views, project.read('reports/report.html'), signed.join()]) {
    expect(view).toMatch(/\[redacted\\?\] is wrong/);
    expect(view).not.toMatch(/beta page is wrong|toBeVisible/);
  }
});
