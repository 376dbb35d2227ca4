// `cabinet-verify/playwright`: Playwright Test's exports, with our `test` and `expect`. It is built
// as an ES module and as CommonJS, so it keeps no state, and its types name no other file of ours.
import { pathToFileURL } from 'node:url';
import type * as Playwright from '@playwright/test';
import { adapterFile } from './entry-points.js';
import { finishRunOnExit } from './runner-exit.js';
import { requireRunningPlaywright } from './running-copy.js';

export type * from '@playwright/test';

export interface AskOptions {
  /** Names the check. Default: the question's words. */
  id?: string;
  /** Asks about this one element, so that changes elsewhere leave the verdict fresh. */
  selector?: string | Playwright.Locator;
  /** Parts that change by themselves, hidden for this question. */
  mask?: string | Playwright.Locator | readonly (string | Playwright.Locator)[];
  /** Downloads whose content may change: all of them, or those whose name matches a glob. */
  ignoreDownloads?: boolean | string | string[];
  /** How long to wait for `selector`, in milliseconds. */
  timeout?: number;
  /** Default: the page of `selector`, or else the test's `page`. */
  page?: Playwright.Page;
  /** An outside acceptance-criterion id, kept on the row. */
  acItemId?: string;
}

/** Asks a reviewer about the screen. It never waits for the answer. */
export type Ask = (question: string, options?: AskOptions) => Promise<void>;

type Worker = typeof import('./worker.js');

/** Time to start the run and read its ledger, apart from the test's own. */
const START_MS = 180_000;

const playwright = requireRunningPlaywright();
finishRunOnExit(process);

// Playwright rewrites an `import()` to a `require` in a CommonJS file outside node_modules, as that
// of a linked package is.
const importModule = new Function('url', 'return import(url)');

/** Loaded on demand, since only workers need it. Both builds of this file get the same one. */
const worker = (): Promise<Worker> =>
  importModule(pathToFileURL(adapterFile('api/playwright/worker')).href);

export const test: Playwright.TestType<
  Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & { ask: Ask },
  Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions
> = playwright.test.extend<{ ask: Ask; _cabinetVerify: undefined }>({
  _cabinetVerify: [
    async ({ baseURL, headless, httpCredentials, extraHTTPHeaders }, use, testInfo) => {
      const options = { baseURL, headless, httpCredentials, extraHTTPHeaders };
      await (await worker()).runTest(testInfo, options, () => use(undefined));
    },
    { auto: true, box: true, timeout: START_MS },
  ],
  browser: [
    async ({ browser }, use) => {
      (await worker()).watchNewContexts(browser);
      await use(browser);
    },
    { scope: 'worker', box: true },
  ],
  context: [
    async ({ context }, use) => {
      await (await worker()).watchContext(context);
      await use(context);
    },
    { scope: 'test', box: true },
  ],
  ask: [
    async ({ page }, use) => {
      const { ask } = await worker();
      await use(async function asking(question, options) {
        const caller = callerOf(asking);
        const work = () => ask(page, question, options, caller);
        // Playwright finds the test's line one frame above this function, if that is still waiting.
        await playwright.test.step(`Ask "${question}"`, work, { box: true });
      });
    },
    { box: true },
  ],
});

function callerOf(callee: (...args: never[]) => unknown): string {
  const holder = { stack: '' };
  Error.captureStackTrace(holder, callee);
  return holder.stack;
}

export const expect: typeof Playwright.expect = playwright.expect.extend({
  async toHaveScreenshot(subject: unknown, ...args: unknown[]) {
    const caller = new Error().stack ?? '';
    await (await worker()).checkScreenshot(subject, args, this, caller);
    return { pass: true, message: () => '' };
  },
}) as typeof Playwright.expect;

export default test;
export const chromium: typeof Playwright.chromium = playwright.chromium;
export const firefox: typeof Playwright.firefox = playwright.firefox;
export const webkit: typeof Playwright.webkit = playwright.webkit;
export const devices: typeof Playwright.devices = playwright.devices;
export const errors: typeof Playwright.errors = playwright.errors;
export const request: typeof Playwright.request = playwright.request;
export const selectors: typeof Playwright.selectors = playwright.selectors;
export const _android: typeof Playwright._android = playwright._android;
export const _electron: typeof Playwright._electron = playwright._electron;
export const defineConfig: typeof Playwright.defineConfig = playwright.defineConfig;
export const mergeExpects: typeof Playwright.mergeExpects = playwright.mergeExpects;
export const mergeTests: typeof Playwright.mergeTests = playwright.mergeTests;
