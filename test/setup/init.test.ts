import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hasPty, REPO } from '../support/command.js';
import { DEPENDS, folderWith, snapshot } from './support.js';

const FIXTURE = path.join(REPO, 'test/fixtures/project-0.2');
const tarballOf = (version) =>
  `.claude-cabinet/verify/${version}/dist/cabinet-verify-${version}.tgz`;
const CURRENT = '.claude-cabinet/verify/current/VERSION';
const pinOf = (project, version) =>
  `file:${project.home.path(tarballOf(version)).replaceAll('\\', '/')}`;

test('init sets a project up; a dry run and a second run change nothing', async () => {
  const project = folderWith(
    { 'package.json': { ...DEPENDS, scripts: { dev: 'vite --port 5199' } } },
    { git: true },
  );
  const before = snapshot(project);
  const dry = await project.cli(['init', '--dry-run', '--ci', '--skill']);
  expect(dry.stdout).toMatch(/create +features\/first-look\.feature[\s\S]*Dry run/);
  expect(snapshot(project)).toEqual(before);

  const first = await project.cli(['init', '--yes', '--ci', '--skill']);
  expect(first).toMatchObject({ exitCode: 0, stderr: '' });
  expect(first.stdout).toMatch(/Next\n {2}npm install\n {2}npm run verify\n$/);
  expect(project.readJson('cabinet-verify.config.json')).toEqual({
    $schema: './node_modules/cabinet-verify/schemas/config.schema.json',
    baseUrl: 'http://localhost:5199',
    webServer: { command: 'npm run dev' },
    workers: 'auto',
    reuseSignIn: true,
    skipFreshPasses: true,
    browser: { context: { locale: 'en-US', timezoneId: 'UTC' } },
  });
  const manifest = project.readJson('package.json');
  expect(manifest).toMatchObject(DEPENDS);
  expect(Object.keys(manifest.scripts).join(' ')).toBe(
    'dev verify verify:cheap verify:full verify:manual verify:scenario verify:demo preflight report:last report:status install:browsers',
  );
  expect(project.has('.env.local.example')).toBe(true);
  const candidates = [
    '.env.local',
    'reports/run-2026-05-04T14-38-56-475Z-0e68ac.jsonl',
    '.verify-state/lock',
    'signoffs/a',
    'reports/a',
    'src/reports/a',
    '.env.local.example',
  ];
  expect(project.git('check-ignore', ...candidates).split('\n')).toEqual(candidates.slice(0, 3));

  const after = snapshot(project);
  const second = await project.cli(['init', '--yes', '--ci', '--skill'], { cwd: 'features' });
  expect(second).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Nothing to change/),
    stderr: '',
  });
  expect(snapshot(project)).toEqual(after);

  fs.rmSync(project.path('flows/phone.yaml'));
  const third = await project.cli(['init', '--url', 'http://localhost:1']);
  expect(third.stderr).toContain('--url is not saved');
  expect(project.has('flows/phone.yaml')).toBe(false);
});

test("a user's files and scripts are kept, in the form that they were saved in", async () => {
  const manifest = { scripts: { verify: 'eslint .' }, ...DEPENDS };
  const project = folderWith(
    {
      'package.json': `\ufeff${JSON.stringify(manifest, null, '\t').replaceAll('\n', '\r\n')}\r\n`,
      '.gitignore': Buffer.from('# café\r\n/node_modules\r\n!traces', 'latin1'),
      '.env.local.example': 'MINE=1\n',
      'flows/phone.yaml': 'mine',
      'screenshots/for-the-readme.png': 'mine',
      'support/deploy.js': 'mine',
    },
    { git: true },
  );
  const before = snapshot(project);
  const { stdout, stderr } = await project.cli(['init', '--url', 'https://staging.example.com/']);
  const after = snapshot(project);
  for (const file of ['.env.local.example', 'flows/phone.yaml']) {
    expect(after[file]).toBe(before[file]);
    expect(stdout).toContain(`keep    ${file}`);
  }
  expect(after['.gitignore'].startsWith(before['.gitignore'])).toBe(true);
  expect(project.read('.gitignore')).toMatch(
    /!traces\r\n\r\n# cabinet-verify\r\n\.env\.local\r\n(\/(reports|screenshots)\/.+\r\n)+\/downloads\/run-/,
  );
  expect(project.read('package.json')).toMatch(
    /^\ufeff\{\r\n\t"scripts": \{\r\n\t\t"verify": "eslint \.",\r\n\t\t"verify:cheap"/,
  );
  expect(stderr).toMatch(/"verify" is your own[\s\S]*import the code in support\//);
  expect(stdout).toContain('npx --no-install cabinet-verify run --tags');
});

test.each([true, false])(
  'from an e2e/ subfolder it uses the package above (git: %s)',
  async (git) => {
    const project = folderWith(
      {
        'package.json': { ...DEPENDS, type: 'module', scripts: { dev: 'next dev' } },
        'pnpm-lock.yaml': '',
        'e2e/.keep': '',
      },
      { git },
    );
    const root = project.read('package.json');
    await project.cli(['init', '--skill'], { cwd: 'e2e' });
    expect(project.read('package.json')).toBe(root);
    expect(project.readJson('e2e/package.json')).toEqual({
      private: true,
      type: 'module',
      scripts: expect.any(Object),
    });
    expect(project.readJson('e2e/cabinet-verify.config.json')).toMatchObject({
      $schema: '../node_modules/cabinet-verify/schemas/config.schema.json',
      baseUrl: 'http://localhost:3000',
      webServer: { command: 'cd .. && pnpm run dev' },
    });
    expect(project.read('.claude/skills/verify/SKILL.md')).toContain('the project folder: `e2e/`.');
  },
);

test('the pin comes from .ccrc.json, then current/VERSION; with none, nothing is written', async () => {
  const project = folderWith();
  const refusal = async () => {
    const before = snapshot(project);
    const { exitCode, stderr } = await project.cli(['init', '--yes']);
    expect(exitCode).toBe(2);
    expect(snapshot(project)).toEqual(before);
    return stderr;
  };
  expect(await refusal()).toMatch(
    /no version of cabinet-verify to pin[\s\S]*cabinet-verify\.js" install/,
  );

  project.home.write({
    [CURRENT]: '\ufeff0.4.0\r\n',
    [tarballOf('0.4.0')]: '',
    [tarballOf('0.3.1')]: '',
  });
  expect((await project.cli(['init', '--dry-run'])).stdout).toContain('create  package.json');
  for (const [version, message] of [
    ['0.2.0', 'modules.verify.version in .ccrc.json is 0.2.0, but init needs 0.3 or later'],
    ['0.3.9', 'cabinet-verify-0.3.9.tgz is missing'],
    ['../../x', 'which is not a version'],
  ]) {
    project.write({ '.ccrc.json': { modules: { verify: { version } } } });
    expect(await refusal()).toContain(message);
  }
  project.write({ '.ccrc.json': { modules: { verify: { version: '0.3.1' }, other: true } } });
  const { stderr } = await project.cli(['init', '--ci']);
  expect(project.readJson('package.json').devDependencies).toEqual({
    'cabinet-verify': pinOf(project, '0.3.1'),
  });
  expect(stderr).toContain('CI cannot install cabinet-verify from file:');
});

test('in a project written for 0.2, missing scripts are added, the pin is raised, and the change is shown', async () => {
  const loader = "NODE_OPTIONS='--import tsx/esm'";
  const project = folderWith({
    'package.json': {
      scripts: {
        verify: `npm run preflight && ${loader} cucumber-js --tags '@free and not @manual'`,
        'verify:odd': 'cucumber-js --profile odd',
        preflight: 'cabinet-verify-preflight',
      },
      dependencies: {
        'cabinet-verify': 'file:../x/cabinet-verify-0.2.0.tgz',
        '@cucumber/cucumber': '^11.2.0',
      },
    },
  });
  fs.cpSync(FIXTURE, project.dir, { recursive: true });
  project.git('init', '-q');
  project.home.write({ [CURRENT]: '0.3.0', [tarballOf('0.3.0')]: '' });
  const before = snapshot(project);
  const { stdout, stderr } = await project.cli(['init', '--yes']);

  const after = snapshot(project);
  expect(after).toEqual({ ...before, 'package.json': expect.any(String) });
  expect(project.readJson('package.json')).toEqual({
    scripts: expect.objectContaining({
      verify: `npm run preflight && ${loader} cucumber-js --tags '@free and not @manual'`,
      'verify:odd': 'cucumber-js --profile odd',
      'verify:scenario': 'cabinet-verify run',
      preflight: 'cabinet-verify-preflight',
    }),
    dependencies: { 'cabinet-verify': pinOf(project, '0.3.0'), '@cucumber/cucumber': '^11.2.0' },
  });
  expect(stdout).toMatch(
    /- "cabinet-verify": .*0\.2\.0\.tgz"\n +\+ "cabinet-verify": .*0\.3\.0\.tgz/,
  );
  expect(stderr).toMatch(
    /"verify" starts cucumber-js[\s\S]*@free[\s\S]*"verify:odd" starts cucumber-js[\s\S]*cucumber@12[\s\S]*\.verify-state\//,
  );
  expect((await project.cli(['init', '--yes'])).stdout).toMatch(/^Nothing to change/);
  expect(snapshot(project)).toEqual(after);
});

test.each([
  [{ 'package.json': '{\n  "name": x\n}' }, [], 'package.json:2:11 not valid JSON'],
  [{ 'package.json': { ...DEPENDS, scripts: [] } }, [], 'scripts: expected record'],
  [{ 'package.json': DEPENDS, features: 'a file' }, [], 'a file stands where a folder is needed'],
  [{ 'package.json': DEPENDS }, ['--url', 'my app'], '--url: Give a URL'],
  [
    { 'package.json': DEPENDS },
    ['--url', 'https://me:hunter2@example.com'],
    'must stay out of git',
  ],
  [{ 'package.json': DEPENDS }, ['--shards', '300'], 'at most 256'],
])('bad input is refused before anything is written: %j %j', async (files, args, message) => {
  const project = folderWith(files);
  const before = snapshot(project);
  const { exitCode, output } = await project.cli(['init', ...args]);
  expect([exitCode, snapshot(project)]).toEqual([2, before]);
  expect(output).toContain(message);
  expect(output).not.toMatch(/hunter2|\n +at /);
});

test.runIf(hasPty)('at a terminal it asks; leaving writes nothing', async () => {
  const project = folderWith({ 'package.json': { ...DEPENDS, scripts: { dev: 'astro dev' } } });
  const before = snapshot(project);
  for (const key of ['\u0003', '\u001b']) {
    const left = project.startOnPty(['init']);
    await left.sees('http://localhost:4321');
    left.type(key);
    expect((await left.done).exitCode).toBe(130);
    expect(snapshot(project)).toEqual(before);
  }

  const init = project.startOnPty(['init']);
  for (const [prompt, keys] of [
    ["The app's URL", 'localhost:8123\r'],
    ['Start it with `npm run dev`', 'n'],
    ['Sign-off gate', '\u001b[B\u001b[B\r'],
    ['Machines to split it over', '3\r'],
    ['/verify skill', 'y'],
    ['Make these changes?', '\r'],
  ]) {
    await init.sees(prompt);
    init.type(keys);
  }
  expect((await init.done).exitCode).toBe(0);
  const config = project.readJson('cabinet-verify.config.json');
  expect([config.baseUrl, config.webServer]).toEqual(['http://localhost:8123', undefined]);
  expect(project.read('.github/workflows/verify-signoff.yml')).toContain('shard: [1, 2, 3]');
  expect(project.has('.claude/skills/verify/SKILL.md')).toBe(true);
});

test('init --skill says which other skill named verify it replaces, or is blocked by', async () => {
  const project = folderWith({
    'package.json': DEPENDS,
    '.claude/commands/verify.md': 'Run the tests.',
  });
  const init = () =>
    project.cli(['init', '--skill', '--dry-run'], {
      env: { HOME: project.path('home'), USERPROFILE: project.path('home') },
    });
  expect((await init()).stdout).toContain('it replaces .claude/commands/verify.md');
  project.write({
    '.claude/skills/verify/SKILL.md': 'Run the tests.',
    'home/.claude/skills/verify/SKILL.md': 'Mine.',
  });
  expect((await init()).stderr).toMatch(
    /is another skill named verify, so ours is not written.*Your own ~/s,
  );
});

test('Yarn gets Cucumber as a dependency, and a workflow needs no corepack and knows Bun', async () => {
  const [yarn, bun] = ['yarn.lock', 'bun.lock'].map((lock) =>
    folderWith({ 'package.json': DEPENDS, [lock]: '' }),
  );
  for (const project of [yarn, bun]) await project.cli(['init', '--ci']);
  expect(yarn.readJson('package.json').devDependencies).toHaveProperty('@cucumber/cucumber');
  expect(yarn.read('.github/workflows/verify.yml')).toContain(
    'command -v corepack || npm install --global',
  );
  expect(bun.read('.github/workflows/verify.yml')).toMatch(
    /setup-bun.*bun install --frozen-lockfile/s,
  );
});
