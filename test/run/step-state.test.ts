import { expect, test } from 'vitest';
import { assignsOutside } from '../../src/browser/handler-state.js';
import { feature, projectWith, steps } from '../support/project.js';

test.each([
  ['async ({ page }, role) => { user = role }', true],
  ['function (world) { state.tokens[world.role] = 1 }', true],
  ['async () => { ({ token } = await logIn()) }', true],
  [
    'async ({ page }) => { let name; name = "a"; calls++; await page.fill("[name=email]", name) }',
    false,
  ],
  ['({ page }) => page.evaluate(() => { document.cookie = "a=1" })', false],
])('%s keeps state in its module: %s', async (source, keeps) =>
  expect(await assignsOutside(source)).toBe(keeps),
);

test.each(['current', 'world.current'])(
  'under what init writes, each scenario has its own `%s`',
  async (variable) => {
    const scenario = (role, at) => [
      `S${at}`,
      [`Given I am signed in as the "${role}" role`, `When it keeps ${at} as ${role}`],
    ];
    const project = await projectWith(
      {
        'features/a.feature': feature(
          Object.fromEntries(['admin', 'user', 'user', 'admin'].map(scenario)),
        ),
        '.env.local': 'CABINET_VERIFY_ADMIN_NAME=ana\nCABINET_VERIFY_USER_NAME=bo\n',
        'steps/a.mjs': steps(`import assert from 'node:assert';
        let current, kept;
        cv.setSignInHandler(async (world, role) => { ${variable} = role; await world.page.goto('/'); });
        When('it keeps {int} as {word}', async function (number, role) {
          const world = this;
          kept = number;
          await this.page.waitForTimeout(300);
          assert.deepEqual([kept, ${variable}], [number, role]);
        });`),
      },
      { config: { workers: 'auto', reuseSignIn: true } },
    );
    const { exitCode, output } = await project.run();
    expect(exitCode, output).toBe(0);
  },
);
