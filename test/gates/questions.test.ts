import fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadHistory } from '../../src/ledger/load.js';
import { readCodeState } from '../../src/system/fingerprint.js';
import { doneStatus } from '../../src/workflow/gates/done-status.js';
import { hasPty } from '../support/command.js';
import { feature, SMOKE } from '../support/project.js';
import { check, gateProject, statuses, taskList } from './support.js';

const tasks = { 'tasks.md': taskList({ '[ ] T-1: Speed up': ['Search feels fast'] }) };
const standing = (project, id = undefined) =>
  doneStatus(loadHistory(project.dir), readCodeState(project.dir).fingerprint, id);
const isTicked = (project) => project.read('tasks.md').includes('[x]');

test("through the handshake: an I fails, and a person's pass is reused until the code changes", async () => {
  const project = await gateProject(['review', 'docs'], tasks);
  project.write({ 'search.js': 'let index;\n' });
  const first = await project.done(['T-1'], { answers: ['P', 'I too clever', 'I no README'] });
  expect(first.questions).toMatchObject([
    { kind: 'gate', checkId: 'criterion-1', description: 'Does this hold? Search feels fast' },
    { checkId: 'review' },
    { checkId: 'docs' },
  ]);
  expect(fs.readFileSync(first.questions[1].files[0].path, 'utf8')).toContain('+let index;');
  expect(first.exitCode).toBe(1);
  expect(project.lastFailure().errors).toEqual({
    review: expect.stringContaining('too clever'),
    docs: expect.stringContaining('no README'),
  });

  // Neither an agent's pass nor an S clears a person's I.
  const dodged = await project.done(['T-1'], { answers: [{ verdict: 'P', by: 'agent' }, 'S'] });
  expect(statuses(dodged)).toMatchObject({ 'criterion-1': 'pass', review: 'fail', docs: 'fail' });
  expect(standing(project, 'T-1')).toMatchObject({
    state: 'failed',
    unmet: [{ name: 'review' }, { name: 'docs' }],
  });
  expect(isTicked(project)).toBe(false);

  expect((await project.done(['T-1'], { answers: ['P', 'N fine after all'] })).exitCode).toBe(0);
  project.commit();
  const again = await project.done(['T-1']);
  expect(again.exitCode).toBe(0);
  expect(again.rows.filter((row) => row.by === 'reuse')).toHaveLength(3);
  expect([
    standing(project, 'T-1').state,
    standing(project).state,
    standing(project, 'T-2').state,
  ]).toEqual(['passed', 'passed', 'not-run']);

  project.write({ 'search.js': 'let cache;\n' });
  expect(standing(project).state).toBe('not-run');
  const changed = await project.done(['T-1'], { answers: ['P', 'P', 'S'] });
  expect(changed.questions[0].why).toBe('code changed');
  expect(changed.exitCode).toBe(0);
});

test('--defer never waits, and once its questions are answered the next done passes', async () => {
  const project = await gateProject(['tests', 'review', 'docs'], tasks, {
    optional: ['noNewFeatures'],
  });
  const deferred = await project.done(['T-1', '--defer']);
  expect(deferred).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('3 questions are open'),
  });
  expect(standing(project, 'T-1')).toMatchObject({ state: 'waiting', open: { length: 3 } });
  await project.cli(['answer', 'criterion-1', 'P', '--agent']);
  await project.cli(['answer', 'docs', 'S']);
  await project.cli(['answer', 'review', 'I', 'wrong index']);
  expect(standing(project, 'T-1').state).toBe('answered');

  const refused = await project.done(['T-1', '--defer']);
  expect(refused.exitCode).toBe(1);
  expect(check(refused, 'review').detail).toContain('wrong index');
  expect(isTicked(project)).toBe(false);

  await project.cli(['answer', 'review', 'P']);
  const passed = await project.done(['T-1', '--defer']);
  expect(statuses(passed)).toMatchObject({
    'criterion-1': 'pass',
    review: 'pass',
    docs: 'skipped',
    noNewFeatures: 'unanswered',
  });
  expect(passed).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('An agent judged 1 check'),
  });
  expect(isTicked(project)).toBe(true);
});

test('smoke mode, a timeout and nothing but S each leave the task incomplete', async () => {
  const project = await gateProject([], tasks);
  expect((await project.done(['T-1'], { answers: ['S'] })).exitCode).toBe(3);
  project.configure({ qualityGates: { feature: { require: ['tests', 'review'] } } });
  const smoke = await project.done(['T-1'], { env: SMOKE });
  expect(smoke.exitCode).toBe(3);
  expect(statuses(smoke)).toMatchObject({ tests: 'pass', review: 'unanswered' });
  expect(standing(project).state).toBe('incomplete');
  expect(
    (await project.call(['done', 'T-1'], { env: { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '50' } }))
      .exitCode,
  ).toBe(3);
  expect(isTicked(project)).toBe(false);
});

test('an edit while a question is open makes everything run again', async () => {
  const project = await gateProject(['tests', 'review']);
  const answers = () => {
    project.write({ 'tests.broken': 'broken by the edit' });
    return 'P';
  };
  const result = await project.done([], { answers });
  expect(result.exitCode).toBe(1);
  expect(project.ran()).toEqual(['tests', 'tests']);
});

test.runIf(hasPty)("a gate's question is answered at a terminal", async () => {
  const project = await gateProject(['noNewFeatures'], {
    'tasks.md': '- [ ] T-1: Tidy\n',
    'a.ts': 'export const old = 1;\n',
  });
  project.git('mv', 'a.ts', 'moved.ts');
  project.write({ 'b.ts': '// export const not = 1;\nexport function fresh() {}\n' });
  const answer = async (keys) => {
    const running = project.startOnPty(['done', 'T-1']);
    for (const text of ['free of new features?', '1 new export', 'b.ts:2 fresh', 'then any note'])
      await running.sees(text);
    running.type(`${keys}\r`);
    return (await running.done).exitCode;
  };
  expect(await answer('I fresh is new')).toBe(1);
  expect(await answer('p')).toBe(0);
  expect(isTicked(project)).toBe(true);
});

const HOME = feature({
  Home: ['When I navigate to "/"', 'Then ask the human "1.01 clear: is it clear?"'],
});

test('a walkthrough inside a gate asks through the same queue', async () => {
  const project = await gateProject(
    ['walkthroughs', 'review'],
    { 'features/home.feature': HOME },
    { app: true },
  );
  const failed = await project.done([], { answers: ['I blurred'] });
  expect(failed.questions).toMatchObject([
    { kind: 'check', checkId: '1.01', screenshotPath: expect.stringContaining('.png') },
  ]);
  expect(check(failed, 'walkthroughs')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('blurred'),
  });

  project.write({ 'unrelated.txt': '' });
  expect(check(await project.done(['--defer']), 'walkthroughs')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('blurred'),
  });
  project.write({ 'site/index.html': '<h1>Sharp</h1>' });
  expect((await project.done(['--defer'])).exitCode).toBe(3);
  expect(standing(project)).toMatchObject({
    state: 'waiting',
    open: [{ checkId: '1.01' }, { checkId: 'review' }],
  });
  await project.cli(['answer', '1.01', 'P']);
  const passed = await project.done([], { answers: ['P'] });
  expect(passed.exitCode).toBe(0);
  expect(passed.rows.filter((row) => row.scenario)).toEqual([]);
  project.write({ 'unrelated.txt': 'edited' });
  const later = await project.done([], { answers: ['P'] });
  expect(later.rows).toContainEqual(expect.objectContaining({ checkId: '1.01', by: 'reuse' }));
});

test("smoke mode earns no pass for a walkthrough in the project's own gate", async () => {
  const own = 'node node_modules/cabinet-verify/bin/cabinet-verify.js run';
  const project = await gateProject(
    ['e2e'],
    { 'features/home.feature': HOME },
    { app: true, gates: { commands: { e2e: own } } },
  );
  const smoke = await project.done([], { env: SMOKE });
  expect(statuses(smoke).e2e).toBe('unanswered');
  expect(smoke.exitCode).toBe(3);
});
