// The least that the work can cost: one browser, and a fresh context for each
// scenario. It takes each picture once, with no wait, and compares nothing.
import { chromium } from '@playwright/test';
import { BROWSER, SCREENS, STEPS, STORED_SIGN_IN } from './journey.js';

const [scenarios, concurrency] = [
  Number(process.env.BENCH_SIZE),
  Number(process.env.BENCH_WORKERS),
];
const browser = await chromium.launch(BROWSER);

let begun = 0;
async function lane(): Promise<void> {
  while (begun++ < scenarios) {
    const page = await browser.newPage({ storageState: STORED_SIGN_IN });
    for (const [text, step] of Object.entries(STEPS)) {
      await step(page);
      if (SCREENS[text]) await page.screenshot();
    }
    await page.context().close();
  }
}
await Promise.all(Array.from({ length: concurrency }, lane));
await browser.close();
