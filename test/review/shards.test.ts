import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { chooseRuns } from '../../src/report/shards.js';
import { cleanEnv, REPO, start, until } from '../support/command.js';
import { feature, projectWith, scratchDir, steps } from '../support/project.js';
import { browserPath, cli, cloneOf, deferRun, IGNORED } from './support.js';

const SHOP = {
  '.gitignore': IGNORED,
  'steps/shop.mjs': steps(
    `cv.registerCheck('1 heading', ({ page }) => page.getByRole('heading').waitFor());`,
  ),
  'features/shop.feature': feature({
    One: ['When I navigate to "/"', 'Then check "1 heading"'],
    Two: ['When I navigate to "/"', 'Then ask the human "2 is it right?"'],
    Three: [
      'When I navigate to "/"',
      'Then check "1 heading"',
      'And ask the human "3 is it still right?"',
    ],
    Four: ['When I navigate to "/"', 'Then ask the human "4 and the heading?" about "h1"'],
  }),
};

const essence = ({ outcome, checks, scenarios, rows }) => ({
  outcome,
  checks,
  scenarios: scenarios.map(({ name, result }) => [name, result]),
  rows: rows.map(({ checkId, pathHash, verdict, by, evidence }) => [
    checkId,
    pathHash,
    verdict,
    by,
    evidence?.views,
  ]),
});

test('three shards merge to the same checks and verdicts as one run', async () => {
  const whole = await projectWith(SHOP, { git: true });
  const artifacts = scratchDir('artifacts');
  const answers = (question) => (question.checkId === '2' ? 'P' : 'I too small');
  const [one, two, three] = await Promise.all(
    [1, 2, 3].map(async (index) => {
      const shard = Object.assign(cloneOf(whole), { env: whole.env });
      await shard.run({
        args: ['--shard', `${index}/3`, ...(index === 2 ? [] : ['--defer'])],
        answers,
      });
      const artifact = path.join(artifacts, `shard-${index}`);
      for (const folder of ['reports', 'screenshots'])
        fs.cpSync(shard.path(folder), path.join(artifact, folder), { recursive: true });
      fs.rmSync(shard.dir, { recursive: true });
      return artifact;
    }),
  );
  const home = cloneOf(whole);

  const partial = await cli(home, 'report', 'merge', two, '--format', 'junit:reports/junit.xml');
  expect(partial.exitCode, partial.output).toBe(3);
  expect(partial.stdout).toContain('INCOMPLETE. Shards 1 and 3 of 3 are missing.');
  expect(home.read('reports/junit.xml')).toMatch(/tests="2" failures="0" errors="1"/);

  const merged = await cli(home, 'report', 'merge', one, two, three, '--json');
  expect(merged.json).toMatchObject({
    exitCode: 3,
    added: { ledgers: 2 },
    merged: { gaps: [] },
    checks: { unanswered: 2 },
  });
  const ledgers = home.ledgers();
  const again = await cli(home, 'report', 'merge', artifacts, '--json');
  expect(again.json).toEqual({ ...merged.json, added: { ledgers: 0, pictures: 0 } });
  expect(home.ledgers()).toEqual(ledgers);

  const { questions } = (await cli(home, 'pending', '--json')).json;
  expect(questions.map(({ checkId }) => checkId).sort()).toEqual(['3', '4']);
  for (const { id, screenshotPath } of questions) {
    expect(home.has(path.relative(home.dir, screenshotPath))).toBe(true);
    await cli(home, 'answer', id, 'I', 'too small');
  }
  await whole.run({ answers });
  const [single, afterAnswers] = await Promise.all(
    [whole, home].map((project) => cli(project, 'report', 'last', '--json')),
  );
  expect(single.json).toMatchObject({ outcome: 'failed', total: 5 });
  expect(essence(afterAnswers.json)).toEqual(essence(single.json));
  expect(await home.labels()).toEqual(await whole.labels());
  expect((await cli(home, 'report', 'merge', artifacts)).exitCode).toBe(1);
  await cli(home, 'report', 'html');
  expect(home.read('reports/report.html')).toMatch(/Merged from 3 runs.*2 of 4/s);
  expect(home.read('reports/report.html')).not.toContain('no longer there');
});

test('a merge refuses an edited ledger, and never passes on a folder with no run or a run that was cut short', async () => {
  const [home, other] = await Promise.all([
    projectWith({}, { app: false }),
    projectWith({}, { app: false }),
  ]);
  await deferRun(other, { a: {} });
  await cli(other, 'answer', 'a', 'P');
  const [file] = other.ledgers();
  const full = other.read(file);

  expect(await cli(home, 'report', 'merge', 'nowhere')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no run to merge in nowhere'),
  });
  other.write({ [file]: full.slice(0, full.indexOf('{"kind":"run-end"')) });
  expect(await cli(home, 'report', 'merge', other.dir)).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('was killed'),
  });
  other.write({ [file]: full });
  expect((await cli(home, 'report', 'merge', other.dir)).exitCode).toBe(0);
  expect(await cli(home, 'report', 'merge', other.dir, 'nowhere')).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('nowhere holds no run'),
  });
  other.edit(file, 'is it right?', 'is it wrong?');
  expect(await cli(home, 'report', 'merge', other.dir)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Nothing was merged'),
  });
  expect(home.read(file)).toBe(full);
});

test('only shards of one commit, one selection and one split belong together', () => {
  const run = (order, index, { total = 2, of = 'all', gitSha = 'aaa' } = {}) => ({
    file: `r${order}`,
    start: { order, gitSha, shard: { index, total, of } },
  });
  const choose = (...folders) => {
    const { runs, gaps } = chooseRuns(folders.map((runs, at) => ({ name: `f${at}`, runs })));
    return [runs.map(({ file }) => file).join(), ...gaps];
  };
  const missing = 'Shard 1 of 2 is missing.';
  expect(choose([run(3, 1), run(2, 2), run(1, 1)])).toEqual(['r3,r2']);
  expect(choose([run(1, 2)], [run(2, 2)])).toEqual(['r2', missing]);
  expect(choose([run(1, 1, { gitSha: 'bbb' })], [run(2, 2)])).toEqual([
    'r2',
    missing,
    expect.stringContaining('commit bbb, not aaa'),
  ]);
  expect(choose([run(1, 1, { of: 'some' })], [run(2, 2)])).toEqual([
    'r2',
    missing,
    expect.stringContaining('other scenarios'),
  ]);
  expect(choose([run(1, 1, { total: 3 })], [run(2, 2)])).toEqual([
    'r2',
    missing,
    expect.stringContaining('split another way'),
  ]);
});

test('a run works through playwright run-server', async () => {
  const project = await projectWith(SHOP);
  const args = [
    path.join(REPO, 'node_modules/playwright/cli.js'),
    'run-server',
    '--host',
    '127.0.0.1',
    '--port',
    '0',
    '--unsafe',
  ];
  const server = start(process.execPath, args, {
    cwd: project.dir,
    env: cleanEnv(),
    keepStdin: true,
  });
  const wsEndpoint = await until(
    () => /(ws:\S+)\n/.exec(server.seen.stdout)?.[1],
    () => server.seen.output,
  );
  const browser = { wsEndpoint, executablePath: await browserPath(project) };
  project.write({ 'cabinet-verify.config.json': { evidence: { quietMs: 50 }, browser } });

  const run = await project.run({ args: ['--name', 'Three'], answers: ['P'] });
  expect(run.exitCode, run.output).toBe(0);
  expect(run.rows).toMatchObject([
    { verdict: 'auto:pass' },
    { verdict: 'human:P', evidence: { renderer: { os: 'a remote server' } } },
  ]);

  // It ends when its input does. A SIGTERM would only close a browser that is still open, and leave
  // it running.
  server.child.stdin.end();
  await server.done;
  expect(await project.run({ args: ['--name', 'One'] })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Check browser.wsEndpoint'),
  });
});
