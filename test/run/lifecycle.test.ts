import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cleanEnv, freePort, REPO, start, until } from '../support/command.js';
import { allGone, descendantsOf, isBrowser } from '../support/processes.js';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';

const visit = 'When I navigate to "/"';
const SERVER =
  "require('node:http').createServer((_, reply) => reply.end('up')).listen(process.argv[2], '127.0.0.1');";

async function projectWithServer(files) {
  const port = await freePort();
  const config = {
    baseUrl: `http://127.0.0.1:${port}`,
    webServer: { command: `node server.cjs ${port}` },
  };
  return projectWith({ 'server.cjs': SERVER, ...files }, { app: false, config });
}

test('webServer starts the app and stops it; an app that already answers is left alone', async () => {
  const project = await projectWithServer({
    'features/a.feature': feature({ A: ['Given the local dev stack is up', visit] }),
  });
  expect(await project.run()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Starting the app'),
  });
  const { baseUrl } = project.readJson('cabinet-verify.config.json');
  const preflight = await start(
    process.execPath,
    [path.join(REPO, 'bin/cabinet-verify-preflight.js')],
    {
      cwd: project.dir,
      env: cleanEnv(),
    },
  ).done;
  expect(preflight).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`stack unreachable at ${baseUrl}`),
  });

  project.write({ 'server.cjs': "console.error('no database'); process.exit(4);" });
  const broken = await project.run();
  expect(broken).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/exit code 4.*\nno database/),
  });

  await project.serve();
  expect(await project.run()).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('Starting the app'),
  });
  expect((await project.cli(['preflight'])).exitCode).toBe(0);
  expect(await project.cli(['preflight', '--health-endpoint', '/gone'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('HTTP 404'),
  });
  project.routes['/hangs'] = () => {};
  expect(
    (await project.cli(['preflight', '--url', `${project.url}/hangs`, '--timeout', '50'])).stderr,
  ).toContain('no answer within 50 ms');
});

describe.runIf(process.platform !== 'win32')('signals', () => {
  const files = {
    'features/a.feature': feature({
      A: [visit, 'Then ask the human "1.01 right?"', 'And ask the human "1.02 right?"'],
    }),
  };

  test('browsers start while the app does; hooks wait for it, and if it fails nothing is left', async () => {
    const project = await projectWithServer({
      'features/a.feature': feature({ A: [visit], B: [visit] }),
      'steps/a.mjs': steps(`BeforeAll(() => fs.writeFileSync('hook-ran', ''));`),
      'server.cjs':
        "setInterval(() => require('node:fs').existsSync('give-up') && process.exit(4), 20);",
    });
    const run = project.start(['run', '--workers', '2']);
    const started = await until(() =>
      [descendantsOf(run.child.pid)].find((all) => all.some(isBrowser)),
    );
    project.write({ 'give-up': '' });
    expect(await run.done).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('exit code 4'),
    });
    await allGone(started);
    expect([project.has('hook-ran'), project.ledgers()]).toEqual([false, []]);
  });

  test('SIGTERM tears everything down, and exits 143', async () => {
    const project = await projectWithServer(files);
    const run = project.start(['run']);
    await project.question();
    const started = descendantsOf(run.child.pid);
    expect(
      started.some(isBrowser) && started.some(({ command }) => command.includes('server.cjs')),
    ).toBe(true);
    run.child.kill('SIGTERM');
    expect((await run.done).exitCode).toBe(143);
    await allGone(started);
    expect([project.has('.verify-state/lock'), project.has('.verdict-pending.json')]).toEqual([
      false,
      false,
    ]);
    expect(project.readJson('.last-verify-run').exitCode).toBe(143);
  });

  test('after kill -9 the I stands, nothing lingers, and the next run starts at once', async () => {
    const project = await projectWithServer(files);
    const run = project.start(['run']);
    project.respond({ id: (await project.question()).id, verdict: 'I cut off' });
    await project.question(({ checkId }) => checkId === '1.02');
    const started = descendantsOf(run.child.pid);
    run.child.kill('SIGKILL');
    await run.done;
    await allGone(started);

    expect(await project.labels()).toEqual(['has-issues']);
    expect((await project.call(['pending', '--json'])).json).toMatchObject({
      running: false,
      questions: [],
    });
    expect((await project.call(['report', 'last', '--json'])).json).toMatchObject({
      outcome: 'failed',
      failed: 1,
    });
    project.respond({ verdict: 'P' });
    const next = await project.call(['run'], { env: SMOKE });
    expect(next).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('1 earlier I still stands'),
    });
    expect([project.has('.verdict-pending.json'), project.has('.verdict-response.json')]).toEqual([
      false,
      false,
    ]);
  });
});

test('each scenario has a fresh context and a world of the project; downloads are kept and linked', async () => {
  const project = await projectWith({
    'site/index.html':
      '<a href="/data.csv" download>Get</a><script>localStorage.visits = +(localStorage.visits ?? 0) + 1; nope()</script>',
    'site/data.csv': 'a,b\n',
    'cabinet-verify.config.json': {
      uncaughtErrors: { allow: ['nope'] },
      evidence: { quietMs: 50 },
    },
    'features/a.feature': feature(
      {
        A: [visit, 'Then I am new here'],
        B: [
          visit,
          'Then I am new here',
          'When I download twice',
          'Then ask the human "1.01 right?"',
        ],
      },
      '@as-back-office',
    ),
    'support/world.ts': `import { setWorldConstructor } from '@cucumber/cucumber';
      import { CabinetVerifyWorld } from 'cabinet-verify';
      setWorldConstructor(class extends CabinetVerifyWorld { own: string = 'mine'; });`,
    'steps/a.ts': steps(`Then('I am new here', async function () {
        const visits: string = await this.page.evaluate(() => { const read = () => localStorage.visits; return read(); });
        await cv.recordVerdict({ checkId: 'w', stepText: 'world', verdict: 'auto:pass', source: 'auto', durationMs: 1, costUsd: 0.25,
          notes: [visits, this.own, this.role, this.baseUrl, await cv.startRun()].join() });
      });
      When('I download twice', async function () {
        for (const _ of [1, 2]) await Promise.all([this.page.waitForEvent('download'), this.page.click('a')]);
      });`),
  });
  const run = await project.run({ answers: ['P'] });
  const { runId } = run.rows[0];
  expect(run.rows.slice(0, 2)).toMatchObject(
    Array(2).fill({ notes: `1,mine,back-office,${project.url},${runId}`, costUsd: 0.25 }),
  );
  expect(run.stderr).toContain('browser error: nope is not defined');
  expect(project.list(`downloads/${runId}`)).toEqual(['data-2.csv', 'data.csv']);
  expect(run.questions[0].files.map((link) => fs.readFileSync(link.path, 'utf8'))).toEqual([
    'a,b\n',
    'a,b\n',
  ]);
});

const signedIn = (role) => [`Given I am signed in as the "${role}" role`, 'Then I note who I am'];
const signInFiles = {
  'site/home.html': '<h1>Home</h1>',
  'steps/a.mjs': steps(`const database = (page, name) => page.evaluate(async (name) => {
      const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
      const opening = indexedDB.open('app');
      opening.onupgradeneeded = () => opening.result.createObjectStore('who');
      const store = (await done(opening)).transaction('who', 'readwrite').objectStore('who');
      if (name) store.put(name, 'name');
      return done(store.get('name'));
    }, name);
    if (!process.env.NO_LOGIN) cv.setSignInHandler(async ({ page, baseUrl }, role) => {
      fs.appendFileSync('sign-ins', role + '\\n');
      await page.goto(baseUrl + '/home');
      await page.evaluate((role) => { document.cookie = 'session=s3ss10n-' + role; localStorage.who = role; }, role);
      await database(page, role);
    });
    Then('I note who I am', async function () {
      const seen = await this.page.evaluate(() => [location.pathname, document.cookie.split('-')[1], localStorage.who]);
      fs.appendFileSync('seen', [...seen, await database(this.page)].join() + '\\n');
    });`),
};

test('signing in needs credentials when there is a handler, and just opens the app when there is none', async () => {
  const project = await projectWith({
    ...signInFiles,
    'features/a.feature': feature({ A: signedIn('back-office') }),
  });
  project.write({ 'flows/b.yaml': 'steps:\n  - signIn: back-office\n' });
  const run = await project.run();
  expect(run).toMatchObject({ exitCode: 2, rows: [] });
  expect(run.stderr.match(/Cannot sign in as "back-office"/g)).toHaveLength(1);
  expect(run.stderr).toContain('CABINET_VERIFY_BACK_OFFICE_PASSWORD');
  for (const name of ['PASSWORD', 'TOKEN']) {
    const env = { [`CABINET_VERIFY_BACK_OFFICE_${name}`]: 'open-sesame' };
    expect((await project.run({ args: ['features'], env })).exitCode).toBe(0);
    expect(project.read('seen')).toContain('/home,back,back-office');
    project.write({ seen: '' });
  }
  expect((await project.run({ env: { NO_LOGIN: '1' } })).exitCode).toBe(0);
  expect(project.read('seen')).toBe('/,,,\n');
});

test('reuseSignIn signs in once for each role across workers, keeps the state out of files, and @serial runs last and alone', async () => {
  const project = await projectWith(
    {
      ...signInFiles,
      'features/a.feature': feature({ Alone: signedIn('user') }, '@serial'),
      'features/b.feature': feature({
        A: signedIn('user'),
        B: signedIn('user'),
        C: signedIn('admin'),
        D: signedIn('admin'),
      }),
      'features/c.feature': feature({ Own: signedIn('user') }, '@own-session'),
      '.env.local': ['USER', 'ADMIN']
        .map(
          (role) =>
            `CABINET_VERIFY_${role}_EMAIL=a@example.com\nCABINET_VERIFY_${role}_PASSWORD=pw12345\n`,
        )
        .join(''),
    },
    { config: { reuseSignIn: true, workers: 2 } },
  );
  const run = await project.run();
  expect(run.exitCode).toBe(0);
  expect(project.read('sign-ins').trim().split('\n').sort()).toEqual(['admin', 'user', 'user']);
  expect(project.read('seen').trim().split('\n').sort()).toEqual([
    ...Array(2).fill('/home,admin,admin,admin'),
    ...Array(4).fill('/home,user,user,user'),
  ]);
  expect(project.read(project.ledgers()[0])).not.toContain('s3ss10n');
  expect(project.readLines('.verify-progress.jsonl').slice(-3, -1)).toMatchObject([
    { event: 'scenario-start', name: 'Alone' },
    { name: 'Alone' },
  ]);
});
