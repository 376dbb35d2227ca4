import { expect, test } from 'vitest';
import { until } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';

const SHARED = { config: { shareProcess: true } };
const resultsOf = (project, { rows }) => {
  const ends = project
    .readLines(project.ledgers().at(-1))
    .filter(({ kind }) => kind === 'scenario-end');
  const notesOf = (end) =>
    rows.find((row) => row.scenario === end.scenario && row.verdict === 'auto:fail')?.notes;
  return Object.fromEntries(
    ends.map((end) => [end.scenarioTitle, end.result === 'failed' ? notesOf(end) : end.result]),
  );
};

/**
 * `all N have begun` holds each scenario until that many are under way, and `the others have ended`
 * until it is alone.
 */
const MEETING = `
  const until = async (holds) => { while (!holds()) await new Promise((resolve) => setTimeout(resolve, 20)); };
  let [begun, open] = [0, 0];
  Before(() => void (begun++, open++));
  After(() => void open--);
  When('all {int} have begun', (count) => until(() => begun >= count));
  When('the others have ended', () => until(() => open === 1));
  // A scenario's end is written just before its last hook returns.
  const oneHasEnded = async () => {
    await until(() => fs.readFileSync('.verify-progress.jsonl', 'utf8').includes('scenario-end'));
    await new Promise((resolve) => setTimeout(resolve, 500));
  };
  const forever = () => new Promise(() => {});`;

test('each kind of failure lands on its own scenario, while another is under way in the same process', async () => {
  const beside = (...own) => ['When all 6 have begun', ...own];
  const project = await projectWith(
    {
      'features/a.feature': `${feature({
        Bystander: beside('When I navigate to "/"', 'When the others have ended'),
        Unawaited: beside('When a promise fails unawaited'),
        Timer: beside('When a timer throws'),
        Listener: beside('When a listener throws'),
        Slow: beside('When a step hangs'),
        Page: beside('When I navigate to "/broken"'),
        Flaky: beside('When it fails once'),
      })}\n  @serial\n  Scenario: Alone\n    When nothing else is open\n`,
      'site/broken.html': '<script>throw new Error("from the page")</script>',
      'steps/a.mjs': steps(`${MEETING}
        BeforeAll(() => fs.appendFileSync('hooks', 'before '));
        AfterAll(() => fs.appendFileSync('hooks', 'after '));
        When('a promise fails unawaited', function () { this.page.click('#none', { timeout: 50 }); return forever(); });
        When('a timer throws', () => { setTimeout(() => { throw new Error('from a timer'); }); return forever(); });
        When('a listener throws', async function () {
          this.page.on('console', () => { throw new Error('from a listener'); });
          await this.page.evaluate('console.log(1)');
          await forever();
        });
        When('a step hangs', { timeout: 100 }, forever);
        let tries = 0;
        When('it fails once', () => { if (tries++ === 0) throw new Error('not yet'); });
        When('nothing else is open', () => { if (open > 1) throw new Error('not alone'); });`),
    },
    {
      config: {
        shareProcess: true,
        uncaughtErrors: { fail: true },
        stepTimeoutMs: 200_000,
        evidence: { quietMs: 50 },
      },
    },
  );
  const run = await project.run({ args: ['--workers', '6', '--retry', '1'] });
  expect(resultsOf(project, run), run.output).toEqual({
    Bystander: 'passed',
    Unawaited: expect.stringContaining('#none'),
    Timer: 'from a timer',
    Listener: 'from a listener',
    Slow: expect.stringContaining('timed out'),
    Page: expect.stringContaining('from the page'),
    Flaky: 'passed',
    Alone: 'passed',
  });
  expect([run.exitCode, project.read('hooks')]).toEqual([1, 'before after before after ']);
});

test('an error from a scenario that has ended fails the run, and no other scenario', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({
        Early: ['When it leaves a promise'],
        Late: ['When that fails after its scenario'],
      }),
      'steps/a.mjs': steps(`${MEETING}
        let fail;
        When('it leaves a promise', () => void new Promise((_resolve, reject) => { fail = reject; }));
        When('that fails after its scenario', async () => {
          await oneHasEnded();
          fail(new Error('too late'));
          await new Promise((resolve) => setTimeout(resolve, 50));
        });`),
    },
    SHARED,
  );
  const run = await project.run({ args: ['--workers', '2'] });
  expect([run.exitCode, resultsOf(project, run).Late], run.output).toEqual([1, 'passed']);
  expect(run.output).toMatch(/after "Early" had ended.*too late/);
});

test('a late error from a route handler fails the run, and is not retried away on another scenario', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({
        Early: ['When it leaves a handler'],
        Late: ['When that handler fails'],
      }),
      'steps/a.mjs': steps(`${MEETING}
        let fail;
        When('it leaves a handler', async function () {
          await this.page.route('**/x', async (route) => {
            await route.fulfill({ body: 'x' });
            await new Promise((_resolve, reject) => { fail = reject; });
          });
          await this.page.goto('/x');
        });
        When('that handler fails', async () => {
          await oneHasEnded();
          fail(new Error('wrong body'));
          await new Promise((resolve) => setTimeout(resolve, 50));
        });`),
    },
    SHARED,
  );
  const run = await project.run({ args: ['--workers', '2', '--retry', '1'] });
  expect([run.exitCode, resultsOf(project, run).Late], run.output).toEqual([1, 'passed']);
  expect(run.output).toMatch(/after "Early" had ended.*wrong body/);
});

test.each(['1', '2'])(
  'with %s workers, an untraced error fails the run, also after a retry and in AfterAll',
  async (workers) => {
    const project = await projectWith(
      {
        'features/a.feature': feature({
          One: ['When a module fails'],
          Two: ['When a module fails'],
        }),
        'steps/a.mjs': steps(`import { AfterAll as afterAll } from '@cucumber/cucumber';
        let fail;
        new Promise((_resolve, reject) => { fail = reject; });
        When('a module fails', async () => {
          fail(new Error('from a module'));
          await new Promise((resolve) => setTimeout(resolve, 50));
        });
        afterAll(() => void Promise.reject(new Error('from the last hook')));`),
      },
      SHARED,
    );
    const run = await project.run({ args: ['--workers', workers, '--retry', '1'] });
    expect(run.exitCode, run.output).toBe(1);
    expect(run.output).toMatch(/passed only on a retry/);
    expect(
      run.rows.filter(({ checkId }) => checkId === 'cucumber').map(({ notes }) => notes),
    ).toEqual([
      expect.stringMatching(/no known scenario.*from a module/),
      expect.stringMatching(/no known scenario.*from the last hook/),
    ]);
  },
);

test.each([1, 2])(
  'with %i separate processes, a late error is not retried away either',
  async (workers) => {
    const names = ['One', 'Two', 'Three'].map((name) => [
      name,
      ['When it fails what an earlier one left'],
    ]);
    const project = await projectWith({
      'features/a.feature': feature(Object.fromEntries(names)),
      'steps/a.mjs': steps(`let fail;
      When('it fails what an earlier one left', async () => {
        if (fail) fail(new Error('too late'));
        else new Promise((_resolve, reject) => { fail = reject; });
        await new Promise((resolve) => setTimeout(resolve, 50));
      });`),
    });
    const run = await project.run({ args: ['--workers', String(workers), '--retry', '1'] });
    expect([run.exitCode, ...Object.values(resultsOf(project, run))], run.output).toEqual([
      1,
      ...names.map(() => 'passed'),
    ]);
    expect(run.output).toMatch(/after "(One|Two)" had ended.*too late/);
  },
);

test.each([true, false])(
  'a last call that nobody awaited, or a crash, fails its own attempt, which is retried (sharing: %s)',
  async (shareProcess) => {
    const project = await projectWith(
      {
        'features/a.feature': feature({
          Forgetful: ['When it does not wait'],
          'Forgets once': ['When it waits the second time'],
          Crashes: ['When its page crashes'],
        }),
        'steps/a.mjs':
          steps(`When('it does not wait', function () { this.page.click('#none', { timeout: 0 }); });
        let tries = 0;
        When('it waits the second time', function () { if (tries++ === 0) this.page.click('#none', { timeout: 0 }); });
        When('its page crashes', async function () {
          const session = await this.context.newCDPSession(this.page);
          session.send('Page.crash').catch(() => {});
          await this.page.waitForEvent('crash');
        });`),
      },
      { config: { shareProcess } },
    );
    const run = await project.run({ args: ['--workers', '2', '--retry', '1'] });
    expect(resultsOf(project, run), run.output).toEqual({
      Forgetful: expect.stringMatching(
        /as the scenario ended, perhaps by a promise that nobody awaited: page.click/,
      ),
      'Forgets once': 'passed',
      Crashes: 'The page crashed at about:blank.',
    });
    expect([
      run.exitCode,
      ...run.rows.map((row) => `${row.scenarioTitle} ${row.attempt}`).sort(),
    ]).toEqual([1, 'Crashes 1', 'Crashes 2', 'Forgetful 1', 'Forgetful 2', 'Forgets once 1']);
  },
);

test('steps keep a process for each worker unless the project says otherwise', async () => {
  const names = Array.from({ length: 8 }, (_, number) => [
    `S${number}`,
    ['When it notes its process'],
  ]);
  const project = await projectWith({
    'features/a.feature': feature(Object.fromEntries(names)),
    'steps/a.mjs': steps(
      `When('it notes its process', function () { this.log('noted'); fs.appendFileSync('pids', process.pid + '\\n'); });`,
    ),
  });
  const processesOf = async (...args) => {
    project.write({ pids: '' });
    const running = project.start(['run', ...args]);
    const { exitCode, output } = await running.done;
    expect(exitCode, output).toBe(0);
    return [...new Set(project.readLines('pids'))].map((pid) =>
      pid === running.child.pid ? 'own' : 'other',
    );
  };
  expect(await processesOf('--workers', '2')).not.toContain('own');
  project.write({ 'cabinet-verify.config.json': SHARED.config });
  expect(await processesOf('--workers', '8', '--format', 'json:out.json')).toEqual(['own']);
  const reported = project.readJson('out.json').flatMap(({ elements }) => elements);
  const stepOf = (scenario) => scenario.steps.find(({ hidden }) => !hidden);
  expect(
    reported.map((one) => [stepOf(one).result.status, stepOf(one).match.location.split(':')[0]]),
  ).toEqual(names.map(() => ['passed', 'steps/a.mjs']));
});

test('with no step code, scenarios go on beside one that waits for its judge, and a changed screen is still seen', async () => {
  const flow = (route) =>
    `steps:\n  - navigate: /${route}\n  - ask: { question: Right?, id: ${route} }\n`;
  const routes = ['a', 'b', 'c', 'd'];
  const project = await projectWith(
    Object.fromEntries(
      routes.flatMap((route) => [
        [`flows/${route}.yaml`, flow(route)],
        [`site/${route}.html`, `<h1>${route}</h1>`],
      ]),
    ),
    { config: { workers: 'auto', skipFreshPasses: true, evidence: { quietMs: 50 } } },
  );
  const allHaveOpened = () =>
    until(() => routes.every((route) => project.requests.includes(`/${route}`)));
  expect((await project.run({ answers: () => allHaveOpened().then(() => 'P') })).exitCode).toBe(0);
  project.write({ 'site/c.html': '<h1 style="color: #036">c</h1>' });
  const { questions } = await project.run({ answers: ['P'] });
  expect(questions.map(({ checkId, changes }) => [checkId, changes[0].summary])).toEqual([
    ['c', expect.stringContaining('colour')],
  ]);
});
