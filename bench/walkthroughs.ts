// Wall time of the same scenarios under cabinet-verify, its alternatives, and a bare Playwright script.
// Usage: npm run bench [-- --sizes 20,200 --rounds 3 --contenders abcde --floor-concurrency 2]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import ts from 'typescript';
import { findBrowser } from '../dist/browser/find-browser.js';
import { loadSettings } from '../dist/config/settings.js';
import {
  BIN,
  describeMachine,
  ensureInstalled,
  idleSeconds,
  median,
  peakMemoryProbe,
  REPO,
  runNode,
  scratchProject,
  startVerdaccio,
  writeFiles,
} from './support/project.js';

const CHECKS_PER_SCENARIO = 4;
const SCENARIOS_PER_FILE = 5;
const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '20,200' },
    rounds: { type: 'string', default: '3' },
    contenders: { type: 'string', default: 'abcde' },
    'floor-concurrency': { type: 'string' },
  },
});

const PEERS = path.join(REPO, 'bench/peers');
const source = (name: string) => fs.readFileSync(path.join(PEERS, `${name}.ts`), 'utf8');
const compiled = (name: string) =>
  ts.transpile(source(name), { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2023 });

function features(size: number): Record<string, string> {
  const steps = [
    'I am signed in as the "user" role',
    ...[...source('journey').matchAll(/^ {2}'(.+)':/gm)].map((match) => match[1]),
  ];
  const scenario = (n: number) => `Scenario: Journey ${n}\n${steps.map((step) => `  * ${step}\n`).join('')}`;
  const file = (f: number) =>
    `Feature: Part ${f}\n${Array.from({ length: SCENARIOS_PER_FILE }, (_, n) => scenario(n)).join('')}`;
  return Object.fromEntries(
    Array.from({ length: size / SCENARIOS_PER_FILE }, (_, f) => [`features/${f}.feature`, file(f)]),
  );
}

function peerProject(size: number, files: Record<string, string>): string {
  const dir = scratchProject({ 'package.json': { type: 'module' }, ...features(size), ...files });
  fs.rmSync(path.join(dir, 'node_modules'), { recursive: true });
  fs.symlinkSync(path.join(PEERS, 'node_modules'), path.join(dir, 'node_modules'), 'junction');
  return dir;
}

ensureInstalled('bench/peers');
const app = await startVerdaccio();
const browser = findBrowser(loadSettings({ cwd: REPO, env: { HEADLESS: '1' } }), process.env) ?? '';
const env = {
  BENCH_URL: app.url,
  BENCH_BROWSER: browser,
  CABINET_VERIFY_USER_EMAIL: 'alice',
  CABINET_VERIFY_USER_PASSWORD: 'walkthrough',
};

interface Contender {
  name: string;
  dir: string;
  commands: string[][];
  env?: Record<string, string>;
}

async function time({ dir, commands, name, env: own }: Contender, size: number): Promise<number> {
  writeFiles(dir, { 'passed-checks': '' });
  let ms = 0;
  for (const command of commands) {
    const run = await runNode(command, dir, { ...env, ...own });
    assert.equal(run.exitCode, 0, `${name}\n${run.output}`);
    ms += run.ms;
  }
  assert.equal(
    fs.statSync(path.join(dir, 'passed-checks')).size,
    size * CHECKS_PER_SCENARIO,
    `${name} must pass every check`,
  );
  return ms;
}

function floor(size: number, concurrency: number): Contender {
  const dir = peerProject(size, { 'journey.js': compiled('journey'), 'floor.js': compiled('floor') });
  return {
    name: `(e) bare Playwright, ${concurrency} at a time`,
    dir,
    commands: [['floor.js', String(size), String(concurrency)]],
  };
}

async function bestFloorConcurrency(): Promise<number> {
  const times: number[] = [];
  for (const concurrency of [2, 3, 4]) times.push(await time(floor(20, concurrency), 20));
  console.log(`The floor at 2, 3 and 4 at a time: ${times.map((ms) => (ms / 1000).toFixed(1)).join(', ')} s`);
  return 2 + times.indexOf(Math.min(...times));
}

console.log(describeMachine());
const concurrency = Number(flags['floor-concurrency'] ?? (await bestFloorConcurrency()));
for (const size of flags.sizes.split(',').map(Number)) {
  const ours = scratchProject({
    'package.json': { type: 'module' },
    ...features(size),
    'steps/ours.ts': source('ours'),
    'steps/journey.ts': source('journey'),
  });
  // The settings that `init` writes.
  writeFiles(ours, {
    'cabinet-verify.config.json': { baseUrl: app.url, workers: 'auto', reuseSignIn: true, skipFreshPasses: true },
  });
  const memory = peakMemoryProbe(ours);
  const plain = peerProject(size, { 'journey.js': compiled('journey'), 'steps.js': compiled('plain-cucumber') });
  const bddFiles = Object.fromEntries(
    ['journey', 'bdd-steps', 'store-sign-in', 'playwright.config'].map((name) => [`${name}.ts`, source(name)]),
  );
  const bdd = {
    dir: peerProject(size, bddFiles),
    commands: [['node_modules/playwright-bdd/dist/cli/index.js'], ['node_modules/@playwright/test/cli.js', 'test']],
  };
  const contenders: Contender[] = [
    { name: '(a) cabinet-verify', dir: ours, commands: [[BIN, 'run']], env: memory.env },
    {
      name: '(b) cucumber-js, serial',
      dir: plain,
      commands: [['node_modules/@cucumber/cucumber/bin/cucumber.js', '--import', 'steps.js']],
    },
    { name: '(c) playwright-bdd, defaults', ...bdd },
    { name: '(d) playwright-bdd, tuned', ...bdd, env: { BENCH_TUNED: '1' } },
    floor(size, concurrency),
  ].filter(({ name }) => `${flags.contenders}ae`.includes(name.charAt(1)));

  const results = contenders.map((contender) => ({ contender, seconds: [] as number[], idle: [] as number[] }));
  for (let round = 1; round <= Number(flags.rounds); round++) {
    for (const { contender, seconds, idle } of results) {
      const idleBefore = idleSeconds();
      seconds.push((await time(contender, size)) / 1000);
      idle.push(idleSeconds() - idleBefore);
      console.error(`${size} scenarios, round ${round}, ${contender.name}: ${seconds.at(-1)?.toFixed(1)} s`);
    }
  }
  console.log(
    `\n${size} scenarios; our coordinator peaked at ${memory.read()} MiB, a worker at ${memory.read('worker')} MiB`,
  );
  const floorSeconds = median(results.at(-1)?.seconds ?? []);
  for (const { contender, seconds, idle } of results) {
    const figures = [
      `${median(seconds).toFixed(1)} s`,
      `${(median(seconds) / floorSeconds).toFixed(2)} x the floor`,
      `${median(idle).toFixed(1)} idle core-seconds`,
      `(${seconds.map((s) => s.toFixed(1)).join(', ')})`,
    ];
    console.log(contender.name.padEnd(36), figures.join('  '));
  }
}
app.process.kill();
