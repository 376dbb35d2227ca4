import fs from 'node:fs';
import { expect, test } from 'vitest';
import { BIN, hasPty } from '../support/command.js';
import { projectWith, SMOKE } from '../support/project.js';
import { called, calls, RUN, shown, statuses, taskProject } from './support.js';

const FIVE = `# Plan\r
\r
- [ ] T-2: Greet in "quotes"; $(touch spliced)\r
  - depends: T-1\r
  - Create file T-2.txt\r
- [ ] T-1: Start\r
- [ ] T-3: Wreck the notes\r
- [ ] T-4: Not now\r
- [ ] T-5: Last\r
`;

test('a five-task list goes through all five choices, and the next run resumes at the aborted task', async () => {
  const project = await taskProject(
    FIVE,
    `write(task.id + '.txt', task.revision ?? 'first try');
     if (task.id === 'T-3') { write('notes.txt', 'wrecked'); fs.rmSync('draft.txt'); }`,
  );
  project.write({ 'notes.txt': 'uncommitted\n', 'draft.txt': 'untracked' });
  const index = fs.readFileSync(project.path('.git/index'));

  const run = await project.cli(RUN, {
    answers: ['continue', 'revise', 'R say hello', 'c', 'rollback', 'S', 'abort'],
  });
  expect(run.exitCode).toBe(3);
  expect(run.questions.map((question) => question.checkId).join()).toBe(
    'T-1,T-2,T-2,T-2,T-3,T-4,T-5',
  );
  expect(run.questions[0]).toMatchObject({
    kind: 'task',
    choices: ['continue', 'revise', 'rollback', 'skip', 'abort'],
  });
  expect(run.questions[2].error).toContain('Revise needs instructions');
  expect(shown(run.questions[3])).toMatch(
    /Status +succeeded \(attempt 2\)\nDuration +\d.*✓ Create file T-2.txt.*✓ tests/s,
  );
  expect(shown(run.questions[4])).toMatch(
    /Created +T-3.txt\nModified +notes.txt\nDeleted +draft.txt.*git ignores are not covered/s,
  );
  expect(fs.readFileSync(run.questions[4].files[0].path, 'utf8')).toContain(
    '-uncommitted\n+wrecked',
  );

  const title = 'Greet in "quotes"; $(touch spliced)';
  expect(calls(project)[2]).toMatchObject({
    ...{
      id: 'T-2',
      title,
      dependencies: ['T-1'],
      criteria: ['Create file T-2.txt'],
      attempt: 2,
      revision: 'say hello',
    },
    env: {
      CABINET_VERIFY_TASK_ID: 'T-2',
      CABINET_VERIFY_TASK_TITLE: title,
      CABINET_VERIFY_TASK_REVISION: 'say hello',
    },
  });
  expect(project.read('tasks.md')).toBe(
    FIVE.replace('[ ] T-2', '[x] T-2').replace('[ ] T-1', '[x] T-1'),
  );
  expect(['T-2.txt', 'notes.txt', 'draft.txt'].map((file) => project.read(file))).toEqual([
    'say hello',
    'uncommitted\n',
    'untracked',
  ]);
  expect(['spliced', 'T-3.txt', 'T-4.txt'].map((file) => project.has(file))).toEqual([
    false,
    false,
    true,
  ]);
  expect(run.stderr).toContain('T-4 stays open. Its changes to 1 file stay in the work tree');
  expect(fs.readFileSync(project.path('.git/index'))).toEqual(index);
  expect([project.git('stash', 'list'), project.git('branch')]).toEqual(['', '* main']);
  expect(await statuses(project)).toEqual({
    'T-1': 'completed',
    'T-2': 'completed',
    'T-3': 'failed',
    'T-4': 'skipped',
    'T-5': 'in_progress',
  });

  const resumed = await project.cli(RUN, { answers: ['continue'] });
  expect(resumed.exitCode).toBe(1);
  expect(resumed.stderr).toContain('5 in all: 3 completed, 1 failed, 1 skipped');
  expect(called(project).join()).toBe('T-1,T-2,T-2,T-3,T-4,T-5');
  expect(await statuses(project)).toMatchObject({
    'T-3': 'failed',
    'T-4': 'skipped',
    'T-5': 'completed',
  });
  expect((await project.cli(['tasks', 'metrics', '--json'])).json).toEqual({
    ...{
      totalTasks: 5,
      tasksWithErrors: 2,
      totalErrors: 2,
      detectionRate: 40,
      averageErrorsPerTask: 0.4,
    },
    ...{ errorsCaught: 2, errorsEscaped: 0, catchRate: 100, timeToDetection: expect.any(Number) },
  });

  project.git('gc', '-q', '--prune=now');
  const recovery = /To get them back: cabinet-verify (.*)/.exec(run.stderr)[1].split(' ');
  expect((await project.cli(recovery)).exitCode).toBe(0);
  expect([project.read('notes.txt'), project.has('draft.txt'), project.has('T-3.txt')]).toEqual([
    'wrecked',
    false,
    true,
  ]);
});

test('only Continue ticks a box, an override needs a note, and dependants of a skipped task do not run', async () => {
  const tasks =
    '- [ ] Task 10: Ten\n- [ ] Task 1: One\n  - run: `node agent.mjs own`\n- [ ] Task 2\n  - depends: Task 10\n';
  const project = await taskProject(
    tasks,
    `if (process.argv[2] === 'own') write('broken');
     else {
       execFileSync(process.execPath, [${JSON.stringify(BIN)}, 'done', task.id]);
       write('tasks.md', fs.readFileSync('tasks.md', 'utf8').replace('[ ] Task 2', '[x] Task 2'));
     }`,
  );
  const run = await project.cli(RUN, { answers: ['skip', 'continue', 'continue known flake'] });
  expect(shown(run.questions[0])).toMatch(/succeeded.*Changes +none/s);
  expect(shown(run.questions[1])).toMatch(/FAILED.*✗ tests/s);
  expect(run.questions[2].error).toContain('add a note');
  expect(project.read('tasks.md')).toBe(tasks.replace('[ ] Task 1:', '[x] Task 1:'));
  expect(run.rows.filter((row) => row.data?.override)).toMatchObject([
    { checkId: 'Task 1', verdict: 'human:N', notes: 'known flake' },
  ]);
  expect(called(project)).toEqual(['Task 10', 'Task 1']);
  expect(run.stderr).toMatch(
    /Task 1: One \(override: known flake\)\n +blocked +Task 2 \(needs Task 10\)/,
  );
  expect(run.exitCode).toBe(3);
});

test('edits made at a prompt are never undone, and Continue checks them first', async () => {
  const project = await taskProject(
    '- [ ] A: a\n- [ ] B: b\n- [ ] C: c\n',
    `write(task.id + '.txt'); write(task.id + '.css')`,
  );
  const edits = [{ broken: '' }, {}, { 'notes.txt': 'mine', 'B.css': 'mine too' }, {}];
  const answers = ['continue', 'continue it will do', 'revise again', 'back'];
  const run = await project.cli(RUN, {
    answers: () => {
      project.write(edits.shift());
      if (answers.length === 2)
        project.write({ 'agent.mjs': project.read('agent.mjs').replace(/; write.*css'\)/, '') });
      return answers.shift();
    },
  });
  expect(shown(run.questions[1])).toContain('✗ tests');
  expect(run.stderr).toContain('Refused to overwrite what was edited after the task ended: B.css');
  expect([project.read('notes.txt'), project.read('B.css'), project.has('B.txt')]).toEqual([
    'mine',
    'mine too',
    false,
  ]);
  expect(called(project)).not.toContain('C');
  expect(run.exitCode).toBe(1);
});

test("Back undoes a gate's auto-fix, but not what a person edited while a gate asked", async () => {
  const commands = { lint: `node -e "process.exit(+(fs.readFileSync('A.txt', 'utf8') === 'A'))"` };
  const project = await taskProject('- [ ] A: a\n', undefined, {
    config: {
      qualityGates: { feature: { require: ['lint', 'review'] } },
      gates: { commands, lintFix: `node -e "fs.writeFileSync('A.txt', 'fixed')"` },
    },
  });
  const run = await project.cli(RUN, {
    answers: ({ kind }) => {
      if (kind === 'task') return project.read('A.txt') === 'fixed' ? 'back' : 'abort';
      project.write({ 'notes.txt': 'mine' });
      return 'P';
    },
  });
  expect([run.exitCode, project.has('A.txt'), project.read('notes.txt')]).toEqual([
    1,
    false,
    'mine',
  ]);
  expect(run.stderr).not.toContain('Refused');
});

test('disabled mode is remembered, goes on after a success and stops at a failure; later faults count as escaped', async () => {
  const project = await taskProject(
    '- [ ] A: a\n  - Create file A.txt\n- [ ] B: b\n- [ ] C: c\n',
    `write(task.id + '.txt');
     if (task.id === 'B' && task.attempt === 1) { console.log('token ' + process.env.API_TOKEN); process.exit(7); }
     if (task.id === 'C') { fs.rmSync('A.txt'); write('leak.txt', process.env.API_TOKEN); }`,
  );
  project.env.API_TOKEN = 'hunter2-hunter2';
  expect((await project.cli(['tasks', 'metrics'])).stdout).toMatch(/Catch rate +no data/);
  await project.cli(['tasks', 'mode', 'disabled']);

  const first = await project.cli(RUN);
  expect([first.exitCode, called(project)]).toEqual([1, ['A', 'B']]);
  expect(first.stderr).toMatch(/│ token \[redacted\].*The command exited with 7/s);
  expect(
    first.stderr + project.read('.verify-state/tasks/checkpoint.json') + JSON.stringify(first.rows),
  ).not.toContain('hunter2');

  await project.cli(['tasks', 'mode', 'enabled']);
  const second = await project.cli(RUN, { answers: ['revise try again', 'continue', 'continue'] });
  expect(second.exitCode).toBe(0);
  expect(calls(project)[2].errors).toEqual([
    { message: 'The command exited with 7.', severity: 'error' },
  ]);
  expect(fs.readFileSync(second.questions[2].files[0].path, 'utf8')).toContain('+[redacted]');
  await project.cli(['regression', '--all']);
  expect((await project.cli(['tasks', 'metrics', '--json'])).json).toMatchObject({
    ...{ totalTasks: 3, tasksWithErrors: 2, errorsCaught: 1, errorsEscaped: 1, catchRate: 50 },
  });
  const again = await project.cli(RUN);
  expect([again.exitCode, called(project).length]).toEqual([0, 4]);
});

test('the critique comes before and after the tests, and skipping it is noted in a story that outlasts Back', async () => {
  const story = '.workflow/changes/A.md';
  const project = await taskProject('- [ ] A: a\n- [ ] B: b\n', undefined, {
    files: { [story]: '# A\n' },
    config: { qualityGates: { feature: { require: ['tests', 'critique'] } } },
  });
  const skipped = await project.cli([...RUN, '--no-critique'], { answers: ['back', 'abort'] });
  expect(shown(skipped.questions[0])).toMatch(
    /succeeded.*Created +A.txt\nChecks.*✓ tests.*Skipped with --skip-critique/s,
  );
  expect(project.read(story)).toContain('Self-critique skipped');
  expect(project.readJson('reports/critique/self-critique-A-5.5.json')).toMatchObject({
    passed: null,
    skipped: true,
  });

  const run = await project.cli(RUN, {
    answers: ({ kind, checkId, description }) =>
      kind === 'task' ? 'continue' : `P B.txt holds only an id, so for ${checkId}: ${description}`,
  });
  expect(run.rows.map((row) => row.checkId).join(' ')).toMatch(
    /SC-5.5.5 .*tests .*SC-6.5.1 .*SC-6.5.6 /,
  );
  expect(project.read('tasks.md')).toBe('- [ ] A: a\n- [x] B: b\n');
});

test('a smoke run or a timeout answers nothing, and a command that overruns is stopped', async () => {
  const project = await taskProject('- [ ] A: a\n- [ ] B: b\n', 'hang()');
  const smoke = await project.cli([...RUN, '--timeout', '200'], { env: SMOKE });
  expect(smoke.exitCode).toBe(3);
  expect(smoke.rows).toMatchObject([
    { notes: expect.stringContaining('stopped after 200 ms') },
    { by: 'smoke' },
  ]);
  const silent = await project.call(RUN, { env: { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '50' } });
  expect(silent.exitCode).toBe(3);
  expect(await statuses(project)).toEqual({ A: 'in_progress', B: 'pending' });
});

test('what cannot run exits 2 before any task starts', async () => {
  const project = await taskProject('');
  for (const [tasks, message, args = RUN] of [
    [
      '- [ ] A: a\n  - depends: B\n- [ ] B: b\n  - depends: A\n',
      'tasks.md:1 these tasks depend on each other: A → B → A',
    ],
    [
      '- [ ] T-1: a\n- [ ] T-2: b\n  - depends: T1\n',
      'tasks.md:2 T-2 depends on "T1", which is not a task. Did you mean "T-1"?',
    ],
    ['- [ ] A: a\n- [ ] B: b\n  - type: bugfx\n', 'Did you mean "bugfix"?'],
    ['Nothing here.\n', 'tasks.md has no tasks'],
    ['', 'other.md: no such file', ['tasks', 'run', 'other.md']],
    ['', 'There is no snapshot "A-1"', ['tasks', 'restore', 'A-1']],
  ]) {
    project.write({ 'tasks.md': tasks });
    expect(await project.cli(args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect([called(project), project.ledgers()]).toEqual([[], []]);

  const noGit = await projectWith({ 'tasks.md': '- [ ] A: a\n' }, { app: false });
  expect(await noGit.cli(RUN)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git init'),
  });
});

test.runIf(hasPty)(
  'at a terminal, Revise asks for its instructions and Ctrl-C keeps the checkpoint',
  async () => {
    const project = await taskProject('- [ ] A: a\n- [ ] B: b\n- [ ] C: c\n');
    const terminal = project.startOnPty(RUN);
    for (const [prompt, keys] of [
      ['C/R/B/S/A', 'r\r'],
      ['what to change', 'b\r'],
      ['Nothing was recorded', ''],
      ['C/R/B/S/A', 'r\r'],
      ['what to change', 'shorter\r'],
      ['(attempt 2)', ''],
      ['C/R/B/S/A', 'c\r'],
      ['A is complete', ''],
      ['C/R/B/S/A', 'b\r'],
      ['To get them back', ''],
      ['C/R/B/S/A', '\u0003'],
    ]) {
      await terminal.sees(prompt);
      terminal.type(keys);
    }
    expect((await terminal.done).exitCode).toBe(130);
    expect(calls(project)[1].revision).toBe('shorter');
    expect(await statuses(project)).toEqual({ A: 'completed', B: 'failed', C: 'in_progress' });
  },
);
