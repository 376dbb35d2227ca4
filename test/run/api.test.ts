import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv, REPO, start } from '../support/command.js';
import { feature, projectWith } from '../support/project.js';

function script(project, code) {
  project.write({ 'script.mjs': `import * as cv from 'cabinet-verify';\n${code}` });
  return start(process.execPath, ['script.mjs'], { cwd: project.dir, env: cleanEnv(project.env) });
}

test('importing starts nothing, and the helpers work outside any run', async () => {
  const project = await projectWith({
    'features/plain.feature': fs.readFileSync(
      path.join(REPO, 'test/fixtures/path-hash/plain.feature'),
    ),
    'fixtures/articles/very-long.txt': 'one two\nthree\n',
    'fixtures/data.csv': 'a,b',
  });
  const { json } = await script(
    project,
    `const failure = (work) => work.then(() => 'no error', (error) => error.message);
    await cv.preflight({ devStackUrl: '${project.url}' });
    cv.out.writeln(JSON.stringify({
      hash: cv.computePathHash('features/plain.feature', '1.03'),
      article: await cv.loadFixture('very-long'),
      plain: await cv.loadFixture('data.csv'),
      missing: await failure(cv.loadFixture('short')),
      down: await failure(cv.preflight({ devStackUrl: '${project.url}', healthEndpoint: '/health' })),
      noRun: await failure(cv.recordVerdict({})),
      items: cv.parseManualChecklist('## REL-3 Rotate the phone\\nDo: rotate'),
      link: cv.out.c.bold(cv.out.link('a.png', 'picture')),
    }));`,
  ).done;
  expect(json).toEqual({
    hash: 'ea56f0d7298ed8a6',
    article: {
      path: project.path('fixtures/articles/very-long.txt'),
      content: 'one two\nthree\n',
      wordCount: 3,
      size: 'very-long',
      recommendedRewriteTimeoutSec: 1800,
    },
    plain: { path: project.path('fixtures/data.csv'), content: 'a,b', wordCount: 1 },
    missing: expect.stringContaining('short.txt'),
    down: expect.stringContaining(`stack unreachable at ${project.url}/health`),
    noRun: expect.stringContaining('startRun()'),
    items: [
      { id: 'REL-3', title: 'Rotate the phone', doLine: 'rotate', expectLine: null, extra: [] },
    ],
    link: `picture (${project.path('a.png')})`,
  });
  expect([project.has('reports'), project.has('.verify-state')]).toEqual([false, false]);
});

test('a plain script records a run, checklist included, with no browser', async () => {
  const project = await projectWith({ 'list.md': '## 9.01 Look\n' }, { app: false, git: true });
  const running = script(
    project,
    `const runId = await cv.startRun();
    cv.setScenarioContext('features/a.feature', 'By hand', 'admin');
    await cv.recordVerdict({ checkId: '1.01', stepText: 'adds up', verdict: 'auto:pass', source: 'auto', durationMs: 3 });
    await cv.recordVerdict({ checkId: '1.02', stepText: 'looks', verdict: 'human:I', source: 'human', durationMs: 9, notes: 'ugly' });
    const bad = await cv.recordVerdict({ checkId: '1.03', verdict: 'fine' }).catch((error) => error.message);
    await cv.walkManualChecklist('list.md');
    console.log(JSON.stringify({ runId, bad, summary: await cv.endRun() }));`,
  );
  project.respond({ id: (await project.question()).id, verdict: 'P' });
  const { json, exitCode } = await running.done;
  const reportPath = project.path(`reports/${json.runId}.jsonl`);
  expect(exitCode).toBe(1);
  expect(json.summary).toEqual({
    runId: json.runId,
    runStartedAt: expect.any(String),
    reportPath,
    total: 3,
    passed: 2,
    failed: 1,
    humanVerdicts: 2,
    outcome: 'failed',
    exitCode: 1,
  });
  expect(json.bad).toContain('verdict');
  expect(project.rows()[0]).toMatchObject({
    gitSha: project.git('rev-parse', 'HEAD'),
    scenarioFile: 'features/a.feature',
    scenarioTitle: 'By hand',
    role: 'admin',
    stepText: 'adds up',
    pathHash: '',
    acItemId: null,
    screenshotPath: null,
    notes: null,
    costUsd: null,
  });
  expect((await project.cli(['report', 'last', '--json'])).json).toMatchObject({
    outcome: 'failed',
    total: 3,
  });
});

test('a script exits 0 only if its runs passed and it ended them', async () => {
  const project = await projectWith({}, { app: false });
  const run = (verdict) => `await cv.startRun();
    await cv.recordVerdict({ checkId: 'a', stepText: 'a', verdict: '${verdict}', source: 'auto', durationMs: 0 });`;
  const end = 'await cv.endRun();';
  for (const [code, exitCode] of [
    [run('auto:pass') + end, 0],
    [`${run('auto:fail')}${end}${run('auto:pass')}${end} process.exit();`, 1],
    [`await cv.startRun(); ${end}`, 3],
    [run('auto:fail'), 1],
    [run('auto:pass'), 3],
  ])
    expect((await script(project, code).done).exitCode, code).toBe(exitCode);
});

test('in a CommonJS project, the world is a CabinetVerifyWorld, and not one of a subclass', async () => {
  const project = await projectWith({
    'features/a.feature': feature({ A: ['Then check "1 world"'] }),
    'steps/a.cjs': `const { CabinetVerifyWorld, registerCheck } = require('cabinet-verify');
      class Shop extends CabinetVerifyWorld {}
      registerCheck('1 world', (world) =>
        world instanceof CabinetVerifyWorld && !(world instanceof Shop) && new Shop({}) instanceof Shop && !({} instanceof CabinetVerifyWorld));`,
  });
  const { exitCode, output } = await project.run();
  expect(exitCode, output).toBe(0);
});
