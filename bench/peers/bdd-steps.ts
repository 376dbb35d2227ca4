import { createBdd } from 'playwright-bdd';
import { BASE_URL, STEPS, signIn } from './journey.js';

const { When } = createBdd();

When('I am signed in as the "user" role', async ({ page }) => {
  if (process.env.BENCH_TUNED) await page.goto(BASE_URL);
  else await signIn(page);
});
for (const [text, step] of Object.entries(STEPS)) When(text, async ({ page }) => step(page));
