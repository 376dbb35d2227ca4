// How soon the review page is usable with 500 open questions, and how soon a key brings the next
// one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Page } from 'playwright';
import { findBrowser } from '../src/browser/find-browser.js';
import { loadSettings } from '../src/config/settings.js';
import { hostOf } from '../src/core/host.js';
import { Run } from '../src/run/run.js';
import { PACKAGE_ROOT } from '../src/system/package-info.js';
import { judge } from '../src/verdicts/judge.js';

const QUESTIONS = 500;
const LOADS = 5;
const KEYS = 50;
/** As fast as anyone judges. */
const KEY_EVERY_MS = 500;
const TARGET_MS = { usable: 1000, next: 100 };

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-review-'));
const host = { ...hostOf(process), cwd: project };
const settings = loadSettings(host);

/**
 * Through the real coordinator. Each question has a file of its own, so that none is in the
 * browser's cache.
 */
async function deferQuestions(browser: Browser): Promise<void> {
  const page = await browser.newPage();
  const rows = Array.from(
    { length: 24 },
    (_, at) => `<tr><td>Item ${at}<td>Some words about it<td>${at * 7}.50`,
  );
  await page.setContent(
    `<body style="background:linear-gradient(#fff,#cde)"><table width="100%">${rows.join('')}</table>`,
  );
  const screenshot = await page.screenshot();
  await page.close();
  const run = await Run.open(settings, host, { defer: true });
  run.begin({ command: 'run' });
  for (let at = 0; at < QUESTIONS; at++) {
    const picture = run.store.put(Buffer.concat([screenshot, Buffer.from(String(at))]), 'png');
    const [name, file] = [`Scenario ${Math.floor(at / 5)}`, 'features/shop.feature'];
    const steps = Array.from(
      { length: 8 },
      (_, step) => `When I take step ${step} towards the screen`,
    );
    const row = {
      ...{ scenarioFile: file, scenarioTitle: name, scenario: '', example: null, exampleKey: '' },
      ...{
        checkId: `c${at}`,
        description: 'does this screen look right?',
        pathHash: picture,
        context: '',
      },
      ...{
        evidence: { views: [{ kind: 'page' as const, label: 'Page', picture }], aria: null },
        screenshotPath: run.store.pathOf(picture),
      },
    };
    await judge(run, {
      row,
      // First looks at checks would come as galleries, and this times one question at a time.
      question: { kind: 'checklist', scenario: { name, file, steps } },
      reuse: 'off',
    });
  }
  await run.finish();
}

/**
 * On the page's clock: the time from the last key, or from the start of navigation, until a
 * question and its picture are painted.
 */
async function watchPaints(page: Page): Promise<void> {
  // tsx passes each named function through this helper.
  await page.addInitScript('globalThis.__name = (fn) => fn');
  await page.addInitScript(() => {
    let [since, shown] = [0, ''];
    const times: number[] = [];
    Object.assign(window, { times });
    addEventListener(
      'keydown',
      (event) => {
        since = event.timeStamp;
      },
      true,
    );
    const look = () => {
      const image = document.querySelector<HTMLImageElement>('#canvas img');
      if (image?.complete && image.naturalWidth > 0 && image.src !== shown) {
        shown = image.src;
        // A task that is queued in a frame runs once that frame is drawn.
        setTimeout(() => times.push(performance.now() - since));
      }
      requestAnimationFrame(look);
    };
    look();
  });
}

async function paintTime(page: Page, index: number): Promise<number> {
  // A function, since the page's content security policy forbids evaluating a string.
  const time = await page.waitForFunction(
    (at) => (Reflect.get(window, 'times') as number[])[at],
    index,
  );
  return time.jsonValue() as Promise<number>;
}

function report(name: string, times: number[], target: number): void {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  const slowest = sorted.at(-1) ?? Number.NaN;
  const median = sorted[Math.floor(sorted.length / 2)];
  console.log(
    `${name}: median ${median} ms, slowest ${slowest} ms of ${times.length} (target ${target} ms)`,
  );
  if (!(slowest <= target)) process.exitCode = 1;
}

const browser = await chromium.launch({
  executablePath: findBrowser({ ...settings, headless: true }, host.env),
});
await deferQuestions(browser);
const began = performance.now();
const server = spawn(
  process.execPath,
  [path.join(PACKAGE_ROOT, 'bin/cabinet-verify.js'), 'review'],
  { cwd: project },
);
try {
  const [url] = await once(createInterface({ input: server.stdout }), 'line');
  console.log(
    `${QUESTIONS} open questions. The command printed its address after ${Math.round(performance.now() - began)} ms.`,
  );
  const open = async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await watchPaints(page);
    await page.goto(url);
    return { page, usable: await paintTime(page, 0) };
  };
  const loads: number[] = [];
  while (loads.length < LOADS) {
    const { page, usable } = await open();
    loads.push(usable);
    await page.close();
  }
  report('Page usable', loads, TARGET_MS.usable);

  const { page } = await open();
  const keys: number[] = [];
  while (keys.length < KEYS) {
    await sleep(KEY_EVERY_MS);
    await page.keyboard.type('p\n');
    keys.push(await paintTime(page, keys.length + 1));
  }
  await page.getByText(`Saved: pass on c${KEYS - 1}.`).waitFor();
  report('Next question', keys, TARGET_MS.next);
} finally {
  await browser.close();
  if (server.kill()) await once(server, 'close');
  fs.rmSync(project, { recursive: true });
}
