import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { REPO, until } from '../support/command.js';
import { allGone, descendantsOf } from '../support/processes.js';
import { called, RUN, shown, statuses, taskProject, treeOf } from './support.js';

const TASKS = '- [ ] A: a\n- [ ] B: b\n- [ ] C: c\n';
const CHECKPOINT = '.verify-state/tasks/checkpoint.json';

/** Starts a run, and accepts A. */
async function pastFirstTask(project, options = {}) {
  const running = project.start(RUN, options);
  const { id } = await project.question(({ checkId }) => checkId === 'A');
  project.respond({ id, verdict: 'continue' });
  return running;
}

async function kill(project, running, signal = 'SIGKILL') {
  const started = descendantsOf(running.child.pid);
  running.child.kill(signal);
  const ended = await running.done;
  await allGone(started);
  // The next run removes it too, but a test could answer it first.
  fs.rmSync(project.path('.verdict-pending.json'), { force: true });
  return ended;
}

const HANGS_IN_B = `write(task.id + task.attempt + '.txt');
  if (task.id === 'B' && task.attempt === 1) {
    write('notes.txt', 'half');
    write('tasks.md', fs.readFileSync('tasks.md', 'utf8').replace('[ ] B', '[x] B').replace('[x] A', '[ ] A'));
    hang();
  }`;

test('after kill -9 during a task, Undo takes back its half and spares what was written since', async () => {
  const project = await taskProject(TASKS, HANGS_IN_B);
  project.write({ 'notes.txt': 'uncommitted' });
  const running = await pastFirstTask(project);
  await until(() => project.has('hanging.log'));
  await kill(project, running);
  project.write({ 'later.txt': 'written an hour after the crash' });
  const later = new Date(Date.now() + 3_600_000);
  fs.utimesSync(project.path('later.txt'), later, later);
  project.git('gc', '-q', '--prune=now');

  const run = await project.cli(RUN, { answers: ['undo', 'continue', 'continue'] });
  expect(run.questions[0]).toMatchObject({ checkId: 'B', choices: ['keep', 'undo', 'abort'] });
  expect(shown(run.questions[0])).toMatch(/Created +B1.txt\nModified +notes.txt\nYours +later.txt/);
  expect([project.read('notes.txt'), project.has('B1.txt'), project.has('later.txt')]).toEqual([
    'uncommitted',
    false,
    true,
  ]);
  expect([run.exitCode, called(project).join(), project.has(CHECKPOINT)]).toEqual([
    0,
    'A,B,B,C',
    false,
  ]);
});

test('after SIGTERM during a task, Keep runs it again on top, and Back still goes to before the first attempt', async () => {
  const project = await taskProject(TASKS, HANGS_IN_B);
  const running = await pastFirstTask(project);
  await until(() => project.has('hanging.log'));
  expect((await kill(project, running, 'SIGTERM')).exitCode).toBe(143);
  project.write({ 'later.txt': 'mine' });

  const run = await project.cli(RUN, { answers: ['keep', 'back', 'continue'] });
  expect(shown(run.questions[1])).toMatch(/Created +B1.txt, B2.txt\n/);
  expect([project.read('notes.txt'), project.has('B1.txt'), project.has('later.txt')]).toEqual([
    'committed\n',
    false,
    true,
  ]);
  expect(project.read('tasks.md')).toBe('- [x] A: a\n- [ ] B: b\n- [x] C: c\n');
});

test('after kill -9 at the prompt, the same task is reviewed and not run again, even if it removed the list', async () => {
  const project = await taskProject(
    TASKS,
    `write(task.id + '.txt'); if (task.id === 'B') fs.rmSync('tasks.md');`,
  );
  const running = await pastFirstTask(project);
  await project.question(({ checkId }) => checkId === 'B');
  await kill(project, running);
  project.write({ 'other.md': '- [ ] X: x\n' });
  expect(await project.cli([...RUN, 'other.md'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('B of tasks.md is still under way'),
  });

  const run = await project.cli(RUN, { answers: ['back', 'continue'] });
  expect(shown(run.questions[0])).toMatch(/Deleted +tasks.md\nErrors +tasks.md: no such file/);
  expect(called(project).join()).toBe('A,B,C');
  expect(project.read('tasks.md')).toBe('- [x] A: a\n- [ ] B: b\n- [x] C: c\n');
});

test('after kill -9 in the middle of a rollback, the next run finishes it', async () => {
  const killer = `import fs from 'node:fs';
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => (String(to).endsWith('two.txt') ? process.kill(process.pid, 'SIGKILL') : rename(from, to));`;
  const project = await taskProject(
    TASKS,
    `if (task.id === 'B') {
       fs.rmSync('old', { recursive: true }); write('old'); write('notes.txt'); write('new.txt'); write('zoo.txt');
     }`,
    { files: { 'killer.mjs': killer, 'old/one.txt': '1', 'old/two.txt': '2', 'zoo.txt': 'z' } },
  );
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(project.path('killer.mjs'))}` };
  const before = treeOf(project.dir);
  const killed = await project.cli(RUN, { env, answers: ['continue', 'back'] });
  expect([killed.exitCode, project.read('notes.txt'), project.read('zoo.txt')]).toEqual([
    null,
    'committed\n',
    'B',
  ]);

  const run = await project.cli(RUN, { answers: ['skip'] });
  expect(treeOf(project.dir)).toEqual({
    ...before,
    'tasks.md': before['tasks.md'].replace('[ ] A', '[x] A'),
  });
  expect([run.exitCode, called(project).join()]).toEqual([1, 'A,B,C']);
  await project.cli(/cabinet-verify (tasks restore .*)/.exec(run.stderr)[1].split(' '));
  expect([project.read('old'), project.read('new.txt')]).toEqual(['B', 'B']);
});

test('a checkpoint and snapshot of format 1 resume; a damaged checkpoint is named and left alone', async () => {
  const fixture = (name) => path.join(REPO, 'test/fixtures/format-1', name);
  const project = await taskProject('- [x] A: a\n- [ ] B: b\n- [ ] C: c\n', undefined, {
    files: { 'notes.txt': 'changed by B' },
  });
  const checkpoint = fs.readFileSync(fixture('checkpoint.json'), 'utf8');
  for (const [content, message] of [
    [checkpoint.slice(0, 90), 'checkpoint.json is damaged'],
    [checkpoint.replace('"version": 1', '"version": 2'), 'newer cabinet-verify'],
    [checkpoint, 'no longer has the snapshot of B'],
  ]) {
    project.write({ [CHECKPOINT]: content });
    expect(await project.cli(RUN)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect(project.read(CHECKPOINT)).toBe(content);
  }
  expect(await statuses(project)).toEqual({ A: 'completed', B: 'in_progress', C: 'pending' });

  project.git(
    'fetch',
    '-q',
    fixture('task-snapshot.bundle'),
    'refs/cabinet-verify/*:refs/cabinet-verify/*',
  );
  fs.chmodSync(project.path('notes.txt'), 0o644);
  // The snapshot was taken in a project whose test command was `true`.
  project.write({
    'cabinet-verify.config.json': {
      ...project.readJson('cabinet-verify.config.json'),
      gates: { commands: { tests: 'true' } },
    },
  });
  await project.cli(RUN, { answers: ['back', 'continue'] });
  expect([project.read('notes.txt'), called(project)]).toEqual(['committed\n', ['C']]);
});
