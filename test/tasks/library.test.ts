import { expect, test } from 'vitest';
import { RollbackManager } from '../../src/api/tasks/index.js';
import { cleanEnv, start } from '../support/command.js';
import { Project, scratchDir } from '../support/project.js';
import { taskProject } from './support.js';

const SCRIPT = `import fs from 'node:fs';
import * as library from 'cabinet-verify/tasks';
const { CheckpointManager, IterativeVerifier, RollbackManager, VerificationMode } = library;
const execute = async (task) => {
  fs.writeFileSync('notes.txt', task.id);
  if (task.id === 'B') throw new Error('no can do');
  return { output: 'did ' + task.title };
};
const verifier = new IterativeVerifier('.', 'tasks.md', { execute });
const checkpoints = new CheckpointManager('.');
const seen = { exports: Object.keys(library), none: await checkpoints.loadCheckpoint(), empty: verifier.getMetrics() };
seen.noStats = ['errorsCaught', 'catchRate', 'timeToDetection'].map((key) => String(verifier.getDetectionStats()[key]));
seen.tasks = await verifier.initialize();
verifier.setMode(VerificationMode.DISABLED);
const extra = { id: 'X', title: 'Not listed', description: '', dependencies: ['A'], status: 'pending', createdAt: new Date() };
seen.results = await verifier.executeTasks([extra, ...seen.tasks]);
Object.assign(seen, { outcome: verifier.outcome, checkpoint: await checkpoints.loadCheckpoint(), stats: verifier.getDetectionStats() });
seen.notes = [];
for (const result of seen.results.toReversed()) {
  await new RollbackManager().rollback(JSON.parse(JSON.stringify(result)));
  seen.notes.push(fs.readFileSync('notes.txt', 'utf8'));
}
fs.writeFileSync('notes.txt', 'mine');
seen.refusal = await new RollbackManager().rollback(seen.results[0]).catch((error) => error.message);
await checkpoints.clearCheckpoint();
console.log(JSON.stringify({ ...seen, cleared: await checkpoints.loadCheckpoint() }));`;

test('a program runs tasks with its own function, and rolls them back', async () => {
  const project = await taskProject('- [ ] A: a\n- [ ] B: b\n- [ ] C: c\n', '', {
    files: { 'use.mjs': SCRIPT },
  });
  const ended = await start(process.execPath, ['use.mjs'], { cwd: project.dir, env: cleanEnv() })
    .done;
  expect(ended.exitCode, ended.stderr).toBe(0);
  expect(ended.json).toMatchObject({
    exports: [
      'CheckpointManager',
      'IterativeVerifier',
      'RollbackManager',
      'UserAction',
      'VerificationMode',
    ],
    none: null,
    empty: { totalTasks: 0, detectionRate: null, catchRate: null, timeToDetection: null },
    tasks: [
      { id: 'A', title: 'a', description: '', dependencies: [], status: 'pending' },
      { id: 'B' },
      { id: 'C' },
    ],
    results: [
      {
        ...{
          taskId: 'A',
          action: 'continue',
          success: true,
          output: 'did a',
          errors: [],
          duration: expect.any(Number),
        },
        changes: [
          { path: 'notes.txt', type: 'modified', beforeContent: 'committed\n', afterContent: 'A' },
        ],
      },
      { taskId: 'X', success: true },
      { taskId: 'B', success: false, errors: [{ message: 'no can do', severity: 'error' }] },
    ],
    outcome: { outcome: 'failed', exitCode: 1 },
    checkpoint: {
      taskId: 'B',
      completedTasks: expect.arrayContaining(['A', 'X']),
      pendingTasks: ['B', 'C'],
    },
    stats: {
      totalTasks: 3,
      tasksWithErrors: 1,
      totalErrors: 1,
      detectionRate: 33.33,
      averageErrorsPerTask: 0.33,
      errorsCaught: 1,
      catchRate: 100,
      timeToDetection: expect.any(Number),
    },
    noStats: ['0', 'NaN', 'NaN'],
    notes: ['X', 'A', 'committed\n'],
    refusal: expect.stringContaining('edited after the task ended: notes.txt'),
    cleared: null,
  });
  expect(project.read('tasks.md')).toBe('- [x] A: a\n- [ ] B: b\n- [ ] C: c\n');
});

test('a result with no snapshot is undone from its content, all or nothing', async () => {
  const project = new Project(scratchDir());
  project.write({ 'made.txt': 'made', 'edited.txt': 'edited since' });
  const changes = [
    { path: 'made.txt', type: 'created', afterContent: 'made' },
    {
      path: project.path('edited.txt'),
      type: 'modified',
      beforeContent: 'old',
      afterContent: 'new',
    },
    { path: 'gone/file.txt', type: 'deleted', beforeContent: 'back' },
  ];
  const rollback = () =>
    new RollbackManager(project.dir).rollback({
      success: true,
      changes,
      errors: [],
      duration: 0,
      output: '',
    });
  await expect(rollback()).rejects.toThrow('edited after the task ended');
  expect(project.has('made.txt')).toBe(true);
  project.write({ 'edited.txt': 'new' });
  await rollback();
  expect([
    project.has('made.txt'),
    project.read('edited.txt'),
    project.read('gone/file.txt'),
  ]).toEqual([false, 'old', 'back']);
});
