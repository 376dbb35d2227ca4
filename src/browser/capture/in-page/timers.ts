// The page's pending timers. A toast with none behind it will not go by itself, so nobody need wait
// to see.
import { now } from './dom.js';

/** A shorter timer is over by the time that the page has drawn twice. */
const SHORTEST_MS = 20;
const MOST_KEPT = 2000;

export interface Timer {
  startedAt: number;
  delay: number;
  repeats: boolean;
}

const timers = new Map<unknown, Timer>();

/** Must run before the page's scripts. */
export function watchTimers(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    const apply = (start: (...args: never[]) => unknown, self: unknown, args: unknown[]) => {
      const id = Reflect.apply(start, self, args);
      const timer = {
        startedAt: now(),
        delay: Number(args[1]) || 0,
        repeats: name === 'setInterval',
      };
      if (timer.repeats || timer.delay >= SHORTEST_MS) timers.set(id, timer);
      if (timers.size > MOST_KEPT) timers.delete(timers.keys().next().value);
      return id;
    };
    Object.assign(window, { [name]: new Proxy(window[name], { apply }) });
  }
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    const apply = (clear: (...args: never[]) => unknown, self: unknown, args: unknown[]) => {
      timers.delete(args[0]);
      return Reflect.apply(clear, self, args);
    };
    Object.assign(window, { [name]: new Proxy(window[name], { apply }) });
  }
}

/** Those that were started in this span of time and not cleared. Some may have fired. */
export function timersStarted(from: number, to: number): Timer[] {
  return [...timers.values()].filter(({ startedAt }) => startedAt >= from && startedAt <= to);
}
