// Follows the timers, requests and subprocesses that steps start, since a check that nobody awaited
// may be waiting on one.

import { createHook } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setTimeout as sleep } from 'node:timers/promises';
import { expectInternals } from '../system/internals.js';

const POLL_MS = 20;
/** How many items are held before those that are over are dropped. */
const SWEEP_EVERY = 1000;

export interface Pending<Owner> {
  owner: Owner;
  what: 'a timer' | 'a request' | 'a subprocess';
}

interface Item<Owner> extends Pending<Owner> {
  isOver(): boolean;
  /** Only a timer has one. */
  delayMs?: number;
}

/** Node's own objects, which tell this in no public way. */
interface Resource {
  hasRef(): boolean | undefined;
  _destroyed?: boolean;
  _repeat?: number | null;
  _idleTimeout: number;
}

/** For `fetch` and for `http`. */
const REQUEST_STARTS = ['undici:request:create', 'http.client.request.start'];
const REQUEST_ENDS = [
  'undici:request:headers',
  'undici:request:error',
  'http.client.response.finish',
];

/**
 * `Owner` is whoever is to blame for a piece of work. What `ownerOfCaller` does not own is not
 * followed.
 */
export class PendingWork<Owner> {
  private items: Item<Owner>[] = [];
  private readonly answered = new WeakSet<object>();
  private readonly hook = createHook({
    init: (_id, type, _trigger, resource) => {
      if (type === 'Timeout') this.addTimer(resource as Resource);
      else if (type === 'PROCESSWRAP')
        this.add('a subprocess', () => !(resource as Resource).hasRef());
    },
  });

  constructor(private readonly ownerOfCaller: () => Owner | undefined) {}

  start(): void {
    const sample = setTimeout(() => {});
    clearTimeout(sample);
    expectInternals('Node', sample, ['_destroyed', '_repeat', '_idleTimeout']);
    this.hook.enable();
    for (const name of REQUEST_STARTS) subscribe(name, this.onRequest);
    for (const name of REQUEST_ENDS) subscribe(name, this.onAnswer);
  }

  stop(): void {
    this.hook.disable();
    for (const name of REQUEST_STARTS) unsubscribe(name, this.onRequest);
    for (const name of REQUEST_ENDS) unsubscribe(name, this.onAnswer);
    this.items = [];
  }

  /**
   * A timer that was set for `limitMs` or longer is taken for a deadline that nobody cleared, and
   * is left out.
   */
  pending(limitMs: number, matters: (owner: Owner) => boolean): Pending<Owner>[] {
    return this.items.filter(
      ({ owner, isOver, delayMs = 0 }) => delayMs < limitMs && !isOver() && matters(owner),
    );
  }

  /**
   * Waits for the work, and for what it starts in turn. Promises what is still pending after
   * `limitMs`.
   */
  async settle(limitMs: number, matters: (owner: Owner) => boolean): Promise<Pending<Owner>[]> {
    const deadline = performance.now() + limitMs;
    const pending = () => this.pending(limitMs, matters);
    let wasBusy = false;
    while (performance.now() < deadline) {
      // Reading a file or a response's body takes a moment, and may lead to more.
      const isBusy =
        pending().length > 0 ||
        process.getActiveResourcesInfo().some((name) => name.startsWith('FSReq'));
      if (!isBusy && !wasBusy) return [];
      wasBusy = isBusy;
      await sleep(POLL_MS);
    }
    return pending();
  }

  private add(what: Pending<Owner>['what'], isOver: () => boolean, delayMs?: number): void {
    const owner = this.ownerOfCaller();
    if (owner === undefined) return;
    if (this.items.push({ owner, what, isOver, delayMs }) % SWEEP_EVERY === 0)
      this.items = this.items.filter((item, at, all) => at === all.length - 1 || !item.isOver());
  }

  /** An interval has no end to wait for, and `unref` says that nothing depends on a timer. */
  private addTimer(timer: Resource): void {
    if (timer._repeat) return;
    this.add('a timer', () => timer._destroyed === true || !timer.hasRef(), timer._idleTimeout);
  }

  private readonly onRequest = (message: unknown): void => {
    const { request } = message as { request: { destroyed?: boolean } };
    this.add('a request', () => this.answered.has(request) || request.destroyed === true);
  };

  private readonly onAnswer = (message: unknown): void => {
    this.answered.add((message as { request: object }).request);
  };
}
