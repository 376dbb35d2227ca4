// The core knows no runner: here the "runner" is a few lines, with a browser context of its own.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ScenarioSession } from '../../src/browser/scenario-session.js';
import { WorkerServer } from '../../src/run/worker-server.js';
import { codedScenario } from '../../src/scenarios/coded.js';
import { connect } from '../../src/system/channel.js';
import { cli, openRun } from '../review/support.js';
import { launchBrowser } from '../support/browser.js';
import { feature, projectWith, steps } from '../support/project.js';

const FILE = 'tests/shop.spec.js';
const TESTS = ['cart', 'help'].map((name) =>
  codedScenario({ file: FILE, line: 1, name, role: 'unknown', variant: 'phone' }),
);

/** Reaches the run over its socket, as a worker in another process does. */
async function runTest(address, browser, scenario, url) {
  const peer = await connect(address);
  const call = peer.remote();
  const link = { call, ...(await call('setup')) };
  const context = await browser.newContext({ viewport: { width: 320, height: 200 } });
  const world = { context, baseUrl: url };
  const session = new ScenarioSession(link, scenario, await call('begin', scenario), world);
  await session.attach(context);
  world.page = await context.newPage();
  await session.beginStep(0);
  await world.page.goto(`${url}/${scenario.name}`);
  await session.checks.ask(world.page, 'looks', 'Is it right?');
  await session.endStep('passed');
  await session.close();
  await session.end();
  expect(world.page.isClosed()).toBe(false);
  await context.close();
  peer.close();
}

test('tests of another runner record into one run, and get reuse, status and sign-offs', async () => {
  const files = {
    [FILE]: '',
    'site/cart.html': '<h1>Cart</h1>',
    'site/help.html': '<h1>Help</h1>',
  };
  const project = await projectWith(files, { git: true });
  const browser = await launchBrowser();
  const runAll = async () => {
    const run = await openRun(project, { defer: true });
    new WorkerServer(run, { scenariosIn: () => TESTS });
    await Promise.all(TESTS.map((one) => runTest(run.folder.address, browser, one, project.url)));
    const { rows } = await run.finish();
    return Object.fromEntries(rows.map((row) => [row.scenarioTitle, row.questionId ?? row.by]));
  };
  const labels = async () => {
    const { scenarios, orphanedIssues } = await project.status();
    return [
      ...scenarios.map(({ name, status }) => `${name} ${status}`).sort(),
      ...orphanedIssues.map(() => 'orphan'),
    ];
  };

  const asked = await runAll();
  expect(project.ledgers()).toHaveLength(1);
  expect(await labels()).toEqual(['cart unverdicted', 'help unverdicted']);
  await cli(project, 'answer', asked.cart, 'P');
  await cli(project, 'answer', asked.help, 'I', 'it is bare');
  expect(await labels()).toEqual(['cart clean', 'help has-issues']);
  expect((await cli(project, 'signoff', '--json')).json.standing).toBe(2);

  fs.rmSync(project.path('reports'), { recursive: true });
  expect(await runAll()).toEqual({ cart: 'reuse', help: expect.stringMatching(/^q-/) });
  expect(await labels()).toEqual(['cart clean', 'help has-issues']);
  fs.rmSync(project.path(FILE));
  expect(await labels()).toEqual(['orphan']);
});

test.each([
  ['uncaught_exception_manager', 'default', 'registerHandler'],
  ['runtime/serial/adapter', 'InProcessAdapter.prototype', 'run'],
])(
  'a Cucumber whose %s has changed fails the run, and names what is gone',
  async (file, owner, method) => {
    const scenario = ['When I navigate to "/"'];
    const rename = `import { createRequire } from 'node:module';
    delete createRequire(import.meta.url)('@cucumber/cucumber/lib/${file}').${owner}.${method};`;
    const project = await projectWith(
      { 'features/a.feature': feature({ A: scenario, B: scenario }), 'steps/a.mjs': steps(rename) },
      { config: { workers: 2, shareProcess: true } },
    );
    const { exitCode, output } = await project.run({ isReal: true });
    expect(exitCode).toBe(2);
    expect(output).toContain(`Cucumber has no \`${method}\``);
    expect(output).not.toMatch(/\n +at /);
  },
);
