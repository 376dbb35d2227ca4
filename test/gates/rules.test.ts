import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { execute } from '../../src/workflow/gates/command.js';
import { citationsIn, readDecisions } from '../../src/workflow/gates/patterns.js';
import { mentions } from '../../src/workflow/gates/records.js';
import { sampleOf } from '../../src/workflow/gates/regression.js';
import { covers, isUiFile } from '../../src/workflow/gates/walkthroughs/related.js';
import { scratchDir } from '../support/project.js';

test('a name is mentioned only as a whole', () => {
  for (const text of [
    'TASK-1',
    'Did TASK-1.',
    '**TASK-1**',
    '_TASK-1_',
    '| TASK-1 |',
    '#task:TASK-1',
    'TASK-1 - cart',
  ])
    expect(mentions(text, 'TASK-1'), text).toBe(true);
  for (const text of ['TASK-10', 'TASK-1.2', 'TASK-1-b', 'SUBTASK-1', 'SUB-TASK-1'])
    expect(mentions(text, 'TASK-1'), text).toBe(false);
});

test('decisions give patterns and texts to avoid, but not from code or from the remedy', () => {
  const markdown =
    '## Errors\n- Result type — never throw\n- **Avoid:** `throw`, `any` or `eval(`; use `fail`\n\n```\n# Not one\nAvoid: `let`\n```\n';
  expect(readDecisions(markdown)).toEqual({
    patterns: ['Errors', 'Result type — never throw', 'Result type'],
    avoid: ['throw', 'any', 'eval('],
  });
});

test('citations follow the format', () => {
  const code =
    '// Pattern: A\n/* Pattern: B c */\n<!-- Pattern: D -->\nconst Pattern: E;\n// Pattern:\n';
  expect(citationsIn(code, '// Pattern: {pattern}')).toEqual(['A', 'B c', 'D']);
  expect(citationsIn('// Pattern: A\n/** @uses(B) */', '@uses({pattern})')).toEqual(['B']);
});

test('a flow covers the UI files that it lists or is named after', () => {
  expect(
    ['a.tsx', 'a.scss', 'src/pages/a.ts', 'a.ts', 'a.test.tsx', 'subpages/a.ts'].filter(isUiFile),
  ).toEqual(['a.tsx', 'a.scss', 'src/pages/a.ts']);
  const flow = { file: 'flows/login.yaml', components: ['NavBar', 'src/cart/'] };
  for (const file of [
    'LoginForm.tsx',
    'app/login/page.tsx',
    'nav-bar.module.css',
    'NavBar/index.vue',
    'src/cart/Row.tsx',
  ])
    expect(covers(flow, file, []), file).toBe(true);
  for (const file of ['Blogin.tsx', 'NavBarItem.tsx', 'src/cartoon/Row.tsx'])
    expect(covers(flow, file, []), file).toBe(false);
});

test('a sample has its size, follows from its seed alone, and can reach every task', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.string()), fc.nat(5), fc.nat(), (ids, size, seed) => {
      const tasks = ids.map((id) => ({ id }));
      const sample = sampleOf(tasks, size, seed);
      expect(sample).toHaveLength(Math.min(size, ids.length));
      expect(sampleOf(tasks.toReversed(), size, seed).reverse()).toEqual(sample);
    }),
    { seed: 7 },
  );
  const tasks = [...'abcde'].map((id) => ({ id }));
  expect(new Set(Array.from({ length: 50 }, (_, seed) => sampleOf(tasks, 1, seed)[0])).size).toBe(
    5,
  );
});

test("the time that a judge takes does not count against a command's timeout", async () => {
  const root = scratchDir();
  let waits = 0;
  const isAsking = async () => {
    if (++waits === 10) fs.writeFileSync(path.join(root, 'answered'), '');
    return true;
  };
  const line = [
    process.execPath,
    '-e',
    'setInterval(() => fs.existsSync("answered") && process.exit(), 5)',
  ];
  expect(
    await execute({ line }, { root, env: process.env, timeoutMs: 5, redact: String, isAsking }),
  ).toMatchObject({
    status: 'pass',
  });
});
