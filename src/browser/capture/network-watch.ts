import type { BrowserContext, Page, Request } from 'playwright';
import { orUndefined } from '../../core/errors.js';

const ENDLESS = ['websocket', 'eventsource', 'media'];
const watches = new WeakMap<BrowserContext, NetworkWatch>();

export function pageOf(request: Request): Page | undefined {
  // A service worker's request has no frame.
  return orUndefined(() => request.frame().page());
}

/**
 * Knows which requests of a context are under way. It must watch from the start to see those begun
 * before a capture.
 */
export class NetworkWatch {
  private readonly underWay = new Set<Request>();
  private readonly lastFinishAt = new WeakMap<object, number>();
  private readonly listeners = new Set<(request: Request) => void>();

  static of(context: BrowserContext): NetworkWatch {
    const watch = watches.get(context) ?? new NetworkWatch(context);
    watches.set(context, watch);
    return watch;
  }

  private constructor(context: BrowserContext) {
    const finish = (request: Request) => {
      if (!this.underWay.delete(request)) return;
      this.lastFinishAt.set(pageOf(request) ?? request, performance.now());
      for (const listener of this.listeners) listener(request);
    };
    context.on('request', (request) => {
      if (!ENDLESS.includes(request.resourceType())) this.underWay.add(request);
    });
    context.on('requestfinished', finish).on('requestfailed', finish);
  }

  /** Whether the page has waited for a request at any time since `time`, by `performance.now()`. */
  hasWaitedSince(page: Page, time: number): boolean {
    return (
      (this.lastFinishAt.get(page) ?? 0) > time ||
      [...this.underWay].some((request) => pageOf(request) === page)
    );
  }

  /**
   * Follows one page for the length of a capture. A request that keeps repeating meanwhile is
   * polling, and is ignored.
   */
  follow(page: Page): { quietForMs(): number; hasNewRequests(): boolean; stop(): void } {
    const older = new Set(this.underWay);
    const finishes = new Map<string, number>();
    const address = (request: Request) => request.url().replace(/[?#].*/, '');
    const counts = (request: Request) =>
      pageOf(request) === page &&
      !request.frame().isDetached() &&
      (finishes.get(address(request)) ?? 0) < 3;
    let lastFinishAt = this.lastFinishAt.get(page) ?? 0;
    let newFinished = false;
    const onFinish = (request: Request) => {
      if (counts(request)) lastFinishAt = performance.now();
      newFinished ||= counts(request) && !older.has(request);
      finishes.set(address(request), (finishes.get(address(request)) ?? 0) + 1);
    };
    this.listeners.add(onFinish);
    return {
      quietForMs: () => ([...this.underWay].some(counts) ? 0 : performance.now() - lastFinishAt),
      hasNewRequests: () =>
        newFinished || [...this.underWay].some((request) => counts(request) && !older.has(request)),
      stop: () => this.listeners.delete(onFinish),
    };
  }
}
