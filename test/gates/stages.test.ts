import fs from 'node:fs';
import { expect, test } from 'vitest';
import { mockRegistry, PACKAGE_FILES } from '../scan/registry.js';
import { check, gateProject, statuses, taskList, tool } from './support.js';

const state = (name) => `.workflow/state/${name}.md`;

test('the app map, the request log and pattern citations each fail, say what to add, and then pass', async () => {
  const project = await gateProject(
    ['appMapUpdate', 'requestLogEntry'],
    {
      'tasks.md': '- [ ] TASK-1: Cart\n',
      'src/Old.tsx': 'export const Old = () => <p />;\nvar before;\n',
      [state('app-map')]: '| CartItem | src/CartItem.tsx |\n<!-- Cart -->\n',
      [state('request-log')]: '### TASK-10\n',
      [state('decisions')]:
        '# Decisions\n\n## Small components\n\nAvoid: `var `\n\n- **Repository**: all queries go through one\n',
    },
    { enforcement: { requirePatternCitation: true }, browserTesting: { enabled: false } },
  );
  // Work that is committed on a branch is still part of the change.
  project.git('switch', '-q', '-c', 'cart');
  project.write({
    'src/Cart.tsx': 'export const Cart = () => <p />;\n',
    'src/db.py': '# Pattern: Repositry\n',
  });
  project.commit();
  project.edit('src/Old.tsx', 'var before;\n', 'var before;\nvar after;\n');
  expect((await project.done(['TASK-1'])).exitCode).toBe(1);
  expect(project.lastFailure().errors).toEqual({
    appMapUpdate: expect.stringMatching(/1 new component.*\nsrc\/Cart\.tsx:1 Cart$/),
    requestLogEntry: expect.stringContaining('Add an entry for TASK-1'),
    patterns: expect.stringMatching(
      /Cart\.tsx cites no pattern.*\n.*db\.py cites "Repositry".*Did you mean "Repository"/,
    ),
  });

  project.write({ [state('app-map')]: '- `Cart`\n', [state('request-log')]: '### TASK-1: Cart\n' });
  project.edit('src/Cart.tsx', 'export', '// Pattern: small components\nexport');
  project.edit('src/db.py', 'Repositry', 'Repository');
  const passed = await project.done(['TASK-1']);
  expect(statuses(passed)).toMatchObject({
    appMapUpdate: 'pass',
    requestLogEntry: 'pass',
    patterns: 'pass',
  });
  expect(check(passed, 'patterns').warnings).toEqual([
    expect.stringMatching(/^src\/Old\.tsx:3 has `var `/),
  ]);
  expect(passed.exitCode).toBe(0);
});

const HISTORY = {
  'tasks.md': taskList({
    '[x] T-1: One': ['Create file one.txt', 'It reads well'],
    '[x] T-2: Two': ['Create file two.txt'],
    '[x] T-3: Only a judge can tell': ['It is fast'],
    '[ ] T-4: Open': ['Create file tool.cjs'],
  }),
  'one.txt': '1',
  'two.txt': '2',
};

test('a regression warns, blocks or is fixed, as the settings say', async () => {
  const project = await gateProject(['tests'], HISTORY);
  fs.rmSync(project.path('two.txt'));
  const under = (regressionTesting) => {
    project.configure({ regressionTesting });
    project.git('commit', '-qm', 'settings', 'cabinet-verify.config.json');
    return project.done(['T-4']);
  };
  const blocked = await under({ onFailure: 'block' });
  expect(blocked).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/2 of 2 completed tasks, seed \d+/),
  });
  expect(project.lastFailure().errors).toEqual({
    regression: expect.stringMatching(/^T-2.*\n.*two\.txt does not exist/),
  });
  expect(blocked.rows).toContainEqual(
    expect.objectContaining({
      verdict: 'auto:fail',
      data: expect.objectContaining({ regressedTaskId: 'T-2' }),
    }),
  );
  expect(await under({ onFailure: 'warn' })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Warnings from: regression'),
  });
  expect(
    statuses(await under({ onFailure: 'block', runOnTaskComplete: false })),
  ).not.toHaveProperty('regression');
  expect((await under({ onFailure: 'fix', fixCommand: tool('useless') })).exitCode).toBe(1);

  project.ran();
  const fixed = await under({ onFailure: 'fix', fixCommand: 'git checkout two.txt' });
  expect(fixed).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('after the fix') });
  expect(project.ran()).toEqual(['tests', 'tests']);
});

test('`regression` repeats a sample from its seed, and --all finds every one', async () => {
  const project = await gateProject([], HISTORY, { regressionTesting: { sampleSize: 1 } });
  const sampled = await project.cli(['regression', '--json']);
  expect(sampled).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining(`1 of 2 completed tasks, seed ${sampled.json.seed}`),
  });
  expect(
    (await project.cli(['regression', '--json', '--seed', String(sampled.json.seed)])).json,
  ).toEqual(sampled.json);
  fs.rmSync(project.path('two.txt'));
  expect((await project.cli(['regression', '--all', '--json'])).json).toMatchObject({
    exitCode: 1,
    checks: [
      { status: 'pass', detail: expect.stringContaining('1 not checked') },
      { status: 'fail' },
    ],
  });
  fs.rmSync(project.path('tasks.md'));
  expect((await project.cli(['regression', '--all'])).exitCode).toBe(3);
});

test('browserTesting can turn the walkthroughs off, and sets how they run', async () => {
  const flow = (heading) =>
    `steps:\n  - navigate: /\n  - assert: { selector: h1, contains: ${heading} }\n`;
  const project = await gateProject(
    ['tests'],
    { 'flows/home page.yaml': flow('Welcome') },
    { app: true, browserTesting: { autoRun: false } },
  );
  project.write({ 'src/widgets.tsx': 'export const Greeting = () => <h1 />;\n' });
  expect(check(await project.done(), 'browser')).toMatchObject({
    status: 'skipped',
    output: "To run them: cabinet-verify run 'flows/home page.yaml'",
  });
  expect(project.requests).toEqual([]);

  project.configure({
    browserTesting: { baseUrl: project.url, screenshotOnFailure: false, timeout: 4000 },
  });
  project.write({ 'flows/billing.yaml': flow('Nowhere') });
  const failed = await project.done([], { env: { CABINET_VERIFY_DEV_URL: '' } });
  expect(failed.exitCode).toBe(1);
  expect(failed.rows.filter((row) => row.topic === 'walkthrough')).toMatchObject([
    {
      scenarioFile: 'flows/billing.yaml',
      verdict: 'auto:fail',
      screenshotPath: null,
      // The browser is given four fifths of the step's time, and either limit may strike first.
      notes: expect.stringMatching(/3200ms|4 s/),
    },
    { scenarioFile: 'flows/home page.yaml', verdict: 'auto:pass' },
  ]);
});

test('a secret or an injection in changed code blocks, and the secret is shown nowhere', async () => {
  const secret = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  const project = await gateProject(['tests', 'review'], {
    'old.js': `const token = '${secret}';\n`,
  });
  project.write({
    'new.js': `\nconst token = '${secret}';\n`,
    'db.js': [
      'export const find = (db, req) => db.query(`SELECT * FROM users WHERE id = $',
      '{req.query.id}`);\n',
    ].join(''),
  });
  const blocked = await project.done();
  expect(blocked.exitCode).toBe(1);
  expect(project.lastFailure().errors.security).toMatch(/new\.js:2 (high|critical) /);
  expect(project.lastFailure().errors.security).toContain('db.js:1 high sql-injection');
  expect(JSON.stringify([blocked.output, blocked.rows, project.lastFailure()])).not.toMatch(
    new RegExp(`${secret}|old\\.js`),
  );

  project.configure({ security: { blockOnHigh: false, checkPatterns: { npmAudit: false } } });
  project.git('commit', '-qm', 'settings', 'cabinet-verify.config.json');
  const warned = await project.done([], { answers: ['P'] });
  expect([warned.exitCode, statuses(warned).security]).toEqual([0, 'warn']);
  expect(fs.readFileSync(warned.questions[0].files[0].path, 'utf8')).toContain(
    "+const token = '[redacted]';",
  );
});

test('npm audit blocks on a high advisory, and claims nothing when the registry fails', async () => {
  const project = await gateProject(['tests'], PACKAGE_FILES, { security: {} });
  const registry = await mockRegistry(project);
  registry.severity = 'high';
  expect(check(await project.done(), 'security')).toMatchObject({
    status: 'fail',
    output: expect.stringContaining('Pads too far'),
  });
  registry.severity = undefined;
  expect(check(await project.done(), 'security')).toMatchObject({
    status: 'pass',
    detail: expect.stringContaining('dependencies audited'),
  });
  registry.isDown = true;
  const unaudited = await project.done();
  expect(unaudited.exitCode).toBe(0);
  expect(check(unaudited, 'security')).toMatchObject({
    status: 'skipped',
    warnings: [],
  });
});
