import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { FALLBACK_URL } from '../../src/core/starter.js';
import { scenariosIn } from '../../src/scenarios/gherkin.js';
import { readSource } from '../../src/scenarios/sources.js';
import { couldAffectApp } from '../../src/workflow/gates/walkthroughs/app-change.js';
import { asksTheSame, screensFor } from '../../src/workflow/gates/walkthroughs/screens.js';
import { Workspace } from '../../src/workflow/gates/workspace.js';
import { REPO } from '../support/command.js';
import { detailsOf, feature, steps } from '../support/project.js';
import { check, gateProject, statuses, taskList } from './support.js';

const flow = (page, heading, header = '') =>
  `${header}steps:\n  - navigate: /${page}\n  - assert: { selector: h1, contains: ${heading} }\n    id: ${page}-shown\n    timeout: 500\n`;
const walked = (result) => [
  ...new Set(result.rows.flatMap((row) => (row.scenario ? row.scenarioFile : []))),
];
const SHOP = {
  'site/cart.html': '<h1>Cart</h1>',
  'site/help.html': '<h1>Help</h1>',
  'flows/buy.yaml': flow('cart', 'Cart'),
  'flows/help.yaml': flow('help', 'Help'),
};

test('with no settings, a page that does not build fails, and UI work with no walkthrough is named', async () => {
  const build = `"${path.join(REPO, 'node_modules/.bin/esbuild')}" src/Settings.jsx --bundle --outdir=node_modules/.out`;
  const project = await gateProject(
    [],
    {
      'package.json': { scripts: { test: 'node tool.cjs tests', build } },
      'tasks.md': '- [ ] T-1: Add a button to src/Settings.jsx\n  - The button is green\n',
    },
    { qualityGates: {}, gates: {} },
  );
  expect(check(await project.done(['T-1', '--skip-critique']), 'titlePaths')).toMatchObject({
    status: 'fail',
    detail: expect.stringContaining('src/Settings.jsx'),
  });
  project.write({ 'src/Settings.jsx': "import './missing.js';\n" });
  const result = await project.done(['T-1', '--skip-critique']);
  expect(result.exitCode).toBe(1);
  expect(statuses(result)).toMatchObject({ titlePaths: 'pass', tests: 'pass', build: 'fail' });
  expect(check(result, 'build').output).toContain('./missing.js');
  project.write({ 'src/missing.js': '' });
  expect((await project.done(['T-1', '--skip-critique', '--defer'])).stderr).toMatch(
    /1 UI file changed, and no walkthrough exists.*there is no picture/s,
  );
});

test('every free flow runs, once on the same code, and a failure stands until its flow passes', async () => {
  const project = await gateProject(
    ['tests'],
    { ...SHOP, 'flows/paid.yaml': flow('cart', 'Paid', 'tags: [api-large]\n') },
    { app: true },
  );
  project.write({ 'src/App.jsx': '', 'src/Help.jsx': '', 'site/cart.html': '<h1>Oops</h1>' });
  const broken = await project.done();
  expect([broken.exitCode, walked(broken)]).toEqual([1, ['flows/help.yaml', 'flows/buy.yaml']]);
  expect(check(broken, 'browser').output).toMatch(
    /Attaching to the server.*cart-shown failed.*Oops.*\.png/s,
  );
  const again = await project.done();
  expect([again.exitCode, walked(again)]).toEqual([1, []]);

  // The change is now a document alone, and only what failed is run.
  project.commit();
  project.write({ 'README.md': '<!-- a comment -->' });
  const commented = await project.done();
  expect([commented.exitCode, walked(commented)]).toEqual([1, ['flows/buy.yaml']]);

  project.write(SHOP);
  expect((await project.run()).exitCode).toBe(1);
  project.write({ 'src/App.jsx': '// a comment' });
  const paid = await project.done();
  expect(statuses(paid)).toMatchObject({ browser: 'pass', failedWalkthroughs: 'fail' });
  expect(check(paid, 'failedWalkthroughs').output).toContain('cabinet-verify run flows/paid.yaml');

  // A pass on another address says nothing about this app.
  const elsewhere = await project.done([], {
    env: { CABINET_VERIFY_DEV_URL: `${project.url}/gone` },
  });
  expect(check(elsewhere, 'browser')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('HTTP 404'),
  });
});

test('a result is not reused once an env file was edited, or if it saw an older build', async () => {
  const project = await gateProject(
    ['build'],
    {
      '.gitignore': 'node_modules\n.env\nsite\n',
      'page.html': '<h1>Cart</h1>',
      'site/cart.html': '<h1>Cart</h1>',
      'build.cjs':
        "require('node:fs').writeFileSync('site/cart.html', require('node:fs').readFileSync('page.html'));",
      'flows/buy.yaml': flow('cart', 'Cart'),
    },
    { app: true, gates: { commands: { build: 'node build.cjs' } } },
  );
  const outcome = async () => {
    const result = await project.done();
    return [result.exitCode, walked(result)];
  };
  project.write({ 'page.html': '<h1>Oops</h1>' });
  expect((await project.run()).exitCode).toBe(0);
  expect(await outcome()).toEqual([1, ['flows/buy.yaml']]);
  expect(await outcome()).toEqual([1, []]);
  project.write({ '.env': 'API=other' });
  expect(await outcome()).toEqual([1, ['flows/buy.yaml']]);
});

test('the walkthroughs that `init` wrote do not fail a library', async () => {
  const project = await gateProject(
    ['tests'],
    { 'flows/phone.yaml': flow('', 'Home') },
    { baseUrl: FALLBACK_URL },
  );
  project.write({ 'src/sum.js': '' });
  const result = await project.done();
  expect(result.exitCode).toBe(0);
  expect(check(result, 'browser')).toMatchObject({
    status: 'skipped',
    detail: expect.stringContaining('no sign of'),
  });
});

test('a failure outlives a skipped attempt, and one outside the scenarios leaves no pass to reuse', async () => {
  const project = await gateProject(
    ['tests'],
    {
      '.gitignore': 'node_modules\nran.log\n*.flag\n',
      'features/free.feature': feature({ Free: ['When it goes well'] }),
      'features/paid.feature': feature({ Paid: ['When it goes as told'] }, '@api-small'),
      'steps/a.mjs': steps(`When('it goes well', () => {});
When('it goes as told', () => { if (fs.existsSync('skip.flag')) return 'skipped'; throw new Error('no credit'); });
AfterAll(() => { if (fs.existsSync('late.flag')) throw new Error('left a mess'); });`),
    },
    { app: true },
  );
  await project.run({ args: ['features/paid.feature'] });
  project.write({ 'skip.flag': '' });
  await project.run({ args: ['features/paid.feature'] });
  project.write({ 'late.flag': '' });
  await project.run({ args: ['features/free.feature'] });
  const result = await project.done();
  expect(check(result, 'browser')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('left a mess'),
  });
  expect(check(result, 'failedWalkthroughs').output).toContain('no credit');
});

test('each UI criterion is asked once, with the screen that shows it', async () => {
  const project = await gateProject(
    ['tests'],
    {
      ...SHOP,
      'tasks.md': taskList({
        '[ ] T-1: Save': [
          'The settings page shows a green Save button',
          'The message is easy to spot',
          'The cart page is tidy (check: tidy)',
          'The tooltip fades out',
        ],
      }),
    },
    { app: true },
  );
  project.write({
    'site/settings.html': `<button onclick="document.body.innerHTML = '<h1>Settings saved</h1>'">Save</button>`,
    'flows/buy.yaml': `${flow('cart', 'Cart')}  - ask: { id: tidy, question: Is all in its place? }\n`,
    'flows/settings.yaml': `steps:
  - navigate: /settings
  - { assert: { role: button, name: Save, visible: true }, id: save-shown }
  - click: { role: button, name: Save }
  - { assert: { selector: h1, contains: Settings saved }, id: saved }
  - ask: { id: spot, question: Is the message easy to spot? }\n`,
  });
  const first = await project.done(['T-1', '--defer']);
  const { questions } = (await project.cli(['pending', '--json'])).json;
  expect(questions.map(({ checkId }) => checkId)).toEqual([
    'tidy',
    'spot',
    'criterion-1',
    'criterion-4',
  ]);
  const [, , button, tooltip] = questions;
  const shown = first.rows.find((row) => row.checkId === 'save-shown');
  expect(button.views[0].path).toBe(shown.screenshotPath);
  expect(project.read(`screenshots/${shown.evidence.aria}.aria.txt`)).toContain('button "Save"');
  expect(detailsOf(button)).toContainEqual(expect.stringContaining('Passed there: save-shown'));
  expect(detailsOf(tooltip)).toContainEqual(expect.stringContaining('are of /settings.html'));
  for (const text of ['4 questions are open', button.id, button.views[0].path])
    expect(first.stderr).toContain(text);

  for (const { id } of questions)
    await project.cli(['answer', id, 'P'], { env: { CLAUDECODE: '1' } });
  const second = await project.done(['T-1', '--defer']);
  expect([second.exitCode, walked(second)]).toEqual([0, []]);
  expect(second.stderr).toContain('An agent relayed 4 verdicts');

  const scenarios = scenariosIn(readSource(project.dir, 'flows/settings.yaml'));
  const best = (criterion) => screensFor(criterion, scenarios, { related: [] })[0]?.step.checkId;
  expect(
    ['A Save button is shown', 'The page says "Settings saved"', 'Logs rotate'].map(best),
  ).toEqual(['save-shown', 'spot', undefined]);
});

test('a question stands for a criterion only if it asks all of it, and no more', () => {
  for (const [question, criterion, isSame] of [
    ['Is the Save button green?', 'The Save button is green.', true],
    ['Does the cart show 2 items?', 'Cart shows 2 items', true],
    ['Does the page have a "Pay" button?', 'The page has a “Pay” button', true],
    ['Is the Save button green?', 'The Save button is green and round', false],
    ['Is the Save button green on a phone?', 'The Save button is green', false],
    ['Is the Save button green?', 'The Save button is not green', false],
    ['Is the logo above the menu?', 'The menu is above the logo', false],
    ['Is the total $1.50?', 'The total is $150', false],
    ['Is the total < 5?', 'The total is > 5', false],
    ['Does it say "Item"?', 'It says "Items"', false],
    ['Is plan A shown?', 'The plan is shown', false],
    ['', '', false],
  ])
    expect(asksTheSame(question, criterion), `${question} / ${criterion}`).toBe(isSame);
});

test('any file could affect the app, but for tests, tool settings and prose that no code names', async () => {
  const project = await gateProject([], {
    'src/news.js': "import text from '../CHANGELOG.md?raw';",
  });
  const affects = (file) => {
    project.write({ [file]: 'new' });
    const options = { env: {}, signal: new AbortController().signal };
    const result = couldAffectApp(
      new Workspace(loadSettings({ cwd: project.dir, env: {} }), options),
    );
    fs.rmSync(project.path(file));
    return result;
  };
  const harmless = [
    'README.md',
    'docs/a.md',
    'tasks.md',
    'src/a.test.ts',
    '.github/workflows/ci.yml',
  ];
  const others = [
    'api/db.py',
    'package-lock.json',
    'src/content/post.md',
    'CHANGELOG.md',
    'steps/a.spec.ts',
    'logo.png',
    'src/pages/speed-test.jsx',
    'public/api-spec.yaml',
  ];
  expect(
    [...harmless, ...others, '.workflow/tests/flows/a.yaml'].filter((file) => !affects(file)),
  ).toEqual(harmless);
  project.write({ 'mkdocs.yml': '' });
  project.commit();
  expect(affects('docs/a.md')).toBe(true);
});
