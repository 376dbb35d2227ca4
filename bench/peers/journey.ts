// The work that every contender does, signed in: three moves and four checks. The release gate adds
// two screens.
import fs from 'node:fs';
import { type Locator, type Page, expect as quickExpect } from '@playwright/test';

const expect = quickExpect.configure({ timeout: 30_000 });
const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true });

export const BASE_URL = process.env.BENCH_URL ?? '';
export const BROWSER = { executablePath: process.env.BENCH_BROWSER || undefined };
export const IS_GATE = process.env.BENCH_JOB === 'gate';
/** The file of the one sign-in that all contenders share. */
export const STORED_SIGN_IN = process.env.BENCH_SIGN_IN ?? '';

interface App {
  start: string;
  signIn(page: Page): Promise<void>;
  /** What is clicked on the first two screens. */
  moves(page: Page): [Locator, Locator];
  /** What shows at the start, after each click, and after going back. */
  signs(page: Page): [Locator, Locator, Locator, Locator];
}

/** Verdaccio, and the light app that has its names. */
const PACKAGES: App = {
  start: '/',
  async signIn(page) {
    await page.getByTestId('header--button-login').click();
    await page.locator('#login--dialog-username').fill('alice');
    await page.locator('#login--dialog-password').fill('walkthrough');
    await page.getByTestId('login-dialog-form-login-button').click();
  },
  moves: (page) => [link(page, 'demo-alpha'), page.getByRole('tab', { name: 'Versions' })],
  signs: (page) => [
    link(page, '@private/secret'),
    page.getByTestId('readme').filter({ hasText: 'Hello from' }),
    page.getByText('1.0.0', { exact: true }).first(),
    link(page, 'demo-beta'),
  ],
};

const DJANGO: App = {
  start: '/admin/',
  async signIn(page) {
    await page.getByLabel('Username').fill('admin');
    await page.getByLabel('Password').fill('throwaway-pw-1');
    await page.getByRole('button', { name: 'Log in' }).click();
  },
  moves: (page) => [link(page, 'Products'), page.locator('#result_list tbody a').first()],
  signs: (page) => [
    heading(page, 'Site administration'),
    heading(page, 'Select product to change'),
    heading(page, 'Change product'),
    heading(page, 'Select product to change'),
  ],
};

const APP = process.env.BENCH_APP === 'django' ? DJANGO : PACKAGES;

export async function signIn(page: Page): Promise<void> {
  await page.goto(BASE_URL + APP.start);
  await APP.signIn(page);
  await APP.signs(page)[0].waitFor();
}

/** Each check leaves a mark once it has passed, so that the benchmark can count them. */
const check = (number: 0 | 1 | 2 | 3) => async (page: Page) => {
  await expect(APP.signs(page)[number]).toBeVisible();
  fs.appendFileSync('passed-checks', '.');
};

/** In order, by step text. */
export const STEPS: Record<string, (page: Page) => Promise<void>> = {
  'I open the app': async (page) => void (await page.goto(BASE_URL + APP.start)),
  'check "1 start" is shown': check(0),
  'I follow a link': (page) => APP.moves(page)[0].click(),
  'check "2 page" is shown': check(1),
  'I open its details': (page) => APP.moves(page)[1].click(),
  'check "3 details" is shown': check(2),
  'I go back': async (page) => void (await page.goBack()),
  'check "4 list" is back': check(3),
};

/** The screens of the release gate, by the step that they follow. */
export const SCREENS: Record<string, string> = IS_GATE
  ? { 'check "2 page" is shown': 'page', 'check "4 list" is back': 'list' }
  : {};
