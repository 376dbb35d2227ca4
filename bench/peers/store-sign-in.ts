// Signs in once, before anything is timed.
import { chromium } from '@playwright/test';
import { BROWSER, STORED_SIGN_IN, signIn } from './journey.js';

const browser = await chromium.launch(BROWSER);
const page = await browser.newPage();
await signIn(page);
await page.context().storageState({ path: STORED_SIGN_IN });
await browser.close();
