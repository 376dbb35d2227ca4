import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REASONS } from '../../src/core/reason.js';
import { REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';
import { cli } from './support.js';

// Users keep files like these for years. If this fails, mend the reader: never write the fixture
// again.
const FIXTURE = path.join(REPO, 'test/fixtures/format-1/project');

test('a ledger and a sign-off of format 1 open whole', async () => {
  const project = await projectWith();
  fs.cpSync(FIXTURE, project.dir, { recursive: true });

  const status = await cli(project, 'report', 'status', '--json');
  expect(status.stderr).toBe('');
  expect(status.json.scenarios).toMatchObject([
    {
      status: 'clean',
      checks: [{ results: [{ verdict: 'human:P', by: 'person', reviewer: 'Tester' }] }],
    },
    { status: 'clean', checks: [{ results: [{ verdict: 'human:N', notes: 'A little dark.' }] }] },
    {
      status: 'has-issues',
      checks: [{ results: [{ verdict: 'human:I', notes: 'It stops short.' }] }],
    },
    { status: 'unverdicted', checks: [{ detail: 'open question' }] },
  ]);
  expect((await cli(project, 'report', 'last', '--json')).json).toMatchObject({
    outcome: 'failed',
    checks: { reused: 1, judged: 1, issues: 1, unanswered: 1 },
  });

  const { questions } = (await cli(project, 'pending', '--json')).json;
  expect(questions).toMatchObject([{ checkId: '1.04', why: 'never judged', choices: [...'PISN'] }]);
  expect(project.has(path.relative(project.dir, questions[0].screenshotPath))).toBe(true);
  expect((await cli(project, 'answer', questions[0].id, 'P')).exitCode).toBe(0);

  // 1.01 has its verdict only in signoffs/. The first capture's pictures are shown, but cannot be
  // compared.
  const run = await project.run({ args: ['--defer'] });
  expect(run.rows.map((row) => `${row.checkId} ${row.why ?? row.by}`)).toEqual([
    `1.01 ${REASONS['sees-more']}`,
    `1.02 ${REASONS['sees-more']}`,
    '1.03 last verdict was I',
    `1.04 ${REASONS['sees-more']}`,
  ]);
  for (const { comparison } of run.rows)
    expect(project.has(comparison.views[0].earlierPath)).toBe(true);
  const signoff = (await cli(project, 'signoff', '--prune', '--json')).json;
  expect(signoff).toMatchObject({ standing: 4, removed: [] });
  expect(signoff.added.map(({ checkId }) => checkId)).toEqual(['1.02', '1.03', '1.04']);
});
