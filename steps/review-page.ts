// The review page needs something to review, so these steps defer a run in a project of its own.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { After, Given, When } from '@cucumber/cucumber';
import { expect, type Page } from '@playwright/test';
import { type CabinetVerifyWorld, registerCheck } from 'cabinet-verify';

const BIN = fileURLToPath(new URL('../bin/cabinet-verify.js', import.meta.url));
/** This run's own switches (smoke, demo, GitHub's annotations) are not for the other project. */
const OWN_SWITCH = /^(CABINET_VERIFY_(?!BROWSER_PATH)|SLOW_MO|GITHUB_)/;
const FEATURE = `Feature: Sign in
  Scenario: A visitor arrives
    When I navigate to "/login"
    Then ask the human "1.01 Is the page welcoming?"
    And ask the human "1.02 Is the form tidy?" about "form"
`;

let project = '';
let server: ChildProcessWithoutNullStreams | undefined;

function start(...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !OWN_SWITCH.test(name)),
  );
  return spawn(process.execPath, [BIN, ...args], { cwd: project, env: { ...env, HEADLESS: '1' } });
}

async function command(...args: string[]) {
  const child = start(...args);
  const [stdout, stderr, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, exitCode };
}

async function expectQuestion(page: Page, question: string): Promise<void> {
  await expect(page.getByRole('heading', { level: 1 })).toContainText(question);
  await expect(page.locator('.picture[data-state=loading]')).toHaveCount(0);
  await expect(page.getByRole('img', { name: 'The screen' })).toBeVisible();
}

Given(
  'a deferred run has left two questions about the sign-in page',
  async function (this: CabinetVerifyWorld) {
    project = path.join(await fs.mkdtemp(path.join(os.tmpdir(), 'review-walkthrough-')), 'larder');
    await fs.mkdir(path.join(project, 'features'), { recursive: true });
    await fs.writeFile(path.join(project, 'features/sign-in.feature'), FEATURE);
    const config = { baseUrl: this.baseUrl, evidence: { quietMs: 50 } };
    await fs.writeFile(path.join(project, 'cabinet-verify.config.json'), JSON.stringify(config));
    const { exitCode, stderr } = await command('run', '--defer');
    expect(exitCode, stderr).toBe(3);
  },
);

When('I open the review page', async function (this: CabinetVerifyWorld) {
  server = start('review', '--reviewer', 'Release manager');
  const [url] = await once(createInterface({ input: server.stdout }), 'line');
  await this.page.goto(url);
});

When('I press the key {string}', function (this: CabinetVerifyWorld, key: string) {
  return this.page.keyboard.press(key);
});

When('I answer {string}', async function (this: CabinetVerifyWorld, line: string) {
  await expectQuestion(this.page, '');
  await this.page.keyboard.type(line);
  await this.page.keyboard.press('Enter');
});

When('I confirm that it replaces the issue', async function (this: CabinetVerifyWorld) {
  await expect(this.page.getByRole('status')).toContainText('Answer once more');
  await this.page.keyboard.press('Enter');
});

registerCheck('9.01 question-shown', ({ page }) => expectQuestion(page, 'Is the page welcoming?'));

registerCheck('9.03 next-shown', async ({ page }) => {
  await expect(page.getByRole('status')).toContainText('Saved');
  await expectQuestion(page, 'Is the form tidy?');
});

registerCheck('9.04 correction-saved', async ({ page }) => {
  await expect(page.getByRole('status')).toContainText('Saved: note on 1.01');
  await expectQuestion(page, 'Is the form tidy?');
});

registerCheck('9.05 run-passed', async ({ page }) => {
  await expect(page.getByRole('status')).toContainText('Saved: pass on 1.02');
  expect(JSON.parse((await command('report', 'last', '--json')).stdout)).toMatchObject({
    outcome: 'passed',
    rows: [
      { verdict: 'human:N', notes: 'the first answer was a slip', reviewer: 'Release manager' },
      { verdict: 'human:P' },
    ],
  });
});

After({ tags: '@as-reviewer' }, async () => {
  if (server?.kill()) await once(server, 'close');
  if (project) await fs.rm(path.dirname(project), { recursive: true, force: true });
});
