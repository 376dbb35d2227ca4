import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Changes } from '../../src/system/changes.js';
import { projectWith } from '../support/project.js';

const LINES = 'one\ntwo\nthree\nfour\n';
const repository = (files) => projectWith(files, { app: false, git: true });
const listed = (project, options = {}) =>
  new Changes(project.dir, options).files.map(({ type, path }) => `${type} ${path}`);

test("changes hold untracked and moved files, but not the product's own, and leave the index alone", async () => {
  const project = await repository({
    'a [1].txt': LINES,
    'gone.txt': 'x',
    'old.txt': 'moved\n'.repeat(9),
    'tasks.md': '- [ ] T: t\n',
  });
  project.write({
    'a [1].txt': 'one\n2\nthree\nfour\nfive\n',
    'é.txt': 'new\n',
    'tasks.md': '- [x] T: t\n',
    'reports/run-2026-05-04T14-38-56-475Z-0e68ac.jsonl': '',
    'node_modules/x': '',
  });
  fs.rmSync(project.path('gone.txt'));
  fs.renameSync(project.path('old.txt'), project.path('new.txt'));
  const index = fs.readFileSync(project.path('.git/index'));
  const changes = new Changes(project.dir);
  expect(changes.files).toEqual([
    { type: 'modified', path: 'a [1].txt' },
    { type: 'deleted', path: 'gone.txt' },
    { type: 'modified', path: 'new.txt', movedFrom: 'old.txt' },
    { type: 'created', path: 'é.txt' },
  ]);
  expect([...changes.changedLines(changes.files[0])]).toEqual([2, 5]);
  expect(changes.changedLines(changes.files[2]).size).toBe(0);
  expect(changes.before(changes.files[0])).toBe(LINES);
  expect(changes.diff()).toMatch(/\+five[\s\S]*\+new/);
  expect(fs.readFileSync(project.path('.git/index'))).toEqual(index);
});

test('the base is where the branch left main, or what has been pushed, unless one is given', async () => {
  const project = await repository({});
  const commit = (file) => {
    project.write({ [file]: file });
    project.commit();
  };
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  commit('unpushed');
  expect(listed(project)).toEqual(['created unpushed']);
  project.git('branch', 'work');
  commit('later-on-main');
  project.git('switch', '-q', 'work');
  commit('on-branch');
  expect(listed(project)).toEqual(['created on-branch']);
  expect(listed(project, { base: 'main' })).toEqual(['created on-branch']);
  expect(listed(project, { base: 'HEAD~2' })).toEqual(['created on-branch', 'created unpushed']);
  expect(listed(project, { base: project.git('rev-parse', 'HEAD^{tree}') })).toEqual([]);

  project.write({ staged: 'then', untracked: '' });
  project.git('add', 'staged');
  project.write({ staged: 'now' });
  const staged = new Changes(project.dir, { staged: true });
  expect(staged.files.map((file) => staged.after(file))).toEqual(['then']);
});
