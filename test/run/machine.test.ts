// What differs from one machine to the next: its name, its shell, its links and its git.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addMasks } from '../../src/config/add-masks.js';
import { listen } from '../../src/system/channel.js';
import { asOneCmdLine } from '../../src/system/cmd-line.js';
import { acquireLock } from '../../src/system/lock.js';
import { watchSaves } from '../../src/watch/saves.js';
import { cleanEnv, REPO, start, until } from '../support/command.js';
import { Project, projectWith, scratchDir } from '../support/project.js';

const isWindows = process.platform === 'win32';

test('the lock holds when the host name changes, but not in a copy of the folder on another machine', async () => {
  const [file, server] = [path.join(scratchDir(), 'lock'), await listen(() => {})];
  await acquireLock(file, server.address);
  const renamed = vi.spyOn(os, 'hostname').mockReturnValue('on-another-network.local');
  onTestFinished(() => renamed.mockRestore());
  await expect(acquireLock(file, 'other')).rejects.toThrow('in use by another run');
  server.close();
  expect((await acquireLock(file, 'other')).takenFrom.address).toBe(server.address);
});

test.each([
  ['npm test', 'npm test'],
  ['npm run build\r\n\r\n  npm test\r\n', 'npm run build&& npm test'],
  ['rem first\nset A=1\n# second\nb', 'set A=1&& b'],
  ['a ^\n--x \\\n--y &&\nb |\nc\ncd d\\\ne', 'a --x --y && b | c&& cd d\\&& e'],
  ['a || b\nif exist c (\nd\n)\ne', '(a || b)&& (if exist c ( d ))&& e'],
])('cmd.exe gets every line of %j', (command, line) => expect(asOneCmdLine(command)).toBe(line));

test.skipIf(isWindows)(
  'as on Windows, every line runs, and taskkill goes only to a process that still runs',
  async () => {
    const project = new Project(scratchDir());
    project.write({
      taskkill: '#!/bin/sh\necho "$3" >> calls; kill "$2"',
      'main.mjs': `import os from 'node:os';
      os.platform = () => 'win32';
      const { runCommand, startCommand } = await import('${pathToFileURL(path.join(REPO, 'src/system/subprocess.ts'))}');
      const options = { cwd: '.', env: process.env };
      console.log((await runCommand('echo a\\necho b\\nfalse\\necho c', options)).output);
      await startCommand(['sleep', '300'], options).stop();`,
    });
    fs.chmodSync(project.path('taskkill'), 0o755);
    const env = cleanEnv({ PATH: `${project.dir}:${process.env.PATH}` });
    const { output } = await start(
      process.execPath,
      ['--import', import.meta.resolve('tsx'), 'main.mjs'],
      {
        cwd: project.dir,
        env,
      },
    ).done;
    expect([output.trim(), project.read('calls')]).toEqual(['a\nb', '/t\n']);
  },
);

test.skipIf(isWindows).each(['symlinkSync', 'linkSync'])(
  'a config file made by %s stays linked, in its mode',
  (link) => {
    const project = new Project(scratchDir());
    project.write({ 'shared.json': '{}' });
    fs.chmodSync(project.path('shared.json'), 0o600);
    fs[link](project.path('shared.json'), project.path('cabinet-verify.config.json'));
    addMasks(project.dir, ['.clock']);
    expect(project.readJson('shared.json')).toEqual({ evidence: { mask: ['.clock'] } });
    expect(fs.statSync(project.path('cabinet-verify.config.json')).mode & 0o777).toBe(0o600);
  },
);

test("a save is seen whatever its folder is called, and an editor's own files are not", async () => {
  const project = new Project(scratchDir());
  const files = ['2026/a', '4913/a', '#12/a', 'x.tmp/a', '#12', 'node_modules-page']
    .map((name) => `flows/${name}.yaml`)
    .concat('fixtures/2026', 'fixtures/a.swf');
  const writeAll = (names, text) =>
    project.write(Object.fromEntries(names.map((name) => [name, text])));
  writeAll(files, '');
  const saved = new Set();
  const watcher = await watchSaves(project.dir, [], (file) => saved.add(file));
  onTestFinished(() => watcher.close());
  writeAll(['steps/4913', 'fixtures/.a.swp', 'fixtures/#a#', 'fixtures/a~', ...files], 'saved');
  await until(() => files.every((file) => saved.has(file)));
  expect([...saved].sort()).toEqual(files.sort());
});

test("a repository that git refuses is an error with git's reason", async () => {
  const project = await projectWith({}, { app: false, git: true });
  const env = {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: project.path('none'),
  };
  for (const args of [['done'], ['report', 'status', '--check']]) {
    const { exitCode, stderr } = await project.call(args, { env });
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringMatching(/dubious ownership.*safe\.directory/s),
    ]);
  }
});

test('with --json, a command that cannot run prints one JSON value', async () => {
  const project = await projectWith({}, { app: false });
  const errorOf = async (...args) => {
    const { exitCode, json } = await project.call([...args, '--json']);
    expect([exitCode, json.exitCode]).toEqual([2, 2]);
    return json.error;
  };
  expect(await errorOf('masks', 'no-such-flow')).toContain('no-such-flow');
  expect(await errorOf('list', '--no-such-flag')).toContain('--no-such-flag');
  expect(await errorOf('no-such-command')).toContain('no-such-command');
  project.write({ 'cabinet-verify.config.json': '{' });
  expect(await errorOf('report', 'status')).toContain('cabinet-verify.config.json');
});

test('a run of another version is named, and not waited for', async () => {
  const project = new Project(scratchDir());
  const lock = await acquireLock(project.path('.verify-state/lock'), 'nowhere');
  project.write({
    '.verify-state/lock': { ...project.readJson('.verify-state/lock'), version: '0.1.0' },
  });
  const { exitCode, stderr } = await project.call(['pending']);
  lock.release();
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Another version')]);
});
