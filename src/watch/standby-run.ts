import { type ChildProcess, fork } from 'node:child_process';
import type { Env } from '../core/host.js';

/** What the process is told. A signal could not ask it to stop in order on Windows. */
export type Order = { args: string[] } | { stop: true };

export interface StandbyOptions {
  /** The program of the process. */
  program: string;
  loader: string;
  cwd: string;
  env: Env;
}

/**
 * One run, in a process that is started ahead of it. So each run loads the project's code afresh,
 * and yet starts at once.
 */
export class StandbyRun {
  /** Promises the exit code. */
  readonly ended: Promise<number | null>;
  readonly ready: Promise<unknown>;
  /** It was ended by us, and not by the person. */
  wasStopped = false;
  private readonly child: ChildProcess;

  constructor({ program, loader, cwd, env }: StandbyOptions) {
    this.child = fork(program, [loader], { cwd, env });
    this.ended = new Promise((resolve) =>
      this.child.on('error', () => resolve(null)).on('exit', resolve),
    );
    this.ready = Promise.race([
      new Promise((resolve) => this.child.once('message', resolve)),
      this.ended,
    ]);
  }

  start(args: string[]): Promise<number | null> {
    this.tell({ args });
    return this.ended;
  }

  stop(): Promise<unknown> {
    this.wasStopped = true;
    this.tell({ stop: true });
    return this.ended;
  }

  private tell(order: Order): void {
    if (this.child.connected) this.child.send(order, () => {});
  }
}
