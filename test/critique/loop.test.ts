import { expect, test } from 'vitest';
import { hasPty } from '../support/command.js';
import { detailsOf, SMOKE } from '../support/project.js';
import { asked, critiqueProject, POST_CODE, POST_TEST, passing, passOn } from './support.js';

const [CODE, TEST] = [
  ['--phase', 'post-code'],
  ['--phase', 'post-test'],
];

test('an issue is found and fixed, both phases pass, and one more edit takes that back', async () => {
  const project = await critiqueProject();
  expect(await project.critique(TEST)).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Post-code must pass first'),
  });

  const found = await project.critique(CODE, {
    answers: passing({ 'SC-5.5.2': 'I an empty cart has no total' }),
  });
  expect([found.exitCode, asked(found)]).toEqual([1, POST_CODE]);
  expect(detailsOf(found.questions[0]).join('\n')).toContain('+const total = items.length;');
  expect(project.record('5.5')).toMatchObject({
    subtaskId: 'T-1',
    phase: '5.5',
    passed: false,
    issuesFound: 1,
    issuesFixed: 0,
  });
  // The same code is not asked about again, so the I cannot be talked away.
  expect(await project.critique(CODE)).toMatchObject({ exitCode: 1, questions: [] });

  project.change('// handles an empty cart');
  const restarted = await project.critique(CODE, { answers: passing() });
  expect([restarted.exitCode, asked(restarted)]).toEqual([0, POST_CODE]);
  expect(restarted.questions[1]).toMatchObject({
    choices: ['P', 'I', 'N'],
    earlier: [{ notes: 'an empty cart has no total' }],
  });
  expect(project.record('5.5')).toMatchObject({ passed: true, issuesFound: 1, issuesFixed: 1 });
  expect(project.testRuns()).toBe(0);

  expect(
    (
      await project.critique(TEST, {
        answers: passing({ 'SC-6.5.2': 'I the limit is hard-coded' }),
      })
    ).exitCode,
  ).toBe(1);
  project.change('// BROKEN');
  expect(await project.critique(TEST)).toMatchObject({
    exitCode: 1,
    questions: [],
    stderr: expect.stringContaining('The tests fail'),
  });
  project.edit('src/cart.js', 'BROKEN', 'the limit is a setting');
  const goneOn = await project.critique([], { answers: passing() });
  expect([goneOn.exitCode, asked(goneOn), project.testRuns()]).toEqual([0, POST_TEST, 3]);

  project.commit();
  expect(await project.summary()).toMatch(
    /done T-1` has yet to pass on this code\.\n\n\*\*Ready to Commit: NO/,
  );
  expect((await project.cli(['done', 'T-1'])).exitCode).toBe(0);
  const summary = await project.summary();
  expect(summary).toContain('Tests ran again after a fix: yes');
  expect(summary).toContain(
    '## Totals\n\n- Issues found: 2\n- Issues fixed: 2\n\n**Ready to Commit: YES**',
  );
  project.change();
  expect(await project.summary()).toMatch(/STALE[\s\S]*STALE[\s\S]*Ready to Commit: NO/);
  expect(await project.critique(TEST)).toMatchObject({ exitCode: 3, questions: [] });
});

test('a responder that answers "P ok" to everything does not pass, and nor does a smoke run', async () => {
  const project = await critiqueProject();
  const env = { CABINET_VERIFY_VERDICT_TIMEOUT_MS: '1500' };
  const stamped = await project.critique([], {
    answers: ({ error }) => (error ? null : 'P ok'),
    env,
  });
  expect(stamped.exitCode).toBe(3);
  expect(stamped.stderr).toContain('must name a changed file');
  expect(
    project
      .record('5.5')
      .checklist.slice(0, 4)
      .map(({ verdict }) => verdict),
  ).toEqual([null, null, null, null]);
  expect((await project.critique([], { env: SMOKE })).exitCode).toBe(3);
  expect(await project.summary()).toContain('Ready to Commit: NO');
});

test('the handshake and `answer` refuse each kind of rubber stamp, and the question stays open', async () => {
  const project = await critiqueProject();
  const tries = {
    'SC-5.5.1': ['P', 'N fine in other.js'],
    'SC-5.5.2': [`${passOn('SC-5.5.1').toUpperCase()}!`],
    'SC-5.5.4': ['S nothing here is secure'],
  };
  const answers = async ({ id, checkId }) => {
    if (checkId === 'SC-5.5.3')
      expect((await project.call(['answer', id, 'P', 'ok'])).stderr).toContain('changed file');
    return tries[checkId]?.shift() ?? passOn(checkId);
  };
  const { exitCode, questions, rows } = await project.critique(CODE, { answers });
  expect(questions.flatMap(({ error }) => error ?? [])).toEqual([
    expect.stringContaining('A note is needed'),
    expect.stringContaining('must name a changed file that you checked: src/cart.js'),
    expect.stringContaining('already given for SC-5.5.1'),
    expect.stringContaining('CRITICAL, so it cannot be skipped'),
  ]);
  expect([exitCode, rows.filter(({ by }) => by === 'person').length]).toEqual([0, 5]);
});

test.runIf(hasPty)(
  'a person is held to the same rules, and an edit during a question starts the phase again',
  async () => {
    const checklist =
      'post_code_critique:\n  - { id: A, question: Is it safe?, severity: CRITICAL }\n';
    const project = await critiqueProject(
      { 'own.yaml': checklist },
      { critique: { checklist: 'own.yaml' } },
    );
    const terminal = project.startOnPty(['critique', 'T-1', ...CODE]);
    const reply = async (text, shown) => {
      await terminal.sees('P/I/N, then any note');
      terminal.type(`${text}\r`);
      await terminal.sees(shown);
    };
    await reply('s not mine', 'cannot be skipped');
    await reply('p ok', 'must name a changed file');
    project.change();
    await reply('p cart.js takes no input', 'starts again from its first item');
    await reply('p cart.js still takes no input', 'PASSED');
    expect((await terminal.done).exitCode).toBe(0);
  },
);

test('at five issues the phase halts until a person has reconsidered', async () => {
  const project = await critiqueProject();
  const finding =
    (round) =>
    ({ checkId }) =>
      `I fault ${checkId} of round ${round}`;
  await project.critique(CODE, {
    answers: passing(Object.fromEntries(POST_CODE.slice(0, 3).map((id) => [id, `I fault ${id}`]))),
  });
  project.change();
  const halted = await project.critique(CODE, { answers: finding(2) });
  expect([halted.exitCode, asked(halted)]).toEqual([1, POST_CODE.slice(0, 2)]);
  expect(halted.stderr).toContain('Halted at 5 issues. A person must reconsider the approach.');

  project.change();
  expect(await project.critique(['--json'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('"halted"'),
  });
  const byAgent = await project.cli(['answer', 'SC-5.5.halt', 'P', 'carry on', '--agent']);
  expect(byAgent.stderr).toContain('Only a person can answer this');
  expect(await project.critique(CODE, { answers: ['I start over with a map'] })).toMatchObject({
    exitCode: 1,
  });

  const resumed = await project.critique(CODE, {
    answers: passing({ 'SC-5.5.halt': 'P rewritten with a map' }),
  });
  expect([resumed.exitCode, asked(resumed)]).toEqual([0, ['SC-5.5.halt', ...POST_CODE]]);
  expect(project.record('5.5')).toMatchObject({ passed: true, issuesFound: 5, issuesFixed: 5 });
  expect((await project.cli(['pending', '--json'])).json.questions).toEqual([]);
});
