// Takes examples/playwright-suite from the changed import to a green gate, and through a release,
// with the packed package. Then a CommonJS suite does the same under the oldest Playwright.
// The script answers in a person's place, so this shows that the machinery works, and no more.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBrowser } from '../src/browser/find-browser.js';
import { loadPlaywright } from '../src/browser/playwright-internals.js';
import { loadSettings } from '../src/config/settings.js';
import type { Row } from '../src/core/entries.js';
import { OLDEST_PLAYWRIGHT } from '../src/core/playwright-version.js';
import { freePort, NPM_INSTALL, pack, REPO, scratchFolder, sh, trialEnv } from './trial.js';

const CLI = 'npx --no-install cabinet-verify';
const VERDACCIO = path.join(REPO, 'examples/verdaccio');
const COMMIT = 'git add -A && git -c user.name=trial -c user.email=trial@localhost commit -qm step';

const scratch = scratchFolder();
const tarball = pack(scratch);
const port = await freePort();
const env = trialEnv({
  PORT: String(port),
  PUBLISHED_AT: '2020-01-01T00:00:00Z',
  VERDACCIO_EXAMPLE: VERDACCIO,
});
// The oldest Playwright would look for the browser of its own day.
env.CHROMIUM_PATH =
  findBrowser(loadSettings({ cwd: scratch, env }), env) ??
  loadPlaywright().chromium.executablePath();

class Suite {
  readonly dir: string;

  constructor(name: string) {
    this.dir = path.join(scratch, name);
    fs.mkdirSync(this.dir);
  }

  sh(line: string): string {
    return sh(line, this.dir, env);
  }

  write(file: string, text: string): void {
    fs.writeFileSync(path.join(this.dir, file), text);
  }

  read(file: string): string {
    return fs.readFileSync(path.join(this.dir, file), 'utf8');
  }

  edit(file: string, from: string, to: string): void {
    assert.ok(this.read(file).includes(from), `${file} lacks ${from}`);
    this.write(file, this.read(file).replace(from, to));
  }

  /** Runs the suite, and gives the rows of its questions. It must be green unless one is open. */
  test(title: string): Row[] {
    console.error(`\n> ${title}`);
    const line = 'npx --no-install playwright test --workers 2 --retries 0';
    const { status, stdout, stderr } = spawnSync(line, { cwd: this.dir, env, shell: true });
    const { runId, outcome } = JSON.parse(this.read('.last-verify-run'));
    const { rows } = JSON.parse(this.read(`reports/${runId}.summary.json`)) as { rows: Row[] };
    const expected = rows.some((row) => row.open) ? [1, 'incomplete'] : [0, 'passed'];
    assert.deepEqual([status, outcome], expected, `${stdout}${stderr}`);
    const asked = rows.filter(({ source }) => source === 'human');
    for (const row of asked)
      console.error(`  ${row.checkId} ${row.example?.variant ?? ''}: ${row.why ?? row.notes}`);
    return asked;
  }

  passAndSignOff(rows: Row[]): void {
    for (const { open } of rows) if (open) this.sh(`${CLI} answer ${open.id} P`);
    this.sh(`${CLI} signoff && ${COMMIT}`);
  }

  /** As in CI: the sign-offs are all that there is. */
  expectGreenGate(questions: number): void {
    for (const folder of ['reports', 'screenshots', '.verify-state'])
      fs.rmSync(path.join(this.dir, folder), { recursive: true });
    const rows = this.test('The gate, from the sign-offs alone');
    assert.deepEqual(
      rows.map(({ by }) => by),
      Array(questions).fill('reuse'),
    );
    this.sh(`${CLI} report status --check`);
  }
}

/** Once for all runs, since it takes seconds to start. The config reuses it. */
async function startApp(): Promise<void> {
  const args = ['--import', 'tsx', 'app/start.ts'];
  const app = spawn(process.execPath, args, { cwd: VERDACCIO, env, stdio: 'ignore' });
  app.unref();
  process.on('exit', () => app.kill());
  while (!(await fetch(`http://127.0.0.1:${port}/demo-beta`).catch(() => undefined))?.ok) {
    assert.equal(app.exitCode, null, `Verdaccio did not start. Run \`npm ci\` in ${VERDACCIO}.`);
    await sleep(100);
  }
}

function example(): void {
  const suite = new Suite('example');
  fs.cpSync(path.join(REPO, 'examples/playwright-suite'), suite.dir, {
    recursive: true,
    filter: (file) => path.basename(file) !== 'node_modules',
  });
  suite.sh(`git init -q && ${NPM_INSTALL} -D "${tarball}"`);
  assert.match(
    suite.sh(`${CLI} init --yes`),
    /tests\/fixtures\.ts:1\n.*\n.*cabinet-verify\/playwright/,
  );
  suite.edit('tests/fixtures.ts', '@playwright/test', 'cabinet-verify/playwright');
  suite.sh(COMMIT);

  // Whether a snapshot matches depends on this machine's fonts and browser.
  const first = suite.test('The first run, with the import changed');
  assert.equal(first.length, 4);
  if (process.platform === 'linux')
    for (const row of first) assert.match(row.reason ?? row.route ?? '', /^snapshot/);
  suite.passAndSignOff(first);

  // Verdaccio is not ours to release, so the page object restyles its readme.
  const loaded = 'await this.readme.waitFor();';
  const restyle =
    "await this.page.addStyleTag({ content: '[data-testid=readme] h1 { color: crimson }' });";
  suite.edit('pages/registry.ts', loaded, loaded + restyle);
  const release = suite.test('A release');
  assert.deepEqual(release.map((row) => `${row.checkId} ${row.reason ?? row.by}`).sort(), [
    ...['packages reuse', 'packages reuse', 'readme screen-changed', 'readme screen-changed'],
  ]);
  suite.passAndSignOff(release);
  suite.expectGreenGate(4);
}

function oldest(): void {
  const suite = new Suite('oldest');
  suite.write('package.json', '{ "private": true }');
  suite.write(
    'playwright.config.js',
    'module.exports = { use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };',
  );
  const body = (title: string) => `
    test('${title}', async ({ page, ask }) => {
      await page.setContent('<h1>Basket</h1><p>' + Math.random());
      await ask('Is the title clear?', { selector: page.locator('h1') });
      await expect(page).toHaveScreenshot('${title}.png', { mask: [page.locator('p')] });
    });`;
  const [names, from] = ['{ test, expect }', "'cabinet-verify/playwright'"];
  suite.write('a.spec.cjs', `const ${names} = require(${from});${body('commonjs')}`);
  suite.write('b.spec.mjs', `import ${names} from ${from};${body('module')}`);
  suite.sh(
    `git init -q && ${NPM_INSTALL} -DE @playwright/test@${OLDEST_PLAYWRIGHT}.0 "${tarball}"`,
  );
  suite.sh(`${CLI} init --yes`);
  suite.passAndSignOff(suite.test(`CommonJS and ESM under Playwright ${OLDEST_PLAYWRIGHT}`));
  suite.expectGreenGate(4);
}

await startApp();
example();
oldest();
