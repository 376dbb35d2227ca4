import { type ChildProcess, execSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const REPO = path.resolve(import.meta.dirname, '../..');
export const binOf = (checkout: string) => path.join(checkout, 'bin/cabinet-verify.js');
export const BIN = binOf(REPO);

export function writeFiles(dir: string, files: Record<string, string | object>): void {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    fs.writeFileSync(
      path.join(dir, file),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
}

/**
 * A temporary project that can import a checkout's packages. It is removed when the process ends.
 */
export function scratchProject(files: Record<string, string | object>, checkout = REPO): string {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'cv-bench-')));
  if (process.env.KEEP) console.log(`Keeping ${dir}`);
  else process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));
  fs.mkdirSync(path.join(dir, 'node_modules'));
  fs.symlinkSync(checkout, path.join(dir, 'node_modules/cabinet-verify'), 'junction');
  for (const name of ['@cucumber', '@playwright', 'playwright']) {
    fs.symlinkSync(
      path.join(checkout, 'node_modules', name),
      path.join(dir, 'node_modules', name),
      'junction',
    );
  }
  writeFiles(dir, files);
  return dir;
}

export interface Finished {
  exitCode: number | null;
  stdout: string;
  output: string;
  ms: number;
}

export function runNode(
  args: string[],
  cwd: string,
  env: Record<string, string> = {},
  onStart?: (pid: number) => void,
): Promise<Finished> {
  const began = performance.now();
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, HEADLESS: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onStart?.(child.pid ?? 0);
  const seen = { stdout: '', output: '' };
  child.stdout.on('data', (text) => {
    seen.stdout += text;
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      seen.output += text;
    });
  }
  return new Promise((resolve) =>
    child.on('close', (exitCode) => resolve({ exitCode, ...seen, ms: performance.now() - began })),
  );
}

export async function freePort(): Promise<number> {
  const server = net.createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as net.AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts one of this repository's servers, in TypeScript or as a shell script, and waits until `readyRoute` answers. */
export async function startApp(
  script: string,
  readyRoute: string,
  env: Record<string, string> = {},
): Promise<{ url: string; process: ChildProcess }> {
  const port = await freePort();
  const [program, ...args] = script.endsWith('.sh')
    ? ['sh', script]
    : [process.execPath, '--import', 'tsx', script];
  const app = spawn(program as string, args, {
    cwd: REPO,
    env: { ...process.env, ...env, PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  app.stderr.on('data', (text) => {
    log += text;
  });
  process.on('exit', () => app.kill());
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url + readyRoute).catch(() => undefined))?.ok) {
    if (app.exitCode !== null) throw new Error(`${script} ended before it answered.\n${log}`);
    await sleep(100);
  }
  return { url, process: app };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (
    ((sorted[Math.floor((sorted.length - 1) / 2)] ?? Number.NaN) +
      (sorted[Math.floor(sorted.length / 2)] ?? Number.NaN)) /
    2
  );
}

export function describeMachine(): string {
  return `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${Math.round(os.totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`;
}

/** Installs a folder's own packages, once. */
export function ensureInstalled(folder: string): void {
  const cwd = path.join(REPO, folder);
  if (!fs.existsSync(path.join(cwd, 'node_modules')))
    execSync('npm ci --ignore-scripts', { cwd, stdio: 'inherit' });
}

/**
 * Its packages are years old, so that "published a minute ago" does not change between two runs.
 */
export function startVerdaccio(): ReturnType<typeof startApp> {
  ensureInstalled('examples/verdaccio');
  return startApp('examples/verdaccio/app/start.ts', '/demo-beta', {
    PUBLISHED_AT: '2020-01-01T12:00:00Z',
  });
}

/**
 * A variable that has each Node process note its peak memory in the project. `read` takes the
 * highest since it was last called, in MiB.
 */
export function peakMemoryProbe(dir: string): {
  env: Record<string, string>;
  read(of?: 'main' | 'worker'): number;
} {
  const prefix = path.join(dir, 'peak-mib-');
  const file = `${JSON.stringify(prefix)} + (process.send ? 'worker' : 'main')`;
  const record = `fs.appendFileSync(${file}, process.resourceUsage().maxRSS / 1024 + ' ')`;
  writeFiles(dir, {
    'peak.cjs': `const fs = require('node:fs'); process.on('exit', () => ${record});`,
  });
  return {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(path.join(dir, 'peak.cjs'))}` },
    read(of = 'main') {
      const peaks = fs.readFileSync(prefix + of, 'utf8');
      fs.rmSync(prefix + of);
      return Math.round(Math.max(...peaks.split(' ').map(Number)));
    },
  };
}
