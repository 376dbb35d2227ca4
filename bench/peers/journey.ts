// The work that every contender does: a sign-in, then three moves and four checks. The release gate
// adds two screens.
import fs from 'node:fs';
import { type Page, expect as quickExpect } from '@playwright/test';

const expect = quickExpect.configure({ timeout: 30_000 });
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });

export const BASE_URL = process.env.BENCH_URL ?? '';
export const BROWSER = { executablePath: process.env.BENCH_BROWSER || undefined };
export const IS_GATE = process.env.BENCH_JOB === 'gate';

export async function signIn(page: Page): Promise<void> {
  await page.goto(BASE_URL);
  await page.getByTestId('header--button-login').click();
  await page.locator('#login--dialog-username').fill('alice');
  await page.locator('#login--dialog-password').fill('walkthrough');
  await page.getByTestId('login-dialog-form-login-button').click();
  await link(page, '@private/secret').waitFor();
}

/** Each check leaves a mark once it has passed, so that the benchmark can count them. */
const marked = (check: (page: Page) => Promise<void>) => async (page: Page) => {
  await check(page);
  fs.appendFileSync('passed-checks', '.');
};

/** In order, by step text. */
export const STEPS: Record<string, (page: Page) => Promise<void>> = {
  'check "1 private" is listed': marked((page) =>
    expect(link(page, '@private/secret')).toBeVisible(),
  ),
  'I open a package': (page) => link(page, 'demo-alpha').click(),
  'check "2 readme" is shown': marked((page) =>
    expect(page.getByTestId('readme')).toContainText('Hello from'),
  ),
  'I open its versions': (page) => page.getByRole('tab', { name: 'Versions' }).click(),
  'check "3 version" is listed': marked((page) =>
    expect(page.getByText('1.0.0', { exact: true }).first()).toBeVisible(),
  ),
  'I go back': async (page) => void (await page.goBack()),
  'check "4 list" is back': marked((page) => expect(link(page, 'demo-beta')).toBeVisible()),
};

/** The screens of the release gate, by the step that they follow. */
export const SCREENS: Record<string, string> = IS_GATE
  ? { 'check "2 readme" is shown': 'readme', 'check "4 list" is back': 'list' }
  : {};
