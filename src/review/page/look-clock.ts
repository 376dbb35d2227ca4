/** Nobody has judged a screen in less time than this. */
const LOOK_MS = 400;

/**
 * Tells a key that was meant for the question in view from one that was still meant for the one
 * before.
 */
export class LookClock {
  private since = Number.NEGATIVE_INFINITY;

  /** A question, or its picture, has just come into view. */
  restart(): void {
    this.since = performance.now();
  }

  /**
   * `at` is when the key was pressed. One that is too soon starts the wait again, so that drumming
   * answers nothing.
   */
  isTooSoon(at: number): boolean {
    if (at - this.since >= LOOK_MS) return false;
    this.since = Math.max(this.since, at);
    return true;
  }
}
