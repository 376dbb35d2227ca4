import path from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv, REPO, start } from '../support/command.js';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';
import { answering } from './support.js';

const CUCUMBER = path.join(REPO, 'node_modules/@cucumber/cucumber/bin/cucumber.js');

const FILES = {
  'cucumber.json': { default: { import: ['support/*.mjs'] } },
  '.env.local': 'SHOP_PASSWORD=hunter22',
  // It sorts first, so the project's World and hook are defined before ours.
  'support/a.mjs': steps(`import { setWorldConstructor } from '@cucumber/cucumber';
setWorldConstructor(class extends cv.CabinetVerifyWorld { mine = true; });
Before(function () { return this.page.goto(this.baseUrl); });
cv.registerCheck('1 own-world', (world) => world.mine === true);
When('it leaks', () => { throw new Error('typed ' + process.env.SHOP_PASSWORD); });`),
  'support/register.mjs': "import 'cabinet-verify/register';",
  'features/a.feature': feature({
    Good: ['Then check "1 own-world"', 'And ask the human "2 fine?"'],
    Ugly: ['Then ask the human "3 fine?"'],
    Leaky: ['When it leaks'],
  }),
};

const cucumber = (project, args, env = {}) =>
  start(process.execPath, [CUCUMBER, ...args], {
    cwd: project.dir,
    env: cleanEnv({ ...project.env, ...env }),
  });

test('a serial cucumber-js keeps the ledger, and an I fails its scenario there too', async () => {
  const project = await projectWith(FILES);
  const run = await answering(project, cucumber(project, []), (checkId) =>
    checkId === '3' ? 'I' : 'P',
  );
  expect(run.exitCode).toBe(1);
  expect(run.stdout).toContain('3 scenarios (2 failed, 1 passed)');
  expect(run.output).toContain('typed [redacted]');
  expect(run.output).not.toContain('hunter22');
  expect(project.rows().map((row) => row.verdict)).toEqual([
    'auto:pass',
    'human:P',
    'human:I',
    'auto:fail',
  ]);
  expect(await project.labels()).toEqual(['clean', 'has-issues', 'has-issues']);
  expect(project.has('.verify-state/lock')).toBe(false);

  const unanswered = await cucumber(project, ['--name', 'Good'], {
    CABINET_VERIFY_VERDICT_TIMEOUT_MS: '1',
  }).done;
  expect(unanswered).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('1 pending') });

  const ours = await project.run({ args: ['--name', 'Good'], env: SMOKE });
  expect([ours.exitCode, ours.rows.length]).toEqual([0, 2]);
});

test('a run that leaves out a variant names it, and is incomplete', async () => {
  const scenario = (name) => `Scenario: ${name}\nThen check "1 own-world"\n`;
  const project = await projectWith(
    {
      ...FILES,
      'features/a.feature': `Feature: A\n${scenario('Both')}@variant-dark\n${scenario('One')}`,
    },
    { config: { variants: { light: {}, dark: { colorScheme: 'dark' } } } },
  );
  const both = await cucumber(project, []).done;
  expect(both.exitCode, both.output).toBe(3);
  expect(both.output).toContain('left out: dark. Use `cabinet-verify run`');
  const one = await cucumber(project, ['--name', 'One']).done;
  expect(one.exitCode, one.output).toBe(0);
});

test('a parallel one, an app that is down, and a load outside Cucumber each get a clear error', async () => {
  const project = await projectWith(FILES, { app: false });
  const [parallel, down, outside] = await Promise.all([
    cucumber(project, ['--parallel', '2']).done,
    cucumber(project, [], { CABINET_VERIFY_DEV_URL: await brokenUrl() }).done,
    start(process.execPath, ['support/register.mjs'], { cwd: project.dir, env: cleanEnv() }).done,
  ]);
  expect(parallel.exitCode).not.toBe(0);
  expect(parallel.stderr).toContain('use `cabinet-verify run --workers N`');
  expect(down).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('stack unreachable') });
  expect(outside).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Import it from a support file'),
  });
  expect(parallel.output + down.output + outside.output).not.toMatch(/\n +at /);
  expect(project.ledgers()).toEqual([]);
});

/** The URL of an app that answers nothing but errors. */
async function brokenUrl() {
  const other = await projectWith();
  return `${other.url}/missing`;
}
