// Takes a copy of this example the whole way: `run --defer`, the review page, `signoff`, and a run
// in a clean clone. It passes without looking, so it shows that the machinery works, not that
// JupyterLab looks right.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright';
import { freePort, REPO, scratchFolder, sh, trialEnv } from '../../scripts/trial.js';
import { findBrowser } from '../../src/browser/find-browser.js';
import { loadSettings } from '../../src/config/settings.js';
import { writeJson } from '../../src/system/files.js';

const BIN = path.join(REPO, 'bin/cabinet-verify.js');
const EXAMPLE = import.meta.dirname;
const FEWEST_QUESTIONS = 14;

const port = await freePort();
const env = trialEnv({ PORT: String(port) });
const cli = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  });

function copyExample(): string {
  const project = scratchFolder();
  const config = JSON.parse(
    fs.readFileSync(path.join(EXAMPLE, 'cabinet-verify.config.json'), 'utf8'),
  );
  const baseUrl = `http://127.0.0.1:${port}`;
  const webServer = {
    ...config.webServer,
    command: `npm --prefix "${EXAMPLE}" run -s app`,
    url: `${baseUrl}/api/status`,
  };
  writeJson(path.join(project, 'cabinet-verify.config.json'), { ...config, baseUrl, webServer });
  fs.cpSync(path.join(EXAMPLE, 'flows'), path.join(project, 'flows'), { recursive: true });
  fs.copyFileSync(path.join(REPO, '.gitignore'), path.join(project, '.gitignore'));
  sh('git init -q', project);
  return project;
}

async function passAllOnReviewPage(project: string, count: number): Promise<void> {
  const args = [BIN, 'review', '--reviewer', 'scripted responder'];
  const server = spawn(process.execPath, args, {
    cwd: project,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const browser = await chromium.launch({
    executablePath: findBrowser(loadSettings({ cwd: project, env }), env),
  });
  try {
    const page = await browser.newPage();
    await page.goto(String((await once(server.stdout, 'data'))[0]).trim());
    const title = page.getByRole('heading', { level: 1 });
    while ((await title.innerText()) !== 'All answered') {
      await page.waitForFunction(() => !document.querySelector('[data-state=loading]'));
      await page.getByLabel('Your answer').fill('p');
      await page.keyboard.press('Enter');
      await page.getByText(/Saved: pass|Not passed yet/).waitFor();
    }
    await page.getByText(`${count} of ${count} answered`).waitFor();
  } finally {
    await browser.close();
    server.kill('SIGINT');
    await once(server, 'exit');
  }
}

const project = copyExample();
assert.equal(cli(project, 'run', '--defer').status, 3);
const { questions } = JSON.parse(cli(project, 'pending', '--json').stdout);
assert.ok(questions.length >= FEWEST_QUESTIONS, `only ${questions.length} questions are open`);

await passAllOnReviewPage(project, questions.length);
assert.equal(JSON.parse(cli(project, 'signoff', '--json').stdout).standing, questions.length);
sh(
  'git add -A && git -c user.name=CI -c user.email=ci@example.com -c commit.gpgsign=false commit -qm "Sign off"',
  project,
);

const clone = scratchFolder();
sh(`git clone -q "${project}" .`, clone);
assert.equal(cli(clone, 'run', '--defer').status, 0);
assert.equal(
  JSON.parse(cli(clone, 'report', 'last', '--json').stdout).checks.reused,
  questions.length,
);
console.error(
  `\nJupyterLab: ${questions.length} screens were signed off, and a clean clone reused them all.`,
);
