// Steps that end before their work does, and steps that never end.

import path from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { cleanEnv, REPO, start, until } from '../support/command.js';
import { allGone, descendantsOf } from '../support/processes.js';
import {
  feature,
  linkPackages,
  Project,
  projectWith,
  scratchDir,
  steps,
} from '../support/project.js';

/** A scenario for each entry, whose one step is that code. */
function projectDoing(codes, config, preamble = '') {
  const definitions = Object.entries(codes).map(
    ([name, code]) => `When('${name}', async function () { ${code} });`,
  );
  return projectWith(
    {
      'features/a.feature': feature(
        Object.fromEntries(Object.keys(codes).map((name) => [name, [`When ${name}`]])),
      ),
      'steps/a.mjs': steps(
        `import { setTimeout as sleep } from 'node:timers/promises';\n${preamble}\n${definitions.join('\n')}`,
      ),
    },
    { config },
  );
}

const failuresIn = ({ rows }) =>
  Object.fromEntries(
    rows
      .filter(({ verdict }) => verdict === 'auto:fail')
      .map((row) => [row.scenarioTitle, row.notes]),
  );

test('work that nobody awaited fails its own scenario, in the run, in the status and for --failed', async () => {
  const project = await projectDoing(
    {
      poll: 'expect.poll(() => 1).toBe(2)',
      timer: 'afterTheLast(() => setTimeout(fail, 300))',
      fetch: `afterTheLast(() => fetch(this.baseUrl + '/slow').then((response) => response.text()).then(fail))`,
      http: `afterTheLast(() => http.get(this.baseUrl + '/slow', fail))`,
      subprocess: `afterTheLast(() => execFile(process.execPath, ['-e', 'setTimeout(() => {}, 300)'], fail))`,
      endless: 'expect(() => expect(1).toBe(2)).toPass()',
      harmless: `setInterval(() => {}, 50); setTimeout(fail, 3_600_000); (function beat() { setTimeout(beat, 50).unref(); })();
        clearTimeout(setTimeout(fail, 8000)); expect.poll(() => 1).toBe(1); await fetch(this.baseUrl);
        await fetch(this.baseUrl + '/reset').catch(() => {})`,
    },
    { shareProcess: true, workers: 2, stepTimeoutMs: 10_000 },
    `import { AsyncLocalStorage } from 'node:async_hooks';
    import { execFile } from 'node:child_process';
    import http from 'node:http';
    import { expect } from '@playwright/test';
    const fail = () => { throw new Error('too late'); };
    const later = [];
    const afterTheLast = (work) => later.push(AsyncLocalStorage.bind(work));
    AfterAll(() => later.forEach((work) => void work()));`,
  );
  project.routes['/slow'] = (_, response) => setTimeout(() => response.end(), 500);
  project.routes['/reset'] = (request) => request.destroy();
  const run = await project.run();
  const late = expect.stringContaining('too late');
  expect(failuresIn(run), run.output).toEqual({
    poll: expect.stringContaining('Expected: 2'),
    timer: late,
    fetch: late,
    http: late,
    subprocess: late,
    endless: expect.stringContaining('left a timer pending'),
  });
  expect([run.exitCode, run.output]).toEqual([1, expect.stringContaining('7: 1 passed, 6 failed')]);
  expect(await project.labels()).toEqual([...Array(6).fill('has-issues'), 'clean']);
  project.write({ 'steps/a.mjs': steps('When(/^[a-z]+$/, () => {});') });
  expect((await project.run({ args: ['--failed'] })).output).toContain('6: 6 passed');
  expect((await project.cli(['report', 'last', '--json'])).json.outcome).toBe('passed');
});

test('a check that forgot its await is not left passed, and a failure outside the scenarios is none of them', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      Last: ['Then check "1.01 forgetful"'],
      Earlier: ['Then check "1.01 forgetful"', 'When the page closes'],
      Fine: ['When I navigate to "/"'],
    }),
    'steps/a.mjs':
      steps(`cv.registerCheck('1.01 forgetful', ({ page }) => void page.click('#none', { timeout: 0 }));
      When('the page closes', async function () { await this.page.close(); await new Promise(() => {}); });
      AfterAll(() => { throw new Error('no clean-up'); });`),
  });
  const { output } = await project.run();
  expect(output).toMatch(/Scenarios +3: 1 passed, 2 failed.*1 failure came from outside/s);
  const { json } = await project.cli(['report', 'last', '--json']);
  expect(
    json.rows.filter(({ checkId }) => checkId === '1.01').map(({ verdict }) => verdict),
  ).toEqual(['auto:fail', 'auto:fail']);
  expect((await project.status()).scenarios[2]).toMatchObject({
    status: 'has-issues',
    detail: expect.stringContaining('outside'),
  });
});

test.each([1, 2])(
  'the step timeout ends a loop that never yields, and the run goes on (%i workers)',
  async (workers) => {
    const project = await projectDoing(
      {
        'at once': 'for (;;);',
        'after an await': `await this.page.goto('/'); for (;;);`,
        'on promises alone': 'for (;;) await 0;',
        afterwards: 'await sleep(10)',
      },
      { workers, stepTimeoutMs: 3000 },
    );
    const run = await project.run();
    const timedOut = expect.stringContaining('timed out');
    expect(failuresIn(run), run.output).toEqual({
      'at once': timedOut,
      'after an await': timedOut,
      'on promises alone': timedOut,
    });
    expect([run.exitCode, run.output]).toEqual([
      1,
      expect.stringContaining('4: 1 passed, 3 failed'),
    ]);
  },
);

test.skipIf(process.platform === 'win32').each([1, 2])(
  'Ctrl-C ends such a loop, and leaves no process (%i workers)',
  async (workers) => {
    const loop = `await sleep(1); fs.writeFileSync('looping', ''); for (;;);`;
    const project = await projectDoing(
      { one: loop, two: loop },
      { workers, stepTimeoutMs: 3_600_000 },
    );
    const running = project.start(['run']);
    await until(() => project.has('looping'));
    const started = descendantsOf(running.child.pid);
    running.child.kill('SIGINT');
    expect((await running.done).exitCode).toBe(130);
    await allGone(started);
    expect(project.readLines(project.ledgers()[0]).at(-1)).toMatchObject({
      kind: 'run-end',
      outcome: 'interrupted',
    });
  },
);

test('a loop is ended in a worker thread too, where Cucumber 13 runs its workers', async () => {
  const moduleAt = (file) => path.join(REPO, 'src', file).replaceAll(path.sep, '/');
  const project = new Project(scratchDir());
  project.write({
    'source.mjs': `import { isMainThread, Worker } from 'node:worker_threads';
      import { RunningStep } from '${moduleAt('browser/step-clock.js')}';
      import { endEndlessLoops } from '${moduleAt('runner/endless-loops.js')}';
      endEndlessLoops({ runPid: process.pid, stepTimeoutMs: 100 });
      if (isMainThread) new Worker(new URL(import.meta.url));
      else {
        const loop = () => new Promise(() => setImmediate(() => { for (;;); }));
        await new RunningStep(undefined, 100).run(loop).catch((error) => console.log(error.message));
        process.exit();
      }`,
  });
  linkPackages(project.dir);
  // One file, since a loader for TypeScript would not reach the thread.
  await build({
    entryPoints: [project.path('source.mjs')],
    outfile: project.path('main.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
  });
  const { exitCode, output } = await start(process.execPath, ['main.mjs'], {
    cwd: project.dir,
    env: cleanEnv(),
  }).done;
  expect([exitCode, output]).toEqual([0, expect.stringMatching(/^The step timed out[^\n]*\n$/)]);
});
