// What the scripts that try the packed package in a project outside this checkout have in common.
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import net, { type AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../src/core/host.js';
import { AGENT_VARIABLES } from '../src/core/origin.js';
import { readJsonIfValid, writeJson } from '../src/system/files.js';

export const REPO = path.resolve(import.meta.dirname, '..');
export const NPM_INSTALL = 'npm install --prefer-offline --no-audit --no-fund --loglevel=error';

/** A folder that is removed when the script ends. */
export function scratchFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cv-trial-')));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Without what `npm run` and the developer's own settings would pass on. */
export function trialEnv(extra: Env): Env {
  const passedOn =
    /^(CABINET_VERIFY_(?!BROWSER_PATH)|GITHUB_|npm_(package|lifecycle|config_(local_prefix|loglevel)))/;
  const inherited = Object.entries(process.env).filter(
    ([name]) => !passedOn.test(name) && !AGENT_VARIABLES.includes(name),
  );
  return { ...Object.fromEntries(inherited), HEADLESS: '1', ...extra };
}

/** Runs a shell line that must succeed, and gives its stdout. */
export function sh(line: string, cwd: string, env?: Env): string {
  const { status, stdout } = spawnSync(line, {
    cwd,
    env,
    shell: true,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  });
  if (status !== 0) throw new Error(`"${line}" ended with ${status}:\n${stdout}`);
  return stdout.trim();
}

/** Packs the checkout as it is built now. */
export function pack(into: string): string {
  const output = sh(
    `npm pack --ignore-scripts --loglevel=error --pack-destination "${into}"`,
    REPO,
  );
  return path.join(into, output.split('\n').at(-1) ?? '');
}

export async function freePort(): Promise<number> {
  const server = net.createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * Runs a shell line, and answers its questions through the handshake files, in a person's place: an
 * agent's P would not clear a person's I. Gives the exit code and the check ids asked.
 */
export async function runAnswering(
  line: string,
  cwd: string,
  env: Env,
  verdictFor: (checkId: string) => string,
) {
  console.error(`\n> ${line}`);
  const run = spawn(line, { cwd, env, shell: true, stdio: ['ignore', 'inherit', 'inherit'] });
  const asked = new Map<string, string>();
  while (run.exitCode === null && run.signalCode === null) {
    const question = readJsonIfValid(path.join(cwd, '.verdict-pending.json')) as {
      id: string;
      checkId: string;
    };
    if (question && !asked.has(question.id)) {
      asked.set(question.id, question.checkId);
      writeJson(path.join(cwd, '.verdict-response.json'), {
        id: question.id,
        verdict: verdictFor(question.checkId),
      });
    }
    await sleep(50);
  }
  return { exitCode: run.exitCode, asked: [...asked.values()].sort() };
}
