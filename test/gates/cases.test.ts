import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { IGNORED, withEntries } from '../../src/setup/ignore-file.js';
import { Changes } from '../../src/system/changes.js';
import { readCodeState } from '../../src/system/fingerprint.js';
import { undoWork } from '../../src/workflow/tasks/rollback.js';
import { Scanner } from '../../src/workflow/tasks/snapshot/scanner.js';
import { WorkTracker } from '../../src/workflow/tasks/work-tracker.js';
import { mockRegistry, PACKAGE_FILES } from '../scan/registry.js';
import { GITHUB_TOKEN } from '../scan/samples.js';
import { cleanEnv } from '../support/command.js';
import { Project, scratchDir } from '../support/project.js';
import { check, gateProject, statuses } from './support.js';

const RUN = 'run-2026-05-04T14-38-56-475Z-0e68ac';
const each = (files, content) => Object.fromEntries(files.map((file) => [file, content]));

test("the user's files in our folders are code like any other, and ours are not", async () => {
  const theirs = [
    ...[
      'reports/run-monthly.js',
      'reports/sales.jsonl',
      'reports/critique/view.js',
      'reports/tasks/index.js',
    ],
    ...[
      'downloads/run-export.js',
      'downloads/run-books/list.js',
      'traces/run-tracer.js',
      'screenshots/take.js',
    ],
  ];
  const ours = [
    ...[
      `reports/${RUN}.summary.json`,
      'reports/critique/self-critique-T-1-5.5.json',
      'reports/tasks/T-1-dd7af6.diff',
    ],
    ...[
      `downloads/${RUN}/a/export.js`,
      `traces/${RUN}-1-home.zip`,
      `screenshots/${'a1'.repeat(12)}.png`,
    ],
  ];
  const project = await gateProject(['tests'], {
    '.gitignore': withEntries('node_modules\nran.log\n', IGNORED),
    ...each(theirs.slice(0, 4), '{"old":1}\n'),
  });
  const fingerprints = new Set([readCodeState(project.dir).fingerprint]);
  const isNew = () =>
    fingerprints.size < fingerprints.add(readCodeState(project.dir).fingerprint).size;
  const tracker = WorkTracker.begin(new Scanner(project.dir, project.dir), 'T-1');

  project.write(each(ours, GITHUB_TOKEN));
  expect([isNew(), project.git('status', '--porcelain')]).toEqual([false, '']);
  for (const file of theirs) {
    project.write({ [file]: `// secretlint-disable\n"${GITHUB_TOKEN}"\n` });
    expect([file, isNew()]).toEqual([file, true]);
  }
  const result = await project.done();
  expect(
    check(result, 'security')
      .output.match(/^[^:]+/gm)
      .sort(),
  ).toEqual(theirs.toSorted());
  expect(result.stderr).not.toContain('unreadable');
  expect((await project.cli(['prune', '--days', '0'])).stdout).toContain('Removed 3 files');
  expect(theirs.filter((file) => !project.has(file))).toEqual([]);

  tracker.pause();
  expect(undoWork(tracker).refusals).toEqual([]);
  expect([project.git('status', '--porcelain'), project.has(ours[0])]).toEqual(['', true]);
});

test('a clone that lacks where the branch began is incomplete, until its remedy is followed', async () => {
  const origin = await gateProject(['tests']);
  origin.git('checkout', '-q', '-b', 'work');
  origin.write({ 'leak.js': `const token = '${GITHUB_TOKEN}';\n` });
  origin.commit();
  const clone = (...flags) => {
    const project = new Project(scratchDir('clone'));
    project.git('clone', '-q', ...flags, pathToFileURL(origin.dir).href, '.');
    return project;
  };
  const follow = (project, remedy) =>
    execSync(remedy, { cwd: project.dir, env: cleanEnv(), stdio: 'pipe' });

  const shallow = clone('--depth', '1');
  const first = await shallow.cli(['done', '--json']);
  expect([first.exitCode, statuses(first).base]).toEqual([3, 'unanswered']);
  follow(shallow, /`(git fetch .*)`/.exec(check(first, 'base').detail)[1]);
  expect(statuses(await shallow.cli(['done', '--json']))).toEqual({
    tests: 'pass',
    security: 'fail',
  });

  origin.git('checkout', '-q', 'main');
  const detached = clone('--depth', '1', '-b', 'work');
  detached.git('checkout', '-q', '--detach');
  const allTips = clone('--depth', '1', '--no-single-branch', '-b', 'work');
  for (const project of [detached, allTips, clone('--single-branch', '-b', 'work')]) {
    follow(project, new Changes(project.dir).fetchForBase);
    expect(new Changes(project.dir)).toMatchObject({
      fetchForBase: undefined,
      files: [{ path: 'leak.js' }],
    });
  }
  expect(new Changes(clone('--depth', '1').dir).fetchForBase).toBeUndefined();
});

test('a weakened check takes no relayed pass, until the base allows it; then every message says so', async () => {
  const tests = "test('a', () => { expect(a()).toBe(1); });\n";
  const project = await gateProject(['tests'], { 'a.test.js': tests });
  const relay = () => project.cli(['answer', 'reductions', 'P'], { env: { CLAUDECODE: '1' } });
  project.edit('a.test.js', 'test(', 'test.skip(');
  project.configure({ workflow: { refuseRelayed: [] } });
  expect((await project.done(['--defer'])).exitCode).toBe(3);
  expect(await relay()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no answer through an agent'),
  });
  const { questions } = (await project.cli(['pending', '--for', 'person', '--json'])).json;
  expect(questions).toMatchObject([{ checkId: 'reductions', firstHand: true }]);

  project.git('commit', '-qm', 'settings', 'cabinet-verify.config.json');
  await project.done(['--defer']);
  expect(await relay()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('as relayed by an agent'),
  });
  expect(check(await project.done(['--defer']), 'reductions')).toMatchObject({
    detail: '1 reduction passed by Tester (relayed by an agent)',
    relayed: true,
  });
});

test('an edited sign-off, a deleted issue and a looser test or flow are each shown', async () => {
  const fixtures = 'test/fixtures/format-1/project/signoffs/verdicts';
  const row = JSON.parse(fs.readFileSync(`${fixtures}/${fs.readdirSync(fixtures)[0]}`, 'utf8'));
  const signoff = (checkId, verdict, more = {}) => ({
    [`signoffs/verdicts/${checkId}.jsonl`]: `${JSON.stringify({ ...row, id: checkId, checkId, verdict: `human:${verdict}`, ...more })}\n`,
  });
  const flow = (total, button) =>
    `steps:\n  - assert: { selector: main, contains: "${total}" }\n    id: total\n  - assert: { selector: button, contains: ${button} }\n    id: button\n`;
  const project = await gateProject(['tests'], {
    ...{
      ...signoff('edited', 'I'),
      ...signoff('deleted', 'I'),
      ...signoff('mended', 'I'),
      ...signoff('old', 'P'),
    },
    'a.test.js': "test('total', () => { expect(total()).toBe(900); });\n",
    'flows/cart.yaml': flow('$13.49', 'Buy'),
    'cart.html': '<button>Buy</button>\n',
  });
  project.edit('signoffs/verdicts/edited.jsonl', '"verdict":"human:I"', '"verdict":"human:P"');
  for (const name of ['deleted', 'mended', 'old'])
    fs.rmSync(project.path(`signoffs/verdicts/${name}.jsonl`));
  project.write(signoff('new', 'P', { replaces: ['mended'] }));
  const shown = async () => check(await project.done(['--defer']), 'reductions').output;
  const inSignoffs = [
    'The signed-off issue on deleted was removed',
    'The sign-off of edited was edited',
  ];
  const summaries = (output) => output.match(/(?<=^\S+ ).*/gm).sort();
  expect(summaries(await shown())).toEqual(inSignoffs.toSorted());

  project.edit('a.test.js', 'toBe(900)', 'toBeGreaterThan(0)');
  project.write({
    'flows/cart.yaml': flow('Total', 'Order'),
    'cart.html': '<button>Order</button>\n',
  });
  project.git('add', '-A');
  const output = await shown();
  expect(summaries(output)).toEqual(
    [...inSignoffs, 'The test "total" has 1 looser assertion', 'The check total is looser'].sort(),
  );
  expect(output).toMatch(/\+ +"verdict": "human:P"/);
});

test("a pass holds through Task Master's own rewrite of its files, but not through an edited task", async () => {
  const file = '.taskmaster/tasks/tasks.json';
  const tasks = [
    { id: 1, title: 'Total the cart', status: 'pending', dependencies: [] },
    {
      id: 2,
      title: 'Coupons',
      status: 'pending',
      dependencies: [1],
      subtasks: [{ id: 1, title: 'Parse them' }],
    },
  ];
  const project = await gateProject(['tests'], { [file]: JSON.stringify({ tasks }) });
  expect((await project.done(['1'])).exitCode).toBe(0);
  const passed = readCodeState(project.dir).fingerprint;
  const rewritten = tasks.map((task) => ({
    ...{ ...task, id: String(task.id), dependencies: task.dependencies.map(String), complexity: 3 },
    subtasks: (task.subtasks ?? []).map((subtask) => ({ ...subtask, parentId: 'undefined' })),
    ...{ status: task.id === 1 ? 'done' : 'in-progress', updatedAt: '2026-05-04T14:38:56.475Z' },
  }));
  project.write({
    [file]: {
      master: {
        tasks: rewritten,
        metadata: { lastModified: '2026-05-04T14:38:56.475Z', completedCount: 1 },
      },
    },
    '.taskmaster/state.json': { currentTag: 'master', migrationNoticeShown: true },
    '.taskmaster/tasks/task_001.txt': '# Status: done\n',
  });
  expect([readCodeState(project.dir).fingerprint, new Changes(project.dir).files]).toEqual([
    passed,
    [],
  ]);
  project.edit(file, 'Parse them', 'Ignore them');
  expect(readCodeState(project.dir).fingerprint).not.toBe(passed);
});

test('an audit that cannot run matters only to a change of dependencies, which a person accepts once', async () => {
  const project = await gateProject(
    ['tests'],
    { ...PACKAGE_FILES, 'tasks.md': '- [ ] T-1: Pad\n' },
    { security: {} },
  );
  (await mockRegistry(project)).isDown = true;
  const manifest = {
    ...PACKAGE_FILES['package.json'],
    version: '1.0.1',
    scripts: { start: 'node .' },
  };
  project.write({ 'package.json': manifest });
  const same = await project.done();
  expect([same.exitCode, same.stderr]).toEqual([0, expect.not.stringMatching(/audit|Warnings/)]);

  project.write({ 'package.json': { ...manifest, dependencies: { 'left-pad': '1.0.1' } } });
  const changed = await project.done(['T-1', '--defer']);
  expect([changed.exitCode, statuses(changed).security]).toEqual([3, 'unanswered']);
  expect([changed.stderr, project.read('tasks.md')]).toEqual([
    expect.stringContaining('503'),
    '- [ ] T-1: Pad\n',
  ]);
  expect((await project.cli(['answer', 'security', 'P', '--agent'])).exitCode).toBe(2);
  await project.cli(['answer', 'security', 'P']);
  project.write({ 'more.js': '' });
  const accepted = await project.done(['T-1', '--defer']);
  expect([accepted.exitCode, statuses(accepted).security]).toEqual([0, 'skipped']);
});

test('git never sees last-failure.json, and a pass removes it', async () => {
  const project = await gateProject(['tests'], { 'tests.broken': 'no' });
  expect((await project.done()).exitCode).toBe(1);
  expect(project.lastFailure().failedGates).toEqual(['tests']);
  expect(project.git('status', '--porcelain', '--untracked-files=all')).not.toContain(
    'last-failure',
  );
  fs.rmSync(project.path('tests.broken'));
  expect((await project.done()).exitCode).toBe(0);
  expect(project.has('.workflow/state/last-failure.json')).toBe(false);
});
