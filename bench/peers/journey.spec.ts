import { expect, test } from '@playwright/test';
import { BASE_URL, SCREENS, STEPS } from './journey.js';

for (let number = 0; number < Number(process.env.BENCH_SIZE); number++) {
  test(`Journey ${number}`, async ({ page }) => {
    await page.goto(BASE_URL);
    for (const [text, step] of Object.entries(STEPS)) {
      await step(page);
      if (SCREENS[text]) await expect(page).toHaveScreenshot(`${SCREENS[text]}.png`);
    }
  });
}
