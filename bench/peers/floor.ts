// The least that the work can cost: one browser, one sign-in, and a fresh context for each scenario.
import { chromium } from '@playwright/test';
import { BASE_URL, BROWSER, STEPS, signIn } from './journey.js';

const [scenarios = 0, concurrency = 1] = process.argv.slice(2).map(Number);
const browser = await chromium.launch(BROWSER);
const first = await browser.newPage();
await signIn(first);
const storageState = await first.context().storageState();
await first.context().close();

let begun = 0;
async function lane(): Promise<void> {
  while (begun++ < scenarios) {
    const page = await browser.newPage({ storageState });
    await page.goto(BASE_URL);
    for (const step of Object.values(STEPS)) await step(page);
    await page.context().close();
  }
}
await Promise.all(Array.from({ length: concurrency }, lane));
await browser.close();
