import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../../core/host.js';
import type { Redact } from '../../core/redact.js';
import { duration, uncoloured } from '../../core/text.js';
import { runCommand } from '../../system/subprocess.js';
import type { GateResult } from './check.js';

export interface Command {
  /** A shell line, or a program and its arguments. */
  line: string | readonly string[];
  /** How messages call it. Default: the line. */
  name?: string;
  /** Default: the repository root. */
  cwd?: string;
  env?: Env;
  /** For one that limits its own time. */
  untimed?: boolean;
}

export interface Shell {
  root: string;
  env: Env;
  timeoutMs: number;
  redact: Redact;
  signal?: AbortSignal;
  /** Whether a judge is being waited for. That time is not the command's. */
  isAsking?(): Promise<boolean>;
}

export type CommandResult = GateResult & {
  exitCode: number | null;
  /** Its output, even when it passed. */
  printed: string;
};

export function nameOf({ name, line }: Command): string {
  return name ?? (typeof line === 'string' ? line : line.join(' '));
}

async function useUpTime({ timeoutMs, isAsking }: Shell, signal: AbortSignal): Promise<void> {
  const tick = isAsking ? Math.min(1000, timeoutMs) : timeoutMs;
  for (let left = timeoutMs; left > 0; ) {
    await sleep(Math.min(tick, left), undefined, { signal });
    if (!(await isAsking?.())) left -= tick;
  }
}

/** Runs a command to its end, or to the timeout, which ends its whole process tree. */
export async function execute(command: Command, shell: Shell): Promise<CommandResult> {
  const began = performance.now();
  const [ended, timeUp] = [new AbortController(), new AbortController()];
  if (!command.untimed) {
    useUpTime(shell, ended.signal).then(
      () => timeUp.abort(),
      () => {},
    );
  }
  const result = await runCommand(command.line, {
    cwd: command.cwd ?? shell.root,
    // Left alone, npm asks the registry for news of itself.
    env: { npm_config_update_notifier: 'false', ...shell.env, ...command.env },
    signal: shell.signal ? AbortSignal.any([shell.signal, timeUp.signal]) : timeUp.signal,
  });
  const timedOut = timeUp.signal.aborted;
  ended.abort();
  // A command may catch the signal and exit with 0.
  const exitCode = timedOut || shell.signal?.aborted ? null : result.exitCode;
  let ending = exitCode === 0 ? 'passed' : `exited with ${exitCode}`;
  if (timedOut) ending = `timed out after ${duration(shell.timeoutMs)} (gates.timeoutMs)`;
  else if (exitCode === null) ending = 'did not run to its end';
  const printed = shell.redact(uncoloured(result.output)).trimEnd();
  return {
    printed,
    status: exitCode === 0 ? 'pass' : 'fail',
    exitCode,
    detail: shell.redact(`\`${nameOf(command)}\` ${ending}`),
    output: exitCode === 0 ? undefined : printed,
    durationMs: Math.round(performance.now() - began),
  };
}
