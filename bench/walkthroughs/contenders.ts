// Sets up the same scenarios for cabinet-verify, its peers and a bare script.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { machineWith } from '../support/fonts.js';
import { passAll } from '../support/pass-all.js';
import { BIN, REPO, runNode, scratchProject, writeFiles } from '../support/project.js';

const CHECKS_PER_SCENARIO = 4;
const SCENARIOS_PER_FILE = 5;
const PEERS = path.join(REPO, 'bench/peers');
const PLAYWRIGHT_TEST = ['node_modules/@playwright/test/cli.js', 'test'];
const source = (name: string) => fs.readFileSync(path.join(PEERS, `${name}.ts`), 'utf8');
const sources = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`${name}.ts`, source(name)]));
const compiled = (name: string) =>
  ts.transpile(source(name), { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2023 });

export interface Work {
  url: string;
  size: number;
  job: 'checks' | 'gate';
  env: Record<string, string>;
}

export interface Contender {
  name: string;
  dir: string;
  commands: string[][];
  env?: Record<string, string>;
  /** Stores the pictures that the release gate compares with. */
  approve?(): Promise<void>;
  /** Is called before each round, off the clock. */
  prepare?(): void;
  /**
   * Absent for cabinet-verify, which is measured with the settings that `init` writes, and
   * `shareProcess`.
   */
  workers?: number;
  /** It tries several numbers of workers, and keeps its quickest. */
  triesWorkers?: boolean;
  /** Is added to each of those numbers, for workers that spend time waiting for a quiet page. */
  moreWorkers?: number;
}

function features({ size, job }: Work): Record<string, string> {
  const screens = job === 'gate' ? { '2 page': 'page', '4 list': 'list' } : {};
  const steps = [...source('journey').matchAll(/^ {2}'(.+)':/gm)].flatMap(([, step = '']) => [
    step,
    ...Object.entries(screens).flatMap(([check, name]) =>
      step.includes(check) ? `ask the human "${name}"` : [],
    ),
  ]);
  const lines = steps.map((step) => `  * ${step}\n`).join('');
  const file = (part: number) =>
    `Feature: Part ${part}\n${Array.from({ length: SCENARIOS_PER_FILE }, (_, n) => `Scenario: Journey ${n}\n${lines.replaceAll('human "', `human "s${n}-`)}`).join('')}`;
  return Object.fromEntries(
    Array.from({ length: size / SCENARIOS_PER_FILE }, (_, part) => [
      `features/${part}.feature`,
      file(part),
    ]),
  );
}

/** Runs a contender once, and gives the seconds that it took. `onStart` gets each process's id. */
export async function time(
  contender: Contender,
  work: Work,
  onStart?: (pid: number) => void,
): Promise<number> {
  const { dir, commands, name, env, workers } = contender;
  writeFiles(dir, { 'passed-checks': '' });
  contender.prepare?.();
  let ms = 0;
  for (const command of commands) {
    const run = await runNode(
      command,
      dir,
      { ...work.env, ...env, BENCH_WORKERS: String(workers) },
      onStart,
    );
    assert.equal(run.exitCode, 0, `${name}\n${run.output}`);
    ms += run.ms;
  }
  const passed = fs.statSync(path.join(dir, 'passed-checks')).size;
  assert.equal(passed, work.size * CHECKS_PER_SCENARIO, `${name} must pass every check`);
  return ms / 1000;
}

function peerProject(files: Record<string, string>): string {
  const dir = scratchProject({ 'package.json': { type: 'module' }, ...files });
  fs.rmSync(path.join(dir, 'node_modules'), { recursive: true });
  fs.symlinkSync(path.join(PEERS, 'node_modules'), path.join(dir, 'node_modules'), 'junction');
  return dir;
}

/** Writes the sign-in that every contender starts from, and gives its file. */
export async function storeSignIn(env: Work['env']): Promise<string> {
  const dir = peerProject({
    'journey.js': compiled('journey'),
    'store-sign-in.js': compiled('store-sign-in'),
  });
  const file = path.join(dir, 'state.json');
  const run = await runNode(['store-sign-in.js'], dir, { ...env, BENCH_SIGN_IN: file });
  assert.equal(run.exitCode, 0, run.output);
  return file;
}

/** Removes what a fresh clone would not have. */
function forgetLocalFiles(dir: string): void {
  for (const local of ['reports', 'screenshots', '.verify-state'])
    fs.rmSync(path.join(dir, local), { recursive: true, force: true });
}

async function passAndSignOff(dir: string, asking: string[], env: Work['env']): Promise<void> {
  await runNode(asking, dir, env);
  await passAll(dir);
  const signed = await runNode([BIN, 'signoff'], dir, env);
  assert.equal(signed.exitCode, 0, signed.output);
  forgetLocalFiles(dir);
}

const KINDS = {
  shared: '',
  separate: ', separate processes',
  'carried-cold': ', carried, empty cache',
  'carried-warm': ', carried, full cache',
};

/** Under Cucumber. A carried gate is signed off with another font. */
export function ours(work: Work, kind: keyof typeof KINDS): Contender {
  const context = { locale: 'en-US', timezoneId: 'UTC', storageState: work.env.BENCH_SIGN_IN };
  const dir = scratchProject({
    'package.json': { type: 'module' },
    ...features(work),
    'steps/ours.ts': source('ours'),
    'steps/journey.ts': source('journey'),
    'cabinet-verify.config.json': {
      ...{ baseUrl: work.url, workers: 'auto', skipFreshPasses: true, browser: { context } },
      shareProcess: kind !== 'separate',
    },
  });
  const gate = [BIN, 'run', '--defer'];
  // A folder of its own, since fontconfig would search a project's node_modules.
  const fontFolder = () => fs.mkdtempSync(path.join(scratchProject({}), 'fonts-'));
  const fonts = kind.startsWith('carried') && machineWith('serif', fontFolder());
  const approve = async () => {
    await passAndSignOff(dir, gate, { ...work.env, ...fonts });
    if (kind === 'carried-warm') await runNode(gate, dir, work.env);
  };
  return {
    name: `cabinet-verify${KINDS[kind]}`,
    dir,
    commands: [work.job === 'gate' ? gate : [BIN, 'run']],
    approve,
    prepare: kind === 'carried-warm' ? undefined : () => forgetLocalFiles(dir),
  };
}

/** Playwright compiles a linked package anew in each worker, but not an installed one. */
function installCopy(dir: string): void {
  const installed = path.join(dir, 'node_modules/cabinet-verify');
  fs.rmSync(installed);
  for (const part of ['package.json', 'dist', 'assets'])
    fs.cpSync(path.join(REPO, part), path.join(installed, part), { recursive: true });
  fs.symlinkSync(path.join(REPO, 'node_modules'), path.join(installed, 'node_modules'), 'junction');
}

/** The peer's own suite, with its import changed. */
export function adapter(work: Work): Contender {
  const dir = scratchProject({
    'package.json': { type: 'module' },
    'cabinet-verify.config.json': {},
    ...sources('journey', 'playwright.config'),
    'journey.spec.ts': source('journey.spec').replace(
      '@playwright/test',
      'cabinet-verify/playwright',
    ),
  });
  installCopy(dir);
  return {
    name: 'cabinet-verify in Playwright Test',
    dir,
    commands: [PLAYWRIGHT_TEST],
    approve: () => passAndSignOff(dir, PLAYWRIGHT_TEST, { ...work.env, BENCH_WORKERS: '3' }),
    prepare: () => forgetLocalFiles(dir),
    workers: 2,
    triesWorkers: true,
    moreWorkers: work.job === 'gate' ? 1 : 0,
  };
}

export function playwrightTest(work: Work, bdd: boolean): Contender {
  const own = bdd ? { ...features(work), ...sources('bdd-steps') } : sources('journey.spec');
  const dir = peerProject({ ...own, ...sources('journey', 'playwright.config') });
  const env: Record<string, string> = bdd ? { BENCH_BDD: '1' } : {};
  const generate = bdd ? [['node_modules/playwright-bdd/dist/cli/index.js']] : [];
  const approve = async () => {
    // Scenarios of one name share their pictures, so the first few store them all.
    const first = [
      ...PLAYWRIGHT_TEST,
      '--update-snapshots',
      `--shard=1/${work.size / SCENARIOS_PER_FILE}`,
    ];
    for (const command of [...generate, first])
      await runNode(command, dir, { ...work.env, ...env, BENCH_WORKERS: '2' });
  };
  const name = bdd ? 'playwright-bdd' : 'Playwright Test';
  return {
    name,
    dir,
    env,
    commands: [...generate, PLAYWRIGHT_TEST],
    approve,
    workers: 2,
    triesWorkers: true,
  };
}

export function floor(workers: number): Contender {
  const dir = peerProject({ 'journey.js': compiled('journey'), 'floor.js': compiled('floor') });
  return { name: 'Bare script', dir, commands: [['floor.js']], workers };
}
