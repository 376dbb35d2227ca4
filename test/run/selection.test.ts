import { expect, test } from 'vitest';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';

const visit = ['When I navigate to "/"'];

test('a path runs only that file, whatever its name; a selection that matches nothing exits 2 and leaves the last run', async () => {
  const odd = 'features/check out/café [v2] (new).feature';
  const project = await projectWith({
    'features/cart.feature': feature({ Cart: visit }, '@smoke'),
    [odd]: feature({ First: visit, 'Zoë pays': [...visit, 'Then ask the human "1.01 clear?"'] }),
  });
  const run = await project.run({ args: ['features/cart.feature'] });
  expect(run.exitCode).toBe(0);
  expect(run.stderr).toContain('[1 of 1] Cart');
  expect(run.stdout).toBe('');

  const byLine = await project.run({
    args: [`${odd.replace('features/', '')}:7`],
    cwd: 'features',
    answers: ['P'],
  });
  expect(byLine.rows).toMatchObject([
    { scenarioFile: odd, scenarioTitle: 'Zoë pays', verdict: 'human:P' },
  ]);
  expect(await project.labels()).toEqual(['clean', 'unverdicted', 'clean']);

  for (const [args, hint] of [
    [['--tags', '@smoek'], 'Did you mean "@smoke"?'],
    [['features/cat.feature'], 'Did you mean "features/cart.feature"?'],
    [['features/cart.feature:99'], 'Lines with a scenario: 4'],
    [['--name', 'Nobody'], '--name "Nobody"'],
    [['--failed'], '--failed'],
  ]) {
    const refused = await project.run({ args });
    expect(refused.exitCode).toBe(2);
    expect(refused.stderr).toContain('Nothing matched');
    expect(refused.stderr).toContain(hint);
  }
  expect(project.ledgers()).toHaveLength(2);
  expect((await project.cli(['report', 'last'])).stdout).toContain('Zoë pays');
});

test('tag expressions given twice must both hold', async () => {
  const project = await projectWith(
    {
      'features/a.feature': feature({ A: visit }, '@a'),
      'features/b.feature': feature({ B: visit }, '@b @slow'),
    },
    { app: false },
  );
  const listed = await project.cli(['list', '--json', '--tags', '@b or @a', '--tags', 'not @slow']);
  expect(listed.json.map((scenario) => scenario.name)).toEqual(['A']);
});

test('undefined, ambiguous and unregistered steps are all reported with file and line, before a browser is looked for', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      A: [
        'When I navigat to "/"',
        'Then check "1.01 totl" is shown',
        'And twice defined',
        'And the human walks through the checklist "gone.md"',
      ],
    }),
    'steps/a.mjs': steps(`cv.registerCheck('1.01 total', () => {});
      When('twice defined', () => {});
      When(/^twice/, () => {});`),
  });
  const run = await project.run({ env: { CABINET_VERIFY_BROWSER_PATH: '/no/such/browser' } });
  expect(run.exitCode).toBe(2);
  expect(run.stderr).toMatch(
    /features\/a.feature:5 undefined step.*\n.*Did you mean "I navigate to \{string\}"/,
  );
  expect(run.stderr).toContain(
    'features/a.feature:6 unregistered check "1.01 totl". Did you mean "1.01 total"?',
  );
  expect(run.stderr).toMatch(
    /features\/a.feature:7 ambiguous step.*\n.*steps.a.mjs:5 and steps.a.mjs:6/,
  );
  expect(run.stderr).toContain('features/a.feature:8 gone.md: no such file');
  expect(project.ledgers()).toEqual([]);
});

test('broken Gherkin, steps, flags, variables and config each get a message and exit 2', async () => {
  const project = await projectWith({ 'features/a.feature': feature({ A: visit }) });
  const refusal = async (options = {}) => {
    const run = await project.run(options);
    expect(run.exitCode).toBe(2);
    expect(run.stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
    return run.stderr;
  };
  expect(await refusal({ args: ['--workers', '0'] })).toContain('whole number from 1 up');
  expect(await refusal({ args: ['--tags', '@a and'] })).toContain('--tags');
  expect(await refusal({ args: ['--defer'], env: SMOKE })).toContain(
    'cannot be combined with a smoke run',
  );
  expect(await refusal({ env: { HEADLESS: 'maybe' } })).toContain('HEADLESS is "maybe"');
  const noBrowser = {
    PATH: '',
    PROGRAMFILES: '',
    PLAYWRIGHT_BROWSERS_PATH: project.path('none'),
    CABINET_VERIFY_BROWSER_PATH: '',
  };
  if (process.platform === 'linux')
    expect(await refusal({ env: noBrowser })).toContain('cabinet-verify install --browsers');

  project.write({ 'steps/broken.ts': 'const fine = 1;\nconst broken = ;\n' });
  expect(await refusal()).toContain('steps/broken.ts:2 could not be loaded');
  project.write({ 'features/b.feature': 'Feature: B\n  Scenario: B\n    Given x\n  Nonsense\n' });
  expect(await refusal()).toContain('features/b.feature:4 not valid Gherkin: expected a table row');
  project.write({
    'cabinet-verify.config.json':
      '{\n  "baseURL": "x",\n  "evidence": { "masks": [] },\n  "workers": 0\n}',
  });
  const config = await refusal();
  expect(config).toContain(
    'cabinet-verify.config.json:2:3 unknown key "baseURL". Did you mean "baseUrl"?',
  );
  expect(config).toContain('unknown key "evidence.masks". Did you mean "mask"?');
  expect(config).toContain('cabinet-verify.config.json:4:3 workers');
});

test('files saved with a BOM, CRLF or as UTF-16 run like clean ones', async () => {
  const text = feature({ Café: [...visit, 'Then ask the human "1.01 lisible: ça va ?"'] });
  const windows = text.replaceAll('\n', '\r\n');
  const project = await projectWith({
    'features/clean.feature': text,
    'features/bom.feature': `\ufeff${windows}`,
    'features/utf16.feature': Buffer.from(`\ufeff${windows}`, 'utf16le'),
    'features/ansi.feature': Buffer.from(windows, 'latin1'),
    'cabinet-verify.config.json': '\ufeff{\r\n  // a comment\r\n  "stepTimeoutMs": 60000,\r\n}',
    '.env.local': Buffer.from('\ufeffCABINET_VERIFY_AUTO_SKIP_HUMAN="yes"\r\n', 'utf16le'),
  });
  const run = await project.run();
  expect(run.exitCode).toBe(0);
  expect(run.rows.map((row) => row.scenarioFile)).toEqual(
    ['ansi', 'bom', 'clean', 'utf16'].map((name) => `features/${name}.feature`),
  );
  expect(
    new Set(run.rows.map((row) => `${row.scenarioTitle} ${row.pathHash} ${row.line} ${row.by}`))
      .size,
  ).toBe(1);
});

test('a feature over 5 MB is refused by its limit', async () => {
  const project = await projectWith(
    { 'features/big.feature': '#'.repeat(5 * 1024 * 1024 + 1) },
    { app: false },
  );
  expect(await project.cli(['list'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('limit of 5 MB'),
  });
});
