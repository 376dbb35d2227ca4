import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommandLine } from '../../src/api/playwright/command-line.js';
import { isTooOldPlaywright } from '../../src/core/playwright-version.js';
import { importsOfTest, suiteIn } from '../../src/scenarios/playwright-suite.js';
import { projectWith } from '../support/project.js';

test('any argument that may leave tests out is a filter, wherever it stands', () => {
  const settings = [
    ['-j', '2'],
    ['-j2'],
    ['--reporter=dot'],
    ['--headed'],
    ['-x'],
    ['--retries', '1'],
  ];
  const filters = [
    ['cart.spec.ts'],
    ['-g', 'cart'],
    ['--project=phone'],
    ['--last-failed'],
    ['--new-flag'],
  ];
  const words = fc.array(fc.constantFrom(...settings, ...filters));
  fc.assert(
    fc.property(words, words, (before, after) => {
      const read = readCommandLine([...before, ['--shard', '2/3', '-c', 'e2e'], ...after].flat());
      expect(read).toEqual({
        config: 'e2e',
        shard: { index: 2, total: 3 },
        filters: [...before, ...after].filter((one) => filters.includes(one)).flat(),
      });
    }),
    { seed: 1 },
  );
});

test('versions are compared by number', () => {
  expect(['1.9.0', '1.52.9', '1.53.0', '1.100.0-alpha'].map(isTooOldPlaywright)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('the imports of test and expect are found however they are written', async () => {
  const files = {
    'a.ts': '\ufeffimport {\r\n  test as base,\r\n  expect,\r\n} from "@playwright/test"\r\n',
    'b.cjs': "// tests\nconst { test } = require('@playwright/test');",
    'c.ts': "import x from 'x'\nimport test, { type Page } from '@playwright/test';",
    'd.ts': "export { expect } from '@playwright/test';",
    'e.ts':
      "import type { Page } from '@playwright/test';\nimport { defineConfig, devices } from '@playwright/test';",
    'f.ts': "// import { test } from '@playwright/test';",
  };
  const project = await projectWith(files, { app: false });
  const found = importsOfTest(project.dir, ['@playwright/test']);
  expect(found.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'a.ts:1',
    'b.cjs:2',
    'c.ts:2',
    'd.ts:1',
  ]);
});

test('a suite in a subfolder is the project’s, unless that is a package of its own', async () => {
  const project = await projectWith(
    { 'apps/web/playwright.config.ts': '', 'apps/web/package.json': {} },
    { app: false },
  );
  expect(suiteIn(project.dir)).toBeUndefined();
  project.write({ 'e2e/playwright.config.mjs': '' });
  expect(suiteIn(project.dir)).toBe('e2e/playwright.config.mjs');
});

test('init sets up the suite in place of features, and shows the import until it is changed', async () => {
  const project = await projectWith(
    {
      'package.json': {
        scripts: { test: 'playwright test' },
        devDependencies: { 'cabinet-verify': '^0.4.0' },
      },
      'playwright.config.ts': '',
      'tests/fixtures.ts': "import { test as base } from '@playwright/test';",
    },
    { app: false, git: true },
  );
  project.git('rm', '-q', 'cabinet-verify.config.json');
  const init = () => project.call(['init', '--yes', '--ci', 'signoff']);
  const shown = "+ import { test as base } from 'cabinet-verify/playwright';";
  expect((await init()).stdout).toContain(shown);
  expect(['features', 'flows', 'steps'].filter((folder) => project.has(folder))).toEqual([]);
  expect(project.readJson('package.json').scripts.verify).toBe('playwright test');
  expect(project.read('.gitignore')).toContain('test-results/');
  const workflow = project.read('.github/workflows/verify-signoff.yml');
  expect(workflow).toMatch(/playwright test\n.*report merge \./s);
  expect(workflow).not.toContain('cabinet-verify run');
  expect((await init()).stdout).toContain(shown);
  project.edit('tests/fixtures.ts', '@playwright/test', 'cabinet-verify/playwright');
  expect((await init()).stdout).toContain('Nothing to change');
  expect((await project.call(['run'])).stderr).toContain('npx playwright test');
});
