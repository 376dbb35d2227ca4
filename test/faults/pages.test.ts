// Generated pages in a real browser. `PAGE_SEEDS=17,40-60` picks others, and `PAGE_KEEP=folder`
// keeps their evidence.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { EvidenceTaker } from '../../src/browser/evidence-taker.js';
import { findBrowser } from '../../src/browser/find-browser.js';
import { WorkerBrowser } from '../../src/browser/launch.js';
import { newContext } from '../../src/browser/new-context.js';
import { loadSettings } from '../../src/config/settings.js';
import { decodePng } from '../../src/core/bitmap.js';
import { EvidenceStore } from '../../src/ledger/evidence-store.js';
import { compareEvidence, describeChange } from '../../src/verdicts/changes/describe.js';
import { scratchDir } from '../support/project.js';
import { DEVICES, generatePage, MASKS, PRIVATE_PREFIX, SECRET, SQUARE } from './page-generator.js';

const seeds = (process.env.PAGE_SEEDS ?? (import.meta.env.MODE === 'faults' ? '1-500' : '1-4'))
  .split(',')
  .map((range) => range.split('-').map(Number))
  .flatMap(([from, to = from]) => Array.from({ length: to - from + 1 }, (_, at) => from + at));

const documents = {};
const server = http.createServer(({ url }, response) =>
  response
    .writeHead(documents[url] ? 200 : 404, { 'content-type': 'text/html' })
    .end(documents[url]),
);
let origins = [];
let browser = null;

function settingsIn(dir, device) {
  const config = { browser: { context: DEVICES[device] }, evidence: { quietMs: 0, mask: MASKS } };
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, 'cabinet-verify.config.json'), JSON.stringify(config));
  return loadSettings({
    cwd: dir,
    env: { HEADLESS: '1', CABINET_VERIFY_DEV_URL: origins[0], API_SECRET: SECRET },
  });
}

const { prepareStackTrace } = Error;

beforeAll(async () => {
  // Playwright takes a stack trace at every call, and mapping each to its source would cost more
  // than the capture.
  Error.prepareStackTrace = undefined;
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  origins = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${server.address().port}`);
  const settings = settingsIn(scratchDir(), 'desktop');
  const executablePath = findBrowser(
    loadSettings({ cwd: settings.paths.root, env: process.env }),
    process.env,
  );
  browser = new WorkerBrowser({ settings, executablePath });
});

afterAll(async () => {
  Error.prepareStackTrace = prepareStackTrace;
  await browser.close();
  server.close().closeAllConnections();
});

async function captureOf(settings, generated, isPlanted) {
  Object.assign(documents, generated.render(isPlanted));
  const context = await newContext(await browser.get(), settings, undefined);
  try {
    const taker = new EvidenceTaker(settings, []);
    await taker.watch(context, { films: false });
    const page = await context.newPage();
    await page.goto(generated.path);
    // The picture of a failure must be as clean as those of a question.
    if (isPlanted) await taker.quickly(page);
    return await taker.take(page, {}, async () => []);
  } finally {
    await context.close();
  }
}

function countPixels(file, fits) {
  const { data } = decodePng(fs.readFileSync(file));
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    if (fits(data[at], data[at + 1], data[at + 2])) count++;
  return count;
}

const isPrivateColour = (red, green, blue) =>
  green - red > 40 && green - blue > 40 && Math.abs(red - blue) < 20;

describe.concurrent('a generated page', () => {
  test.for(seeds)(
    '%i is reused, shows each plant to its judge, and leaks nothing',
    async (seed, { expect }) => {
      const generated = generatePage(seed, origins);
      const dir = process.env.PAGE_KEEP
        ? path.join(process.env.PAGE_KEEP, String(seed))
        : scratchDir();
      const settings = settingsIn(dir, generated.device);
      const store = new EvidenceStore(settings.paths);
      const judged = await captureOf(settings, generated, false);
      const unchanged = await captureOf(settings, generated, false);
      const planted = await captureOf(settings, generated, true);
      fs.writeFileSync(
        path.join(dir, 'case.json'),
        JSON.stringify({ judged, unchanged, planted, ...generated.render(true) }),
      );
      const about = `${generated.device}: ${generated.kinds.join(', ')}`;

      expect(judged.omitted, about).toBeUndefined();
      expect(store.read(judged.aria, 'aria.txt').toString(), about).not.toContain('scroll bar');
      expect(compareEvidence(store, judged, unchanged), about).toBe('same');
      expect(compareEvidence(store, judged, planted), about).toBe('changed');
      const changedViews = describeChange(store, judged, planted).views.filter(
        ({ diffPath }) => diffPath,
      );
      for (const { colour, scale } of generated.plants) {
        const isPlant = (red, green, blue) =>
          red === colour[0] && green === colour[1] && blue === colour[2];
        const shown = changedViews.reduce((sum, view) => sum + countPixels(view.path, isPlant), 0);
        // Its edges may be smoothed.
        expect(shown, `rgb(${colour}) on ${about}`).toBeGreaterThanOrEqual(
          Math.floor(SQUARE * scale - 2) ** 2,
        );
      }

      const files = fs
        .readdirSync(settings.paths.screenshots)
        .map((name) => path.join(settings.paths.screenshots, name));
      const leaks = files.filter((file) =>
        file.endsWith('.png')
          ? countPixels(file, isPrivateColour) > 0
          : new RegExp(`${SECRET}|\\b${PRIVATE_PREFIX}\\d{4}\\b(?!])`).test(
              fs.readFileSync(file, 'utf8'),
            ),
      );
      expect(leaks, about).toEqual([]);
      if (!process.env.PAGE_KEEP) fs.rmSync(dir, { recursive: true });
    },
  );
});
