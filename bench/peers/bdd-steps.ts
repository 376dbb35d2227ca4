import { expect } from '@playwright/test';
import { createBdd } from 'playwright-bdd';
import { BASE_URL, STEPS } from './journey.js';

const { When } = createBdd();

When('I am signed in as the "user" role', async ({ page }) => void (await page.goto(BASE_URL)));
When('ask the human {string}', ({ page }, name: string) =>
  expect(page).toHaveScreenshot(`${name}.png`),
);
for (const [text, step] of Object.entries(STEPS)) When(text, async ({ page }) => step(page));
