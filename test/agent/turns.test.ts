import { expect, test } from 'vitest';
import { asksTheUser } from '../../src/workflow/hooks/detect/pause.js';
import { wordFor } from '../critique/support.js';
import { Agent, GATES, installedRepository } from './agent.js';

const APP = 'src/app.js';
const blocked = (text) => ({ decision: 'block', reason: expect.stringContaining(text) });
const actionsOf = async (project) =>
  (await project.cli(['workflow', 'status', '--json'])).json.events.map(({ action }) => action);

test('a turn that changed source needs done, whatever its words and whatever it does to the settings', async () => {
  const { repo, project } = await installedRepository({ 'tasks.md': '- [ ] A-1: Unrelated\n' });
  const agent = new Agent(repo);
  expect((await agent.prompt('address the review comments')).context).toContain('Mode: DIRECT');
  repo.write({ 'README.md': 'Words' });
  expect(await agent.stop()).toEqual({});
  repo.write({ [APP]: 'changed' });
  const { reason } = await agent.stop();
  expect((await agent.obey(reason)).exitCode).toBe(0);
  expect(await agent.stop()).toEqual({});
  repo.commit();

  await agent.prompt('go back one commit');
  repo.git('checkout', '-q', '--detach', 'HEAD~1');
  expect(await agent.stop()).toEqual({});
  repo.git('checkout', '-q', 'main');

  repo.write({ [APP]: 'by the user' });
  await agent.prompt('commit this');
  repo.commit();
  expect(await agent.stop()).toEqual({});
  await agent.prompt('address the review comments');
  repo.write({ [APP]: 'by the agent' });
  repo.commit();
  expect(await agent.stop()).toEqual(blocked('done --defer'));
  await agent.obey(reason);

  await agent.prompt('Add a doc comment. Keep going');
  expect(await agent.stop()).toEqual({});
  expect((await agent.prompt('do the next task')).context).toContain('done A-1 --defer');
  await agent.prompt('never mind');
  project.write({ 'cabinet-verify.config.json': { ...GATES, workflow: { enforcement: 'off' } } });
  expect(await agent.stop()).toEqual(blocked('done --defer'));
  for (const [tool, command] of [
    [
      'PowerShell',
      `Set-Location '${repo.dir.replaceAll("'", "''")}'; if ($?) { git.exe commit -m @'\nIt's done\n'@ }`,
    ],
    ['Bash', 'cd /c/Users/me/app && git commit -m x'],
  ])
    expect((await agent.asks(tool, { command })).permissionDecision).toBe('deny');
  expect(await agent.prompt('thanks')).toEqual({});
  expect(await actionsOf(project)).toEqual([
    'blocked',
    'blocked',
    'blocked',
    'denied',
    'denied',
    'loosened',
  ]);

  project.write({
    'cabinet-verify.config.json': { ...GATES, workflow: { sourceNeedsDone: false } },
  });
  await agent.prompt('address the review comments');
  repo.write({ [APP]: 'changed again' });
  expect(await agent.stop()).toEqual({});
});

test('the agent may stop to ask or to wait for a subagent, and the work stays open', async () => {
  const { repo, project } = await installedRepository();
  const agent = new Agent(repo);
  await agent.prompt('implement dark mode');
  repo.write({ [APP]: 'half dark' });
  expect(
    await agent.stop({ background_tasks: [{ id: 'a', type: 'subagent', status: 'running' }] }),
  ).toEqual({});
  expect(
    await agent.prompt(
      '<task-notification>\n<summary>Stop. Keep going</summary></task-notification>',
    ),
  ).toEqual({});
  expect(
    await agent.stop({ background_tasks: [{ id: 'b', type: 'shell', status: 'running' }] }),
  ).toEqual(blocked('done --defer'));
  const asking = { last_assistant_message: 'Should it follow the system theme?' };
  expect(await agent.stop(asking)).toEqual({
    systemMessage: expect.stringContaining('stays open'),
  });
  expect((await agent.prompt('yes, and fix the typo')).context).toContain('Mode: TASK');
  expect(await agent.stop()).toEqual(blocked('done --defer'));
  await agent.stop(asking);
  await agent.prompt('never mind');
  expect(await actionsOf(project)).toEqual(['blocked', 'paused', 'blocked', 'paused', 'dropped']);
});

test('a question that the work depends on is a pause, and a sign-off is none', () => {
  const pauses = [
    'Which database do you use?',
    'Two ways.\n\n**Which do you want?**\n1. Cookies\n2. Tokens',
  ];
  const others = [
    'Done. Anything else?',
    'Fixed. Want me to commit?',
    'Why did it fail? A typo.\n\nIt is fixed.',
    'Use `a ? b : c?`',
    '',
  ];
  expect([...pauses, ...others].filter(asksTheUser)).toEqual(pauses);
});

test("a spec-kit task goes to a commit in three commands, from the hooks' words alone", async () => {
  const files = {
    'specs/001-todo/tasks.md': '- [ ] T001 [US1] Add the service in src/todo.js\n',
    'package.json': { scripts: { test: 'node --check src/todo.js' } },
    'CHANGELOG.md': '# Changes\n',
  };
  const { repo, project } = await installedRepository(files, {
    folder: '.',
    config: { qualityGates: {}, gates: {} },
  });
  const agent = new Agent(repo);
  const { context } = await agent.prompt('do the next task');
  await agent.edit('src/todo.js', 'const todos = [];\n');
  const first = await agent.obey(context);
  const ids = first.stderr.match(/SC-\d\.5\.\d/g);
  expect([first.exitCode, ids.length]).toEqual([3, 11]);
  const answers = JSON.stringify(
    Object.fromEntries(ids.map((id) => [id, `P Read todo.js for ${wordFor(id)}`])),
  );
  const second = await agent.shell(`${context.match(/^ {2}\S.*$/m)[0]} --answers -`, answers);
  expect(second).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('T001 is complete'),
  });
  expect((first.output + second.output).split('\n').length).toBeLessThan(100);
  expect(await agent.asks('Bash', { command: 'git add -A && git commit -m Todos' })).toEqual({});
  expect((await project.cli(['critique', 'T001', '--summary'])).stdout).toContain(
    'Ready to Commit: YES',
  );

  const reopenedBy = async (edit) => {
    repo.write(edit);
    return (await project.cli(['done', 'T001', '--defer'])).stderr.match(/SC-\d\.5\.\d/g) ?? [];
  };
  expect(await reopenedBy({ 'CHANGELOG.md': '# Changes\n- Todos\n' })).toEqual([]);
  expect(await reopenedBy({ 'flows/_todo.yaml': 'steps:\n  - navigate: /\n' })).toEqual([
    'SC-6.5.3',
  ]);
  expect(await reopenedBy({ 'test/todo.test.js': '// soon\n' })).toEqual(['SC-6.5.3']);
  expect((await project.cli(['critique', 'T001', '--summary'])).stdout).toContain(
    'Ready to Commit: NO',
  );
  expect(await reopenedBy({ 'README.md': 'Todos' })).toEqual(['SC-6.5.3', 'SC-6.5.4']);
  expect(await reopenedBy({ 'src/todo.js': 'const todos = [1];\n' })).toEqual(ids);
});
