// What `pending --json` costs in each state of a project, against a bare start of Node: today and
// at the latest release.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { LATEST, releasedBuild } from '../scripts/released.js';
import {
  binOf,
  describeMachine,
  median,
  REPO,
  runNode,
  scratchProject,
  startApp,
} from './support/project.js';

const ROUNDS = 25;
// Each scratch project removes itself on exit.
process.setMaxListeners(0);
const app = await startApp('demo/server.ts', '/');

const FILES = {
  'cabinet-verify.config.json': { baseUrl: app.url },
  'features/home.feature': 'Feature: Home\nScenario: Home\nWhen I navigate to "/"',
  'flows/home.yaml': 'name: Home\nsteps:\n  - navigate: /\n  - ask: Right?\n',
};

interface Case {
  name: string;
  dir: string;
  args: string[];
  /** A command that failed early would look quick, so each reply is checked. */
  questions?: number;
  times: number[];
}

const cases: Case[] = [{ name: 'Bare `node`', dir: REPO, args: ['-e', '0'], times: [] }];
const endRuns: (() => Promise<unknown>)[] = [];

for (const checkout of [REPO, releasedBuild(LATEST)]) {
  const bin = binOf(checkout);
  const add = (state: string, questions: number) => {
    const dir = scratchProject(FILES, checkout);
    execFileSync('git', ['init', '-q'], { cwd: dir });
    const name = checkout === REPO ? state : `${state}, at ${LATEST}`;
    cases.push({ name, dir, args: [bin, 'pending', '--json'], questions, times: [] });
    return dir;
  };
  const waiting = add('A run that waits for an answer', 1);
  const running = runNode([bin, 'run'], waiting);
  endRuns.push(() => Promise.all([running, runNode([bin, 'answer', 'right', 'P'], waiting)]));
  await runNode([bin, 'pending', '--wait', '60'], waiting);
  add('No ledger yet', 0);
  const judged = add('A ledger, and no open question', 0);
  await runNode([bin, 'run', '--defer'], judged);
  await runNode([bin, 'answer', 'right', 'P'], judged);
  await runNode([bin, 'run', '--defer'], add('A deferred question', 1));
}

// The cases take turns, so that a busy moment slows them all alike. The first round only warms up.
for (let round = 0; round <= ROUNDS; round++) {
  for (const { name, dir, args, questions, times } of cases) {
    const { stdout, ms } = await runNode(args, dir);
    if (questions !== undefined) assert.equal(JSON.parse(stdout).questions.length, questions, name);
    if (round > 0) times.push(ms);
  }
}

for (const end of endRuns) await end();

const bare = median(cases[0]?.times ?? []);
console.log(`${describeMachine()}\nMedians of ${ROUNDS}\n`);
console.log('| The project has | Time | Against bare `node` |\n| --- | --- | --- |');
for (const { name, times } of cases)
  console.log(
    `| ${name} | ${median(times).toFixed(0)} ms | ${(median(times) / bare).toFixed(1)} |`,
  );
process.exit();
