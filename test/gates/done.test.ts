import fs from 'node:fs';
import { expect, test } from 'vitest';
import { until } from '../support/command.js';
import { allGone, descendantsOf } from '../support/processes.js';
import { projectWith } from '../support/project.js';
import { check, gateProject, statuses, taskList, tool } from './support.js';

const TASKS = taskList({
  '[ ] Task 10: Later': [],
  '[ ] Task 1: Add a file': ['Create file a.txt', 'Tests pass'],
});

test('a task is ticked only once everything holds; its neighbour is not, and nothing is committed', async () => {
  const project = await gateProject(['tests'], { 'tasks.md': TASKS });
  const head = project.git('rev-parse', 'HEAD');
  project.write({
    'tests.broken': `first line\n${'noise\n'.repeat(400_000)}the password is hunter22\nlast line`,
  });
  const failed = await project.done(['Task 1'], { env: { DB_PASSWORD: 'hunter22' } });
  expect(failed.exitCode).toBe(1);
  expect(failed.stderr).toMatch(
    /first line[\s\S]*lines left out[\s\S]*last line[\s\S]*Task 1 is not complete/,
  );
  expect(project.lastFailure()).toEqual({
    taskId: 'Task 1',
    timestamp: expect.stringMatching(/^\d{4}-/),
    failedGates: ['criterion-1', 'criterion-2', 'tests'],
    errors: {
      'criterion-1': 'Create file a.txt: a.txt does not exist',
      'criterion-2': expect.stringContaining('last line'),
      tests: expect.stringMatching(/first line[\s\S]*last line/),
    },
  });
  expect(JSON.stringify([failed.output, failed.rows, project.lastFailure()])).not.toContain(
    'hunter22',
  );
  expect(project.read('tasks.md')).toBe(TASKS);
  expect(project.ran()).toEqual(['tests']);

  fs.rmSync(project.path('tests.broken'));
  project.write({ 'a.txt': 'a' });
  const passed = await project.done(['Task 1']);
  expect(passed.exitCode).toBe(0);
  expect(passed.stderr).toContain('PASSED. Task 1 is complete.');
  expect(passed.rows.map((row) => `${row.topic} ${row.checkId} ${row.verdict}`)).toEqual(
    ['criterion-1', 'criterion-2', 'tests', 'security', 'done'].map((id) => `gate ${id} auto:pass`),
  );
  expect(project.read('tasks.md')).toBe(TASKS.replace('[ ] Task 1:', '[x] Task 1:'));
  expect(project.git('rev-parse', 'HEAD')).toBe(head);
  expect(project.git('diff', '--cached')).toBe('');

  // Neither the tick nor last-failure.json is code.
  const tree = await project.done();
  expect(statuses(tree)).toEqual({ tests: 'pass', regression: 'pass', security: 'pass' });
  expect(new Set([...passed.rows, ...tree.rows].map((row) => row.code)).size).toBe(1);
});

test('what cannot work exits 2 before anything runs, and checking nothing exits 3', async () => {
  const project = await gateProject([], { 'tasks.md': TASKS });
  const refusal = async (args, config = {}) => {
    const original = project.read('cabinet-verify.config.json');
    project.configure(config);
    const result = await project.done(args);
    project.write({ 'cabinet-verify.config.json': original });
    expect(result).toMatchObject({ exitCode: 2, rows: [] });
    return result.stderr;
  };
  expect(await refusal(['Task 2'])).toContain('Task 2');
  expect(await refusal(['--type', 'bugfx'])).toContain('Did you mean "bugfix"?');
  expect(await refusal(['--base', 'nowhere'])).toContain('no branch or commit "nowhere"');
  expect(
    await refusal([], { qualityGates: { feature: { require: ['tests', 'lnit'] } } }),
  ).toContain('Did you mean "lint"?');
  expect(await refusal([], { qualityGates: { feature: { requier: [] } } })).toContain(
    'Did you mean "require"?',
  );
  expect(await refusal([], { gates: { commands: { review: 'exit 0' } } })).toContain(
    'a built-in check has this name',
  );
  expect(await refusal([], { workflow: { refuseRelayed: ['reveiw'] } })).toContain(
    'workflow.refuseRelayed',
  );
  expect(project.ran()).toEqual([]);

  expect(await project.done(['Task 10'])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/Task 10 has no acceptance criteria[\s\S]*Nothing was checked/),
  });
  expect(project.read('tasks.md')).toBe(TASKS);
  const outsideGit = await projectWith({}, { app: false });
  expect(await outsideGit.cli(['done'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git init'),
  });
});

test('an ordinary npm project needs no settings, even before its first commit', async () => {
  const project = await gateProject([], {
    'package.json': { scripts: { test: tool('tests'), 'type-check': tool('types') } },
  });
  fs.rmSync(project.path('cabinet-verify.config.json'));
  fs.rmSync(project.path('.git'), { recursive: true });
  project.git('init', '-q');
  const result = await project.done();
  expect(result.exitCode).toBe(0);
  expect(project.ran()).toEqual(['types', 'tests']);
  // There is no lock file to audit, and no dependency either.
  expect(check(result, 'security').warnings).toEqual([]);
});

test('gates follow the type; optional ones warn; a missing script is not a pass; a story is a task', async () => {
  const story = '# Fix it\n\nType: bugfix\n\n## Acceptance Criteria\n\n- Create file tool.cjs\n';
  const project = await gateProject(
    [],
    {
      '.workflow/changes/cart/BUG-1.md': story,
      'size.broken': 'too big',
      'typecheck.broken': 'TS2322',
    },
    {
      qualityGates: {
        bugfix: { require: ['licences'], optional: ['size'] },
        release: { require: ['size', 'lint', 'typecheck'] },
      },
      gates: {
        commands: { licences: tool('licences'), size: tool('size'), typecheck: tool('typecheck') },
      },
    },
  );
  const release = await project.done(['BUG-1', '--type', 'release']);
  expect(release.exitCode).toBe(1);
  expect(project.lastFailure().errors).toEqual({
    size: expect.stringContaining('too big'),
    lint: expect.stringContaining('no "lint" script'),
    typecheck: expect.stringContaining('TS2322'),
  });
  const bugfix = await project.done(['BUG-1']);
  expect(statuses(bugfix)).toMatchObject({ 'criterion-1': 'pass', licences: 'pass', size: 'warn' });
  expect(bugfix).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Warnings from: size'),
  });
  expect(project.read('.workflow/changes/cart/BUG-1.md')).toContain('Status: completed');
});

test('settings come from .workflow/config.json too, and gates cover the repository from a project folder inside it', async () => {
  const project = await gateProject([], {
    '.workflow/config.json': {
      projectName: 'shop',
      loops: { maxRetries: 5 },
      qualityGates: { _comment: 'ours', feature: { require: ['tests'], optional: ['size'] } },
      validation: { afterTaskComplete: { enabled: true, commands: [tool('after')] } },
    },
    'package.json': { scripts: { test: tool('tests') } },
    'e2e/cabinet-verify.config.json': {
      qualityGates: { feature: { optional: [] } },
      security: { scanBeforeCommit: false },
    },
  });
  expect(statuses(await project.done([], { cwd: 'e2e' }))).toEqual({
    tests: 'pass',
    validation: 'pass',
  });
  project.write({ 'after.broken': 'no' });
  expect((await project.done([], { cwd: 'e2e' })).exitCode).toBe(1);
  expect(project.lastFailure()).toMatchObject({ taskId: null, failedGates: ['validation'] });
  project.write({ '.workflow/config.json': '{\n  "security": { "blockOnHigh": "yes" }\n}' });
  expect(await project.done([], { cwd: 'e2e' })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('.workflow/config.json:2'),
  });
});

test('lint says when it fixed, what ran before runs again, and a judge is asked once, about the fixed code', async () => {
  const lint = `const fs = require('node:fs');
if (process.argv.includes('--fix')) fs.writeFileSync('a.js', fs.readFileSync('a.js', 'utf8').replace('var', 'let'));
process.exitCode = /var|eval/.test(fs.readFileSync('a.js', 'utf8')) ? 1 : 0;`;
  const project = await gateProject(['review', 'tests', 'lint'], {
    'lint.cjs': lint,
    'package.json': { scripts: { lint: 'node lint.cjs' } },
    'tasks.md': taskList({ '[ ] T-1: Tidy': ['No lint errors'] }),
  });
  project.write({ 'a.js': 'var a;\n' });
  const fixed = await project.done(['T-1'], { answers: ['P'] });
  expect(fixed.exitCode).toBe(0);
  expect(check(fixed, 'lint').detail).toContain('after auto-fix changed the code');
  expect(project.read('a.js')).toBe('let a;\n');
  expect(project.ran()).toEqual(['tests', 'tests']);
  expect(fixed.rows.findLast((row) => row.checkId === 'tests').code).toBe(fixed.rows.at(-1).code);

  project.write({ 'a.js': '// eval\n' });
  const unfixable = await project.done();
  expect(statuses(unfixable)).toMatchObject({ lint: 'fail', review: 'not-asked' });
  expect(unfixable.stderr).not.toContain('uto-fix');
});

test('a command that changes the code each time cannot pass, and nor can one that starts the gates again', async () => {
  const project = await gateProject(['tests'], {});
  project.edit('.gitignore', 'ran.log\n', '');
  const restless = await project.done();
  expect(restless.exitCode).toBe(1);
  expect(project.lastFailure().errors).toEqual({
    workTree: expect.stringMatching(/"tests" runs.*\nran\.log$/),
  });

  project.configure({
    gates: { commands: { tests: 'node node_modules/cabinet-verify/bin/cabinet-verify.js done' } },
  });
  expect(check(await project.done(), 'tests')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('would never end'),
  });
});

const HANG = `const { spawn } = require('node:child_process');
process.on('SIGTERM', () => process.exit(0));
spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', 'grandchild']);
setInterval(() => {}, 1000);`;

test.runIf(process.platform !== 'win32')(
  'a timeout and Ctrl-C each end the whole process tree, and neither is a pass',
  async () => {
    const project = await gateProject(['tests'], { 'hang.cjs': HANG, 'tasks.md': TASKS });
    const hanging = async (timeoutMs) => {
      project.configure({ gates: { commands: { tests: 'exec node hang.cjs' }, timeoutMs } });
      const running = project.start(['done', 'Task 10']);
      const started = () =>
        descendantsOf(running.child.pid).filter(({ command }) =>
          /hang\.cjs|grandchild/.test(command),
        );
      await until(
        () => running.hasEnded() || started().some(({ command }) => command.includes('grandchild')),
      );
      return { ...running, tree: started() };
    };
    const timed = await hanging(2000);
    expect(await timed.done).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('timed out after 2 s'),
    });
    await allGone(timed.tree);

    const interrupted = await hanging(600_000);
    interrupted.child.kill('SIGINT');
    expect((await interrupted.done).exitCode).toBe(130);
    await allGone(interrupted.tree);
    expect(project.read('tasks.md')).toBe(TASKS);
    expect(project.has('.verify-state/lock')).toBe(false);
  },
);
