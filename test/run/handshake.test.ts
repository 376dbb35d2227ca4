import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { textFacts } from '../../src/core/fact.js';
import { until } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';

const asking = (...ids) =>
  feature({
    Home: [
      'When I navigate to "/"',
      ...ids.map((id) => `Then ask the human "${id} clear: is it clear?"`),
    ],
  });

test('a responder that knows only the 0.2 fields gives P, I, S and N; the I fails the run, which goes on', async () => {
  const project = await projectWith({
    'features/a.feature': asking('1.01', '1.02', '1.03', '1.04:'),
    '.verdict-response.json': { verdict: 'P' },
  });
  const answers = [
    { verdict: 'I', notes: 'logo is cut off' },
    { verdict: 'P', notes: 'awful, but fine' },
    { verdict: 'S' },
    { verdict: 'N', notes: 'tight' },
  ];
  const run = await project.run({ answers });
  expect(run.exitCode).toBe(1);
  expect(run.rows.map((row) => [row.checkId, row.verdict, row.by, row.notes])).toEqual([
    ['1.01', 'human:I', 'person', 'logo is cut off'],
    ['1.02', 'human:P', 'person', 'awful, but fine'],
    ['1.03', 'human:S', 'person', null],
    ['1.04', 'human:N', 'person', 'tight'],
  ]);
  expect(run.questions[0]).toMatchObject({
    checkId: '1.01',
    description: 'clear: is it clear?',
    screenshotPath: run.rows[0].screenshotPath,
    pathHash: run.rows[0].pathHash,
    acItemId: null,
    kind: 'check',
    choices: ['P', 'I', 'S', 'N'],
    why: 'never judged',
  });
  expect(Date.parse(run.questions[0].expiresAt)).toBeGreaterThan(Date.parse(run.rows[0].ts));
  expect(fs.existsSync(run.questions[0].screenshotPath)).toBe(true);
  expect(run.stderr).toMatch(
    /cabinet-verify answer q-.*\.verdict-response\.json.*CABINET_VERIFY_AUTO_SKIP_HUMAN=1/s,
  );
  expect(
    project.readLines('.verify-progress.jsonl').filter(({ event }) => event === 'verdict-pending'),
  ).toHaveLength(4);
  expect([project.has('.verdict-pending.json'), project.has('.verdict-response.json')]).toEqual([
    false,
    false,
  ]);

  const last = (await project.cli(['report', 'last'])).stdout;
  expect(last.indexOf('logo is cut off')).toBeLessThan(last.indexOf('awful, but fine'));
});

test('whatever is not clearly an answer to the open question is refused, and the question stays open', async () => {
  const project = await projectWith({ 'features/a.feature': asking('1.01', '1.02') });
  const run = project.start(['run']);
  const first = await project.question();
  project.respond({ id: first.id, verdict: 'pass.' });
  const second = await project.question(({ checkId }) => checkId === '1.02');

  for (const [response, error] of [
    [{ id: first.id, verdict: 'P' }, `The answer is for question ${first.id}`],
    [{ checkId: '1.01', verdict: 'P' }, 'The answer is for check 1.01'],
    [{ verdict: 'no, text is invisible' }, '"no, text is invisible" is not an answer'],
    [{ verdict: 'page is blank' }, '"page is blank" is not an answer'],
    [{ verdict: null }, '"verdict" must be P'],
    ['P', 'not valid JSON'],
    [{ verdict: 'P', by: 'robot' }, '"by" must be'],
    ['null', '"verdict" must be P'],
    [{ verdict: 'P', notes: 'x'.repeat(70_000) }, 'limit of 64 KB'],
  ]) {
    project.respond(response);
    expect(await project.question((question) => question.error?.includes(error))).toMatchObject({
      id: second.id,
    });
    expect(project.has('.verdict-response.json')).toBe(false);
  }

  const powerShell = Buffer.from(
    '\ufeff{"verdict":"Issues: für {mich}","reviewer":"Ana"}\r\n',
    'utf16le',
  );
  project.respond(powerShell.subarray(0, 41));
  await sleep(300);
  fs.appendFileSync(project.path('.verdict-response.json'), powerShell.subarray(41));
  expect((await run.done).exitCode).toBe(1);
  expect(project.rows()).toMatchObject([
    { verdict: 'human:P', notes: null },
    { verdict: 'human:I', notes: 'für {mich}', reviewer: 'Ana' },
  ]);
});

test('the wait for a verdict does not count against a timeout of 1 s, in a custom step either', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({
        A: ['Then ask the human "1.01 right?"', 'And my own step asks'],
      }),
      '.gitignore': 'answer.json',
      'steps/a.mjs': steps(`Then('my own step asks', { timeout: 1000 }, async function () {
        const answer = await cv.askHumanVerdict(this.page, '1.02', 'and this?', { acItemId: 'AC-7' });
        fs.writeFileSync('answer.json', JSON.stringify(answer));
      });`),
    },
    { config: { stepTimeoutMs: 1000 } },
  );
  const run = await project.run({ answers: () => sleep(3000, 'N slowly') });
  expect(run).toMatchObject({
    exitCode: 0,
    rows: [{ verdict: 'human:N' }, { verdict: 'human:N', checkId: '1.02', acItemId: 'AC-7' }],
  });
  expect(project.readJson('answer.json')).toEqual({ verdict: 'N', notes: 'slowly' });
  expect(await project.labels()).toEqual(['clean']);
});

test('three workers share one run, one ledger and one queue, and each answer lands on its own check', async () => {
  const names = [1, 2, 3, 4, 5, 6];
  const project = await projectWith({
    'features/a.feature': feature(
      Object.fromEntries(
        names.map((n) => [
          `S${n}`,
          ['When I note my process', `Then ask the human "${n}.01 right?"`],
        ]),
      ),
    ),
    'steps/a.mjs': steps(
      `When('I note my process', () => fs.appendFileSync('workers', process.env.CUCUMBER_WORKER_ID + '\\n'));`,
    ),
  });
  const workersSeen = () => new Set(project.read('workers').trim().split('\n')).size;
  // While the first question waits, the other workers go on.
  const answers = (question) =>
    until(() => workersSeen() === 3 && { verdict: 'N', notes: `for ${question.checkId}` });
  const run = await project.run({ args: ['--workers', '3'], answers });
  expect(run.exitCode).toBe(0);
  expect(project.ledgers()).toHaveLength(1);
  expect(new Set(run.rows.map((row) => row.runId)).size).toBe(1);
  expect(run.rows.map((row) => `${row.scenarioTitle} ${row.checkId} ${row.notes}`).sort()).toEqual(
    names.map((n) => `S${n} ${n}.01 for ${n}.01`),
  );
});

test('when the first question times out, nobody is there: the rest are not waited for, and the run is incomplete', async () => {
  const project = await projectWith({ 'features/a.feature': asking('1.01', '1.02', '1.03') });
  const run = await project.call(['run', '--format', 'junit:junit.xml'], {
    env: { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '100' },
  });
  expect(run).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('INCOMPLETE. 3 questions got no answer'),
  });
  expect(project.rows()).toMatchObject(
    Array(3).fill({
      verdict: 'human:S',
      by: 'unanswered',
      notes: expect.stringMatching(/^IPC timeout/),
    }),
  );
  expect(
    project.readLines('.verify-progress.jsonl').filter(({ event }) => event === 'verdict-pending'),
  ).toHaveLength(1);
  expect(project.read('junit.xml')).toContain('errors="1"');
  expect(await project.labels()).toEqual(['unverdicted']);
});

test('after a timeout, the first answer that names no question is refused', async () => {
  const project = await projectWith({ 'features/a.feature': asking('1.01', '1.02', '1.03') });
  const answers = ['P', null, { verdict: 'P', notes: 'meant for 1.02' }, { verdict: 'I' }];
  const run = await project.run({ answers, env: { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '8000' } });
  expect(run.questions[3].error).toContain('An earlier question timed out');
  expect(run.rows.map((row) => `${row.verdict} ${row.by}`)).toEqual([
    'human:P person',
    'human:S unanswered',
    'human:I person',
  ]);
});

test('`pending` and `answer` drive a run, and `answer` says whether the run took it', async () => {
  const project = await projectWith({ 'features/a.feature': asking('1.01', '1.02') });
  const command = (...args) => project.call(args);
  const run = project.start(['run']);
  await project.question();
  const pending = (await command('pending', '--wait', '60', '--json')).json;
  expect(pending).toMatchObject({ running: true, questions: [project.pending()] });
  const { id } = pending.questions[0];

  expect(await command('answer', id, 'nope')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Refused'),
  });
  expect(await command('run')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('in use by another run'),
  });
  expect(await command('answer', id, 'N', 'a bit', 'tight', '--agent')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Taken'),
  });
  expect(project.rows()).toMatchObject([{ verdict: 'human:N', by: 'agent', notes: 'a bit tight' }]);
  expect((await command('answer', id, 'P', '--agent')).stderr).toContain(
    `There is no open question ${id}`,
  );

  const [next] = (await command('pending', '--wait', '60', '--json')).json.questions;
  await command('answer', next.id, 'p', '--reviewer', 'Ana');
  expect(await run.done).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('An agent judged 1 check'),
  });
  expect((await command('pending', '--json')).json).toMatchObject({
    running: false,
    questions: [],
  });
  expect((await command('report', 'status')).stdout).toMatch(/N by an agent.*P by Ana/s);
});

test('a checklist is asked item by item through the same port', async () => {
  const project = await projectWith({
    'features/a.feature': feature(
      { Phone: ['Then the human walks through the checklist "manual/phone.md"'] },
      '@manual @as-user',
    ),
    'manual/phone.md':
      '# Phone\n\n## 5.01 — Open it\nDo: open the page\nExpect: no scroll\nUse a small phone.\n\n## REL-3 Rotate the phone\n',
  });
  const run = await project.run({ answers: ['P', 'S no device'] });
  expect(run.questions).toMatchObject([
    {
      kind: 'checklist',
      checkId: '5.01',
      screenshotPath: null,
      facts: textFacts('Do: open the page', 'Expect: no scroll', 'Use a small phone.'),
    },
    { checkId: 'REL-3', description: 'Rotate the phone' },
  ]);
  expect(run).toMatchObject({
    exitCode: 0,
    rows: [{ stepText: 'manual-checklist [user]: Open it', role: 'user' }, { verdict: 'human:S' }],
  });
  expect(await project.labels()).toEqual(['clean']);
});

test('`pending` names a config that keeps a run from starting', async () => {
  const project = await projectWith({});
  project.write({ 'cabinet-verify.config.json': '{ "wokers": 2 }' });
  const { exitCode, json } = await project.call(['pending', '--wait', '600', '--json']);
  expect([exitCode, json.error]).toEqual([2, expect.stringContaining('wokers')]);
});
