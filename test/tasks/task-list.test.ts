import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isUserError } from '../../src/core/errors.js';
import { readCodeState } from '../../src/system/fingerprint.js';
import { addNote, markComplete } from '../../src/workflow/task-list/edit.js';
import { allTasks, findTask } from '../../src/workflow/task-list/find.js';
import { readTaskList } from '../../src/workflow/task-list/lists.js';
import { parseTaskList } from '../../src/workflow/task-list/parse-list.js';
import { parseStory } from '../../src/workflow/task-list/parse-story.js';
import { inDependencyOrder } from '../../src/workflow/tasks/order.js';
import { Project, projectWith, scratchDir } from '../support/project.js';

const FILE = { file: 'tasks.md', name: 'tasks.md' };
const parse = (text) => parseTaskList(text, FILE);

const LIST = `# Café

* [X] Task 10: Ten
1. [ ] **Task 1:** One: the first <!-- later -->
   Some words.
   - **Type**: Bugfix
   - depends: \`Task 10\`, T-3
   - run: \`echo "a: b"\`
   - Acceptance criteria:
     - [ ] Create file a.txt
     - The page says
       hello

\`\`\`\`md
\`\`\`
- [ ] T-9: In a fence
\`\`\`\`
<!--
- [ ] T-8: In a comment
-->
- Later
\t+ [ ] T-3:Three
2) [ ] See https://example.com at 10:30
- [a link](x) and - [ ] no task
`;

test('a list is read with any bullet, and without its fences and comments', () => {
  expect(parse(LIST)).toMatchObject([
    { id: 'Task 10', title: 'Ten', done: true, type: 'feature', line: 3 },
    {
      ...{
        id: 'Task 1',
        title: 'One: the first',
        description: 'Some words.',
        type: 'bugfix',
        run: 'echo "a: b"',
      },
      ...{
        dependencies: ['Task 10', 'T-3'],
        criteria: ['Create file a.txt', 'The page says hello'],
        done: false,
      },
    },
    { id: 'T-3', title: 'Three' },
    { id: 'See https://example.com at 10:30' },
  ]);
});

test.each([
  ['```\n- [ ] A: a', 'tasks.md:1 this code fence never ends'],
  ['- [ ] A: a\n  - run:', 'tasks.md:2 "run:" has no command'],
  ['- [ ] A: a\n  - run: a\n  - run: b', 'tasks.md:3 a second "run:"'],
])('%j is refused with its line', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'CR alone': (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))(
  'with %s, a tick changes one byte and a note keeps the rest',
  (_name, encode) => {
    const project = new Project(scratchDir());
    project.write({ 'tasks.md': encode(LIST) });
    markComplete(findTask(project.dir, 'Task 1'));
    const ticked = LIST.replace('1. [ ]', '1. [x]');
    expect(fs.readFileSync(project.path('tasks.md'))).toEqual(encode(ticked));
    addNote(project.path('tasks.md'), 'two\nlines');
    expect(fs.readFileSync(project.path('tasks.md'))).toEqual(
      encode(`${ticked}\ntwo lines <!-- cabinet-verify -->\n`),
    );
  },
);

test('a story is a task, adds its criteria to a listed one, and is completed without changing the fingerprint', async () => {
  const story = `---\ntype: bugfix\n---\n# [S-1] Sign in\n\n## Acceptance Criteria\n- Tests pass\n\n### Scenario 1: Wrong password\n- **Given** a user\n**Then** an error\n\n## Notes\n- No criterion`;
  const project = await projectWith(
    {
      'tasks.md': '- [ ] T-1: One\n  - Create file a\n- [ ] D: x\n- [ ] D: y\n',
      '.workflow/changes/auth/S-1.md': story,
      '.workflow/changes/T-1.md': '## Acceptance criteria\nIt is quick.',
      '.workflow/changes/README.md': '# About',
    },
    { app: false, git: true },
  );
  const criteria = [
    'Tests pass',
    'Scenario 1: Wrong password\n**Given** a user\n**Then** an error',
  ];
  expect(findTask(project.dir, 'S-1')).toMatchObject({
    title: 'Sign in',
    type: 'bugfix',
    done: false,
    criteria,
  });
  expect(findTask(project.dir, 'T-1').criteria).toEqual(['Create file a', 'It is quick.']);
  expect(() => findTask(project.dir, 'T1')).toThrow('Did you mean "T-1"?');
  expect(() => findTask(project.dir, 'D')).toThrow(
    'tasks.md:4 the id "D" is already used on line 3',
  );

  const { fingerprint } = readCodeState(project.dir);
  for (const id of ['S-1', 'S-1', 'T-1']) markComplete(findTask(project.dir, id));
  expect(allTasks(project.dir).flatMap(({ id, done }) => (done ? id : []))).toEqual(['T-1', 'S-1']);
  expect(project.read('.workflow/changes/auth/S-1.md')).toBe(
    `${story}\n\nStatus: completed <!-- cabinet-verify -->\n`,
  );
  expect(readCodeState(project.dir).fingerprint).toBe(fingerprint);
});

const PIECES = [
  '- [ ] ',
  '\n- [ ] ',
  '* [x] ',
  '1. ',
  '\n',
  '\n  - ',
  '\r',
  '\t',
  '> ',
  'A',
  'B',
  ': ',
  'run:',
  'depends: ',
  '```',
  '<!--',
  '-->',
  '**',
  '## Acceptance Criteria',
  '[',
  '\u2028',
];
const anyText = fc
  .array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...PIECES), weight: 6 },
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
    {
      size: 'medium',
    },
  )
  .map((pieces) => pieces.join(''));

function orRefusal(work) {
  try {
    return work();
  } catch (error) {
    if (!isUserError(error)) throw error;
  }
}

test("any text gives tasks or a user's error, and a tick alters that task alone", () => {
  const project = new Project(scratchDir());
  const property = fc.property(anyText, (text) => {
    orRefusal(() => parseStory(text, FILE));
    project.write({ 'tasks.md': text });
    const read = () => readTaskList(project.dir, 'tasks.md');
    const tasks = orRefusal(read) ?? [];
    orRefusal(() => inDependencyOrder(tasks, () => ''));
    const open = tasks.findLast(
      (task) => !task.done && tasks.filter(({ id }) => id === task.id).length === 1,
    );
    if (!open) return;
    markComplete(open);
    expect(read()).toEqual(tasks.map((task) => (task === open ? { ...task, done: true } : task)));
    expect(
      [...fs.readFileSync(project.path('tasks.md'))].filter(
        (byte, at) => byte !== Buffer.from(text)[at],
      ),
    ).toEqual([0x78]);
  });
  fc.assert(property, { seed: 8, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) });
});

test('every open task comes once, after its dependencies, however long the chain', () => {
  const graphs = fc.array(
    fc.record({ needs: fc.array(fc.nat(), { maxLength: 3 }), done: fc.boolean(), place: fc.nat() }),
  );
  const property = fc.property(graphs, (graph) => {
    const tasks = graph
      .map(({ needs, ...task }, at) => ({
        ...task,
        id: `${at}`,
        dependencies: at ? needs.map((need) => `${need % at}`) : [],
      }))
      .sort((a, b) => a.place - b.place);
    const done = new Set(tasks.filter((task) => task.done).map((task) => task.id));
    for (const task of inDependencyOrder(tasks, () => '')) {
      expect([done.has(task.id), task.dependencies.every((id) => done.has(id))]).toEqual([
        false,
        true,
      ]);
      done.add(task.id);
    }
    expect(done.size).toBe(tasks.length);
  });
  fc.assert(property, { seed: 8 });
  const chain = Array.from({ length: 30_000 }, (_, at) => ({
    id: `${at}`,
    dependencies: at ? [`${at - 1}`] : [],
    done: false,
  }));
  expect(inDependencyOrder(chain.toReversed(), () => '')[0].id).toBe('0');
});
