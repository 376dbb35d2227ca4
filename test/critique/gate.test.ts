import { expect, test } from 'vitest';
import { feature, SMOKE } from '../support/project.js';
import { asked, critiqueProject, POST_CODE, POST_TEST, passing, passOn } from './support.js';

const SHORT = `post_code_critique:
  - { id: A, question: Is it right?, severity: HIGH }
  - { id: B, question: Is it safe?, severity: HIGH }
post_test_critique:
  - { id: C, question: Is it tidy?, severity: LOW }
`;
const withShortList = (files = {}, config = {}) =>
  critiqueProject(
    { 'short.yaml': SHORT, ...files },
    { critique: { checklist: 'short.yaml' }, ...config },
  );

test('done requires a critique by default: after the lint fix, around the tests, and once', async () => {
  const lint = `const fs = require('node:fs');
const text = fs.readFileSync('src/cart.js', 'utf8');
if (process.argv[2]) fs.writeFileSync('src/cart.js', text.replace('UNTIDY', 'tidy'));
else process.exitCode = Number(text.includes('UNTIDY'));`;
  const commands = { tests: 'node tests.cjs', lint: 'node lint.cjs' };
  const project = await critiqueProject(
    { 'lint.cjs': lint },
    { gates: { commands, lintFix: 'node lint.cjs fix' } },
  );
  project.change('// UNTIDY');
  const testRunsAt = {};
  const answers = ({ checkId }) => {
    testRunsAt[checkId] = project.testRuns();
    return passOn(checkId);
  };
  const result = await project.cli(['done', 'T-1'], { answers });
  expect([result.exitCode, asked(result)]).toEqual([0, [...POST_CODE, ...POST_TEST]]);
  expect([testRunsAt['SC-5.5.5'], testRunsAt['SC-6.5.1'], project.testRuns()]).toEqual([0, 1, 1]);
  expect(project.read('tasks.md')).toContain('[x]');
  expect(await project.cli(['done', 'T-1'])).toMatchObject({ exitCode: 0, questions: [] });

  project.change();
  expect((await project.cli(['done', 'T-1'], { env: SMOKE })).exitCode).toBe(3);
  const failed = await project.cli(['done', 'T-1'], {
    answers: passing({ 'SC-5.5.1': 'I off by one' }),
  });
  expect([failed.exitCode, asked(failed)]).toEqual([1, POST_CODE]);
  expect(project.readJson('.workflow/state/last-failure.json').errors.critique).toContain(
    'SC-5.5.1: off by one',
  );
});

test('done --defer leaves both phases open, under the same rules, and passes once they are answered', async () => {
  const project = await withShortList();
  const answer = (id, text, ...flags) => project.cli(['answer', id, text, ...flags]);
  expect((await project.cli(['done', 'T-1', '--defer'])).exitCode).toBe(3);
  expect((await answer('A', 'P ok')).stderr).toContain('must name a changed file');
  expect((await answer('A', 'P read cart.js')).exitCode).toBe(0);
  expect((await answer('B', 'P read cart.js')).stderr).toContain('already given for A');
  await answer('C', 'P names are clear');
  await answer('B', 'P cart.js takes no input');
  expect((await project.cli(['done', 'T-1', '--defer'])).exitCode).toBe(0);

  project.change();
  expect((await project.critique(['--defer'])).exitCode).toBe(3);
  await answer('A', 'I the total is wrong');
  expect((await answer('A', 'P cart.js is fine after all', '--correct')).stderr).toContain(
    'stands until the code changes',
  );
  expect((await project.critique(['--defer'])).exitCode).toBe(1);
});

test('a skip warns, is recorded, never skips the tests, and shows in every report until the critique passes', async () => {
  const story = '.workflow/changes/cart/T-1.md';
  const project = await withShortList(
    {
      [story]: '# Total the cart\n',
      'features/a.feature': feature({ Home: ['When I navigate to "/"'] }),
    },
    { browserTesting: { autoRun: false } },
  );
  project.change('// BROKEN');
  expect(await project.cli(['done', 'T-1', '--skip-review'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Failed: tests'),
  });
  expect((await project.cli(['done', 'T-1', '--defer'])).stderr).toContain('2 questions are open');
  project.edit('src/cart.js', 'BROKEN', 'mended');

  const skipped = await project.critique(['--no-critique']);
  expect([skipped.exitCode, skipped.stderr]).toEqual([0, expect.stringContaining('The risk:')]);
  for (const phase of ['5.5', '6.5']) {
    expect(project.record(phase)).toEqual({
      ...{ subtaskId: 'T-1', phase, timestamp: expect.stringMatching(/^\d{4}-.*Z$/) },
      ...{ passed: null, skipped: true, skipReason: 'SKIPPED_BY_FLAG', skipWarningShown: true },
    });
  }
  expect(project.read(story)).toContain('Self-critique skipped on');
  expect(await project.summary()).toMatch(/SKIPPED[\s\S]*SKIPPED[\s\S]*Ready to Commit: NO/);
  const done = await project.cli(['done', 'T-1']);
  expect([done.exitCode, done.stderr]).toEqual([0, expect.stringContaining('The risk:')]);
  expect((await project.cli(['pending', '--json'])).json.questions).toEqual([]);

  const { runId } = skipped.rows[0];
  const reports = [['last'], ['last', runId], ['status'], ['status', '--format', 'markdown']];
  for (const report of reports)
    expect((await project.cli(['report', ...report])).output).toContain(
      'self-critique of T-1 was skipped',
    );
  await project.cli(['report', 'html', runId]);
  expect(project.read('reports/report.html')).toContain('self-critique of T-1 was skipped');

  expect((await project.critique([], { answers: passing() })).exitCode).toBe(0);
  expect((await project.status()).skippedCritiques).toEqual([]);
  expect(project.record('5.5').earlierSkips).toHaveLength(2);
});

test('work that is already committed is still reviewed, and a project may leave the gate out', async () => {
  const project = await withShortList();
  project.commit();
  expect((await project.critique(['--json'])).json.changedFiles).toEqual(['src/cart.js']);
  expect(await project.cli(['critique', 'T-2'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('No task "T-2"'),
  });
  const config = project.readJson('cabinet-verify.config.json');
  project.write({
    'cabinet-verify.config.json': { ...config, qualityGates: { feature: { require: ['tests'] } } },
  });
  project.git('commit', '-qm', 'settings', 'cabinet-verify.config.json');
  expect(await project.cli(['done', 'T-1'])).toMatchObject({ exitCode: 0, questions: [] });
});
