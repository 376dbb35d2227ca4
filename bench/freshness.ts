// How often a changed screen is wrongly reused, and how often an unchanged one is needlessly asked
// about. Usage: npm run bench:freshness [-- --only changes,quiet,busy,time --apps
// demo,Verdaccio,React,JupyterLab]
//   --changes keeps the changes whose name holds this text; --checks sets the number of unchanged checks.
//   --judged-with NAME=VALUE signs off under that variable, and checks as a clone would without it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { APPS, type App, ask } from './freshness/apps.js';
import { timeCaptures } from './freshness/capture-time.js';
import { FIXTURES } from './freshness/fixtures.js';
import { passAll } from './support/pass-all.js';
import { BIN, describeMachine, REPO, runNode, scratchProject } from './support/project.js';

const UNCHANGED_CHECKS = 200;
const CONTROL = 'no change';
const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: 'changes,quiet,busy,time' },
    apps: { type: 'string', default: APPS.map(({ name }) => name).join() },
    changes: { type: 'string', default: '' },
    'judged-with': { type: 'string' },
    checks: { type: 'string', default: String(UNCHANGED_CHECKS) },
  },
});
const only = flags.only.split(',');
const judgedWith = /^(\w+)=(.*)$/.exec(flags['judged-with'] ?? '');

interface Row {
  by: string;
  scenarioTitle: string;
  checkId: string;
}

/**
 * Runs the same steps once under each name. Nothing is waited for: whatever is not reused stays an
 * open question.
 */
async function walk(dir: string, steps: string[], names: string[], env = {}): Promise<Row[]> {
  fs.writeFileSync(
    path.join(dir, 'features/a.feature'),
    `Feature: F\n${names.map((name) => `Scenario: ${name}\n${steps.join('\n')}\n`).join('')}`,
  );
  const run = await runNode([BIN, 'run', '--defer'], dir, env);
  assert.ok(run.exitCode === 0 || run.exitCode === 3, run.output);
  const { runId } = JSON.parse(fs.readFileSync(path.join(dir, '.last-verify-run'), 'utf8'));
  return JSON.parse(fs.readFileSync(path.join(dir, `reports/${runId}.summary.json`), 'utf8')).rows;
}

/** Passes the steps once, then repeats them under the given names. */
async function afterAPass(
  app: App,
  url: string,
  steps: string[],
  names: string[],
  { busy = false } = {},
) {
  const dir = scratchProject({
    'cabinet-verify.config.json': {
      baseUrl: url,
      workers: 'auto',
      shareProcess: true,
      skipFreshPasses: true,
      // Some of the changes throw, and must get as far as their question.
      uncaughtErrors: { fail: false },
      evidence: { startTime: '2040-01-01T12:00:00Z', mask: app.mask },
    },
    'parts.json': app.parts,
    'features/a.feature': '',
    'steps/a.mts': `import ${JSON.stringify(path.join(REPO, 'bench/freshness/steps.ts'))};`,
  });
  await walk(dir, steps, ['judged'], judgedWith ? { [judgedWith[1] ?? '']: judgedWith[2] } : {});
  await passAll(dir);
  if (judgedWith) {
    assert.equal((await runNode([BIN, 'signoff'], dir)).exitCode, 0);
    for (const local of ['reports', 'screenshots', '.verify-state'])
      fs.rmSync(path.join(dir, local), { recursive: true });
  }
  // Each stops by itself if this process goes.
  const spin =
    'for (const parent = process.ppid; ; process.kill(parent, 0)) for (let i = 0; i < 1e8; i++);';
  const spinners = busy
    ? os.cpus().map(() => spawn(process.execPath, ['-e', spin], { stdio: 'ignore' }))
    : [];
  try {
    return await walk(dir, steps, names);
  } finally {
    for (const spinner of spinners) spinner.kill();
  }
}

const repeats = (count: number) => Array.from({ length: count }, (_, index) => `again ${index}`);
const listed = (rows: Row[]) =>
  rows.length > 0
    ? ` (${rows.map((row) => `${row.scenarioTitle}: ${row.checkId}`).join('; ')})`
    : '';

console.log(describeMachine());
for (const app of APPS.filter(({ name }) => flags.apps.split(',').includes(name))) {
  const server = await app.start();
  if (only.includes('changes')) {
    const rows: Row[] = [];
    for (const [family, fixture] of Object.entries(FIXTURES)) {
      const steps = [...app.open, `And the scenario's ${family} change is made`, ask('a')];
      const names = Object.keys(fixture.changes(app.parts)).filter((name) =>
        name.includes(flags.changes),
      );
      if (names.length === 0) continue;
      const walked = await afterAPass(app, server.url, steps, [CONTROL, ...names]);
      const control = walked.find((row) => row.scenarioTitle === CONTROL);
      const unmeasured = `with no ${family} change the pass is not reused, so those changes measure nothing`;
      if (control?.by !== 'reuse') {
        assert.ok(judgedWith, unmeasured);
        console.log(`${app.name}: ${unmeasured}`);
      }
      assert.equal(walked.length, names.length + 1);
      rows.push(...walked.filter((row) => row !== control));
    }
    const reused = rows.filter((row) => row.by === 'reuse');
    console.log(
      `${app.name}: false reuse ${reused.length} of ${rows.length} changes${listed(reused)}`,
    );
    if (reused.length > 0) process.exitCode = 1;
  }
  for (const load of ['quiet', 'busy'].filter((name) => only.includes(name))) {
    const screens = app.tour.filter((step) => step.startsWith('Then')).length;
    const names = repeats(Math.ceil(Number(flags.checks) / screens));
    const rows = await afterAPass(app, server.url, app.tour, names, { busy: load === 'busy' });
    const asked = rows.filter((row) => row.by !== 'reuse');
    console.log(
      `${app.name}: needless questions ${asked.length} of ${rows.length}, cores ${load}${listed(asked)}`,
    );
    if (asked.length > rows.length / UNCHANGED_CHECKS) process.exitCode = 1;
  }
  if (only.includes('time') && app.plainPage)
    console.log(`${app.name}: ${await timeCaptures(server.url, app.plainPage)}`);
  server.process.kill();
}
