// Serves generated pages, and captures them in a real browser.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll } from 'vitest';
import { EvidenceTaker } from '../../src/browser/evidence-taker.js';
import { findBrowser } from '../../src/browser/find-browser.js';
import { WorkerBrowser } from '../../src/browser/launch.js';
import { newContext } from '../../src/browser/new-context.js';
import { loadSettings } from '../../src/config/settings.js';
import { decodePng } from '../../src/core/bitmap.js';
import { scratchDir } from '../support/project.js';
import { DEVICES, generatePage, MASKS, PRIVATE_PREFIX, SECRET } from './page-generator.js';

/** `PAGE_SEEDS=17,40-60` picks others. */
export const seedsOr = (few) =>
  (process.env.PAGE_SEEDS ?? (import.meta.env.MODE === 'faults' ? '1-500' : few))
    .split(',')
    .map((range) => range.split('-').map(Number))
    .flatMap(([from, to = from]) => Array.from({ length: to - from + 1 }, (_, at) => from + at));

/** Starts a server, and a browser under each set of variables, for the tests of the calling file. */
export function pageStage(machines = () => [{}]) {
  const documents = {};
  const server = http.createServer(async ({ url, headers }, response) => {
    const html = documents[url] ?? '';
    const cut = Math.floor(html.length * Number(headers['pauses-at'] ?? 0));
    response.writeHead(html ? 200 : 404, { 'content-type': 'text/html' }).write(html.slice(0, cut));
    if (cut > 0) await sleep(700);
    response.end(html.slice(cut));
  });
  const browsers = [];
  const { prepareStackTrace } = Error;
  let origins = [];

  function settingsIn(dir, device) {
    const config = { browser: { context: DEVICES[device] }, evidence: { quietMs: 0, mask: MASKS } };
    fs.mkdirSync(dir, { recursive: true });
    fs.writeFileSync(path.join(dir, 'cabinet-verify.config.json'), JSON.stringify(config));
    const env = { HEADLESS: '1', CABINET_VERIFY_DEV_URL: origins[0], API_SECRET: SECRET };
    return loadSettings({ cwd: dir, env });
  }

  beforeAll(async () => {
    // Playwright takes a stack trace at every call, and mapping each to its source would cost more
    // than the capture.
    Error.prepareStackTrace = undefined;
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    origins = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${server.address().port}`);
    const settings = settingsIn(scratchDir(), 'desktop');
    const own = process.env;
    for (const variables of machines()) {
      const env = { ...own, ...variables };
      const executablePath = findBrowser(loadSettings({ cwd: settings.paths.root, env }), env);
      process.env = env;
      browsers.push(new WorkerBrowser({ settings, executablePath }));
      await browsers.at(-1).get();
      process.env = own;
    }
  });

  afterAll(async () => {
    Error.prepareStackTrace = prepareStackTrace;
    await Promise.all(browsers.map((browser) => browser.close()));
    server.close().closeAllConnections();
  });

  /** The page of a seed, in a project of its own. `PAGE_KEEP=folder` keeps its evidence. */
  return (seed) => {
    const generated = generatePage(seed, origins);
    const { PAGE_KEEP } = process.env;
    const dir = PAGE_KEEP ? path.join(PAGE_KEEP, String(seed)) : scratchDir();
    const settings = settingsIn(dir, generated.device);
    /** With `pausesAt`, the browser has time to draw that share of the page before the rest comes. */
    async function capture({ isPlanted = false, machine = 0, freezes = false, pausesAt = 0 } = {}) {
      Object.assign(documents, generated.render(isPlanted));
      const browser = await browsers[machine].get();
      const context = await newContext(browser, settings, undefined);
      try {
        const taker = new EvidenceTaker(settings, []);
        await taker.watch(context, { films: false });
        const page = await context.newPage();
        if (pausesAt) await page.setExtraHTTPHeaders({ 'pauses-at': `${pausesAt}` });
        await page.goto(generated.path);
        // The picture of a failure must be as clean as those of a question.
        if (isPlanted) await taker.quickly(page);
        return { browser, ...(await taker.take(page, { freezes }, async () => [])) };
      } finally {
        await context.close();
      }
    }
    const note = (facts) =>
      fs.writeFileSync(
        path.join(dir, 'case.json'),
        JSON.stringify({ ...facts, ...generated.render(true) }),
      );
    const remove = () => PAGE_KEEP || fs.rmSync(dir, { recursive: true });
    const about = `${generated.device}: ${generated.kinds.join(', ')}`;
    return { generated, settings, capture, note, remove, about };
  };
}

export function countPixels(file, fits) {
  const { data } = decodePng(fs.readFileSync(file));
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    if (fits(data[at], data[at + 1], data[at + 2])) count++;
  return count;
}

const isPrivateColour = (red, green, blue) =>
  green - red > 40 && green - blue > 40 && Math.abs(red - blue) < 20;

/** The stored files that show something masked or secret. */
export function leaksIn({ paths }) {
  const isPrivate = new RegExp(`${SECRET}|\\b${PRIVATE_PREFIX}\\d{4}\\b(?!])`);
  return fs
    .readdirSync(paths.screenshots)
    .map((name) => path.join(paths.screenshots, name))
    .filter((file) =>
      file.endsWith('.png')
        ? countPixels(file, isPrivateColour) > 0
        : isPrivate.test(fs.readFileSync(file, 'utf8')),
    );
}
