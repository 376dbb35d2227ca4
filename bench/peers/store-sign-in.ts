import { chromium } from '@playwright/test';
import { BROWSER, signIn } from './journey.js';

export default async function storeSignIn(): Promise<void> {
  const browser = await chromium.launch(BROWSER);
  const page = await browser.newPage();
  await signIn(page);
  await page.context().storageState({ path: 'state.json' });
  await browser.close();
}
