import crypto from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readCodeState } from '../../src/system/fingerprint.js';
import { readCriterion } from '../../src/workflow/gates/criteria/wording.js';
import { markComplete } from '../../src/workflow/task-list/edit.js';
import { findTask } from '../../src/workflow/task-list/find.js';
import { parseList } from '../../src/workflow/task-list/lists.js';
import { pathsToCreate } from '../../src/workflow/task-list/title-paths.js';
import { called, calls, RUN, shown, statuses, taskProject } from './support.js';

const SPEC_KIT = `# Tasks: Todo
- **[P]**: Can run in parallel
## Phase 1
- [X] T001 Create project structure per plan
- [ ] T002 [P] Configure the linter
- [ ] T003 [P] [US1] Add the service in src/todo.ts (depends on T002)
- [ ] **T005**: Document it: all of it (depends on T001-T003)
## Notes
- [P] tasks = different files
`;
const KIRO = `# Implementation Plan
- [ ] 1. Set up the store
  - [ ] 1.1 Write the reducer
    - Create file reducer.txt
    - _Requirements: 2.1_
- [-] 2. Build the toolbar
- [ ]* 2.1 Add a test
  - **Validates: Requirements 3.2**
`;
const subtask = (id, more = {}) => ({
  id,
  title: `Part ${id}`,
  status: 'pending',
  dependencies: [],
  ...more,
});
const TASK_MASTER = [
  { id: 1, title: 'Café', status: 'done', dependencies: [], subtasks: [] },
  {
    ...{
      id: 2,
      title: 'Store',
      status: 'in-progress',
      dependencies: [1],
      testStrategy: 'Tests pass',
    },
    subtasks: [subtask(1), subtask(2, { dependencies: [1] }), subtask(3, { status: 'cancelled' })],
  },
];

function read(text, name = 'tasks.md') {
  const notices = [];
  return {
    tasks: parseList(text, { file: name, name }, (notice) => notices.push(notice)),
    notices,
  };
}

async function toolProject(files, script = undefined, config = {}) {
  const project = await taskProject('', script, { files, config });
  fs.rmSync(project.path('tasks.md'));
  project.commit();
  return project;
}

test('each tool gives its ids, subtasks, dependencies and states', () => {
  expect(read(SPEC_KIT)).toMatchObject({
    notices: [],
    tasks: [
      { id: 'T001', done: true },
      { id: 'T002', title: 'Configure the linter' },
      { id: 'T003', dependencies: ['T002'] },
      { id: 'T005', dependencies: ['T001', 'T002', 'T003'] },
    ],
  });
  expect(read(KIRO).tasks).toMatchObject([
    { id: '1', title: 'Set up the store', dependencies: ['1.1'], criteria: [] },
    { id: '1.1', parent: '1', criteria: ['Create file reducer.txt'] },
    { id: '2', started: true, done: false, dependencies: [] },
    { id: '2.1', parent: '2', notRequired: 'optional', criteria: [] },
  ]);
  expect(read('## 1. Files\n- [ ] 1.2 Keep old files readable').tasks).toMatchObject([
    { id: '1.2', dependencies: [] },
  ]);
  for (const content of [{ master: { tasks: TASK_MASTER } }, { tasks: TASK_MASTER }]) {
    expect(read(JSON.stringify(content), 'tasks.json').tasks).toMatchObject([
      { id: '1', done: true },
      { id: '2', started: true, dependencies: ['1', '2.1', '2.2'], criteria: ['Tests pass'] },
      { id: '2.1', parent: '2', dependencies: ['1'] },
      { id: '2.2', dependencies: ['1', '2.1'] },
      { id: '2.3', notRequired: 'cancelled' },
    ]);
  }
  expect(() => read('{"tasks": [\n{"id": 1,,}]}', 'tasks.json')).toThrow(
    'tasks.json:2 not valid JSON',
  );
});

test("a tool's notes under a task give its dependencies, but no command, type or criterion", () => {
  const list = `- [ ] T001 Store
- [ ] T002 View
- [ ] T003 Page
  - **Dependencies**: T001 (the store, as T002 has it), zod
  - **Estimated time**: 15 minutes
  - Type: string
  - Test plan:
    - Run: \`npm run reset\`
    - Run: \`npm test\`
- [ ] T004 Fix
  - Dependencies: None (beside T003)
  - type: bugfix
  - run: make
`;
  const [, , page, fix] = parseList(list, {
    file: 'tasks.md',
    name: 'tasks.md',
    scope: '001-todo',
  });
  expect(page).toMatchObject({
    dependencies: ['T001'],
    type: 'feature',
    description: expect.stringContaining('15 min'),
  });
  expect([page.run, page.criteria]).toEqual([
    undefined,
    ['Run: `npm run reset`', 'Run: `npm test`'],
  ]);
  expect(fix).toMatchObject({ dependencies: [], type: 'bugfix', run: 'make', criteria: [] });
  expect(readCriterion('Ensure all tests pass, ask the user if questions arise.')).toEqual({
    kind: 'tests',
  });
});

test('numbers that start again keep their labels as ids, and a label still names a numbered task', () => {
  const { tasks } = read(
    '# A\n- [ ] 1. Plan: a\n# B\n- [ ] 1. Do: b\n- [ ] 2. Ship: c\n- [ ] X: x\n  - depends: 2. Ship',
  );
  expect(tasks.map(({ id }) => id)).toEqual(['1. Plan', '1. Do', '2', 'X']);
  expect(tasks[3].dependencies).toEqual(['2']);
});

test.each([
  '- [] T1 a',
  '-[ ] T1 a',
  '- [?] 1. a',
  '[ ] T1 a',
  '- [ x] T1 a',
  '- [✅] T1 a',
  '### [ ] T1 a',
  '- T001 [P] a',
])('%j gets a message', (line) => {
  expect(read(`- [a link](x)\n- [1] A footnote\n\n${line}`).notices).toEqual([
    expect.stringMatching(/^tasks\.md:4 looks like/),
  ]);
});

test('a box that only looks empty is named as that', () => {
  expect(read('- [\u00a0] T1 a').notices).toEqual([expect.stringContaining('no-break space')]);
});

test.each([
  ['Add the service in src/todo.ts (depends on T002)', ['src/todo.ts']],
  [
    'Implement `retrieve(query)` in `backend/retrieving.py` to query the index',
    ['backend/retrieving.py'],
  ],
  [
    'Contract test for GET /api/v1/users in tests/contract/test_users.py',
    ['tests/contract/test_users.py'],
  ],
  ['Create app/(shop)/[id]/page.tsx.', ['app/(shop)/[id]/page.tsx']],
  ['Create the models in src/models/', ['src/models/']],
  ['Add a loader in src/new.ts that replaces the one in src/old.ts', ['src/new.ts']],
  ['🟦 [BE] [US1] Create `api/cart.cs`', ['api/cart.cs']],
  ['Create the hooks: `ui/a.ts` (state), `ui/b.ts` (actions)', ['ui/a.ts', 'ui/b.ts']],
  ['Create types in `ui/a.ts` and `ui/b.ts`: `lib/c.ts` uses them', ['ui/a.ts', 'ui/b.ts']],
  ['Implement the loader: `config.json` parsing', []],
  ['Remove the loader in src/old.ts', []],
  ['Build the app in Next.js', []],
  ['Add a route at /api/users.json', []],
  ['Add a button to src/Settings.jsx', ['src/Settings.jsx']],
  ['Write the log to out/today.txt', []],
  ['Create tests in src/**/*.test.ts', []],
])('the title "%s" creates %j', (title, paths) => {
  expect(pathsToCreate(title)).toEqual(paths);
});

test("done finds spec-kit's tasks, holds to their order and paths, and tells features apart", async () => {
  const project = await toolProject({
    'specs/001-todo/tasks.md': SPEC_KIT,
    'specs/002-tags/tasks.md': '- [ ] T002 Tags\n- [] T003 Lost\n',
  });
  const early = await project.cli(['done', '001-todo/T003']);
  expect(early.exitCode).toBe(1);
  expect(early.stderr).toMatch(/T003 waits for T002.*src\/todo\.ts, which does not exist/s);
  expect(await project.cli(['done', 'T002'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('001-todo/T002, 002-tags/T002'),
  });
  expect((await project.cli(['tasks', 'status'])).stderr).toContain(
    'Several task lists have open tasks',
  );
  expect((await project.cli(['tasks', 'status', 'specs/002-tags/tasks.md'])).output).toContain(
    'tasks.md:2 looks like a task',
  );

  project.git('checkout', '-q', '-b', '001-todo');
  project.write({ 'src/todo.ts': '' });
  for (const id of ['T002 [P] Configure the linter', 'T003'])
    expect((await project.cli(['done', id])).exitCode).toBe(0);
  expect(await statuses(project)).toEqual({
    T001: 'completed',
    T002: 'completed',
    T003: 'completed',
    T005: 'pending',
  });
  expect(project.read('specs/001-todo/tasks.md')).toBe(
    SPEC_KIT.replace(/\[ \] (T00[23])/g, '[x] $1'),
  );
});

test("the loop works down Kiro's list, subtasks first, and leaves the optional task", async () => {
  const file = '.kiro/specs/todo/tasks.md';
  const project = await toolProject(
    { [file]: KIRO },
    "if (task.id !== '1') write(task.id === '1.1' ? 'reducer.txt' : 'bar.txt')",
  );
  expect(await statuses(project)).toEqual({
    1: 'pending',
    1.1: 'pending',
    2: 'in_progress',
    2.1: 'pending',
  });
  await project.cli(['tasks', 'mode', 'disabled']);
  expect((await project.cli(RUN)).exitCode).toBe(0);
  expect(called(project)).toEqual(['1.1', '1', '2']);
  expect(project.read(file)).toBe(KIRO.replace(/\[[ -]\] /g, '[x] '));
});

test('a tick changes the status alone, and never the fingerprint', async () => {
  const file = '.taskmaster/tasks/tasks.json';
  const text =
    `\ufeff${JSON.stringify({ master: { tasks: [] }, shop: { tasks: TASK_MASTER } }, null, '\t')}`.replaceAll(
      '\n',
      '\r\n',
    );
  const project = await toolProject({
    [file]: text,
    '.taskmaster/state.json': { currentTag: 'shop' },
    'openspec/changes/x/tasks.md': '- [-] 7.1 Go\n',
  });
  const { fingerprint } = readCodeState(project.dir);
  expect((await project.cli(['done', '2.1'])).exitCode).toBe(0);
  markComplete(findTask(project.dir, '7.1'));
  expect(fs.readFileSync(project.path(file), 'utf8')).toBe(text.replace('"pending"', '"done"'));
  expect(readCodeState(project.dir).fingerprint).toBe(fingerprint);
});

test('a command that does nothing completes no task, unless a criterion holds', async () => {
  const project = await taskProject(
    '- [ ] A: Held already\n  - Create file notes.txt\n- [ ] B: Idle\n',
    '',
  );
  await project.cli(['tasks', 'mode', 'disabled']);
  for (const expected of [
    ['A', 'B'],
    ['A', 'B', 'B'],
  ]) {
    expect(await project.cli(RUN)).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('B was not accepted'),
    });
    expect(called(project)).toEqual(expected);
  }
  expect(project.read('tasks.md')).toContain('[ ] B');
});

test("--attempts hands a gate's output back, and the loop's command mends a regression", async () => {
  const script = `if (task.id === 'A') write('a.txt');
else if (task.attempt === 1) { write('broken'); fs.rmSync('a.txt'); } else { fs.rmSync('broken'); write('b.txt'); }`;
  const tests = `node -e "if (fs.existsSync('broken')) { console.log('expected 3'); process.exit(1) }"`;
  const project = await taskProject('- [x] A: One\n  - Create file a.txt\n- [ ] B: Two\n', script, {
    files: { 'a.txt': 'a' },
    config: { gates: { commands: { tests } }, regressionTesting: { onFailure: 'fix' } },
  });
  await project.cli(['tasks', 'mode', 'disabled']);
  expect((await project.cli([...RUN, '--attempts', '3'])).exitCode).toBe(0);
  expect(calls(project)).toMatchObject([
    { id: 'B', errors: [] },
    { id: 'A', errors: [{ message: expect.stringContaining('a.txt does not exist') }] },
    { id: 'B', attempt: 2, errors: [{ output: 'expected 3' }] },
  ]);
  fs.rmSync(project.path('a.txt'));
  expect(await project.cli(['done'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('regressionTesting.fixCommand'),
  });
});

test('with no command, a person does each task and then reviews it', async () => {
  const project = await taskProject('- [ ] A: By hand\n  - Create file a.txt\n');
  expect((await project.cli(['tasks', 'run'], { answers: ['abort'] })).exitCode).toBe(3);
  const result = await project.cli(['tasks', 'run'], {
    answers({ choices }) {
      if (!choices.includes('done')) return 'continue';
      project.write({ 'a.txt': 'mine' });
      return 'done';
    },
  });
  expect(result.exitCode).toBe(0);
  expect(result.questions.map(shown)).toEqual([
    expect.stringContaining('Create file a.txt'),
    expect.stringMatching(/Created +a\.txt/),
  ]);
});

test('sparse checkouts, unwatched files and large files under a filter', async () => {
  const files = { 'in/a.txt': 'a', 'out/b.txt': 'b', '.gitattributes': '*.bin filter=store\n' };
  const project = await taskProject('- [ ] A: One\n', "write('in/big.bin', 'small')", { files });
  // Like Git LFS, the filter keeps the content elsewhere and gives git a pointer.
  project.git(
    'config',
    'filter.store.clean',
    'cat > next.log; id=$(git hash-object next.log); mv next.log $id.log; echo $id',
  );
  project.git('config', 'filter.store.smudge', 'cat $(cat).log');
  const big = crypto.randomBytes(3_000_000);
  project.write({ 'in/big.bin': big });
  project.commit();
  project.git('sparse-checkout', 'set', 'in');
  project.write({ 'out/new.txt': 'untracked' });
  expect(await project.cli(['done'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('1 file differs'),
  });
  expect((await project.cli(RUN, { answers: ['rollback'] })).exitCode).toBe(1);
  expect(fs.readFileSync(project.path('in/big.bin')).equals(big)).toBe(true);
  const kilobytes = [...project.git('count-objects', '-v').matchAll(/^size.*: (\d+)/gm)].map(
    ([, size]) => Number(size),
  );
  expect(Math.max(...kilobytes)).toBeLessThan(1000);

  project.git('sparse-checkout', 'disable');
  const { fingerprint } = readCodeState(project.dir);
  project.git('update-index', '--skip-worktree', 'in/a.txt');
  expect(readCodeState(project.dir).fingerprint).toBe(fingerprint);
  project.write({ 'in/a.txt': 'edited unseen' });
  expect(readCodeState(project.dir).fingerprint).not.toBe(fingerprint);
  expect((await project.cli(['done'])).stderr).toContain('2 files differ');
});
