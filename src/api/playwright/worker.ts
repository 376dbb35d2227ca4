// What the fixtures and the matcher call. A worker runs one test at a time.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Browser, BrowserContext, Page, TestInfo } from '@playwright/test';
import { UserError } from '../../core/errors.js';
import { readAsk } from './ask-options.js';
import { thrownFrom } from './caller.js';
import { type MatcherState, takeScreenshot } from './screenshot.js';
import { TestAttempt, type TestOptions } from './test-attempt.js';
import { failWith } from './unsettled.js';

let current: TestAttempt | undefined;
/** A question may open a context of its own to redraw a baseline, which is no part of the test. */
const inQuestion = new AsyncLocalStorage<true>();
const watchedBrowsers = new WeakSet<Browser>();

function attemptFor(what: string): TestAttempt {
  if (current) return current;
  throw new UserError(
    `${what} works only in a test whose \`test\` comes from 'cabinet-verify/playwright', and not in beforeAll or afterAll. Change that import too, or join the two with mergeTests.`,
  );
}

/** `body` is the test, with its hooks and its other fixtures. */
export async function runTest(
  testInfo: TestInfo,
  options: TestOptions,
  body: () => Promise<void>,
): Promise<void> {
  // `mergeTests` may join both builds of the fixture.
  if (current) return body();
  const attempt = await TestAttempt.begin(testInfo, options);
  if (!(attempt instanceof TestAttempt)) return failWith(testInfo, attempt, { isRetry: true });
  current = attempt;
  await body();
  current = undefined;
  await attempt.end();
}

export async function watchContext(context: BrowserContext): Promise<void> {
  await current?.watch(context);
}

/** A test may open contexts of its own, as for a second user. Their events are evidence too. */
export function watchNewContexts(browser: Browser): void {
  if (watchedBrowsers.has(browser)) return;
  watchedBrowsers.add(browser);
  const newContext = browser.newContext.bind(browser);
  browser.newContext = async (options) => {
    const context = await newContext(options);
    if (!inQuestion.getStore()) await watchContext(context);
    return context;
  };
}

/** `caller` is the stack of the call. */
export async function ask(page: Page, question: unknown, options: unknown, caller: string) {
  await inQuestion.run(true, () =>
    attemptFor('ask').ask({ ...readAsk(page, question, options), caller }),
  );
}

export async function checkScreenshot(
  subject: unknown,
  args: unknown[],
  state: MatcherState,
  caller: string,
): Promise<void> {
  try {
    await inQuestion.run(true, () =>
      takeScreenshot(attemptFor('toHaveScreenshot'), subject, args, state, caller),
    );
  } catch (error) {
    throw thrownFrom(caller, error);
  }
}
