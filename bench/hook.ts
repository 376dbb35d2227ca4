// What a hook with nothing to run costs, against a bare start of Node. Each goes through the
// installed shell line.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { BIN, describeMachine, median, scratchProject } from './support/project.js';

const ROUNDS = Number(process.argv[2] ?? 30);
const FILES = 500;
const TARGET = 2.5;

const dir = scratchProject({
  'cabinet-verify.config.json': {},
  '.gitignore': 'node_modules\n',
  'empty.js': '',
  'tasks.md': '- [ ] TASK-1: Add a login form\n',
  ...Object.fromEntries(
    Array.from({ length: FILES }, (_, n) => [`src/${n}.js`, `export const n = ${n};\n`]),
  ),
});
// The hook's line calls `node`, which must be the one that the bare start uses.
const PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
// Extra certificates would triple the bare start, and so flatter every ratio.
const env = {
  ...process.env,
  PATH,
  CLAUDE_PROJECT_DIR: dir,
  NODE_EXTRA_CA_CERTS: undefined,
  NODE_OPTIONS: undefined,
};
const run = (program: string, args: string[], input = ''): string =>
  execFileSync(program, args, { cwd: dir, env, input }).toString();

run('git', ['init', '-q']);
run(process.execPath, [BIN, 'hooks', 'install']);
run('git', ['add', '-A']);
const author = ['user.name=bench', 'user.email=bench@example.com', 'commit.gpgsign=false'];
run('git', [...author.flatMap((setting) => ['-c', setting]), 'commit', '-qm', 'start']);
const { hooks } = JSON.parse(fs.readFileSync(path.join(dir, '.claude/settings.json'), 'utf8'));

/** A hook that failed early would look fast, so each reply is checked. */
function hook(name: string, fields: object, expected = /^$/): () => void {
  const event = JSON.stringify({
    session_id: 'direct',
    cwd: dir,
    hook_event_name: name,
    ...fields,
  });
  return () => assert.match(run('sh', ['-c', hooks[name][0].hooks[0].command], event), expected);
}

const edit = { tool_name: 'Edit', tool_input: { file_path: path.join(dir, 'src/0.js') } };
const task = { session_id: 'task' };
const cases = Object.entries({
  'Bare `node`': () => assert.equal(run(process.execPath, ['empty.js']), ''),
  'UserPromptSubmit, DIRECT': hook(
    'UserPromptSubmit',
    { prompt: 'What does this do?' },
    /Mode: DIRECT/,
  ),
  'PreToolUse, Bash': hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } }),
  'PreToolUse, Edit': hook('PreToolUse', edit),
  'PostToolUse, Edit': hook('PostToolUse', edit),
  'Stop, DIRECT': hook('Stop', {}),
  'SessionStart *': hook('SessionStart', {}, /Next open task: TASK-1/),
  'UserPromptSubmit, TASK *': hook(
    'UserPromptSubmit',
    { ...task, prompt: 'implement dark mode' },
    /Mode: TASK/,
  ),
  'Stop, TASK, no change *': hook('Stop', task),
}).map(([name, call]) => ({ name, call, times: [] as number[] }));

// The cases take turns, so that a busy moment slows them all alike. The first round only warms up.
for (let round = 0; round <= ROUNDS; round++) {
  for (const { call, times } of cases) {
    const began = performance.now();
    call();
    if (round > 0) times.push(performance.now() - began);
  }
}

const bare = median(cases[0]?.times ?? []);
console.log(`${describeMachine()}\nMedians of ${ROUNDS}, in a repository of ${FILES} files\n`);
console.log('| Event | Time | Against bare `node` |\n| --- | --- | --- |');
for (const { name, times } of cases)
  console.log(
    `| ${name} | ${median(times).toFixed(0)} ms | ${(median(times) / bare).toFixed(2)} |`,
  );
const idle = cases.filter(({ name }) => !name.endsWith('*'));
const worst = Math.max(...idle.map(({ times }) => median(times) / bare));
console.log('\n* has work to do: it reads the tasks, or has git fingerprint the code.');
console.log(
  `With nothing to run: at most ${worst.toFixed(2)} times a bare start (target: ${TARGET}).`,
);
if (worst > TARGET) process.exitCode = 1;
