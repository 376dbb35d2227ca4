import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../core/host.js';
import { LIMITS } from '../core/limits.js';
import { asOneCmdLine } from './cmd-line.js';

export interface CommandOptions {
  cwd: string;
  env: Env;
  input?: string;
  /** Standard input gets nothing, and is not closed. */
  keepsInputOpen?: boolean;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Sees the output as it comes, unredacted. */
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface CommandResult {
  /** Null when it could not start or was ended by a signal. */
  exitCode: number | null;
  /** Both streams as they came: the first and last 64 KB. */
  output: string;
  timedOut: boolean;
}

export interface RunningCommand {
  ended: Promise<CommandResult>;
  output(): string;
  /** Ends the whole process tree. */
  stop(): Promise<void>;
}

const isWindows = os.platform() === 'win32';
const GRACE_MS = 2000;

class EdgeBuffer {
  private head = '';
  private tail = '';
  private dropped = 0;

  add(text: string): void {
    const room = LIMITS.outputEdgeBytes - this.head.length;
    this.head += text.slice(0, room);
    const tail = this.tail + text.slice(room);
    this.tail = tail.slice(-LIMITS.outputEdgeBytes);
    this.dropped += tail.length - this.tail.length;
  }

  toString(): string {
    return (
      this.head + (this.dropped > 0 ? `\n[${this.dropped} characters left out]\n` : '') + this.tail
    );
  }
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function signalTree(child: ChildProcess, signal: NodeJS.Signals): void {
  const { pid } = child;
  if (pid === undefined) return;
  try {
    if (!isWindows) process.kill(-pid, signal);
    // Windows soon gives the id of a process that has ended to another.
    else if (isRunning(child))
      spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  } catch {
    // Already gone.
  }
}

/**
 * Ends the tree if we are killed outright: the pipe to this shell then closes, and its `read`
 * returns.
 */
function watchOver(pid: number): ChildProcess | undefined {
  if (isWindows) return undefined;
  const script = `read line; kill -s TERM -- -${pid} && sleep 2 && kill -s KILL -- -${pid}`;
  return spawn('/bin/sh', ['-c', script], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => {});
}

/**
 * Starts a shell line, or a program with its arguments and no shell. Nothing that it starts
 * outlives it.
 */
export function startCommand(
  command: string | readonly string[],
  options: CommandOptions,
): RunningCommand {
  const shell = typeof command === 'string';
  const [program = '', ...args] = shell ? [isWindows ? asOneCmdLine(command) : command] : command;
  const child = spawn(program, args, {
    cwd: options.cwd,
    env: options.env,
    shell,
    detached: !isWindows,
    windowsHide: true,
  });
  const watchdog = child.pid === undefined ? undefined : watchOver(child.pid);
  const output = new EdgeBuffer();
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      output.add(text);
      options.onOutput?.(text, stream);
    });
  }
  // A command need not read its input.
  child.stdin?.on('error', () => {});
  if (!options.keepsInputOpen) child.stdin?.end(options.input);

  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));
  const exited = new Promise<number | null>((resolve) => {
    child.once('exit', resolve).once('error', (error) => {
      output.add(`could not start ${program}: ${error.message}`);
      resolve(null);
    });
  });
  const endTree = async () => {
    if (child.pid === undefined) return;
    signalTree(child, 'SIGTERM');
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    signalTree(child, 'SIGKILL');
  };

  let timedOut = false;
  const onTimeout = () => {
    timedOut = true;
    void endTree();
  };
  const timer =
    options.timeoutMs === undefined ? undefined : setTimeout(onTimeout, options.timeoutMs);
  options.signal?.addEventListener('abort', endTree);
  if (options.signal?.aborted) void endTree();

  const ended = exited.then(async (exitCode) => {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', endTree);
    await endTree();
    watchdog?.kill('SIGKILL');
    child.stdout?.destroy();
    child.stderr?.destroy();
    return { exitCode: timedOut ? null : exitCode, output: output.toString(), timedOut };
  });
  return {
    ended,
    output: () => output.toString(),
    async stop() {
      if (isRunning(child)) await endTree();
      await ended;
    },
  };
}

export function runCommand(
  command: string | readonly string[],
  options: CommandOptions,
): Promise<CommandResult> {
  return startCommand(command, options).ended;
}

/**
 * Opens a file or URL with the system's default program. Best effort: the caller prints it as well.
 */
export function openInViewer(target: string): void {
  const opener = isWindows ? 'explorer.exe' : os.platform() === 'darwin' ? 'open' : 'xdg-open';
  spawn(opener, [target], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
