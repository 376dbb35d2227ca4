import { expect, test } from 'vitest';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';
import { SIGN_IN_SITE, WORKBENCH } from './site.js';
import { flow, SIGN_IN } from './support.js';

test('a flow is run by name, judged once, and asked again only when its steps change', async () => {
  const files = {
    ...SIGN_IN_SITE,
    'flows/login.yaml': `${SIGN_IN}  - ask: Is the greeting friendly?\n`,
    'flows/other.yaml': flow('reload'),
  };
  const project = await projectWith(files, { config: { skipFreshPasses: true } });
  const first = await project.run({ args: ['login'], answers: ['P'] });
  expect(first.exitCode).toBe(0);
  expect(first.rows).toMatchObject([
    {
      checkId: 'greeting-contains',
      verdict: 'auto:pass',
      scenarioFile: 'flows/login.yaml',
      line: 9,
    },
    {
      checkId: 'is-the-greeting-friendly',
      verdict: 'human:P',
      description: 'Is the greeting friendly?',
      line: 12,
    },
  ]);
  expect(first.output + project.read(project.ledgers()[0])).not.toMatch(/\.feature|\u2060/);

  project.edit(
    'flows/login.yaml',
    '- click: "#submit"',
    "# send it\n  - Click: '#submit'\n    description: the button",
  );
  const second = await project.run({ args: ['flows/login.yaml'] });
  expect(second.rows[1]).toMatchObject({ by: 'reuse', line: 14 });

  project.edit('flows/login.yaml', '.dashboard', 'main');
  const third = await project.run({ args: ['sign in'], answers: ['I too curt'] });
  expect(third.exitCode).toBe(1);
  expect(await project.labels()).toEqual(['has-issues', 'unverdicted']);
});

test('every verb does its work, and every kind of assert holds when it should', async () => {
  const project = await projectWith({
    'site/index.html': WORKBENCH,
    'site/next.html': '<title>Next</title>',
    'site/list.csv': 'a,b',
    'fixtures/café.txt': 'uploaded',
    'flows/all.yaml': String.raw`
steps:
  - signIn: guest
  - assert: { selector: "#fee", contains: "Fee (net) $4.50", matches: '\$\d\.\d\d$', title: Bench (1) }
  - fill: { label: Note, value: "say \"hi\" \\ it's\nWhen I go back | <x>" }
  - assert: { label: Note, value: "say \"hi\" \\ it's\nWhen I go back | <x>" }
  - fill: { placeholder: Code, value: 00420 }
  - assert: { placeholder: Code, value: "00420", enabled: true }
  - press: { placeholder: Code, key: enter }
  - press: esc
  - select: { label: Shelf, value: [Baking, Drinks] }
  - check: { label: Gift }
  - uncheck: "#news"
  - assert: { selector: "#gift", checked: true }
  - assert: { selector: "#news", checked: false }
  - click: { role: button, name: Save, exact: true }
  - doubleClick: { testId: row }
  - assert: { text: Tip, visible: false, exists: true }
  - hover: "#help"
  - assert: { text: Tip }
  - click: "#load"
  - waitFor: { selector: "#spin", state: hidden }
  - assert: { selector: "#spin", exists: false }
  - upload: { role: button, name: Attach, file: café.txt }
  - assert: { selector: "#log", equals: "Enter;Escape;b,Drinks;save;double;loaded;uploaded;" }
  - upload: { selector: "#file", file: site/list.csv }
  - assert: { contains: "uploaded;a,b;" }
  - waitFor: li
  - assert: { selector: li, count: 3, visible: true }
  - assert: { selector: "#locked", enabled: false, attribute: disabled }
  - assert: { text: Next, attribute: rel, equals: next page, contains: page, matches: ^next }
  - viewport: 500x400
  - assert: { selector: "#width", equals: 500 }
  - scroll: footer
  - assert: { selector: "#place", equals: down }
  - scroll: top
  - assert: { selector: "#place", equals: top }
  - scroll: bottom
  - assert: { selector: "#place", equals: down }
  - download: { text: Export }
  - screenshot: The bench
  - click: { text: Next }
  - waitFor: { url: /next?from=bench }
  - assert: { url: { contains: "?from", matches: bench$ }, title: { contains: Ne, matches: t$ } }
  - reload
  - back
  - assert: { url: / }
  - ask: { id: fee, question: Clear?, selector: "#fee", timeout: 20s }
`,
  });
  const run = await project.run({ answers: ['P'] });
  expect(run.exitCode, run.output).toBe(0);
  expect(run.rows.filter((row) => row.verdict === 'auto:pass')).toHaveLength(19);
  expect(run.rows.at(-1).evidence.selector).toBe('#fee');
  expect(project.requests.filter((path) => path === '/next')).toHaveLength(2);
  expect(project.read(`downloads/${run.rows[0].runId}/list.csv`)).toBe('a,b');
  expect(project.list('screenshots')).toContainEqual(expect.stringMatching(/^the-bench-\w+\.png$/));
});

test('every kind of assert fails when it should, at its own line', async () => {
  const untrue = [
    'selector: "#near", contains: "Fee (net) $4.50"',
    'selector: "#fee", equals: Fee',
    'selector: "#fee", matches: ^4',
    'contains: Unseen',
    'selector: "#tip", visible: true',
    'selector: li, visible: false',
    'selector: nav, exists: true',
    'selector: "#tip", exists: false',
    'selector: li, count: 2',
    'selector: li, contains: one',
    'selector: "#gift", checked: true',
    'selector: "#news", checked: false',
    'selector: "#locked", enabled: true',
    'selector: "#gift", enabled: false',
    'label: Note, value: x',
    'text: Next, attribute: target',
    'text: Next, attribute: { name: rel, value: next }',
    'text: Next, attribute: rel, contains: n.xt',
    'text: Next, attribute: rel, matches: ^page',
    'url: /next',
    'url: { contains: h..p }',
    'url: { matches: next }',
    'title: Bench',
    'title: { contains: Bench 1 }',
    'selector: "#fee", visible: true, title: { matches: ^1 }',
  ];
  const flows = untrue.map((claim, at) => [
    `flows/${at}.yaml`,
    flow('navigate: /', `assert: { ${claim}, timeout: 100 }`),
  ]);
  const project = await projectWith({ 'site/index.html': WORKBENCH, ...Object.fromEntries(flows) });
  const run = await project.run();
  expect(run.exitCode).toBe(1);
  expect(run.rows).toMatchObject(
    untrue.map(() => ({
      verdict: 'auto:fail',
      line: 3,
      notes: expect.stringMatching(/expect\(|is still visible/),
    })),
  );
  expect(run.output).toContain('at flows/0.yaml:3');
  expect(run.output).toContain('Several elements match.');
});

test("a project's own steps keep their meaning in features, and flows keep theirs, in parallel too", async () => {
  const project = await projectWith({
    ...SIGN_IN_SITE,
    'flows/login.yaml': `${SIGN_IN}  - ask: Fine?\n`,
    'features/own.feature': feature({
      Own: ['When I navigate to "there"', 'And I click "that"'],
      Library: [
        'When I open "/login?from=${ORIGIN}"',
        "And I fill the textbox with 'bo'",
        'And I press "Enter"',
        'Then verify "1.01 greeted" that ".greeting" contains "Hello, bo" within 20000 ms',
      ],
    }),
    'steps/own.mjs': steps(`
      const log = (text) => fs.appendFileSync('own.log', text + ';');
      When('I click {string}', (name) => log(name));
      When('I navigate to {string}', (name) => log(name));
      When(/^I wait for (.*)$/, (name) => log(name));
      When(/I wait/, () => log('ambiguous'));
      Then(/^ask the human/, () => log('not asked'));`),
  });
  const run = await project.run({
    args: ['--workers', '2'],
    env: { ORIGIN: 'mail' },
    answers: ['P'],
  });
  expect(run.exitCode, run.output).toBe(0);
  expect(project.read('own.log')).toBe('there;that;');
  expect(run.rows.map((row) => row.checkId).sort()).toEqual(['1.01', 'fine', 'greeting-contains']);
});

test('variables are read at run time, and what they hold stays out of every record', async () => {
  const project = await projectWith({
    'site/index.html': WORKBENCH,
    '.env.local': 'SHOP_PASSWORD=hunter-two\nWORD=plainly-named',
    // Playwright repeats the value only once it has found the field, so this leaves time for that.
    'flows/_type.yaml': flow(
      'navigate: /',
      '{ fill: { selector: "#locked", value: "${text}" }, id: typing, timeout: 5000 }',
    ),
    'flows/a.yaml': `examples:\n  - word: "\${SHOP_PASSWORD}"\n  - word: 'a "|\\'\n${flow(
      'navigate: /',
      'fill: { label: Note, value: <word> }',
      'assert: { label: Note, value: "${word}" }',
      'assert: { label: Note, value: other, timeout: 300 }',
    )}`,
    'flows/b.yaml': flow('reload', 'include: { flow: _type, with: { text: "${WORD}" } }'),
  });
  const run = await project.run();
  expect(run.rows).toMatchObject([
    { verdict: 'auto:pass' },
    { verdict: 'auto:fail', notes: expect.stringContaining('Received: "[redacted]"') },
    { verdict: 'auto:pass' },
    { verdict: 'auto:fail', notes: expect.stringContaining(String.raw`Received: "a \"|\\"`) },
    {
      checkId: 'typing',
      scenarioFile: 'flows/b.yaml',
      line: 3,
      notes: expect.stringMatching(/^In flows\/_type.yaml:3:.*fill\("\[redacted\]"\)/s),
    },
  ]);
  const compiled = project
    .list('.verify-state/compiled')
    .flatMap((folder) =>
      project
        .list(`.verify-state/compiled/${folder}`)
        .map((file) => `.verify-state/compiled/${folder}/${file}`),
    );
  expect(compiled).toHaveLength(2);
  const written = [...compiled, ...project.ledgers(), '.verify-progress.jsonl'].map((file) =>
    project.read(file),
  );
  expect(run.output + written.join()).not.toMatch(/hunter-two|plainly-named/);
  const listed = await project.cli(['list', 'a', '--json'], { env: { SHOP_PASSWORD: 'another' } });
  expect(listed.json[0].checks[0].pathHash).toBe(run.rows[0].pathHash);
});

test('what a flow lacks is reported with file and line, before a browser starts', async () => {
  const project = await projectWith({
    'flows/_part.yaml': flow('navigate: "/${page}"'),
    'flows/a.yaml': `examples: [{ n: few, word: "" }]\n${flow(
      'fill: { label: Coupon, value: "${COUPON}" }',
      'upload: { selector: input, file: lost.png }',
      'include: _part',
      'assert: { selector: li, count: <n> }',
      'assert: { contains: <word> }',
    )}`,
  });
  const env = { CABINET_VERIFY_BROWSER_PATH: project.path('no-browser') };
  const run = await project.run({ env });
  expect(run.exitCode).toBe(2);
  for (const problem of [
    'flows/a.yaml:3 the variable COUPON is not set.',
    'flows/a.yaml:4 there is no file lost.png to upload.',
    'flows/_part.yaml:2 the variable page is not set.',
    'flows/a.yaml:6 a count, width or height must be a whole number',
    'flows/a.yaml:7 this check looks for empty text',
  ])
    expect(run.stderr).toContain(problem);

  project.write({
    'flows/a.yaml': `name: A\n\n${flow('reload', 'reload', 'click: [a, b]')}`,
    'flows/b.yml': flow('click: #submit'),
  });
  const broken = await project.run({ env });
  expect(broken.exitCode).toBe(2);
  expect(broken.stderr).toMatch(
    /^flows\/a.yaml:6:5 click selector: expected a selector.*\nflows\/b.yml:2:12 .*Quote the selector/s,
  );
  expect(project.ledgers()).toEqual([]);
});

test("the configured base URL wins over a flow's own, which serves when there is none", async () => {
  const other = await projectWith({ 'site/index.html': '<h1>Own</h1>' });
  const project = await projectWith({
    'flows/a.yaml': `baseUrl: \${OWN_URL}/\n${flow('navigate: /', 'assert: { selector: h1, equals: "${HEADING}", url: / }')}`,
  });
  const unconfigured = { CABINET_VERIFY_DEV_URL: '' };
  expect((await project.run({ env: { HEADING: 'Welcome' } })).exitCode).toBe(0);
  expect(other.requests).toEqual([]);
  expect(
    (await project.run({ env: { ...unconfigured, HEADING: 'Own', OWN_URL: other.url } })).exitCode,
  ).toBe(0);
  const unset = await project.run({ env: { ...unconfigured, HEADING: 'Own' } });
  expect(unset).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('flows/a.yaml: baseUrl: the variable OWN_URL is not set'),
  });
});

test("from e2e/, a bare run takes features, flows and the repository's JSON flows together", async () => {
  const project = await projectWith(
    {
      ...SIGN_IN_SITE,
      'e2e/cabinet-verify.config.json': {},
      'e2e/features/home.feature': feature({
        Home: ['When I navigate to "/"', 'Then ask the human "1.01 fine?"'],
      }),
      'e2e/flows/é [1]/login.YML': SIGN_IN,
      '.workflow/tests/flows/old.json': {
        name: 'Old',
        baseUrl: 'http://localhost:3000',
        tags: ['#smoke'],
        steps: [
          { action: 'navigate', url: '/login' },
          { action: 'type', selector: '#email', value: 'bo' },
          { action: 'click', selector: '#submit' },
          { action: 'wait', selector: '.dashboard', timeout: 20_000 },
          { action: 'verify', selector: '.greeting', contains: 'Hello, bo' },
          { action: 'screenshot', name: 'home' },
        ],
      },
    },
    { git: true },
  );
  const run = await project.run({
    args: ['--tags', '@free and not @manual'],
    cwd: 'e2e',
    env: SMOKE,
  });
  expect(run.exitCode, run.output).toBe(0);
  const rows = project.rows(
    project
      .list('e2e/reports')
      .filter((file) => file.endsWith('.jsonl'))
      .map((file) => `e2e/reports/${file}`),
  );
  expect(rows.map((row) => row.scenarioFile)).toEqual([
    'features/home.feature',
    'flows/é [1]/login.YML',
    '../.workflow/tests/flows/old.json',
  ]);
  expect((await project.cli(['list', 'old', '--json'], { cwd: 'e2e' })).json).toMatchObject([
    { tags: ['@free', '@smoke'] },
  ]);
});

test("a step's timeout outlasts stepTimeoutMs, and nothing passes on a page that was never opened", async () => {
  const project = await projectWith(
    {
      'site/index.html': '<script>setTimeout(() => document.write("<h1>Late</h1>"), 1500)</script>',
      'flows/a.yaml': flow('{ navigate: /, timeout: 60s }', '{ assert: h1, timeout: 60s }'),
      'flows/b.yaml': flow('assert: { selector: .error, exists: false, timeout: 60s }'),
    },
    { config: { stepTimeoutMs: 1000 } },
  );
  expect((await project.run()).rows).toMatchObject([
    { verdict: 'auto:pass' },
    { verdict: 'auto:fail', notes: expect.stringContaining('No page is open yet') },
  ]);
});
