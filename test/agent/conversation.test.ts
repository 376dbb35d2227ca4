import fs from 'node:fs';
import { expect, test } from 'vitest';
import { wordFor } from '../critique/support.js';
import { Project } from '../support/project.js';
import { Agent, GATES, installedRepository } from './agent.js';

const APP = 'src/app.js';
const COMMIT = { command: 'git add -A && git commit -m "Use JWT"' };
const TASKS = `- [ ] TASK-2: Add the second file
  - depends: TASK-1
  - Create file src/two.js
- [ ] TASK-1: Add the first file
  - Create file src/one.js
`;

const blocked = (text) => ({ decision: 'block', reason: expect.stringContaining(text) });
const told = (text) => ({ systemMessage: expect.stringContaining(text) });
const statusOf = async (project) => (await project.cli(['workflow', 'status', '--json'])).json;

test('an agent cannot stop or commit until done has passed on the code as it is', async () => {
  const { repo, project } = await installedRepository();
  const agent = new Agent(repo);

  const prompt = await agent.prompt('refactor auth to use JWT');
  expect(prompt.systemMessage).toBe(
    'WORKFLOW CHECK\nLoop trigger: none\nComplexity: 0.8\nMode: TASK',
  );
  expect(prompt.context).toContain(prompt.systemMessage);
  expect(prompt.context).toContain('(cd e2e && npx --no-install cabinet-verify done --defer)');
  expect(await agent.stop()).toEqual({});

  expect(await agent.edit(APP, 'broken')).toEqual({});
  const first = await agent.stop();
  expect(first).toEqual(blocked('has not been run on the code as it now is'));
  expect((await agent.obey(first.reason)).exitCode).toBe(1);
  const second = await agent.stop({ stop_hook_active: true });
  expect(second).toEqual(blocked('failed on this code: tests'));
  expect(await agent.asks('Bash', COMMIT)).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('- tests: '),
  });

  await agent.edit(APP, 'mended');
  expect((await agent.obey(second.reason)).exitCode).toBe(0);
  expect(await agent.asks('Bash', COMMIT)).toEqual({});
  repo.commit();
  expect(await agent.stop({ stop_hook_active: true })).toEqual({});

  // As through Bash: no edit hook fires. The agent has also moved to another folder.
  repo.write({ [APP]: 'one more thing' });
  agent.cwd = repo.path('src');
  expect(await agent.stop()).toEqual(
    blocked('(cd ../e2e && npx --no-install cabinet-verify done --defer)'),
  );

  // The user interrupts, and the work is left as it is.
  const question = await agent.prompt('What did you change?');
  expect(question.systemMessage).toBeUndefined();
  expect(question.context).toContain('Mode: DIRECT');
  expect(await agent.stop()).toEqual({});
  const status = await statusOf(repo);
  expect(status).toMatchObject({ enforcement: 'hard', mode: 'DIRECT', enforced: 4, bypassed: 1 });
  expect(status.events.map(({ action }) => action)).toEqual([
    'blocked',
    'blocked',
    'denied',
    'blocked',
    'overridden',
  ]);
  expect((await project.cli(['workflow', 'status'])).stdout).toMatch(
    /Bypassed: 1\n.*stop overridden: .*has not been run/,
  );
  expect(repo.git('status', '--porcelain')).toBe(`M ${APP}`);
});

test('conversations in one project keep their own mode and count, and five blocks end in a recorded stop', async () => {
  const { repo, project } = await installedRepository({}, { folder: '.' });
  const [worker, asker, planner] = ['one', '../../two', 'three'].map((id) => new Agent(repo, id));
  await Promise.all([
    worker.prompt('implement dark mode'),
    planner.prompt('migrate the tests to vitest'),
  ]);
  await worker.edit(APP, 'dark');
  await asker.prompt('fix the typo in the README');
  await asker.edit('README.md', 'Mended');
  expect(await Promise.all([asker.stop(), planner.stop()])).toEqual([{}, {}]);

  for (let block = 1; block <= 2; block++)
    expect(await worker.stop()).toEqual(blocked('done --defer'));
  // An edit is progress, so the count starts again.
  await worker.edit(APP, 'darker');
  for (let block = 1; block <= 5; block++)
    expect(await worker.stop()).toEqual(blocked('done --defer'));
  expect(await worker.stop()).toEqual(told('blocked 5 times with no progress'));
  expect(await worker.stop()).toEqual(told('NOT verified'));
  expect(project.rows().filter((row) => row.data.action === 'gave-up')).toMatchObject([
    { topic: 'hook', checkId: 'stop', verdict: 'auto:fail', data: { sessionId: 'one' } },
  ]);

  await planner.asks('Bash', { command: 'sed -i s/jest/vitest/ package.json' });
  expect(await planner.stop()).toEqual(blocked('done --defer'));
});

test("when only a person's answer is missing the agent may stop, and the work goes on after the reply", async () => {
  const config = { qualityGates: { feature: { require: ['tests', 'review'] } } };
  const { repo, project } = await installedRepository({}, { config });
  const agent = new Agent(repo);
  await agent.prompt('implement dark mode');
  expect(await agent.stop()).toEqual({});
  // The agent asked which of two designs to build. The reply is no task by itself, but the work is.
  expect((await agent.prompt('the second one')).systemMessage).toContain('Mode: TASK');
  await agent.edit(APP, 'dark');
  const { reason } = await agent.stop();
  expect((await agent.obey(reason)).exitCode).toBe(3);
  expect(await agent.stop()).toEqual({
    systemMessage: expect.stringMatching(/your answer to 1 question:\n- review: /),
  });
  expect((await agent.asks('Bash', COMMIT)).permissionDecisionReason).toContain(
    'Put the open questions to the user',
  );

  await project.cli(['answer', 'review', 'I', 'the contrast is too low']);
  const reminder = (await agent.send('SessionStart', { source: 'compact' })).hookSpecificOutput
    .additionalContext;
  expect(reminder).toMatch(
    /unfinished work in TASK mode.*1 open I verdict.*the contrast is too low/s,
  );
  await agent.prompt('I have answered');
  expect(await agent.stop()).toEqual(told('the earlier work is still not verified'));

  // Without --defer, the run waits in the background while the agent asks the user.
  await agent.edit(APP, 'darker');
  const running = project.start(['done']);
  const { id } = await project.question();
  expect(await agent.stop()).toEqual(told('- review: '));
  project.respond({ id, verdict: 'P' });
  expect((await running.done).exitCode).toBe(0);
  expect(await agent.stop()).toEqual({});
  expect((await agent.prompt('thanks')).context).toContain('Mode: DIRECT');
});

test('the agent is led through both phases of its critique, and may stop once the critique halts', async () => {
  const config = { qualityGates: { feature: { require: ['tests', 'critique'] } } };
  const { repo, project } = await installedRepository({ 'tasks.md': TASKS }, { config });
  const agent = new Agent(repo);
  const critique = async (reason, verdict) => {
    const answers = reason
      .match(/(?<=^- )SC-[\d.]+/gm)
      .map((id) => [id, `${verdict} Read one.js for ${wordFor(id)}`]);
    return (await agent.obey(reason, JSON.stringify(Object.fromEntries(answers)))).exitCode;
  };
  const deferAll = async (content) => {
    await agent.edit('src/one.js', content);
    expect((await project.cli(['done', 'TASK-1', '--defer'])).exitCode).toBe(3);
    return (await agent.stop()).reason;
  };

  await agent.prompt('Implement TASK-1');
  const first = await deferAll('// one');
  expect(first).toMatch(/SC-5\.5\.1: Does each.*SC-6\.5\.6: .*done TASK-1 --defer --answers/s);
  expect(await critique(first, 'P')).toBe(0);
  expect(await agent.stop()).toEqual({});

  expect(await critique(await deferAll('// two'), 'I')).toBe(1);
  expect(await agent.stop()).toEqual(told('- SC-5.5.halt: '));
});

test('a loop goes on until done has completed every task of its list', async () => {
  const { repo } = await installedRepository({ 'tasks.md': TASKS });
  const agent = new Agent(repo);
  const start = await agent.send('SessionStart', { source: 'startup' });
  expect(start.hookSpecificOutput.additionalContext).toContain(
    'Next open task: TASK-1 (Add the first file)',
  );
  const prompt = await agent.prompt('Don’t stop until the list is finished');
  expect(prompt.systemMessage).toMatch(
    /Loop trigger: "don't stop".*Mode: LOOP.*NAVIGATOR_STATUS\nIteration: 1\nPhase: IMPLEMENT/s,
  );
  expect(await agent.stop({ permission_mode: 'plan' })).toEqual({});
  expect(await agent.prompt('A background job has failed', { source: 'system' })).toEqual({});

  const first = await agent.stop();
  expect(first).toEqual(blocked('done TASK-1 --defer'));
  expect((await agent.obey(first.reason)).exitCode).toBe(1);
  expect((await agent.prompt('keep going')).context).toContain(
    'Iteration: 2\nPhase: FIX\nStill failing: criterion-1',
  );
  await agent.edit('src/one.js', '');
  expect((await agent.obey(first.reason)).exitCode).toBe(0);
  expect(await agent.asks('Bash', COMMIT)).toEqual({});

  repo.edit('tasks.md', '[ ] TASK-2', '[x] TASK-2');
  const second = await agent.stop();
  expect(second).toEqual(
    blocked('TASK-2: Add the second file (ticked, but `done` has not passed for it)'),
  );
  await agent.edit('src/two.js', '');
  expect((await agent.obey(second.reason)).exitCode).toBe(0);
  expect(await agent.stop()).toEqual({});
});

test('a task under way needs done with its own id, also in a worktree that has no node_modules', async () => {
  const { repo } = await installedRepository({ 'tasks.md': TASKS });
  const agent = new Agent(repo);
  expect((await agent.prompt('What is task-1 about?')).context).toContain('Mode: DIRECT');
  expect((await agent.prompt('task-1 next')).systemMessage).toContain(
    'Mode: TASK (it names an open task)',
  );
  repo.git('worktree', 'add', '-q', '-b', 'side', '.claude/worktrees/side branch');
  const tree = new Project(repo.path('.claude/worktrees/side branch'));
  agent.cwd = tree.dir;
  agent.env.CLAUDE_PROJECT_DIR = tree.dir;
  await agent.edit('src/one.js', '', tree);
  expect((await tree.cli(['done', '--defer'], { cwd: 'e2e' })).exitCode).toBe(0);
  const { reason } = await agent.stop();
  expect(reason).toContain('done TASK-1 --defer');
  expect((await agent.obey(reason)).exitCode).toBe(0);
  expect(await agent.stop()).toEqual({});
  expect([tree.read('tasks.md').includes('[x]'), repo.read('tasks.md').includes('[x]')]).toEqual([
    true,
    false,
  ]);
  expect(repo.has('e2e/reports')).toBe(false);

  // Started by `tasks run`, an agent answers for its own task only.
  agent.env.CABINET_VERIFY_TASK_ID = 'TASK-1';
  expect((await agent.prompt('run until done')).context).toContain('done TASK-1 --defer');
  expect(await agent.stop()).toEqual({});
});

test('edits are validated and the ledger is guarded; soft only reminds, and off does nothing', async () => {
  const validation = { afterFileEdit: { commands: { '*.js': '! grep broken {file}' } } };
  const { repo, project } = await installedRepository({}, { config: { validation } });
  const agent = new Agent(repo);
  agent.env.SHOP_TOKEN = 'hunter2-hunter2';
  const failure = await agent.edit('src/a b;$(x).js', 'broken hunter2-hunter2\n'.repeat(2000));
  expect(failure).toEqual(blocked('broken [redacted]'));
  expect(failure.reason).toMatch(
    /^The checks after your edit of src\/a b;\$\(x\)\.js failed.*Fix this before you go on\.$/s,
  );
  expect(failure.reason.length).toBeLessThan(10_000);
  expect(await Promise.all([agent.edit(APP, 'fine'), agent.edit('notes.md', 'broken')])).toEqual([
    {},
    {},
  ]);

  fs.mkdirSync(project.path('signoffs'));
  fs.symlinkSync(project.path('signoffs'), repo.path('alias'));
  const decision = async (file, tool = 'Write') =>
    (await agent.asks(tool, { file_path: `${repo.dir}/${file}` })).permissionDecision;
  const guarded = ['e2e/reports/run-1.jsonl', 'src/../e2e/signoffs/a/b.png', 'alias/new.jsonl'];
  const free = ['e2e/reports/sales.md', 'reports/run-1.jsonl', 'e2e/signoffs.md'];
  expect(await Promise.all(guarded.map((file) => decision(file, 'Edit')))).toEqual(
    guarded.map(() => 'deny'),
  );
  expect(await Promise.all(free.map((file) => decision(file)))).toEqual(free.map(() => undefined));
  repo.git('init', '-q', 'node_modules/other');
  expect(await agent.asks('Bash', { command: 'git -C node_modules/other commit -m x' })).toEqual(
    {},
  );

  const enforce = (enforcement) =>
    project.write({
      'cabinet-verify.config.json': { ...GATES, validation, workflow: { enforcement } },
    });
  enforce('soft');
  await agent.prompt('implement dark mode');
  expect(await agent.edit(APP, 'broken')).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PostToolUse',
      additionalContext: expect.stringContaining('failed'),
    },
  });
  expect(await agent.asks('Bash', COMMIT)).toEqual({
    hookEventName: 'PreToolUse',
    additionalContext: expect.stringContaining('done --defer'),
    ...told('Enforcement is soft'),
  });
  expect(await agent.stop()).toEqual(told('NOT verified'));

  enforce('off');
  expect(await agent.prompt('implement light mode')).toEqual({});
  const replies = [
    agent.stop(),
    agent.edit(APP, 'still broken'),
    agent.asks('Bash', COMMIT),
    agent.send('SessionStart'),
  ];
  expect([...(await Promise.all(replies)), await agent.prompt('keep going')]).toEqual([
    {},
    {},
    {},
    {},
    {},
  ]);
  expect(await statusOf(project)).toMatchObject({ enforcement: 'off', enforced: 3, bypassed: 3 });
});
