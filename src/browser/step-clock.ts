import { AsyncLocalStorage } from 'node:async_hooks';
import { duration } from '../core/text.js';
import type { Place } from './protocol.js';

/** A step or hook that is running. Its time limit stands still while it waits for a judge. */
export class RunningStep {
  /** It ran out of time. Its code may still be running, but what that reports no longer counts. */
  timedOut = false;
  over = false;
  private timer: NodeJS.Timeout | undefined;
  private resumedAt = 0;
  private leftMs: number;
  private pauses = 0;
  private expire = () => {};

  /** A limit of -1 means none. */
  constructor(
    readonly place: Place | undefined,
    private readonly limitMs: number,
  ) {
    this.leftMs = limitMs;
  }

  /** Its time is up, though its timer may not have had the chance to fire. */
  get isOverdue(): boolean {
    return (
      this.limitMs >= 0 && this.pauses === 0 && performance.now() - this.resumedAt > this.leftMs
    );
  }

  async run(code: () => unknown): Promise<unknown> {
    const timeUp = new Promise((_resolve, reject) => {
      this.expire = () => {
        this.timedOut = true;
        reject(
          new Error(
            `The step timed out after ${duration(this.limitMs)}. If it needs longer, raise stepTimeoutMs or give it a timeout of its own.`,
          ),
        );
      };
    });
    this.resume();
    try {
      return await Promise.race([runningSteps.run(this, async () => code()), timeUp]);
    } finally {
      this.over = true;
      clearTimeout(this.timer);
    }
  }

  async offTheClock<T>(work: () => Promise<T>): Promise<T> {
    if (this.pauses++ === 0) {
      clearTimeout(this.timer);
      this.leftMs -= performance.now() - this.resumedAt;
    }
    try {
      return await work();
    } finally {
      if (--this.pauses === 0) this.resume();
    }
  }

  private resume(): void {
    this.resumedAt = performance.now();
    if (this.limitMs >= 0 && !this.over)
      this.timer = setTimeout(this.expire, Math.max(0, this.leftMs));
  }
}

export const runningSteps = new AsyncLocalStorage<RunningStep>();

/** Does work that is no part of the calling step's own time, if there is such a step. */
export function offTheClock<T>(work: () => Promise<T>): Promise<T> {
  return runningSteps.getStore()?.offTheClock(work) ?? work();
}
