import { spawn } from 'node:child_process';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { AGENT_VARIABLES } from '../../src/core/origin.js';

export const REPO = path.resolve(import.meta.dirname, '../..');
export const BIN = path.join(REPO, 'bin/cabinet-verify.js');

/** Polls until `look` gives something. The deadline only turns a hang into a readable failure. */
export async function until(look, describe = () => String(look)) {
  for (const deadline = Date.now() + 300_000; Date.now() < deadline; await sleep(20)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for: ${describe()}`);
}

/** The developer's own settings must not reach a test. */
export function cleanEnv(extra = {}) {
  const ours =
    /^(CABINET_VERIFY_(?!BROWSER_PATH)|HEADLESS|SLOW_MO|FORCE_COLOR|NO_COLOR|CI$|GITHUB_|GIT_|npm_|VITEST|NODE_ENV|NODE_EXTRA_CA_CERTS)/;
  const inherited = Object.entries(process.env).filter(
    ([name]) => !ours.test(name) && !AGENT_VARIABLES.includes(name),
  );
  return { ...Object.fromEntries(inherited), HEADLESS: '1', ...extra };
}

/**
 * For a command that reaches the npm registry. Others go without these, which Node loads anew at
 * every start.
 */
export const REGISTRY_ENV = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

/** A running process. `done` promises `{ exitCode, signal, stdout, stderr, output, json }`. */
export function start(program, args, { cwd, env, input, keepStdin = false }) {
  const child = spawn(program, args, { cwd, env });
  const seen = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      seen[stream] += text;
      seen.output += text;
    });
  }
  child.stdin.on('error', () => {});
  if (!keepStdin) child.stdin.end(input);
  let ended = false;
  const done = new Promise((resolve) => {
    child.on('close', (exitCode, signal) => {
      ended = true;
      resolve(
        Object.defineProperty({ exitCode, signal, ...seen }, 'json', {
          get: () => JSON.parse(seen.stdout),
        }),
      );
    });
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let readUpTo = 0;
  return {
    child,
    done,
    seen,
    hasEnded: () => ended,
    type: (keys) => child.stdin.write(keys),
    /** Waits for text that comes after the last text waited for. */
    sees: (text) =>
      until(
        () => {
          const at = stripVTControlCharacters(seen.output).indexOf(text, readUpTo);
          if (at >= 0) readUpTo = at + text.length;
          else if (ended) throw new Error(`It ended without showing "${text}":\n${seen.output}`);
          return at >= 0;
        },
        () => `"${text}" in:\n${seen.output}`,
      ),
  };
}

export const hasPty = process.platform !== 'win32';

/** Runs a command on a real pseudo-terminal, through the system's `script`. */
export function startOnPty(command, { cwd, env, columns = 100 }) {
  const quoted = command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  const line = `stty cols ${columns} rows 40; exec ${quoted}`;
  const options = { cwd, env: { TERM: 'xterm', ...env, SHELL: '/bin/sh' }, keepStdin: true };
  if (process.platform === 'linux') return start('script', ['-qefc', line, '/dev/null'], options);
  // BSD's script cannot read from the socket that Node gives it.
  return start('bash', ['-c', 'exec script -q /dev/null sh -c "$0" < <(cat)', line], options);
}

export async function freePort() {
  const server = net.createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
