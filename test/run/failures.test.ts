import fs from 'node:fs';
import { expect, test } from 'vitest';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';

const visit = 'When I navigate to "/"';

test('a plain step that throws fails the run in every view, and --failed runs just that scenario', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      Breaks: [
        visit,
        'When the button breaks',
        'Then check "1.01 ok" holds',
        'And ask the human "1.02 right?"',
      ],
      Holds: [visit, 'Then check "1.01 ok" holds'],
    }),
    'steps/a.mjs': steps(`cv.registerCheck('1.01 ok', () => {});
      When('the button breaks', () => { if (!process.env.MENDED) throw new Error('button <b> not found'); });`),
  });
  const run = await project.run({ args: ['--format', 'junit:out/junit.xml'] });
  expect(run.exitCode).toBe(1);
  expect(run.rows).toMatchObject([
    { verdict: 'auto:fail', by: 'auto', notes: 'button <b> not found', line: 6, role: 'unknown' },
    { verdict: 'auto:pass', checkId: '1.01', scenarioTitle: 'Holds' },
  ]);
  expect(fs.readFileSync(run.rows[0].screenshotPath).subarray(1, 4).toString()).toBe('PNG');
  expect(run.stderr).toContain('not reached: 1.01, 1.02');
  expect(run.stderr).toContain('Checks     4: 1 passed automatically, 1 failed, 2 not reached');

  const [ledger] = project.ledgers();
  const lines = project.readLines(ledger);
  expect(lines[0]).toMatchObject({
    kind: 'run-start',
    gitSha: 'unknown',
    runId: expect.stringMatching(/^run-[\dT-]+Z-\w+$/),
  });
  expect(lines.find((line) => line.kind === 'scenario-end')).toMatchObject({
    result: 'failed',
    notReached: ['1.01', '1.02'],
  });
  expect(lines.at(-1)).toMatchObject({ kind: 'run-end', exitCode: 1 });
  expect(project.readJson(ledger.replace('.jsonl', '.summary.json'))).toMatchObject({
    total: 2,
    passed: 1,
    failed: 1,
    humanVerdicts: 0,
    rows: run.rows,
  });
  expect(project.readJson('.last-verify-run')).toMatchObject({
    exitCode: 1,
    scenarios: { passed: 1, failed: 1, skipped: 0 },
  });
  expect(project.readLines('.verify-progress.jsonl')).toMatchObject([
    { event: 'scenario-start', name: 'Breaks', file: 'features/a.feature' },
    { event: 'check-fail', error: 'button <b> not found' },
    { event: 'scenario-end', status: 'failed' },
    { event: 'scenario-start' },
    { event: 'check-pass', step: '1.01 ok' },
    { event: 'scenario-end', status: 'passed' },
    { event: 'run-end', passed: 1, failed: 1, total: 2 },
  ]);
  expect(project.read('out/junit.xml')).toContain('tests="2" failures="1" errors="0"');
  expect(project.read('out/junit.xml')).toContain(
    '<failure message="button &#60;b&#62; not found">',
  );

  const [breaks, holds] = (await project.status()).scenarios;
  expect([breaks.status, holds.status]).toEqual(['has-issues', 'clean']);
  expect(breaks.checks.map((check) => check.detail)).toEqual([
    'failed',
    'not reached',
    'not reached',
  ]);
  expect((await project.cli(['report', 'status', '--check'])).exitCode).toBe(1);

  const again = await project.run({ args: ['--failed'], env: { MENDED: '1' }, answers: ['P'] });
  expect(again.rows.map((row) => row.scenarioTitle)).toEqual(['Breaks', 'Breaks']);
  expect((await project.cli(['report', 'status', '--check'])).exitCode).toBe(0);
});

test('nothing that went unchecked ends green', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      Pending: ['When a step is pending'],
      'Skips half way': [visit, 'When a step skips', 'Then check "1.01 false" holds'],
      'Returns false': ['Then check "1.01 false" holds'],
      'Swallows a failure': ['When a failed check is caught'],
      Hangs: ['When a step hangs'],
      'Before breaks': [visit],
      'After breaks': [visit],
      'Skipped by a hook': [visit],
      Callback: ['When a step calls back'],
      'Forgets to await': ['When a check is not awaited'],
    }),
    'steps/a.mjs': steps(`cv.registerCheck('1.01 false', ({ page }) => page.isVisible('.absent'));
      When('a step is pending', () => 'pending');
      When('a step skips', () => 'skipped');
      When('a step calls back', (done) => { setTimeout(() => done(new Error('called back')), 1); });
      When('a check is not awaited', function () { cv.autoCheck(this, '4.01 slow', () => new Promise(() => {})); });
      When('a failed check is caught', async function () {
        await cv.autoCheck(this, '2.01 caught', () => { throw new Error('no'); }).catch(() => {});
      });
      When('a step hangs', { timeout: 50 }, async function () {
        await new Promise((resolve) => setTimeout(resolve, 300));
        await cv.autoCheck(this, '3.01 too late', () => {});
      });
      Before(({ pickle }) => { if (pickle.name === 'Before breaks') throw new Error('no seed'); });
      Before(({ pickle }) => (pickle.name === 'Skipped by a hook' ? 'skipped' : undefined));
      After(({ pickle }) => { if (pickle.name === 'After breaks') throw new Error('no clean-up'); });`),
  });
  const run = await project.run();
  const last = (await project.cli(['report', 'last', '--json'])).json;
  expect(Object.fromEntries(last.scenarios.map(({ name, result }) => [name, result]))).toEqual({
    Pending: 'failed',
    'Skips half way': 'incomplete',
    'Returns false': 'failed',
    'Swallows a failure': 'failed',
    Hangs: 'failed',
    'Before breaks': 'failed',
    'After breaks': 'failed',
    'Skipped by a hook': 'skipped',
    Callback: 'failed',
    'Forgets to await': 'failed',
  });
  expect(run.rows.map((row) => row.verdict)).toEqual(Array(8).fill('auto:fail'));
  expect(run.rows.map((row) => row.notes).join()).toMatch(
    /pending.*returned false.*timed out after 50 ms.*no seed.*no clean-up.*called back.*4.01 slow.*await/,
  );
  expect(await project.labels()).not.toContain('clean');

  const onlySkipped = await project.run({
    args: ['--name', 'by a hook', '--format', 'junit:junit.xml'],
  });
  expect(onlySkipped).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Nothing was checked'),
  });
  expect(project.read('junit.xml')).toContain('errors="1"');
});

test('a failing check that is not awaited fails its scenario, though its picture is still being taken', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ Forgets: ['When a failing check is not awaited'] }),
    'steps/a.mjs': steps(`When('a failing check is not awaited', () => {
      const page = { screenshot: () => new Promise(() => {}) };
      cv.autoCheck({ page }, '1.01 broken', () => false);
    });`),
  });
  expect(await project.run()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('1.01 broken'),
  });
});

test('a step that ends the process with 0 does not end the run green', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ Leaves: ['When a step exits'] }),
    'steps/a.mjs': steps(`When('a step exits', () => process.exit(0));`),
  });
  expect(await project.run()).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('process.exit()'),
  });
});

test('a failing BeforeAll or AfterAll hook fails the run, with no stack trace from a worker', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ A: [visit], B: [visit] }),
    'support/hooks.mjs':
      steps(`BeforeAll(() => { if (process.env.AT === 'start') throw new Error('no database'); });
      AfterAll(() => { if (process.env.AT === 'end') throw new Error('left rubbish'); });`),
  });
  const start = await project.run({ env: { AT: 'start' }, args: ['--workers', '2'] });
  expect(start).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no database') });
  expect(start.stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
  expect(await project.run({ env: { AT: 'end' } })).toMatchObject({
    exitCode: 1,
    rows: [{ checkId: 'AfterAll', notes: 'left rubbish' }],
  });
});

test('a password inside a Playwright error reaches no output', async () => {
  const password = 'hunter2 "&é';
  const project = await projectWith({
    'site/index.html':
      '<input id="p"><script>p.oninput = () => console.error("typed " + p.value)</script>',
    'features/a.feature': feature({
      A: [
        visit,
        'When I type the password',
        'Then ask the human "1.01 right?"',
        'And the password is wrong',
      ],
    }),
    '.env.local': `CABINET_VERIFY_BACK_OFFICE_PASSWORD='${password}'`,
    'steps/a.mjs': steps(`const password = process.env.CABINET_VERIFY_BACK_OFFICE_PASSWORD;
      When('I type the password', function () { return this.page.fill('#p', password); });
      When('the password is wrong', function () {
        cv.out.writeln('tried ' + encodeURIComponent(password));
        return this.page.fill('#absent', password, { timeout: 50 }).catch((error) => { throw new Error(error.message + password); });
      });`),
  });
  const run = await project.run({
    args: ['--format', 'junit:junit.xml'],
    answers: [`N it shows ${password}`],
  });
  expect(run.rows.map((row) => row.notes)).toEqual([
    'it shows [redacted]',
    expect.stringContaining('[redacted]'),
  ]);
  expect(run.stderr).toContain('browser console: typed [redacted]');
  const texts = project.list('screenshots').filter((name) => name.endsWith('.txt'));
  const files = [
    ...project.list('reports').map((name) => `reports/${name}`),
    ...texts.map((name) => `screenshots/${name}`),
    '.verify-progress.jsonl',
    'junit.xml',
  ];
  const reports = [
    await project.cli(['report', 'last']),
    await project.cli(['report', 'status', '--json']),
  ];
  expect(
    [
      run.output,
      ...reports.map((report) => report.output),
      ...files.map((file) => project.read(file)),
    ].join(),
  ).not.toContain('hunter2');
});

test('with --retry, a later I stands over an earlier P, and an I is never retried', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      'Flaky after a P': [visit, 'Then ask the human "1.01 right?"', 'And a step fails once'],
      'Only an I': [visit, 'Then ask the human "2.01 right?"'],
      'Flaky after an I': [visit, 'Then ask the human "3.01 right?"', 'And a step fails once'],
      'Just flaky': ['When a step fails once'],
    }),
    'steps/a.mjs': steps(`const seen = new Set();
      Before(function ({ pickle }) { this.first = !seen.has(pickle.name); seen.add(pickle.name); });
      When('a step fails once', function () { if (this.first) throw new Error('flaky'); });`),
  });
  const run = await project.run({
    args: ['--retry', '1'],
    answers: ['P', 'I second look', 'I', 'I'],
  });
  expect(run.exitCode).toBe(1);
  expect(
    run.rows
      .filter((row) => row.source === 'human')
      .map((row) => `${row.checkId} ${row.verdict} ${row.attempt}`),
  ).toEqual(['1.01 human:P 1', '1.01 human:I 2', '2.01 human:I 1', '3.01 human:I 1']);
  expect(run.stderr).toContain('1 scenario passed only on a retry');
  expect(await project.labels()).toEqual(['has-issues', 'has-issues', 'has-issues', 'clean']);
});

test('demo mode narrates, traces, highlights, and pauses on a failure', async () => {
  const project = await projectWith({
    'features/a.feature': feature({
      One: [visit, 'When I point at the button'],
      Two: [visit, 'When I point at the button'],
      Three: [visit],
    }),
    'steps/a.mjs': steps(`When('I point at the button', async function () {
      await this.page.evaluate(() => { const { animate } = Element.prototype;
        Element.prototype.animate = function (...args) { document.title = 'lit ' + this.tagName; return animate.apply(this, args); }; });
      await this.spotlight(this.page.getByRole('button'));
      throw new Error(await this.page.title());
    });`),
  });
  const run = await project.run({
    env: { CABINET_VERIFY_DEMO: 'true', SLOW_MO: '0' },
    answers: ['continue', 'a'],
  });
  expect(run.questions).toMatchObject([
    { kind: 'pause', choices: ['continue', 'abort'] },
    { kind: 'pause' },
  ]);
  expect(run).toMatchObject({
    exitCode: 1,
    rows: [{ notes: 'lit BUTTON' }, { notes: 'lit BUTTON' }],
  });
  expect(run.stderr).toContain('▸ When I navigate to "/"');
  expect(run.stderr).toContain('2 failed, 1 not run');
  expect(project.list('traces')[0]).toMatch(/-one\.zip$/);
});

test('escape codes in titles, notes and page text stay text', async () => {
  const project = await projectWith({
    'site/index.html': '<script>console.error("\\u001b[2Jwiped")</script>',
    'features/a.feature': feature({
      'Title \u001b[31mred': [visit, 'Then ask the human "1.01 right?"'],
    }),
  });
  const run = await project.run({
    args: ['--format', 'junit:junit.xml'],
    answers: ['I \u001b]0;title\u0007 </failure>'],
  });
  const smoke = await project.run({ env: { ...SMOKE, CABINET_VERIFY_FORWARD_CONSOLE: '0' } });
  expect(run.stderr).toContain('\\x1b[2Jwiped');
  expect(smoke.stderr).not.toContain('wiped');
  const views = [run, smoke, await project.cli(['report', 'status']), await project.cli(['list'])];
  expect(views.map((view) => view.output).join() + project.read('junit.xml')).not.toContain(
    '\u001b',
  );
  expect(project.read('junit.xml').match(/<\/failure>/g)).toHaveLength(1);
});
