import { expect, test } from '@playwright/test';
import { SCREENS, STEPS } from './journey.js';

for (let number = 0; number < Number(process.env.BENCH_SIZE); number++) {
  test(`Journey ${number}`, async ({ page }) => {
    for (const [text, step] of Object.entries(STEPS)) {
      await step(page);
      if (SCREENS[text]) await expect(page).toHaveScreenshot(`${SCREENS[text]}.png`);
    }
  });
}
