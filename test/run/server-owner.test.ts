import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { editedSinceStart } from '../../src/run/outdated-server.js';
import { commandOnPort, nextPortsIn, withPort } from '../../src/run/own-port.js';
import { mayBeAnotherCheckout, ownerOf } from '../../src/run/server-owner.js';
import { listenersOn } from '../../src/system/listeners.js';
import { REPO } from '../support/command.js';
import { linkPackages, Project, projectWith, scratchDir } from '../support/project.js';

/** Serves page.html of its working folder. */
const SERVER = `const page = require('node:fs').readFileSync('page.html');
const server = require('node:http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(page));
server.listen(process.env.PORT ?? 0, '127.0.0.1', () => console.log(server.address().port));`;
const APP = {
  'server.cjs': SERVER,
  'page.html': '<h1>Welcome</h1>',
  'flows/home.yaml':
    'steps:\n  - navigate: /\n  - assert: { selector: h1, contains: Welcome }\n    timeout: 500\n',
};

async function serveFrom(cwd, ...args) {
  const server = spawn(process.execPath, ['server.cjs', ...args], { cwd, env: {} });
  onTestFinished(() => void server.kill());
  const [port] = await once(server.stdout, 'data');
  return `http://127.0.0.1:${Number(port)}`;
}

function worktreeOf(project, folder) {
  project.git('worktree', 'add', '-q', '--detach', folder);
  linkPackages(folder);
  return new Project(folder);
}

test('a server belongs to the checkout that its process runs in, or names', async () => {
  const main = await projectWith(APP, { app: false, git: true });
  const unrelated = await projectWith({ ...APP, 'other.txt': '' }, { app: false, git: true });
  expect(mayBeAnotherCheckout({ kind: 'unknown' }, main.dir)).toBe(false);
  const beside = worktreeOf(main, scratchDir());
  const inside = worktreeOf(main, main.path('.claude/worktrees/a'));
  const clone = new Project(scratchDir());
  clone.git('clone', '-q', main.dir, '.');
  clone.git(
    '-c',
    'user.name=T',
    '-c',
    'user.email=t@example.com',
    'commit',
    '-qm',
    'ahead',
    '--allow-empty',
  );
  main.git('commit', '-qm', 'diverged', '--allow-empty');
  expect(mayBeAnotherCheckout({ kind: 'unknown' }, main.dir)).toBe(true);

  const checkouts = [main, beside, inside, clone];
  for (const serving of checkouts) {
    const url = await serveFrom(serving.dir);
    for (const asking of checkouts)
      expect((await ownerOf(url, asking.dir)).kind).toBe(asking === serving ? 'ours' : 'sibling');
    expect((await ownerOf(url, unrelated.dir)).kind).toBe('unrelated');
  }
  expect((await ownerOf(await serveFrom(beside.dir, `--root=${main.dir}`), beside.dir)).kind).toBe(
    'sibling',
  );
  const orphan = await serveFrom(inside.dir);
  fs.rmSync(inside.dir, { recursive: true });
  expect((await ownerOf(orphan, main.dir)).kind).toBe('sibling');
});

test.runIf(!spawnSync('lsof', ['-v']).error)(
  'lsof, which macOS needs, finds the same process',
  async () => {
    const project = await projectWith(APP, { app: false });
    const port = Number(new URL(await serveFrom(project.dir, '--quiet')).port);
    expect(listenersOn(port, 'darwin')).toMatchObject([
      { cwd: fs.realpathSync(project.dir), args: ['server.cjs', '--quiet'], isOrphaned: false },
    ]);
  },
);

test("a worktree is never passed on the main checkout's server: it gets its own, or is refused", async () => {
  const main = await projectWith(APP, { app: false, git: true });
  const baseUrl = await serveFrom(main.dir);
  const configure = (project, command) =>
    project.write({ 'cabinet-verify.config.json': { baseUrl, webServer: command && { command } } });
  configure(main, 'node server.cjs');
  const tree = worktreeOf(main, scratchDir());
  expect(await main.run()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/Attaching to the server.*did not start.*this checkout/s),
  });

  configure(tree, 'node server.cjs');
  tree.write({ 'page.html': '<h1>Broken</h1>' });
  expect(await tree.run()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/another checkout.*another port.*Broken/s),
  });
  tree.write({ 'page.html': '<h1>Welcome back</h1>' });
  expect((await tree.run()).exitCode).toBe(0);

  tree.edit('flows/home.yaml', 'navigate: /', `navigate: ${baseUrl}/`);
  expect(await tree.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('flows/home.yaml:2'),
  });
  tree.write(APP);
  tree.edit('server.cjs', 'process.env.PORT ?? 0', new URL(baseUrl).port);
  expect(await tree.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/\$PORT.*EADDRINUSE/s),
  });
  configure(tree, undefined);
  expect(await tree.run({ env: { CABINET_VERIFY_TRUST_SERVER: '1' } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('another checkout'),
  });
});

test('a server that has not loaded an edit to its own modules is not used', async () => {
  const files = {
    ...APP,
    'server.cjs': `require('./routes');\n${SERVER}`,
    'routes.js': '',
    'client.js': '',
  };
  const project = await projectWith(files, { app: false, git: true });
  const baseUrl = await serveFrom(project.dir);
  const touch = (file) =>
    fs.utimesSync(project.path(file), new Date(), new Date(Date.now() + 5000));
  touch('client.js');
  expect(await ownerOf(baseUrl, project.dir)).toMatchObject({
    kind: 'ours',
    editedFile: undefined,
  });
  touch('routes.js');
  expect(await project.run({ env: { CABINET_VERIFY_DEV_URL: baseUrl } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/before .*routes\.js was edited.*Restart it/),
  });
});

test('a dev command is told its port in the way that it understands', () => {
  const project = new Project(scratchDir());
  const scripts = {
    dev: 'vite --port 5173 --strictPort',
    both: 'concurrently "vite" "node api.js"',
    start: 'node a',
  };
  project.write({
    'package.json': { scripts },
    'web/package.json': { scripts: { dev: 'prisma generate && next dev' } },
  });
  for (const [command, moved] of [
    ['npm run dev', 'npm run dev -- --port 20001'],
    ['npm run dev -- --host', 'npm run dev -- --host --port 20001'],
    ['pnpm dev', 'pnpm dev --port 20001'],
    ['cd web && yarn run dev', 'cd web && yarn run dev --port 20001'],
    ['npx vite', 'npx vite --port 20001'],
    ['esbuild app-5173.js --serve=127.0.0.1:5173', 'esbuild app-5173.js --serve=127.0.0.1:20001'],
    ['PORT=5173 node a', 'PORT=20001 node a'],
    ['npm run both', 'npm run both'],
    ['npm start', 'npm start'],
  ])
    expect(commandOnPort(command, 5173, 20_001, project.dir)).toBe(moved);
  expect(
    nextPortsIn('api http://localhost:3001\nLocal: http://localhost:\x1b[1m5174\x1b[22m/', 5173),
  ).toEqual([5174]);
  expect(['http://a:b@[::1]:3/x', 'http://localhost'].map((url) => withPort(url, 7))).toEqual([
    'http://a:b@[::1]:7/x',
    'http://localhost:7',
  ]);
});

test('`esbuild --serve`, which ends when its input closes, keeps running', async () => {
  const free = net.createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const command = `"${path.join(REPO, 'node_modules/.bin/esbuild')}" --servedir=site --serve=127.0.0.1:${port}`;
  const project = await projectWith(
    { ...APP, 'site/index.html': '<h1>Welcome</h1>' },
    { app: false, config: { baseUrl: `http://127.0.0.1:${port}`, webServer: { command } } },
  );
  expect((await project.run()).exitCode).toBe(0);
});

test('a server in another language is out of date once source of that language is edited', async () => {
  const servers = {
    'app.py': ['python3', '/venv/bin/python'],
    'src/App.java': ['/usr/bin/java'],
    'app.rb': ['ruby', 'puma 6.4.0 (tcp://localhost:9292)'],
    'main.go': ['./shop', '/tmp/go-build12/b001/exe/shop'],
    'src/main.rs': ['target/debug/shop'],
  };
  const tests = ['tests/cart.py', 'shop/tests.py', 'test_app.py', 'main_test.go', 'app_spec.rb'];
  const files = [...Object.keys(servers), ...tests];
  const { dir } = await projectWith(Object.fromEntries(files.map((file) => [file, ''])), {
    app: false,
    git: true,
  });
  const startedAt = Date.now() + 60_000;
  const edit = (file, at) => fs.utimesSync(path.join(dir, file), at / 1000, at / 1000);
  const server = (program, ...args) => ({ pid: 1, cwd: dir, program, args, startedAt });
  for (const file of tests) edit(file, startedAt + 5000);
  for (const [file, programs] of Object.entries(servers)) {
    for (const program of programs) expect(editedSinceStart(server(program), [])).toBeUndefined();
    edit(file, startedAt + 5000);
    for (const program of programs) {
      expect(editedSinceStart(server(program), [])).toBe(path.join(dir, file));
      const restarted = { ...server(program), startedAt: startedAt + 6000 };
      expect(editedSinceStart(server(program), [restarted])).toBeUndefined();
    }
    for (const other of [server('python3', '-m', 'http.server'), server('next-server (v15.0.0)')])
      expect(editedSinceStart(other, [])).toBeUndefined();
    edit(file, startedAt - 5000);
  }
});
