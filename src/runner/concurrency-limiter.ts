// Decides whether one more scenario may start beside those that are under way.
import type { ConcurrencyLimits } from '../run/schedule.js';
import type { Wait } from '../system/idling.js';

/**
 * With less of the processors' time unused than this, one more scenario would only slow the others
 * down.
 */
const SPARE_SHARE = 0.1;

/**
 * Each of `waits` stands for a scenario that is under way, and is undefined for one that is at
 * work.
 */
export class ConcurrencyLimiter {
  /**
   * How many may be under way, beside those that wait for a judge. On a heavy app it stays where it
   * starts.
   */
  private size: number;

  constructor(private readonly limits: ConcurrencyLimits) {
    this.size = limits.busy;
  }

  fitsOneMore(waits: readonly (Wait | undefined)[]): boolean {
    const atWork = waits.filter((wait) => !wait).length;
    return atWork < this.limits.busy && waits.length < this.limits.underWay && !this.isFull(waits);
  }

  /**
   * Makes room for one more if the scenarios wait for their pages while the processors have time to
   * spare.
   */
  adjust(waits: readonly (Wait | undefined)[], idleShare: number): void {
    if (idleShare >= SPARE_SHARE && this.isFull(waits) && waits.includes('page')) this.size++;
  }

  private isFull(waits: readonly (Wait | undefined)[]): boolean {
    return waits.filter((wait) => wait !== 'judge').length >= this.size;
  }
}
