import path from 'node:path';
import { findBrowser } from '../../src/browser/find-browser.js';
import { loadSettings } from '../../src/config/settings.js';
import { cleanEnv, REPO, start } from '../support/command.js';
import { NO_COPIES, projectWith, scratchDir } from '../support/project.js';

const CLI = path.join(REPO, 'node_modules/@playwright/test/cli.js');
export const OURS = 'cabinet-verify/playwright';
const IGNORED =
  'node_modules\ntest-results\nreports\nscreenshots\ndownloads\n.verify-*\n.last-verify-run\n';

export const spec = (body, from = OURS) => `import { test, expect } from '${from}';\n${body}\n`;

/** A test that opens a page and asks about it. */
export const asking = (title, page, question = 'Is it right?') =>
  `test('${title}', async ({ page, ask }) => { await page.goto('/${page}'); await ask('${question}'); });`;

/** A project in git with a Playwright config. `settings` are added to that. */
export async function suiteWith(files, settings = {}, config = {}) {
  const project = await projectWith({ '.gitignore': IGNORED, ...files }, { git: true, config });
  const env = { ...process.env, HEADLESS: '1' };
  const executablePath = findBrowser(loadSettings({ cwd: scratchDir(), env }), env);
  const use = {
    baseURL: project.url,
    viewport: { width: 320, height: 200 },
    launchOptions: { executablePath },
  };
  // Playwright would compile our bundle, which a link puts outside node_modules.
  const build = { external: [`${REPO.replaceAll('\\', '/')}/dist/**`] };
  const all = {
    testDir: 'tests',
    workers: 1,
    build,
    ...settings,
    use: { ...use, ...settings.use },
  };
  project.write({ 'playwright.config.js': `module.exports = ${JSON.stringify(all)};` });
  project.commit();
  return project;
}

export const suiteWithNoCopies = (files, settings = {}, config = {}) =>
  suiteWith(files, settings, { ...NO_COPIES, ...config });

export function startPlaywright(project, args = [], env = {}) {
  return start(process.execPath, [CLI, 'test', ...args], {
    cwd: project.dir,
    env: cleanEnv({ ...project.env, ...env }),
  });
}

function testsOf({ specs = [], suites = [] }) {
  const own = specs.flatMap(({ title, tests }) =>
    tests.map(({ status, results, projectName }) => ({
      ...{ title, status, results, projectName },
      error:
        results
          .at(-1)
          ?.errors.map(({ message }) => message)
          .join('\n') ?? '',
    })),
  );
  return [...own, ...suites.flatMap(testsOf)];
}

/** Runs `playwright test`. The result also has the new `rows`, and each of the `tests` by title. */
export async function playwright(project, args = [], env = {}) {
  const before = project.ledgers();
  const result = await startPlaywright(project, [...args, '--reporter=json'], env).done;
  const ledgers = project.ledgers().filter((file) => !before.includes(file));
  const all = testsOf(JSON.parse(result.stdout));
  const tests = Object.fromEntries(all.map((one) => [one.title, one]));
  return { ...result, all, tests, ledgers, rows: project.rows(ledgers) };
}

/** How each question of a run ended: why it is open, or how it was settled. */
export function outcomes({ rows }) {
  const asked = rows.filter(({ source }) => source === 'human');
  return Object.fromEntries(
    asked.map((row) => [
      [row.scenarioTitle, row.example?.variant, row.checkId].filter(Boolean).join(' '),
      row.open ? row.reason : (row.route ?? row.by),
    ]),
  );
}

export async function answerAll(project, { rows }, ...answer) {
  for (const { questionId } of rows.filter((row) => row.open)) {
    const { exitCode, output } = await project.call(['answer', questionId, ...answer]);
    if (exitCode !== 0) throw new Error(output);
  }
}
