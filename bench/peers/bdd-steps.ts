import { expect } from '@playwright/test';
import { createBdd } from 'playwright-bdd';
import { STEPS } from './journey.js';

const { When } = createBdd();

When('ask the human {string}', ({ page }, name: string) =>
  expect(page).toHaveScreenshot(`${name}.png`),
);
for (const [text, step] of Object.entries(STEPS)) When(text, async ({ page }) => step(page));
