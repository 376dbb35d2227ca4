import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/command.js';
import { projectWith } from '../support/project.js';
import { mockRegistry, PACKAGE_FILES } from './registry.js';
import { GENERATED, GITHUB_TOKEN } from './samples.js';

const LEAK = `// settings\r\nexport const token = '${GITHUB_TOKEN}';\r\n`;
const repository = (files, security = {}) =>
  projectWith(files, { app: false, git: true, config: { security } });
const places = ({ json }) =>
  json.findings.map(({ file, line, severity }) => `${file}:${line} ${severity}`);

test('scan covers the work tree, names file, line and severity, and never prints a secret', async () => {
  const project = await repository(
    {
      '.gitignore': 'node_modules\n.env\n',
      '.env': `TOKEN=${GITHUB_TOKEN}`,
      'src/a b.js': Buffer.from(`\ufeff${LEAK}`, 'utf16le'),
      'vendor/old.js': LEAK,
      'src/waived.js': `// cabinet-verify-ignore: revoked\nconst apiKey = '${GENERATED}';`,
      'src/broken.js': 'function (',
      'logo.png': Buffer.from([0x89, 0x50, 0, 0, 1]),
    },
    { ignoreFiles: ['vendor'] },
  );
  project.write({ 'src/page.js': 'el.innerHTML = body;' });

  const text = await project.cli(['scan']);
  expect(text.exitCode).toBe(1);
  expect(text.stdout).toContain('src/a b.js:2 critical secret: Found: GitHub Token');
  expect(text.stdout).toContain('6 files scanned: 1 critical, 1 medium (1 waived by a comment).');
  expect(text.stderr).toMatch(/src\/broken\.js:1: .* not checked for injection/);
  const json = await project.cli(['scan', '--json', 'a b.js', 'page.js'], { cwd: 'src' });
  expect(places(json)).toEqual(['src/a b.js:2 critical', 'src/page.js:1 medium']);
  expect(text.output + json.output).not.toContain(GITHUB_TOKEN.slice(4));

  expect(await project.cli(['scan', 'nowhere'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no such file'),
  });
  expect(await project.cli(['scan', 'vendor'])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('Nothing was checked'),
  });
  project.write({ 'cabinet-verify.config.json': { security: { blockOnHigh: false } } });
  expect(await project.cli(['scan'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('blockOnHigh is off'),
  });
});

test('--staged reads what the commit will hold, not the work tree', async () => {
  const project = await repository({ 'old.js': LEAK });
  expect((await project.cli(['scan', '--staged'])).exitCode).toBe(0);
  project.write({ 'staged.js': LEAK });
  project.git('add', 'staged.js');
  project.write({ 'staged.js': '', 'unstaged.js': LEAK });
  const result = await project.cli(['scan', '--staged', '--json']);
  expect([result.exitCode, places(result)]).toEqual([1, ['staged.js:2 critical']]);
});

test('npm audit reports advisories, and one that could not run is never clean', async () => {
  const project = await repository(PACKAGE_FILES);
  const registry = await mockRegistry(project);
  expect((await project.cli(['scan'])).stdout).toContain('dependencies audited: no findings');
  expect(registry.audits).toBe(1);

  registry.severity = 'high';
  const vulnerable = await project.cli(['scan', '--json']);
  expect([vulnerable.exitCode, places(vulnerable)]).toEqual([1, ['package-lock.json:12 high']]);
  expect(vulnerable.json.findings[0].message).toContain('left-pad <1.1.0: Pads too far');

  const offline = await project.cli(['scan'], { env: { npm_config_offline: 'true' } });
  registry.isDown = true;
  const down = await project.cli(['scan']);
  project.git('rm', '-q', 'package-lock.json');
  const unlocked = await project.cli(['scan']);
  for (const [result, reason] of [
    [offline, 'offline'],
    [down, '503'],
    [unlocked, 'no package-lock.json'],
  ]) {
    expect(result.exitCode).toBe(0);
    expect(result.stderr).toMatch(new RegExp(`npm audit could not run.*${reason}`));
    expect(result.stdout).toContain('dependencies NOT audited');
  }
});

test('three real packages, and this repository, have no high finding', async () => {
  const project = await projectWith(
    {},
    { app: false, config: { security: { checkPatterns: { npmAudit: false } } } },
  );
  const packages = ['commander', 'dotenv', 'prompts'].map((name) =>
    path.join(REPO, 'node_modules', name),
  );
  const { exitCode, json } = await project.cli(['scan', '--json', ...packages, REPO]);
  expect(json.findings.filter(({ severity }) => ['high', 'critical'].includes(severity))).toEqual(
    [],
  );
  expect(json.filesScanned).toBeGreaterThan(200);
  expect(exitCode).toBe(0);
});

test('a project folder with no lock file of its own is covered by the one above it, with no warning', async () => {
  const project = await repository({
    ...PACKAGE_FILES,
    'e2e/package.json': {},
    'e2e/cabinet-verify.config.json': {},
  });
  const registry = await mockRegistry(project);
  expect(await project.cli(['scan'], { cwd: 'e2e' })).toMatchObject({
    stderr: '',
    stdout: expect.stringContaining('dependencies audited'),
  });
  expect(registry.audits).toBe(1);
});
