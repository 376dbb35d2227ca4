import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../../scripts/trial.js';
import { preload } from '../faults/support.js';
import { cli, cloneOf, IGNORED } from '../review/support.js';
import { feature, projectWith, SMOKE, steps } from '../support/project.js';

const home = feature({ Home: ['When I navigate to "/"', 'Then ask the human "1.01 clear?"'] });
const defer = (project, ...args) => project.run({ args: ['--defer', ...args] });
const openIn = async (project) => (await cli(project, 'pending', '--json')).json.questions;
const flow = (...pages) =>
  `steps:\n${pages.map((page) => `  - navigate: /${page}\n  - ask: Is it right?\n`).join('')}`;
const pages = Object.fromEntries(
  [...'abc'].map((page) => [`site/${page}.html`, `<h1>Page ${page}</h1>`]),
);

test('a smoke run settles nothing, a sign-off outlasts a branch, and a corrected reuse shows in the headline', async () => {
  const files = {
    '.gitignore': IGNORED,
    'site/index.html': '<h1>Main</h1>',
    'features/a.feature': home,
  };
  const project = await projectWith(files, { git: true });
  const [pass] = (await project.run({ answers: ['P'] })).rows;
  await cli(project, 'signoff');
  project.commit();

  project.git('checkout', '-qb', 'redesign');
  project.write({ 'site/index.html': '<h1>Redesign</h1>' });
  project.commit();
  await defer(project);
  expect((await project.run({ env: SMOKE })).exitCode).toBe(0);
  expect(await project.labels()).toEqual(['stale']);
  expect(await openIn(project)).toHaveLength(1);
  await cli(project, 'answer', '1.01', 'P');

  project.git('checkout', '-q', 'main');
  expect((await cli(project, 'signoff', '--prune', '--json')).json).toMatchObject({
    added: [],
    removed: [],
  });
  expect(await defer(project)).toMatchObject({ exitCode: 0, rows: [{ reuses: pass.id }] });

  // Git for Windows checks text files out with other line ends.
  const clone = cloneOf(project, '-c', 'core.autocrlf=true');
  await cli(clone, 'signoff', '--prune');
  expect(clone.git('status', '--porcelain')).toBe('');

  await cli(project, 'answer', pass.questionId, 'I', 'wrong logo', '--correct');
  expect((await cli(project, 'report', 'last')).stdout).toMatch(/wrong logo.*FAILED/s);
  await cli(project, 'report', 'html');
  expect(project.read('reports/report.html')).toMatch(/<title>Failed.*wrong logo/s);

  project.git('checkout', '-q', 'redesign');
  const kill =
    "import fs from 'node:fs'; fs.renameSync = () => process.kill(process.pid, 'SIGKILL');";
  expect((await project.call(['signoff'], { env: preload(project, kill) })).signal).toBe('SIGKILL');
  expect(project.git('status', '--porcelain', '--ignored', 'signoffs')).toBe('');
  await cli(project, 'signoff');
  expect(project.list('.verify-state/staging')).toEqual([]);
});

test('verdicts follow a renamed file and an inserted question, and an I outlasts its file', async () => {
  const asks = (...names) =>
    names.flatMap((page) => [`When I navigate to "/${page}"`, 'Then ask the human "Is it right?"']);
  const files = {
    ...pages,
    '.gitignore': IGNORED,
    'flows/cart.yaml': flow('a', 'b'),
    'features/café.feature': feature({ Two: asks('a', 'b') }),
  };
  const project = await projectWith(files, { git: true });
  await project.run({
    args: ['--workers', '1'],
    answers: (question) => (question.scenario.steps.length > 2 ? 'I cut off' : 'P'),
  });
  await cli(project, 'signoff');
  project.commit();
  const issuesByCheck = async () =>
    (await project.status()).scenarios.map(({ checks }) =>
      checks.map(({ status }) => status === 'has-issues'),
    );

  project.git('mv', 'flows/cart.yaml', 'flows/basket.yaml');
  expect((await cli(project, 'signoff', '--prune', '--json')).json).toMatchObject({
    added: [],
    removed: [],
  });
  const renamed = await defer(project, 'flows/basket.yaml');
  expect(renamed.rows).toMatchObject([{ by: 'reuse' }, { why: 'last verdict was I' }]);

  project.write({
    'flows/basket.yaml': flow('a', 'c', 'b'),
    'features/café.feature': feature({ Two: asks('a', 'c', 'b') }),
  });
  const inserted = await project.run({
    answers: (question) => (question.earlier.some(({ verdict }) => verdict === 'I') ? 'S' : 'P'),
  });
  expect(inserted).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('2 earlier I verdicts still stand'),
  });
  expect(await issuesByCheck()).toEqual([
    [false, false, true],
    [false, false, true],
  ]);

  // A line that is torn inside a character must not change how the file's other lines are read.
  const [first] = project.ledgers();
  const sound = project.read(first);
  fs.appendFileSync(
    project.path(first),
    Buffer.from('{"scenarioFile":"features/café').subarray(0, -1),
  );
  fs.renameSync(project.path('signoffs'), project.path('node_modules/signoffs'));
  expect((await issuesByCheck())[0]).toEqual([false, false, true]);
  project.write({ [first]: sound });

  await defer(project);
  const [inFeature] = (await openIn(project)).filter(({ scenario }) => scenario.name === 'Two');
  await cli(project, 'answer', inFeature.id, 'P');
  fs.rmSync(project.path('flows/basket.yaml'));
  expect(await openIn(project)).toEqual([]);
  expect((await defer(project)).exitCode).toBe(0);
  const status = await cli(project, 'report', 'status', '--check');
  expect(status).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('1 scenario: 1 clean'),
  });
  const [, id] = /answer (\S+) retire/.exec(status.stdout);
  expect((await cli(project, 'answer', id, 'retire')).stderr).toContain('Say in a note');
  expect((await cli(project, 'answer', id, 'retire', 'gone', '--agent')).stderr).toContain(
    'Only a person',
  );
  expect((await cli(project, 'answer', id, 'retire', 'the basket is gone')).exitCode).toBe(0);
  expect((await cli(project, 'report', 'status', '--check')).exitCode).toBe(0);
});

test('a run says what it did not check', async () => {
  const project = await projectWith({
    'flows/lost.yaml': 'steps:\n  - navigate: /nowhere\n',
    'flows/meant.yaml':
      'steps:\n  - allow: HTTP 404\n  - navigate: /gone\n  - ask: Is the error page kind?\n',
    'site/gone.html': '',
    'features/a.feature': `${feature({ Twin: ['When I navigate to "/"'], Own: ['Then check "1.01" "total"'], Mute: ['Then ask the human "1.02 ok?" about "a"'] })}  Scenario: Twin\n    When I navigate to "/"\n`,
    'steps/a.mjs': steps(
      "Then('check {string} {string}', (a, b) => {}); Then('ask the human {string} about {string}', (a, b) => {});",
    ),
  });
  project.routes['/gone'] = (_, response) =>
    response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Not here</h1>');
  const run = await project.run({
    args: ['--format', 'junit:junit.xml'],
    answers: [{ verdict: 'S', by: 'agent' }],
  });
  expect(run.exitCode).toBe(1);
  for (const text of [
    'GET /nowhere (HTTP 404)',
    '2 scenarios have no check',
    'an agent skipped 1',
    'returned without calling askHumanVerdict',
  ])
    expect(run.stderr.replace(/\s+/g, ' ')).toContain(text);
  const { scenarios } = (await cli(project, 'report', 'last', '--json')).json;
  expect(scenarios.map(({ result }) => result)).toEqual([
    'passed',
    'passed',
    'incomplete',
    'passed',
    'failed',
    'incomplete',
  ]);
  expect(project.read('junit.xml').match(/(?<=testcase name=")Twin[^"]*/g)).toEqual([
    'Twin',
    'Twin (2)',
  ]);
});

test('a step that Gherkin would drop, and a file that is too large, are refused before anything runs', async () => {
  const project = await projectWith(
    { 'steps/a.mjs': steps("When('I add a thing', () => {}); When(/^(.*) exactly$/, (a) => {});") },
    { app: false },
  );
  const refusalOf = async (command, file, content) => {
    project.write({ [file]: content });
    const { exitCode, stderr } = await project.call([command], {
      env: { NODE_OPTIONS: '--max-old-space-size=512' },
    });
    fs.rmSync(project.path(file));
    expect(exitCode, stderr).toBe(2);
    return stderr;
  };
  const withLine = (line) => feature({ A: [line, 'When I add a thing'] });
  expect(await refusalOf('list', 'features/a.feature', withLine('Wehn I add a thing'))).toMatch(
    /a\.feature:5 .*"When"/s,
  );
  for (const line of ['I add a thing', 'Them I add a thing'])
    expect(await refusalOf('run', 'features/a.feature', withLine(line))).toContain(
      'a.feature:5 Gherkin reads',
    );
  const outline = `Feature: F\nScenario Outline: O\n${'When I add <n>\n'.repeat(200)}Examples:\n|n|\n${'|1|\n'.repeat(10_000)}`;
  expect(await refusalOf('list', 'features/a.feature', outline)).toContain(
    'past the limit of 200000 steps',
  );
  expect(
    await refusalOf('list', 'flows/a.yaml', `steps:\n${'  - click: "#a"\n'.repeat(300_000)}`),
  ).toContain('limit of 50000 steps');
  expect(
    await refusalOf('list', 'flows/a.json', `{"steps":[${'{"click":"#a"},'.repeat(300_000)}]}`),
  ).toContain('limit of 50000 steps');
});

test('a merge is incomplete beside a smoke shard, and after a rerun that could not start', async () => {
  const checklist = feature({
    A: ['Then the human walks through the checklist "list.md"'],
    B: ['When I navigate to "/"'],
  });
  const project = await projectWith(
    { '.gitignore': IGNORED, 'features/a.feature': checklist, 'list.md': '## 1 Look\n' },
    { git: true },
  );
  const merge = () => cli(project, 'report', 'merge', '.');
  await project.run({ args: ['--shard', '1/2'], env: SMOKE });
  await defer(project, '--shard', '2/2');
  expect(await merge()).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('Shard 1 of 2 was a smoke run'),
  });
  await project.run({ args: ['--shard', '1/2'], answers: ['P'] });
  expect((await merge()).exitCode).toBe(0);

  const env = { CABINET_VERIFY_DEV_URL: `http://127.0.0.1:${await freePort()}` };
  expect((await project.run({ args: ['--shard', '2/2'], env })).exitCode).toBe(2);
  expect(project.readJson('.last-verify-run').outcome).toBe('could-not-run');
  expect(await merge()).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('could not start'),
  });
  expect(project.readJson('.last-verify-run').outcome).toBe('incomplete');
  await defer(project, '--shard', '2/2');
  expect((await merge()).exitCode).toBe(0);
});

test('a variable of any name that is typed into a password field reaches no file and no output', async () => {
  const secrets = {
    DOOR: `Xq7vK2m's "odd" & Zr9wT4p`,
    GATE: 'Hn3bV8cQ-Jd5sY1e',
    LOCK: 'Wm6tR0gU-Fk2aP9x',
  };
  const project = await projectWith(
    {
      '.gitignore': IGNORED,
      'site/index.html':
        '<form action="/in"><label>Word <input type="password" name="w"></label><button>Go</button></form><input id="off" type="password" disabled>',
      'site/in.html': `<p id="echo"></p><script>const word = new URLSearchParams(location.search).get('w');
        echo.append(word, ' Basic ', btoa('ana:' + word), ' ', word.slice(0, 12), '…'); echo.hidden = location.hash !== '';
        console.error('sent ' + location.href)</script>`,
      'flows/a.yaml': `steps:\n  - navigate: /\n  - type: { selector: "[name=w]", value: "\${DOOR}" }\n  - ask: Is the form right?\n  - click: button\n  - ask: Is the answer right?\n  - assert: { selector: "#echo", equals: Welcome }\n    timeout: 200\n`,
      'features/a.feature': feature({
        Own: ['When I navigate to "/"', 'When I sign in'],
        Off: ['When I navigate to "/"', 'When I try'],
      }),
      'steps/a.mjs': steps(`When('I sign in', async function () {
        await this.page.getByLabel('Word').fill(process.env.GATE); await this.page.click('button'); await this.page.waitForURL(/w=/);
        throw new Error('landed on ' + this.page.url()); });
        When('I try', function () { return this.page.fill('#off', process.env.LOCK, { timeout: 5000 }); });`),
    },
    { git: true },
  );
  Object.assign(project.env, secrets);
  const run = await project.run({ answers: () => 'P' });
  expect(
    run.rows.filter(({ verdict }) => verdict === 'auto:fail').map(({ notes }) => notes),
    run.output,
  ).toEqual(Array(3).fill(expect.stringContaining('[redacted]')));
  await cli(project, 'signoff');
  await cli(project, 'report', 'html');
  const written = ['reports', 'screenshots', 'signoffs', '.verify-state'].flatMap((folder) =>
    fs
      .readdirSync(project.path(folder), { recursive: true })
      .map((file) => path.join(folder, String(file))),
  );
  const texts = [...written, '.verify-progress.jsonl'].filter((file) =>
    fs.statSync(project.path(file)).isFile(),
  );
  const leak = new RegExp(
    `Xq7vK2m|Zr9wT4p|Hn3bV8cQ|Wm6tR0gU|${btoa(`ana:${secrets.DOOR}`).slice(8, 20)}`,
  );
  expect(texts.filter((file) => leak.test(project.read(file)))).toEqual([]);
  expect(run.output + JSON.stringify(run.questions)).not.toMatch(leak);
});

test('the app that webServer starts uses its own files, and still gets what they do not set', async () => {
  const port = await freePort();
  const project = await projectWith(
    {
      '.env.local': 'DATABASE_URL=shared\nGREETING=hello\nREGION=north\n',
      '.env.development.local': 'DATABASE_URL=mine\n',
      '.env.example': 'GREETING=\n',
      'web/.env': 'REGION=south\n',
      'web/app.cjs': `const fs = require('fs');
        for (const file of ['.env.development.local', 'web/.env'])
          for (const [, name, value] of fs.readFileSync(file, 'utf8').matchAll(/(\\w+)=(.*)/g)) process.env[name] ??= value;
        fs.writeFileSync('seen.txt', ['DATABASE_URL', 'GREETING', 'REGION'].map((name) => process.env[name]).join());
        require('http').createServer((_, response) => response.end('up')).listen(${port}, '127.0.0.1');`,
      'features/a.feature': feature({ Up: ['When I navigate to "/"'] }),
    },
    {
      app: false,
      config: { webServer: { command: 'node web/app.cjs', url: `http://127.0.0.1:${port}` } },
    },
  );
  expect((await project.run()).stderr).toContain('DATABASE_URL is not passed to the app');
  expect(project.read('seen.txt')).toBe('mine,hello,south');
  await project.run({ env: { DATABASE_URL: 'shared' } });
  expect(project.read('seen.txt')).toBe('shared,hello,south');
});
