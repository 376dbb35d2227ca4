import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { commandsOf } from '../../src/workflow/gates/scripts.js';
import { Workspace } from '../../src/workflow/gates/workspace.js';
import { projectWith } from '../support/project.js';
import { check } from './support.js';

const scripts = { test: 'node index.js', build: 'node --check index.js' };
const member = (folder, name, ...uses) => ({
  [`${folder}/package.json`]: {
    name,
    scripts,
    dependencies: Object.fromEntries(uses.map((used) => [used, '*'])),
  },
  [`${folder}/index.js`]: '',
});
const PACKAGES = {
  ...member('apps/web', 'web', 'ui'),
  ...member('packages/ui', 'ui', 'core'),
  ...member('packages/core', 'core'),
  ...member('packages/cli', 'cli'),
  ...member('examples/old', 'old', 'core'),
  'apps/web/cabinet-verify.config.json': { security: { checkPatterns: { npmAudit: false } } },
};
const workspaces = ['apps/*', 'packages/*'];

test('from apps/web, a test that breaks in packages/core fails `done`', async () => {
  const project = await projectWith(
    { ...PACKAGES, 'package.json': { workspaces } },
    { app: false, git: true },
  );
  project.write({ 'packages/core/index.js': "throw new Error('1 + 1 is 3');" });
  const result = await project.cli(['done', '--json'], { cwd: 'apps/web' });
  expect(result.exitCode).toBe(1);
  expect(check(result, 'tests')).toMatchObject({
    detail: '`npm run test (in packages/core)` exited with 1',
    output: expect.stringContaining('1 + 1 is 3'),
  });
});

test('the changed packages run, and then those that use them, however the workspace is declared', async () => {
  const project = await projectWith({ ...PACKAGES, 'package.json': {} }, { app: false, git: true });
  const places = (gate, declared, ...changed) => {
    project.write(declared);
    project.commit();
    for (const folder of changed)
      project.write({ [`${folder}/index.js`]: `${project.read(`${folder}/index.js`)};` });
    const settings = loadSettings({ cwd: project.path('apps/web'), env: {} });
    const workspace = new Workspace(settings, { env: {}, signal: new AbortController().signal });
    return commandsOf(workspace, gate).map(({ cwd }) =>
      cwd === workspace.root ? 'root' : cwd.split(/[\\/]/).at(-1),
    );
  };
  const root = (manifest) => ({ 'package.json': { workspaces, ...manifest } });
  const core = 'packages/core';
  expect(places('tests', root({}), core)).toEqual(['core', 'ui', 'web']);
  expect(places('build', root({ workspaces: { packages: workspaces } }), core)).toEqual([
    'core',
    'ui',
    'web',
  ]);
  expect(places('tests', root({ scripts }), 'packages/cli')).toEqual(['cli', 'root']);
  expect(places('build', root({ scripts }), core)).toEqual(['root']);
  expect(places('tests', root({ scripts: { test: 'npm test --workspaces' } }), core)).toEqual([
    'root',
  ]);
  expect(places('tests', root({ scripts: { test: 'npm test -w web' } }), 'packages/cli')).toEqual([
    'cli',
    'root',
  ]);
  expect(
    places('tests', root({ scripts: { test: 'echo no test specified && exit 1' } }), 'apps/web'),
  ).toEqual(['web']);
  expect(places('tests', root({}))).toEqual(['core', 'ui', 'web', 'cli']);
  expect(places('tests', { ...root({}), 'shared/index.js': '' }, 'shared')).toEqual([
    'core',
    'ui',
    'web',
    'cli',
  ]);
  const pnpm = { 'package.json': {}, 'pnpm-workspace.yaml': "packages: ['**', '!examples/**']" };
  expect(places('tests', pnpm, core)).toEqual(['core', 'ui', 'web']);
});
