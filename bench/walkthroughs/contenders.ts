// Sets up the same scenarios for cabinet-verify, its peers and a bare script.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { RELEASED, releasedBuild } from '../../scripts/released.js';
import { passAll } from '../support/pass-all.js';
import { binOf, REPO, runNode, scratchProject, writeFiles } from '../support/project.js';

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
  /**
   * Absent for cabinet-verify, which is measured with the settings that `init` writes, and
   * `shareProcess`.
   */
  workers?: number;
  /** It tries several numbers of workers, and keeps its quickest. */
  triesWorkers?: boolean;
}

function features({ size, job }: Work): Record<string, string> {
  const screens = job === 'gate' ? { '2 readme': 'readme', '4 list': 'list' } : {};
  const steps = [...source('journey').matchAll(/^ {2}'(.+)':/gm)].flatMap(([, step = '']) => [
    step,
    ...Object.entries(screens).flatMap(([check, name]) =>
      step.includes(check) ? `ask the human "${name}"` : [],
    ),
  ]);
  const lines = ['I am signed in as the "user" role', ...steps]
    .map((step) => `  * ${step}\n`)
    .join('');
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

/** Today's code in a shared process, the same with separate processes, or the released commit. */
export function ours(work: Work, kind: 'shared' | 'separate' | 'released'): Contender {
  const checkout = kind === 'released' ? releasedBuild() : REPO;
  const bin = binOf(checkout);
  // The released commit refuses keys that it does not know.
  const newer = kind !== 'released' && {
    shareProcess: kind === 'shared',
    browser: { context: { locale: 'en-US', timezoneId: 'UTC' } },
  };
  const dir = scratchProject(
    {
      'package.json': { type: 'module' },
      ...features(work),
      'steps/ours.ts': source('ours'),
      'steps/journey.ts': source('journey'),
      'cabinet-verify.config.json': {
        ...{ baseUrl: work.url, workers: 'auto', reuseSignIn: true, skipFreshPasses: true },
        ...newer,
      },
    },
    checkout,
  );
  const command = (...args: string[]) => runNode([bin, ...args], dir, work.env);
  // Today's code would write rows that the released commit need not read.
  const passOneByOne = async () => {
    const { questions } = JSON.parse((await command('pending', '--json')).stdout);
    for (const { id } of questions) await command('answer', id, 'P');
  };
  const approve = async () => {
    await command('run', '--defer');
    await (kind === 'released' ? passOneByOne() : passAll(dir));
    const signed = await command('signoff');
    assert.equal(signed.exitCode, 0, signed.output);
  };
  const name = `cabinet-verify${{ shared: '', separate: ', separate processes', released: ` at ${RELEASED}` }[kind]}`;
  return {
    name,
    dir,
    commands: [work.job === 'gate' ? [bin, 'run', '--defer'] : [bin, 'run']],
    approve,
  };
}

export function playwrightTest(work: Work, bdd: boolean): Contender {
  const own = bdd ? { ...features(work), ...sources('bdd-steps') } : sources('journey.spec');
  const dir = peerProject({ ...own, ...sources('journey', 'store-sign-in', 'playwright.config') });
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
