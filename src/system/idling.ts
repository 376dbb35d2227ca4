import { AsyncLocalStorage } from 'node:async_hooks';

/** A shorter wait is over before another scenario could make use of it. */
const WORTH_TELLING_MS = 30;

/** A wait for a page to be quiet is soon over. One for a judge may take minutes. */
export type Wait = 'page' | 'judge';

export interface Idler {
  /** Hears when the scenario waits, and with `undefined` when it goes on. */
  onIdle(wait: Wait | undefined): void;
}

/** The calling scenario, where several run in this process. */
export const currentScenario = new AsyncLocalStorage<Idler>();

/** Waits for something that takes no processor time, and lets another scenario start meanwhile. */
export async function idleUntil<T>(wait: Wait, waiting: Promise<T>): Promise<T> {
  const tell = currentScenario.getStore()?.onIdle;
  if (!tell) return waiting;
  const timer = setTimeout(tell, WORTH_TELLING_MS, wait);
  try {
    return await waiting;
  } finally {
    clearTimeout(timer);
    tell(undefined);
  }
}
