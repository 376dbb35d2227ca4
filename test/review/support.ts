import fs from 'node:fs';
import { PassThrough } from 'node:stream';
import axe from 'axe-core';
import { chromium } from 'playwright';
import { PNG } from 'pngjs';
import { expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../src/browser/find-browser.js';
import { loadSettings } from '../../src/config/settings.js';
import { Run } from '../../src/run/run.js';
import { judge } from '../../src/verdicts/judge.js';
import { cleanEnv, until } from '../support/command.js';
import { linkPackages, Project, scratchDir } from '../support/project.js';

export const MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>';

/** Runs a command that asks nothing. */
export const cli = (project, ...args) => project.call(args);

export function cloneOf(project, ...options) {
  const clone = new Project(scratchDir('clone'));
  clone.git('clone', '-q', ...options, project.dir, '.');
  clone.git('config', 'user.name', 'Other');
  clone.git('config', 'user.email', 'other@example.com');
  linkPackages(clone.dir);
  return clone;
}

export function browserPath(project) {
  const env = cleanEnv();
  return findBrowser(loadSettings({ cwd: project.dir, env }), env);
}

export async function openPage(project, url) {
  const browser = await chromium.launch({ executablePath: await browserPath(project) });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const seen = { requests: [], errors: [] };
  page.on('request', (request) => seen.requests.push(request.url()));
  page.on('pageerror', (error) => seen.errors.push(error.message));
  await page.goto(url);
  return { page, seen };
}

export async function startReview(project, ...args) {
  const server = project.start(['review', ...args]);
  const url = await until(
    () => /^(http:\S+)\n/.exec(server.seen.stdout)?.[1],
    () => server.seen.output,
  );
  const stop = () => {
    server.child.kill('SIGINT');
    return server.done;
  };
  return { url, stop };
}

/** Waits until the page shows this check with its pictures loaded. */
export async function shows(page, checkId) {
  await page.getByRole('heading', { level: 1, name: checkId }).waitFor();
  await page.waitForFunction(() => !document.querySelector('[data-state=loading]'));
}

/** Types the answer, and presses Enter for as long as that brings another change into view. */
export async function answerOnPage(page, line) {
  await page.keyboard.type(line);
  do await page.keyboard.press('Enter');
  while (await page.getByText('this had not been in view').isVisible());
}

/**
 * In light, in dark and at phone width: no serious violation, and nothing wider than the window.
 */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['dark', 1280],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
    const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
    expect(
      serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      ),
    ).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      width,
    );
  }
}

/** A real run inside the test's process, for questions that need no browser. */
export async function openRun(project, { defer = false, command = 'run' } = {}) {
  const env = cleanEnv({ CABINET_VERIFY_SKIP_FRESH_PASSES: '1' });
  const stderr = new PassThrough().resume();
  const host = { cwd: project.dir, env, stdin: new PassThrough(), stdout: stderr, stderr };
  const run = await Run.open(loadSettings(host), host, { defer });
  run.begin({ command });
  return run;
}

/** Asks about a screen that is all one shade. */
export function askAbout(run, checkId, { shade = 0, os = 'Linux', question = {}, row = {} } = {}) {
  const png = new PNG({ width: 40, height: 30 });
  png.data.fill(255 - shade * 40);
  const picture = run.store.put(PNG.sync.write(png), 'png');
  const evidence = {
    views: [{ kind: 'page', label: 'Page', picture }],
    aria: run.store.put(
      `- heading "A shop, with a good deal of text that stays"\n- text: shade ${shade}`,
      'aria.txt',
    ),
    renderer: { os, browser: 'chromium 1' },
  };
  const place = {
    scenarioFile: 'shop.js',
    scenarioTitle: 'Shop',
    scenario: '',
    example: null,
    exampleKey: '',
  };
  const check = { checkId, description: 'is it right?', pathHash: 'a', context: 'b' };
  return judge(run, {
    row: { ...place, ...check, evidence, screenshotPath: run.store.pathOf(picture), ...row },
    question: { kind: 'check', ...question },
    reuse: 'on',
  });
}

/**
 * A deferred run over `{ checkId: options }`. Gives each check's row, and `open`: why each open one
 * is asked.
 */
export async function deferRun(project, checks) {
  const run = await openRun(project, { defer: true });
  const rows = [];
  for (const [checkId, options] of Object.entries(checks))
    rows.push(await askAbout(run, checkId, options));
  await run.finish();
  return {
    rows,
    open: Object.fromEntries(rows.filter((row) => row.open).map((row) => [row.checkId, row.why])),
  };
}

export const IGNORED = fs
  .readFileSync(new URL('../../.gitignore', import.meta.url), 'utf8')
  .replace('node_modules/', 'node_modules');
