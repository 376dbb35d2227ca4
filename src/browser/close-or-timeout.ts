import { duration } from '../core/text.js';

interface Emitter<Event> {
  once(event: Event, listener: () => void): unknown;
  off(event: Event, listener: () => void): unknown;
}

/**
 * For browser work that no step timeout covers. Playwright can wait for ever on a browser that dies
 * at the wrong moment, and on a page whose script never yields.
 */
export function rejectOnCloseOrTimeout<T, Event extends string>(
  work: Promise<T>,
  {
    what,
    source,
    event,
    limitMs,
  }: { what: string; source: Emitter<NoInfer<Event>>; event: Event; limitMs: number },
): Promise<T> {
  let stopWatching = () => {};
  const lost = new Promise<never>((_resolve, reject) => {
    const onLost = () => reject(new Error(`The page or its browser was closed while ${what}.`));
    const timer = setTimeout(
      () => reject(new Error(`The browser gave no answer for ${duration(limitMs)} while ${what}.`)),
      limitMs,
    );
    source.once(event, onLost);
    stopWatching = () => {
      clearTimeout(timer);
      source.off(event, onLost);
    };
  });
  return Promise.race([work, lost]).finally(stopWatching);
}
