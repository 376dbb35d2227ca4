import { After, AfterAll, Before, BeforeAll, setDefaultTimeout, When } from '@cucumber/cucumber';
import { type Browser, chromium, type Page } from '@playwright/test';
import { BROWSER, STEPS, signIn } from './journey.js';

let browser: Browser;
let page: Page;

setDefaultTimeout(60_000);
BeforeAll(async () => {
  browser = await chromium.launch(BROWSER);
});
Before(async () => {
  page = await browser.newPage();
});
After(() => page.context().close());
AfterAll(() => browser.close());

When('I am signed in as the "user" role', () => signIn(page));
for (const [text, step] of Object.entries(STEPS)) When(text, () => step(page));
