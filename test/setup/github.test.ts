import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { githubReport } from '../../src/report/github.js';
import { hasPty } from '../support/command.js';
import { feature, projectWith, scratchDir, steps } from '../support/project.js';
import { holds, textWith } from '../support/property.js';
import { DEPENDS, folderWith, linkCommand, shell } from './support.js';

const hasActionlint = spawnSync('actionlint', ['-version']).status === 0;
const nodeTypes = (node) => [node.type, ...(node.children ?? []).flatMap(nodeTypes)];
const commandsIn = (output) => output.split('\n').filter((line) => /^\s*::|##\[/.test(line));

test('under GitHub Actions, failures become annotations and a summary, and outside text stays text', async () => {
  const hostile = '100% bad, hunter22\n::set-output name=x::1\n##[error]y\n```\n<img src=x>';
  const project = await projectWith({
    'features/a.feature': feature({
      'Cart: <b>a, b</b>': ['When it breaks'],
      Home: ['When I navigate to "/"', 'Then ask the human "2 fine?"'],
    }),
    'steps/a.mjs': steps(
      `When('it breaks', () => { throw new Error(${JSON.stringify(hostile)}); });`,
    ),
  });
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_WORKSPACE: path.dirname(project.dir),
    GITHUB_STEP_SUMMARY: project.path('summary.md'),
    SHOP_PASSWORD: 'hunter22',
  };
  const file = `${path.basename(project.dir)}/features/a.feature`;
  const run = await project.run({ args: ['--defer'], env });
  expect(commandsIn(run.stderr)).toEqual([]);
  expect(run.stdout.split('\n')).toEqual([
    expect.stringMatching(
      `^::error file=${file},line=5,title=Cart%3A <b>a%2C b</b>[^:,]*::100%25 bad, .redacted.%0A::set-output name=x::1%0A`,
    ),
    `::warning file=${file},line=9,title=Home%3A 2 fine?::Open question: never judged`,
    '',
  ]);
  const summary = project.read('summary.md');
  expect(summary).toMatch(/FAILED[\s\S]*Scenarios 2: 1 failed, 1 incomplete[\s\S]*<img src=x>/);
  expect(summary).not.toContain('hunter22');
  expect(nodeTypes(fromMarkdown(summary))).not.toContain('html');

  project.edit('features/a.feature', 'it breaks', 'nobody defined this');
  const refused = await project.run({ env });
  expect(refused.stdout).toMatch(
    `::error file=${file},line=5,title=cabinet-verify could not run::undefined step`,
  );
  expect(project.read('summary.md').slice(summary.length)).toContain('COULD NOT RUN');
});

test('any message is one annotation, and makes no markup in the summary', () => {
  holds(
    textWith(
      '\n',
      '\r',
      '::error::',
      '`',
      '```',
      '<b>',
      '[a](b)',
      '%0A',
      'a.feature:1 ',
      '*',
      '\u001b[31m',
    ),
    (text) => {
      const { commands, summary } = githubReport(
        { stop: { cause: 'could-not-run', message: `? ${text}` } },
        String,
      );
      for (const line of commands.slice(0, -1).split(/[\r\n]/))
        expect(line).toMatch(/^::error (\w+=[^:,]*,?)+::/);
      const plain = ['root', 'heading', 'paragraph', 'strong', 'text', 'code'];
      expect(nodeTypes(fromMarkdown(summary)).filter((type) => !plain.includes(type))).toEqual([]);
    },
  );
});

test('a workflow fits its repository: subfolder, lock files, Node version, roles and variables', async () => {
  const project = folderWith(
    {
      '.nvmrc': '22',
      'package.json': {},
      'yarn.lock': '',
      'e2e/package.json': DEPENDS,
      'e2e/package-lock.json': '',
      'e2e/cabinet-verify.config.json': {
        browser: { context: { extraHTTPHeaders: { 'X-Key': '${STAGING_KEY}' } } },
      },
      'e2e/features/a.feature': feature({
        Admin: ['Given I am signed in as the "shop-admin" role'],
      }),
    },
    { git: true },
  );
  await project.cli(['init', '--ci'], { cwd: 'e2e' });
  const { defaults, jobs } = parse(project.read('.github/workflows/verify.yml'));
  expect(defaults.run['working-directory']).toBe('e2e');
  expect(jobs.smoke.steps.slice(1)).toMatchObject([
    { with: { 'node-version-file': '.nvmrc' } },
    { run: expect.stringContaining('yarn install'), 'working-directory': '.' },
    { run: 'npm ci' },
    { run: expect.stringContaining('cabinet-verify install --browsers --deps') },
    {
      run: expect.stringContaining('--format junit:reports/junit.xml'),
      env: {
        CABINET_VERIFY_AUTO_SKIP_HUMAN: '1',
        CABINET_VERIFY_SHOP_ADMIN_PASSWORD: '${{ secrets.CABINET_VERIFY_SHOP_ADMIN_PASSWORD }}',
        STAGING_KEY: '${{ secrets.STAGING_KEY }}',
      },
    },
    { run: expect.stringContaining('report html') },
    { with: { path: 'e2e/reports/\ne2e/screenshots/\n' } },
  ]);
});

test.runIf(hasActionlint).each([['1'], ['3']])(
  'actionlint accepts every workflow, with %s shards',
  async (shards) => {
    const project = folderWith({ 'package.json': DEPENDS, 'e2e/.keep': '' }, { git: true });
    for (const kind of ['smoke', 'signoff'])
      await project.cli(['init', '--ci', kind, '--shards', shards], {
        cwd: shards === '1' ? '.' : 'e2e',
      });
    expect(project.list('.github/workflows')).toHaveLength(3);
    expect(await shell(project, 'actionlint')).toMatchObject({ exitCode: 0, output: '' });
  },
);

test.runIf(hasPty)(
  "the sharded sign-off gate's own commands are red until the screens are signed off",
  async () => {
    const files = { 'package.json': DEPENDS };
    const home = await projectWith(files);
    await home.cli(['init', '--ci', 'signoff', '--shards', '2']);
    const { jobs } = parse(home.read('.github/workflows/verify-signoff.yml'));

    /**
     * A fresh checkout runs the job's cabinet-verify steps, and keeps its artifact. Gives the first
     * exit code.
     */
    async function runJob({ steps: jobSteps }, temp, shard = '') {
      const machine = await projectWith(files, { app: false });
      for (const folder of ['features', 'flows', 'steps', 'signoffs'].filter((name) =>
        home.has(name),
      ))
        fs.cpSync(home.path(folder), machine.path(folder), { recursive: true });
      linkCommand(machine);
      const filled = (text) => text.replace('${{ matrix.shard }}', shard);
      const codes = [];
      for (const { run, env } of jobSteps.filter((step) => step.run?.includes('cabinet-verify')))
        codes.push(
          (await shell(machine, filled(run), { env: { ...env, ...home.env, RUNNER_TEMP: temp } }))
            .exitCode,
        );
      const upload = jobSteps.find((step) => step.uses?.includes('upload-artifact')).with;
      const kept = path.join(temp, shard ? 'shards' : '', filled(upload.name));
      for (const folder of upload.path.split('\n').filter((name) => name && machine.has(name)))
        fs.cpSync(machine.path(folder), path.join(kept, folder), { recursive: true });
      return codes[0];
    }
    async function runWorkflow(temp) {
      await Promise.all(
        jobs.shard.strategy.matrix.shard.map((shard) => runJob(jobs.shard, temp, String(shard))),
      );
      return runJob(jobs.signoff, temp);
    }

    const temp = scratchDir('runner');
    expect(await runWorkflow(temp)).toBe(3);
    const artifact = path.join(temp, 'verify-signoff');
    expect(fs.readdirSync(path.join(artifact, 'reports'))).toEqual(
      expect.arrayContaining(['junit.xml', 'report.html']),
    );
    await home.cli(['report', 'merge', artifact]);
    for (const checkId of ['1.02', 'fits-a-phone'])
      expect((await home.cli(['answer', checkId, 'P'])).exitCode).toBe(0);
    await home.cli(['signoff']);
    expect(await runWorkflow(scratchDir('runner'))).toBe(0);
  },
);
