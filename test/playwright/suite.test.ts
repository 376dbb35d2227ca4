import fs from 'node:fs';
import { expect, test } from 'vitest';
import { answerAll, OURS, outcomes, playwright, suiteWith } from './support.js';

test('workers, projects and retries make one run, which is green only once a person has passed it', async () => {
  const project = await suiteWith(
    {
      'site/basket.html':
        '<h1>Basket</h1><p id="total">$10</p><time>0</time><script>document.querySelector("time").append(Math.random())</script>',
      'tests/fixtures.js': `const { test: ours, expect, mergeTests } = require('${OURS}');
        const other = require('@playwright/test').test.extend({ route: '/basket' });
        exports.test = mergeTests(other, ours).extend({
          basket: async ({ page, route }, use) => { await page.goto(route); await use(page); },
        });
        exports.expect = expect;`,
      'tests/shop.spec.js': `const { test, expect } = require('./fixtures');
        test('basket', async ({ basket, ask }) => {
          await ask('Is the total clear?', { selector: basket.locator('#total') });
          await expect(basket).toHaveScreenshot('basket.png', { mask: [basket.locator('time')] });
        });`,
    },
    {
      workers: 2,
      retries: 1,
      projects: [{ name: 'light' }, { name: 'dark', use: { colorScheme: 'dark' } }],
    },
  );

  const first = await playwright(project);
  expect(first.exitCode).toBe(1);
  expect(first.ledgers).toHaveLength(1);
  expect(outcomes(first)).toEqual({
    'basket light is-the-total-clear': 'never-judged',
    'basket light basket': 'never-judged',
    'basket dark is-the-total-clear': 'never-judged',
    'basket dark basket': 'never-judged',
  });
  expect(first.tests.basket.error).toMatch(
    /2 questions are open, and no retry.*cabinet-verify review/s,
  );
  expect(first.tests.basket.results[0].error.location.line).toBe(3);
  expect(first.stderr).toContain('4 questions are open');
  expect(project.readJson('.last-verify-run').outcome).toBe('incomplete');
  expect(project.list('.verify-state').filter((name) => name.endsWith('lock'))).toEqual([]);

  await answerAll(project, first, 'P');
  expect(await project.labels()).toEqual(['clean', 'clean']);
  await project.call(['signoff']);
  fs.rmSync(project.path('reports'), { recursive: true });
  // The sign-offs alone must show that these tests exist.
  expect((await project.call(['signoff', '--json'])).json.standing).toBe(4);
  const second = await playwright(project);
  expect([second.exitCode, ...new Set(Object.values(outcomes(second)))]).toEqual([0, 'reuse']);

  project.edit('site/basket.html', 'Basket', 'Bag');
  const third = await playwright(project, ['--project=dark', '--retries=0']);
  expect(outcomes(third)).toEqual({
    'basket dark is-the-total-clear': 'reuse',
    'basket dark basket': 'screen-changed',
  });
  const names = third.tests.basket.results[0].attachments.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(['expected', 'actual', 'diff'].map((end) => `basket-${end}.png`)),
  );
});
