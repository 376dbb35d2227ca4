// Plants layout faults in running apps, and counts how many are found.
//
//   npm run bench:layout -- [--set-aside] NAME=URL[,URL...] ...
//
// Each app gets two recipes for each of five kinds, and with --set-aside a third. A recipe is
// applied to an element that a seed picks, and counts only if it changes what is painted. A sign-in
// form is filled with BENCH_USER and BENCH_PASSWORD. BENCH_PICTURES names a folder for the pictures.
import fs from 'node:fs';
import path from 'node:path';
import { capturePage } from '../src/browser/capture/capture-page.js';
import { HiddenTexts } from '../src/browser/capture/hidden-texts.js';
import { findBrowser } from '../src/browser/find-browser.js';
import { WorkerBrowser } from '../src/browser/launch.js';
import { newContext } from '../src/browser/new-context.js';
import { loadSettings } from '../src/config/settings.js';
import { KINDS, plant } from './layout/plant.js';

const TRIES = 6;
const args = process.argv.slice(2);
const recipes = args.includes('--set-aside') ? [2] : [0, 1];
const env = { ...process.env, HEADLESS: '1' };
const { BENCH_USER = '', BENCH_PASSWORD = '', BENCH_PICTURES } = process.env;
const settings = loadSettings({ cwd: process.cwd(), env });
const browser = new WorkerBrowser({ settings, executablePath: findBrowser(settings, env) });
const look = { mask: [], texts: new HiddenTexts([]), quietMs: 300 };
let [planted, found] = [0, 0];

for (const app of args.filter((arg) => arg.includes('='))) {
  const [name = '', list = ''] = app.split(/=(.*)/s);
  const urls = list.split(',');
  const context = await newContext(await browser.get(), settings, undefined);
  const page = await context.newPage();
  const known = new Map<string, string[]>();
  const open = async (url: string) => {
    if (page.url() !== url) await page.goto(url);
    if (await page.locator('input[type=password]').isVisible()) {
      await page.getByLabel('Username').fill(BENCH_USER);
      await page.getByLabel('Password').fill(BENCH_PASSWORD);
      await page.keyboard.press('Enter');
      await page.waitForURL(url);
    }
    if (known.has(url)) return;
    await page
      .getByRole('button')
      .or(page.getByRole('link'))
      .or(page.getByRole('textbox'))
      .filter({ visible: true })
      .first()
      .waitFor({ timeout: 120_000 });
    const { layout = [] } = await capturePage(page, { ...look, quietMs: 2000 });
    for (const { text } of layout) console.log('before', name, text);
    known.set(
      url,
      layout.map(({ text }) => text),
    );
  };
  const cases = KINDS.flatMap((kind) => recipes.map((recipe) => ({ kind, recipe })));
  for (const [at, { kind: wanted, recipe }] of cases.entries()) {
    const url = urls[Math.floor((at * urls.length) / cases.length)] ?? '';
    await open(url);
    const before = await page.screenshot({ animations: 'disabled', caret: 'hide' });
    for (let seed = 0; seed < TRIES; seed++) {
      const done = await page.evaluateHandle(plant, { kind: wanted, recipe, seed: 7 * seed + at });
      const { kind, what } = await done.evaluate(({ kind, what }) => ({ kind, what }));
      const after = await page.screenshot({ animations: 'disabled', caret: 'hide' });
      const counts = what !== undefined && (kind === 'sideways' || !after.equals(before));
      if (counts) {
        const { layout = [] } = await capturePage(page, look);
        const hit = layout.find(
          ({ fault, text }) => fault === kind && !known.get(url)?.includes(text),
        );
        planted++;
        found += Number(Boolean(hit));
        console.log(hit ? 'found ' : 'MISSED', name, kind, recipe, what, '|', hit?.text ?? '');
        if (BENCH_PICTURES)
          fs.writeFileSync(path.join(BENCH_PICTURES, `${name}-${wanted}-${recipe}.png`), after);
      }
      await done.evaluate(({ undo }) => undo());
      if (counts) break;
    }
  }
  await context.close();
}
await browser.close();
console.log(`${found} of ${planted} planted faults were found.`);
