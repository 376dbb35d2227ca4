import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readConfig } from '../../src/config/settings.js';
import { readCatalog } from '../../src/scenarios/catalog.js';
import { readChecklist } from '../../src/scenarios/checklist.js';
import { listFlows } from '../../src/scenarios/flows/files.js';
import { CLAIMS, NARROWINGS, TARGETS } from '../../src/scenarios/flows/grammar.js';
import { ACTIONS, STEPS, VERBS } from '../../src/scenarios/flows/verbs/index.js';
import { select } from '../../src/scenarios/selection.js';
import { cleanEnv, REPO, start } from '../support/command.js';
import { feature, projectWith, steps } from '../support/project.js';
import { compile, flow, problemsOf, SIGN_IN } from './support.js';

const readOwn = (file) => fs.readFileSync(path.join(REPO, file), 'utf8');

test.each(
  Object.entries({
    'a BOM': (text) => `\ufeff${text}`,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'UTF-16 and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'Windows-1252': (text) => Buffer.from(text, 'latin1'),
    'trailing spaces': (text) => text.replaceAll('\n', ' \t \n'),
    'no last line end': (text) => text.trimEnd(),
  }),
)('flows, features, config and checklists saved with %s read like clean ones', async (_, save) => {
  const files = {
    'flows/a.yml': `${SIGN_IN}  - include: _b.json\n  - ask: Déjà vu?\n`,
    'flows/_b.json': JSON.stringify(
      { steps: [{ action: 'click', selector: 'text=Café' }] },
      null,
      '\t',
    ),
    'features/a.feature': feature({
      Café: ['When I click "é"', 'Then ask the human "1.01 ça va?"'],
    }),
    'cabinet-verify.config.json': '{\n  "evidence": { "mask": [".heure-été"] }\n}\n',
    'phone.md': '## 1.01 Le café\nDo: look\n',
  };
  const read = async (change) => {
    const saved = Object.entries(files).map(([file, text]) => [file, change(text)]);
    const { dir } = await projectWith(Object.fromEntries(saved), { app: false });
    return [
      readCatalog(dir).scenarios.map(({ gherkin, ...rest }) => rest),
      readConfig(dir),
      readChecklist(dir, 'phone.md'),
    ];
  };
  const clean = await read(String);
  expect(clean[0]).toHaveLength(2);
  expect(await read(save)).toEqual(clean);
});

test('a step or heading that Gherkin would drop as description is refused; prose is not', async () => {
  const check = 'check "1.01 listed"';
  const project = await projectWith(
    {
      'features/a.feature': `Feature: A\n  Scenario: A\n    then ${check}\n    When I go back\n`,
      'features/b.feature': 'Feature: B\n\n  scenario : B\n    When I do my own thing\n',
      'features/c.feature':
        'Feature: C\n  Rule: C\n    Background:\n      When\u00a0I navigate to "/"\n',
      'features/d.feature': `Feature: D\n  Then ${check}\n`,
      'features/e.feature': `Feature: E\n  Scenario: E\n    When I go back\n    Then\u00a0${check}\n`,
      'features/prose.feature': `Feature: E\n  When people shop, they pay.\n  Scenario: E\n    and so on\n    Then ${check}\n`,
    },
    { app: false },
  );
  const { exitCode, stderr } = await project.cli(['list']);
  expect(exitCode).toBe(2);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/^features.a.feature:3 .* never run. Write "Then" in that letter case/),
    expect.stringMatching(/^features.b.feature:3 .* Write "Scenario:"/),
    expect.stringMatching(/^features.c.feature:4 .* no-break space follows "When"/),
    expect.stringMatching(/^features.d.feature:2 .* Put a "Scenario:" line above it/),
    expect.stringMatching(
      /^features.e.feature:4 not valid Gherkin.* A no-break space follows its first word/,
    ),
  ]);
});

test("a run refuses a project's own step that Gherkin would drop, in any language, and leaves prose alone", async () => {
  const project = await projectWith({
    'features/a.feature': `Feature: A
      Background:
        given I buy 1 items
      Scenario Outline: A
        when people shop, they pay
        WHEN I buy <count> items
        When I buy 3 items
        Examples:
          | count |
          | 4     |
          | 5     |`,
    'features/b.feature': `# language: fr
      Fonctionnalité: B
      Scénario: B
        étant donné que I buy 6 items
        When I buy 7 items
        Quand I buy 8 items`,
    'steps/a.mjs': steps(
      `When('I buy {int} items', (count) => fs.appendFileSync('bought', String(count)));`,
    ),
  });
  const refused = await project.run();
  expect([refused.exitCode, project.has('bought')]).toEqual([2, false]);
  expect(refused.stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/^features.a.feature:3 .* never run. Write "Given" in that letter case/),
    expect.stringMatching(/^features.a.feature:6 .* Write "When" in that letter case/),
    expect.stringMatching(/^features.b.feature:4 .* Write "Étant donné que" in that letter case/),
    expect.stringMatching(
      /^features.b.feature:5 .* "When" is no keyword in this file's language, "fr"/,
    ),
  ]);

  project.edit('features/a.feature', 'given', 'Given');
  project.edit('features/a.feature', 'WHEN', 'When');
  expect((await project.run({ args: ['features/a.feature'] })).exitCode).toBe(0);
  expect(project.read('bought')).toBe('143153');
});

test('a checklist gives the same checks however its accents and headings are typed', async () => {
  const checksOf = async (markdown) => {
    const walk = feature({ Phone: ['Then the human walks through the checklist "phone.md"'] });
    const project = await projectWith(
      { 'features/a.feature': walk, 'phone.md': markdown },
      { app: false },
    );
    return (await project.cli(['list', '--json'])).json[0].checks;
  };
  const clean = await checksOf('## 1 Café\n## 2 Tea\n');
  expect(clean).toHaveLength(2);
  expect(await checksOf('## 1 Cafe\u0301\n##2 Tea\n')).toEqual(clean);
});

test('a config key that is missing or empty is named in plain words', async () => {
  const config = { webServer: {}, healthEndpoint: '' };
  const { dir } = await projectWith({ 'cabinet-verify.config.json': config }, { app: false });
  expect(() => readConfig(dir)).toThrow(
    /healthEndpoint: expected text that is not empty[\s\S]*command: this key is required/,
  );
});

test('flows are found by name, path, folder and line; fragments and other YAML are not', async () => {
  const { dir } = await projectWith(
    {
      'flows/login.yaml': `components: [LoginForm]\nrelatedTasks: TASK-1, TASK-2\n${SIGN_IN}`,
      'flows/admin/cart.yaml': flow('reload'),
      'flows/shop/cart.yaml': `examples:\n  - n: 1\n  - n: 2\n${flow('reload')}`,
      'flows/_part.yaml': flow('reload'),
      'flows/_data/users.json': '[]',
      'compose.yaml': 'services: {}',
    },
    { app: false },
  );
  const found = (...paths) =>
    select({ paths }, dir, dir).scenarios.map(({ file, line }) => `${file}:${line}`);
  for (const name of ['login', 'LOGIN', 'login.yaml', 'Sign in', 'sign-in', 'login:6'])
    expect(found(name)).toEqual(['flows/login.yaml:3']);
  expect(found('shop/cart:3')).toEqual(['flows/shop/cart.yaml:3']);
  for (const all of [[], ['.'], ['flows']]) expect(found(...all)).toHaveLength(4);
  expect(found('flows/*.yaml')).toEqual(found('flows/_part.yaml', 'flows/login.yaml'));
  expect(found('flows/_part.yaml')).toHaveLength(1);
  expect(() => found('cart')).toThrow(
    '"cart" could be flows/admin/cart.yaml or flows/shop/cart.yaml.',
  );
  expect(() => found('logni')).toThrow('Nothing matched: there is no logni. Did you mean "login"?');
  expect(listFlows(dir)[1]).toEqual({
    file: 'flows/login.yaml',
    name: 'Sign in',
    tags: ['@free'],
    components: ['LoginForm'],
    relatedTasks: ['TASK-1', 'TASK-2'],
  });
});

test('flow compile prints Gherkin, which has the same checks when it is saved as a feature', async () => {
  const project = await projectWith(
    { 'flows/login.yaml': SIGN_IN, 'flows/big.yaml': `# ${'x'.repeat(5 * 1024 * 1024)}` },
    { app: false },
  );
  const printed = await project.cli(['flow', 'compile', 'flows/login.yaml']);
  expect(printed).toMatchObject({ exitCode: 0, stdout: compile(SIGN_IN).text });
  project.write({ 'features/login.feature': printed.stdout });
  const [asFeature, asFlow] = (await project.cli(['list', 'features', 'login', '--json'])).json;
  expect(asFeature.checks).toHaveLength(1);
  expect(asFeature.checks).toEqual(asFlow.checks);
  expect(await project.cli(['flow', 'compile', 'big'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('limit of 5 MB'),
  });
  expect((await project.cli(['flow', 'compile', 'features/login.feature'])).exitCode).toBe(2);
});

test('the committed JSON Schemas are current', async () => {
  const args = ['--import', 'tsx', 'scripts/write-schemas.ts', '--check'];
  const { exitCode, stderr } = await start(process.execPath, args, { cwd: REPO, env: cleanEnv() })
    .done;
  expect(exitCode, stderr).toBe(0);
});

test('editors accept what the documentation shows, and flag mistakes', () => {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const [fitsFlow, fitsConfig] = ['flow', 'config'].map((name) =>
    ajv.compile(JSON.parse(readOwn(`schemas/${name}.schema.json`))),
  );
  const documented = [...readOwn('docs/flows.md').matchAll(/```(?:yaml|json)\n(.*?)```/gs)].map(
    ([, text]) => text,
  );
  const inMessages = Object.values(VERBS).flatMap(({ example }) =>
    example.split(', or ').map((step) => flow(step.replace(/^- /, ''))),
  );
  expect(documented.length).toBeGreaterThan(3);
  for (const text of [...documented, ...inMessages, readOwn('flows/search.yaml')]) {
    expect(fitsFlow(parse(text)), text).toBe(true);
    expect(problemsOf(text).filter((problem) => !problem.includes('include: there is no'))).toEqual(
      [],
    );
  }
  for (const step of [
    'clik: a',
    'click: [a, b]',
    'click:',
    'fill: a',
    'fill: { label: a }',
    'click: { role: buton }',
    'timeout: 5',
  ])
    expect(fitsFlow(parse(flow(step))), step).toBe(false);
  expect(fitsConfig(JSON.parse(readOwn('cabinet-verify.config.json')))).toBe(true);
  expect(fitsConfig({ baseURL: 'http://localhost:3000' })).toBe(false);
});

test('the documentation lists every verb and wording', () => {
  for (const verb of Object.keys(VERBS)) expect(readOwn('docs/flows.md')).toContain(`\`${verb}\``);
  for (const wording of [
    ACTIONS,
    CLAIMS,
    TARGETS,
    NARROWINGS,
    ...Object.values(STEPS).map(({ options }) => options),
  ].flatMap(Object.values))
    expect(readOwn('docs/steps.md')).toContain(`\`${wording}\``);
});
