import { AsyncLocalStorage } from 'node:async_hooks';

/** A shorter wait is over before another scenario could make use of it. */
const WORTH_TELLING_MS = 30;

export interface Idler {
  /** Hears when the scenario waits, and when it goes on. */
  onIdle(isIdle: boolean): void;
}

/** The calling scenario, where several run in this process. */
export const currentScenario = new AsyncLocalStorage<Idler>();

/** Waits for something that takes no processor time, such as a judge, and lets another scenario start meanwhile. */
export async function idleUntil<T>(waiting: Promise<T>): Promise<T> {
  const tell = currentScenario.getStore()?.onIdle;
  if (!tell) return waiting;
  const timer = setTimeout(tell, WORTH_TELLING_MS, true);
  try {
    return await waiting;
  } finally {
    clearTimeout(timer);
    tell(false);
  }
}
