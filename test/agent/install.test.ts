import fs from 'node:fs';
import { expect, test } from 'vitest';
import { cleanEnv, start } from '../support/command.js';
import { Agent, repositoryWith } from './agent.js';

const SETTINGS = '.claude/settings.json';
const PRE_COMMIT = '.git/hooks/pre-commit';
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];
const VALIDATED = {
  config: { validation: { beforeCommit: { commands: ['! grep broken src/app.js'] } } },
};

async function hooks(project, ...args) {
  const result = await project.cli(['hooks', ...args]);
  expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  return result.stdout;
}

const commit = (repo, ...args) =>
  start('git', ['commit', '-m', 'x', ...args], { cwd: repo.dir, env: cleanEnv() }).done;

test('install warns when an agent would commit the ledger', async () => {
  const { project } = repositoryWith({ '.gitignore': 'node_modules\n' });
  expect((await project.cli(['hooks', 'install'])).stderr).toContain('git does not ignore');
});

test('where git ignores the project, install warns, and no hook asks for a `done` that would refuse', async () => {
  const { repo, project } = repositoryWith({ '.gitignore': 'e2e\n' });
  expect((await project.cli(['hooks', 'install'])).stderr).toMatch(/ignores\s+this\s+folder/);
  const agent = new Agent(repo);
  for (const [turn, prompt] of ['refactor auth to use JWT', 'what is this?'].entries()) {
    await agent.prompt(prompt);
    for (const file of ['src/app.js', 'e2e/app.js']) await agent.edit(file, `// ${turn}\n`);
    expect(await agent.stop()).toEqual({});
    expect(await agent.asks('Bash', { command: 'git commit -am x' })).toEqual({});
  }
});

test("install keeps the user's settings and notes, is safe to repeat, and uninstall gives their bytes back", async () => {
  const theirs = { hooks: [{ type: 'command', command: 'echo tschüß' }] };
  const own = { permissions: { allow: ['Bash(npm test)'] }, hooks: { Stop: [theirs] } };
  const files = {
    [SETTINGS]: JSON.stringify(own, null, '\t').replaceAll('\n', '\r\n'),
    'AGENTS.md': Buffer.from('# Caf\xe9\r\nNo final line end', 'latin1'),
  };
  const { repo, project } = repositoryWith(files);
  fs.symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  repo.commit();

  expect(await hooks(repo, 'install')).toMatch(
    /^updated +\.claude\/settings\.json\nupdated +CLAUDE\.md\n/,
  );
  const settings = repo.readJson(SETTINGS);
  expect(settings).toMatchObject({ permissions: own.permissions, hooks: { Stop: [theirs, {}] } });
  expect(Object.keys(settings.hooks).sort()).toEqual(EVENTS.toSorted());
  expect(repo.read(SETTINGS)).not.toContain(process.env.TEST_SCRATCH);
  expect(repo.read('AGENTS.md')).toMatch(
    /^# Caf.*DIRECT.*TASK.*LOOP.*WORKFLOW CHECK.*Answering for the person/s,
  );
  expect(repo.read(SETTINGS) + repo.read('AGENTS.md')).not.toMatch(/[^\r]\n/);
  expect((await repo.cli(['workflow', 'status', '--json'])).json.hooks).toEqual({
    installed: EVENTS,
    missing: [],
    preCommit: false,
  });
  expect(await hooks(project, 'install')).toMatch(/^unchanged .*\nunchanged /);

  await hooks(project, 'uninstall');
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await hooks(project, 'uninstall')).toBe('No hook of ours is installed here.\n');
});

test('install replaces what an earlier one wrote, and uninstall removes the files that it created', async () => {
  const { repo, project } = repositoryWith();
  await hooks(project, 'install');
  const installed = [SETTINGS, 'CLAUDE.md'].map((file) => repo.read(file));
  repo.edit(SETTINGS, '--project e2e', '--project moved');
  repo.edit('CLAUDE.md', 'Forbidden', 'Allowed');
  await hooks(project, 'install');
  expect([repo.readJson(SETTINGS), repo.read('CLAUDE.md')]).toEqual([
    JSON.parse(installed[0]),
    installed[1],
  ]);

  // A fresh clone, before `npm install`.
  fs.rmSync(project.path('node_modules/cabinet-verify'));
  expect(await new Agent(repo).stop()).toEqual({
    systemMessage: expect.stringContaining('Run npm install'),
  });

  await hooks(project, 'uninstall');
  expect([repo.has(SETTINGS), repo.has('CLAUDE.md')]).toEqual([false, false]);
});

test('a file that cannot be merged is named, and neither file is changed', async () => {
  const { repo } = repositoryWith();
  for (const [settings, notes, message] of [
    ['{\n  "env": {]\n}', '', `${SETTINGS}:2:11 not valid JSON`],
    ['{"hooks": {"Stop": {}}}', '', `${SETTINGS}:1:12 hooks.Stop: expected array`],
    ['{}', 'Mine\n<!-- cabinet-verify:begin -->\nMine too\n', 'CLAUDE.md:2 expected one'],
  ]) {
    repo.write({ [SETTINGS]: settings, 'CLAUDE.md': notes });
    expect(await repo.cli(['hooks', 'install'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect([repo.read(SETTINGS), repo.read('CLAUDE.md')]).toEqual([settings, notes]);
  }
  repo.write({ [SETTINGS]: '{\n  // mine\n  "env": {}\n}', 'CLAUDE.md': '' });
  expect(await repo.cli(['hooks', 'install'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('comment'),
  });
  expect(repo.read(SETTINGS)).toContain('// mine');
});

test('--git stops a commit that fails validation or stages a secret, and keeps the hook that was there', async () => {
  const { repo, project } = repositoryWith({}, VALIDATED);
  const theirs = '#!/bin/sh\necho their hook ran >&2\nexit 0\n';
  fs.mkdirSync(repo.path('.git/hooks'), { recursive: true });
  fs.writeFileSync(repo.path(PRE_COMMIT), theirs, { mode: 0o755 });
  await hooks(project, 'install', '--git');
  expect(await hooks(project, 'install', '--git')).toMatch(/^unchanged /);
  expect(repo.has(SETTINGS)).toBe(false);

  repo.write({ 'src/app.js': 'broken' });
  expect(await commit(repo, '-a')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('grep broken'),
  });
  // In two parts, so that this file holds no token.
  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  repo.write({ 'src/app.js': `export const token = '${token}';\n` });
  // With -a, git stages into an index of its own, which the scan must read.
  const leak = await commit(repo, '-a');
  expect(leak).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('src/app.js:1') });
  expect(leak.output).not.toContain(token);
  repo.write({ 'src/app.js': 'export const version = 2;\n' });
  repo.git('add', '-A');
  expect(await commit(repo)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('their hook ran'),
  });

  await hooks(project, 'uninstall', '--git');
  expect(repo.read(PRE_COMMIT)).toBe(theirs);
});

test('--git follows core.hooksPath, and still runs a hook that is no shell script', async () => {
  const { repo, project } = repositoryWith({}, VALIDATED);
  const theirs = '#!/usr/bin/env node\nconsole.error("their hook says no"); process.exit(1);\n';
  repo.write({ 'githooks/pre-commit': theirs });
  fs.chmodSync(repo.path('githooks/pre-commit'), 0o755);
  repo.git('config', 'core.hooksPath', 'githooks');
  await hooks(project, 'install', '--git');
  expect(await commit(repo, '--allow-empty')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/grep broken.*their hook says no/s),
  });
  await hooks(project, 'uninstall');
  expect([repo.list('githooks'), repo.read('githooks/pre-commit')]).toEqual([
    ['pre-commit'],
    theirs,
  ]);

  repo.git('config', 'core.hooksPath', '.husky/_');
  expect(await hooks(repo, 'install', '--git')).toMatch(/^created +\.husky\/pre-commit\n/);
  fs.rmSync(repo.path('.git'), { recursive: true });
  expect(await project.cli(['hooks', 'install', '--git'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git init'),
  });
});
