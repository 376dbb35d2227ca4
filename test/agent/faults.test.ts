import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Agent, GATES, installedRepository, repositoryWith } from './agent.js';

const CONFIG = 'cabinet-verify.config.json';
const told = (text) => ({ systemMessage: expect.stringContaining(text) });

test('bad input and bad flags exit 0, block nothing and tell the user', async () => {
  const { project } = repositoryWith();
  const event = {
    session_id: 's',
    cwd: project.dir,
    hook_event_name: 'UserPromptSubmit',
    prompt: 'keep going',
  };
  const hook = async (input, ...args) => {
    const result = await project.call(['hook', ...args], { input });
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
    return result.stdout && result.json;
  };
  const changed = (fields) => JSON.stringify({ ...event, ...fields });
  const cases = [
    ['as a JSON object', ''],
    ['as a JSON object', '{"prompt": "hal'],
    ['as a JSON object', 'null'],
    ['"hook_event_name"', '[]'],
    ['"prompt"', changed({ prompt: 7 })],
    [
      '"tool_input.file_path"',
      changed({ hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: null }),
    ],
    ['was given: --projcet e2e', changed({}), '--projcet', 'e2e'],
    ['has no folder "moved"', changed({}), '--project=moved'],
  ];
  for (const [message, ...call] of cases) expect(await hook(...call)).toEqual(told(message));
  expect(await hook(changed({ hook_event_name: 'constructor' }))).toBe('');
  expect(await hook(Buffer.from(`\ufeff${changed({})}\r\n`, 'utf16le'))).toMatchObject(
    told('Mode: LOOP'),
  );
});

test('a broken config, task list or state never erases a prompt or traps the agent', async () => {
  const { repo, project } = await installedRepository();
  const agent = new Agent(repo);
  await agent.prompt('implement dark mode');
  project.write({ [CONFIG]: '{\n  "workflow": { "enforcment": "soft" }\n}' });
  const mistake = told(
    `${CONFIG}:2:17 unknown key "workflow.enforcment". Did you mean "enforcement"?`,
  );
  expect(await agent.stop()).toEqual(mistake);
  expect(await agent.asks('Bash', { command: 'git commit' })).toEqual(mistake);
  expect(await agent.asks('Edit', { file_path: project.path(CONFIG) })).toEqual({});
  expect(await agent.prompt('fix the typo')).toEqual(mistake);
  // That turn was never classified, so the turn before it must not decide its stop.
  await agent.edit(`e2e/${CONFIG}`, { ...GATES, workers: 2 });
  expect(await agent.stop()).toEqual({});

  repo.write({ 'tasks.md': '- [ ] A-1: One\n  - type:\n' });
  expect((await agent.prompt('keep going')).systemMessage).toMatch(
    /Mode: LOOP.*cannot read the tasks.*tasks\.md:2/s,
  );
  repo.write({ 'src/app.js': 'changed' });
  expect(await agent.stop()).toMatchObject({ decision: 'block', ...told('cannot read the tasks') });

  // With no ledger to write, `done` could never pass.
  await agent.shell('rm -r e2e/reports && touch e2e/reports');
  expect(await agent.stop()).toEqual(told('a file stands where a folder is needed'));
  for (const file of project.list('.verify-state/hooks/conversations'))
    project.write({
      [`.verify-state/hooks/conversations/${file}`]: '{"v":1,"conv',
      '.verify-state/hooks/settings.json': '[',
    });
  expect(await agent.stop()).toEqual({});
});

test('a hook with nothing to run loads no package from node_modules, and no validator from the bundle', async () => {
  const { repo } = await installedRepository();
  repo.write({
    'node_modules/watch.mjs': `import { register } from 'node:module'; register('./refuse.mjs', import.meta.url);`,
    'node_modules/refuse.mjs': `export async function load(url, context, next) {
      const loaded = await next(url, context);
      if (url.includes('/node_modules/') || /node_modules.(zod|yaml|commander)/.test(loaded.source)) throw new Error('loaded ' + url);
      return loaded;
    }`,
  });
  const agent = new Agent(repo);
  // The first event checks the config, and caches the result.
  await agent.send('SessionStart');
  agent.env.NODE_OPTIONS = `--import="${pathToFileURL(repo.path('node_modules/watch.mjs'))}"`;
  expect(await agent.send('SessionStart')).toEqual({ hookSpecificOutput: expect.anything() });
  expect((await agent.prompt('what is this?')).context).toContain('Mode: DIRECT');
  expect(await agent.asks('Bash', { command: 'git log --grep commit' })).toEqual({});
  expect(await agent.asks('Edit', { file_path: repo.path('src/app.js') })).toEqual({});
  expect(await agent.edit('README.md', 'changed')).toEqual({});
  expect(await agent.stop()).toEqual({});
  expect((await agent.prompt('implement dark mode')).context).toContain('Mode: TASK');
  expect(await agent.stop()).toEqual({});
  // The watch does see a package when there is something to judge.
  expect(await agent.asks('Bash', { command: 'git commit' })).toEqual(told('loaded '));
});
