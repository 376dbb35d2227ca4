import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readCodeState } from '../../src/system/fingerprint.js';
import { registerOwnFile } from '../../src/system/own-files.js';
import { projectWith } from '../support/project.js';

test('the fingerprint follows the content of the whole work tree, and nothing else', async () => {
  const files = {
    'app.js': '1',
    'e2e/cabinet-verify.config.json': '{}',
    'tasks.md': '- [ ] T-1: One\n',
    '.gitignore': 'node_modules\nbuild\n',
    '.gitattributes': '*.txt text\n',
  };
  const project = await projectWith(files, { git: true, app: false });
  const state = () => readCodeState(project.path('e2e'));
  const seen = new Set([state().fingerprint]);
  const isNew = () => seen.size < seen.add(state().fingerprint).size;

  registerOwnFile(project.path('e2e'), project.path('junit.xml'));
  project.write({
    'build/out.js': 'x',
    'e2e/reports/run-2026-05-04T14-38-56-475Z-0e68ac.jsonl': 'x',
    'e2e/signoffs/a.jsonl': 'x',
    'junit.xml': 'x',
    '.workflow/state/last-failure.json': 'x',
  });
  expect([isNew(), state().clean]).toEqual([false, true]);
  project.write({ 'tasks.md': '- [x] T-1: One\n' });
  expect(isNew()).toBe(false);

  for (const change of [
    () => project.write({ 'app.js': '2' }),
    () => project.write({ 'a b é.txt': 'one\r\ntwo\r\n' }),
    () => project.write({ 'reports/page.js': 'outside the project folder, this is code' }),
    () => project.write({ 'tasks.md': '- [x] T-1: Reworded\n' }),
    () => fs.renameSync(project.path('app.js'), project.path('main.js')),
    () => fs.rmSync(project.path('main.js')),
  ]) {
    change();
    expect([isNew(), state().clean]).toEqual([true, false]);
    project.commit();
    expect([isNew(), state().clean]).toEqual([false, true]);
  }
});

test.each([
  ['outside git', {}, false],
  ...['web', 'web/*', '*', 'web/*\n!web/.gitkeep'].map((rule) => [
    `ignored by ${JSON.stringify(rule)}`,
    { '.gitignore': rule, 'web/.gitkeep': '' },
    true,
  ]),
])('the fingerprint follows a project folder that is %s', async (_where, files, git) => {
  const project = await projectWith(
    { ...files, 'web/cabinet-verify.config.json': '{}', 'web/.gitignore': '\ufeffbuild/\r\n' },
    { git, app: false },
  );
  project.write({ 'web/tasks.md': '- [ ] T-1: One\n' });
  const state = () => readCodeState(project.path('web'));
  const seen = new Set([state().fingerprint]);
  const isNew = (file, content) => {
    project.write({ [`web/${file}`]: content });
    return seen.size < seen.add(state().fingerprint).size;
  };
  for (const file of [
    ...['build/out.js', 'node_modules/a/b.js', '.cache/a', 'server.log', 'signoffs/a.jsonl'],
    'reports/run-2026-05-04T14-38-56-475Z-0e68ac.jsonl',
  ])
    expect(isNew(file, 'x'), file).toBe(false);
  expect(isNew('tasks.md', '- [x] T-1: One\n')).toBe(false);
  for (const file of [
    'index.html',
    'src/a b é.js',
    'steps/a.ts',
    'reports/page.js',
    '.storybook/main.js',
  ])
    expect([isNew(file, 'x'), isNew(file, 'y')], file).toEqual([true, true]);
  expect(isNew('large.js', Buffer.alloc(5e6, 'x'))).toBe(true);
  project.write({ 'web/large.js': Buffer.alloc(5e6, 'y') });
  // Some file systems keep times to the second only.
  fs.utimesSync(project.path('web/large.js'), 0, new Date(Date.now() + 5000));
  expect(seen.has(state().fingerprint)).toBe(false);
  expect(state().clean).toBe(false);

  const { exitCode, stderr } = await project.call(['done'], { cwd: 'web' });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/no telling\s+what\s+changed/)]);
});
