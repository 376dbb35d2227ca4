import { expect, test } from 'vitest';
import { commitsIn } from '../../src/workflow/hooks/git-commit.js';
import { neededButLeftOut } from '../../src/workflow/hooks/left-out.js';
import { locate } from '../../src/workflow/hooks/locate.js';
import { Project, scratchDir } from '../support/project.js';
import { Agent, installedRepository, repositoryWith } from './agent.js';

const reasonFor = async (agent, command) =>
  (await agent.asks('Bash', { command })).permissionDecisionReason;

test('a commit in a sibling worktree needs a pass there, and one that leaves out an imported file is refused', async () => {
  const { repo, project } = await installedRepository();
  const sibling = new Project(scratchDir('sibling'));
  repo.git('worktree', 'add', '-q', '-b', 'other', sibling.dir);
  const agent = new Agent(repo);
  expect((await project.cli(['done'])).exitCode).toBe(0);
  sibling.write({ 'src/app.js': "import './cart.js';\n", 'src/cart.js': '', 'scratch.js': '' });
  const commit = `cd '${sibling.dir}' && git commit -am Cart`;

  const unverified = await reasonFor(agent, commit);
  expect(unverified).toContain('has not been run on the code as it now is');
  expect(await reasonFor(agent, `git -C '${sibling.dir}' commit -am Cart`)).toBe(unverified);
  expect((await agent.obey(unverified)).exitCode).toBe(0);
  const partial = await reasonFor(agent, commit);
  expect(partial).toContain('It leaves out src/cart.js (used by src/app.js).');
  await agent.obey(partial);
  expect(await agent.asks('Bash', { command: commit })).toEqual({});
});

test('a sign-off that is edited after the pass stops the commit', async () => {
  const signoff = 'e2e/signoffs/verdicts/a.jsonl';
  const { repo, project } = await installedRepository({ [signoff]: '' });
  expect((await project.cli(['done'])).exitCode).toBe(0);
  repo.write({ [signoff]: '\n' });
  expect(await reasonFor(new Agent(repo), 'git commit -am x')).toContain(
    `edited after \`done\` passed: ${signoff}`,
  );
});

test('what a commit leaves out is found however the line stages, and however the file is named', () => {
  const { repo } = repositoryWith({ 'src/old.js': '', 'tool/main.py': '', 'src/site.css': '' });
  const leftOut = (line) =>
    commitsIn(line, repo.dir).flatMap((commit) =>
      neededButLeftOut(locate(repo.dir, 'e2e'), commit).map(({ file }) => file),
    );
  const needed = [
    'src/Cart.jsx',
    'src/lib/tax.ts',
    'src/logo.svg',
    'src/parts/index.js',
    'src/typed.ts',
    'tool/sums.py',
  ];
  repo.write({
    ...Object.fromEntries(
      [...needed, 'scratch.js', 'other/Cart.jsx', 'react.js'].map((file) => [file, '']),
    ),
    'src/app.js':
      "import Cart from './Cart';\nimport '@/lib/tax';\nrequire(\"./parts\");\nimport('./typed.js');\nimport 'react';\nimport './old.js';\n",
    'src/old.js': 'export const added = 1;\n',
    'src/site.css': 'a { background: url(logo.svg) }\n',
    'tool/main.py': 'from . import sums\n',
  });
  for (const line of [
    'git commit -am x',
    'git commit --all -m "-n x" 2>&1',
    'git add -u && git commit -m src',
  ])
    expect([line, leftOut(line)]).toEqual([line, needed]);
  const whole = [
    'git add -A && git commit -m x',
    'cd src && git add . ../tool; git commit -m x',
    'git add $FILES; git commit',
  ];
  expect([...whole, 'git commit -m x src/old.js'].flatMap(leftOut)).toEqual([]);
  expect(leftOut('git add -A && git commit -m x -- src/site.css')).toEqual(['src/logo.svg']);
  expect(leftOut('git add src/app.js && git commit -m x')).toContain('src/old.js');
  expect(repo.git('diff', '--cached', '--name-only')).toBe('');
});

test("two agents in one checkout are each told the other's files, until those are committed", async () => {
  const { repo, project } = await installedRepository();
  const [one, two] = [new Agent(repo, 'one'), new Agent(repo, 'two')];
  for (const agent of [one, two]) await agent.prompt('Implement the cart');
  await one.edit('src/cart.js', '// cart\n');
  const done = { command: 'npx --no-install cabinet-verify done --defer' };
  expect(await one.asks('Bash', done)).toEqual({});
  await two.edit('src/app.js', '// broken\n');

  const naming = (file) =>
    expect.stringContaining(
      `Another conversation has uncommitted edits in this checkout: ${file}. `,
    );
  expect((await two.asks('Bash', done)).additionalContext).toEqual(naming('src/cart.js'));
  expect((await project.cli(['done'])).exitCode).toBe(1);
  expect((await one.stop()).reason).toEqual(naming('src/app.js'));
  expect(await reasonFor(one, 'git commit -am Cart')).toEqual(naming('src/app.js'));
  expect((await two.prompt('Implement the till')).context).toEqual(naming('src/cart.js'));
  repo.git('commit', '-qam', 'App');
  expect(await one.asks('Bash', done)).toEqual({});
});
