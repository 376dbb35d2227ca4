// The package as users get it: packed once from a copy of the work tree, and installed with npm
// outside the checkout.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { cleanEnv, hasPty, REGISTRY_ENV, REPO } from '../support/command.js';
import { Project, SMOKE, scratchDir } from '../support/project.js';
import { glueOfEveryKind } from './glue-samples.js';
import { answering, folderWith, shell, startShell } from './support.js';

const INSTALL = 'npm install -D --prefer-offline --no-audit --no-fund';
const CLI = 'npx --no-install cabinet-verify';
const SLOW_MS = 600_000;
const { version } = JSON.parse(fs.readFileSync(path.join(REPO, 'package.json'), 'utf8'));

async function succeeds(project, line, options = {}) {
  const result = await shell(project, line, {
    ...options,
    env: { ...REGISTRY_ENV, ...options.env },
  });
  expect(result.exitCode, `${line}\n${result.output}`).toBe(0);
  return result;
}

/** What a new user does after installing. */
async function firstVerdict(project, cwd = '.') {
  await project.serve();
  const { url } = project;
  project.env = {};
  await succeeds(project, `${CLI} init --yes --url ${url}`, { cwd });
  const folder = new Project(project.path(cwd));
  const run = await answering(folder, startShell(folder, 'npm run verify'));
  expect(run, run.output).toMatchObject({ exitCode: 0, asked: ['1.02', 'fits-a-phone'] });
  return folder;
}

describe.runIf(hasPty)('the package', { timeout: SLOW_MS }, () => {
  const source = new Project(scratchDir('source'));
  const fromTarball = new Project(scratchDir('from tarball'));
  const tarball = source.path(`cabinet-verify-${version}.tgz`);

  beforeAll(() => {
    const files = new Project(REPO).git('ls-files', '-z', '-co', '--exclude-standard').split('\0');
    for (const file of files.filter((name) => name && fs.existsSync(path.join(REPO, name))))
      source.write({ [file]: fs.readFileSync(path.join(REPO, file)) });
    source.git('init', '-q');
    source.git('add', '-A');
    source.git(
      '-c',
      'user.name=Tester',
      '-c',
      'user.email=tester@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-qm',
      'all',
    );
    fs.symlinkSync(path.join(REPO, 'node_modules'), source.path('node_modules'));
    source.write({ 'dist/cli/commands/stale.js': '' });
    execSync('npm pack', { cwd: source.dir, env: cleanEnv(REGISTRY_ENV), stdio: 'pipe' });
    execSync(`${INSTALL} "${tarball}"`, {
      cwd: fromTarball.dir,
      env: cleanEnv(REGISTRY_ENV),
      stdio: 'pipe',
    });
  }, SLOW_MS);

  test('the tarball holds all that package.json promises, and nothing stale', () => {
    const listed = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
    const files = listed.map((file) => file.replace('package/', './'));
    const { exports, bin } = source.readJson('package.json');
    const promised = JSON.stringify([exports, bin]).match(/(?<=")(\.\/)?(dist|bin)\/[^"*]+/g) ?? [];
    expect(files).toEqual(
      expect.arrayContaining(promised.map((file) => `./${path.posix.normalize(file)}`)),
    );
    expect(files).toEqual(
      expect.arrayContaining([
        './schemas/config.schema.json',
        './templates/skill/SKILL.md',
        './docs/flows.md',
      ]),
    );
    expect(files.filter((file) => /stale|tsbuildinfo|^\.\/(src|test)\//.test(file))).toEqual([]);
  });

  test('from the tarball, in an empty folder with no TypeScript: init, then npm run verify', async () => {
    expect(fromTarball.has('node_modules/typescript')).toBe(false);
    await firstVerdict(fromTarball);
    const again = await succeeds(fromTarball, 'npm run verify');
    expect(again.stderr).toContain('2 reused');
  });

  test('from a git URL, in a CommonJS package with TypeScript 7, and from its e2e/ subfolder', async () => {
    const project = new Project(scratchDir('from-git'));
    project.write({ 'package.json': { type: 'commonjs' }, 'e2e/.keep': '' });
    await succeeds(
      project,
      `${INSTALL} git+${pathToFileURL(source.dir)} typescript@7 ts-node @types/node@20`,
    );
    const e2e = await firstVerdict(project, 'e2e');

    e2e.write(glueOfEveryKind('commonjs'));
    await succeeds(e2e, `${CLI} run features/kinds.feature --workers 2`);
    await succeeds(e2e, 'npx --no-install tsc');
    expect(await shell(e2e, `${CLI} run --loader ts-node`)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('needs ts-node and TypeScript 5 or 6'),
    });
  });

  test.each([
    ['module', 'tsx'],
    ['module', 'ts-node'],
    ['commonjs', 'ts-node'],
  ])(
    'with TypeScript 5, steps of every kind load in a package of type %s, through %s',
    async (type, loader) => {
      // Below the installed project, whose packages it finds.
      const project = new Project(fromTarball.path(`${type}-${loader}`));
      project.write({
        'package.json': { type },
        'cabinet-verify.config.json': {},
        'node_modules/.keep': '',
        ...glueOfEveryKind(type),
      });
      for (const name of ['typescript', 'ts-node'])
        fs.symlinkSync(path.join(REPO, 'node_modules', name), project.path(`node_modules/${name}`));
      await project.serve();
      await succeeds(project, `node ../node_modules/.bin/cabinet-verify run --loader ${loader}`, {
        env: SMOKE,
      });
      expect(project.rows().map((row) => `${row.checkId} ${row.verdict}`)).toEqual([
        '8 auto:pass',
        '9 auto:pass',
        '8 auto:pass',
      ]);
    },
  );

  test('install puts an installed copy, or a tarball, beside other versions; init pins it', async () => {
    const project = folderWith({
      'other/package.json': { name: 'other', version: '1.0.0' },
      'junk.tgz': 'junk',
    });
    const { home } = project;
    const inFolder = (name) => `.claude-cabinet/verify/${name}/dist/cabinet-verify-${name}.tgz`;
    home.write({ [inFolder('0.2.0')]: 'old', '.claude-cabinet/verify/current/VERSION': '0.2.0' });
    await succeeds(project, 'npm pack ./other');
    for (const [file, message] of [
      ['other-1.0.0.tgz', 'holds other-1.0.0, not cabinet-verify'],
      ['junk.tgz', 'npm could not pack'],
      ['absent.tgz', 'no such file'],
    ])
      expect(await project.cli(['install', file])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(message),
      });
    expect(home.read('.claude-cabinet/verify/current/VERSION')).toBe('0.2.0');

    await succeeds(project, `"${fromTarball.path('node_modules/.bin/cabinet-verify')}" install`);
    const contents = (file) =>
      execFileSync('tar', ['-tzf', file], { encoding: 'utf8' }).split('\n').sort();
    expect(contents(home.path(inFolder(version)))).toEqual(contents(tarball));
    expect(home.read('.claude-cabinet/verify/current/VERSION')).toBe(version);
    expect(home.read(inFolder('0.2.0'))).toBe('old');

    expect((await project.cli(['install', tarball])).stderr).toContain(
      'replaces a different build',
    );
    expect(fs.readFileSync(home.path(inFolder(version))).equals(fs.readFileSync(tarball))).toBe(
      true,
    );
    await project.cli(['init']);
    expect(project.readJson('package.json').devDependencies['cabinet-verify']).toBe(
      `file:${home.path(inFolder(version))}`,
    );
  });
});
