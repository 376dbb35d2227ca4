import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import { isUserError } from '../../core/errors.js';
import { within } from '../../system/waiting.js';
import { loadedFrames } from './kit.js';
import type { Masks } from './masks.js';
import { NetworkWatch } from './network-watch.js';

const LOOK_EVERY_MS = 100;
/** How long past the quiet time a page may stay active. Then the pictures alone decide. */
const PATIENCE_MS = 4500;

/** Waits until network and DOM have been quiet for `quietMs` from now on. False if the deadline passed first. */
export async function waitForQuiet(
  page: Page,
  masks: Masks,
  quietMs: number,
  patienceMs = PATIENCE_MS,
): Promise<boolean> {
  const network = NetworkWatch.of(page.context()).follow(page);
  let quietSince = performance.now();
  const deadline = quietSince + quietMs + patienceMs;
  try {
    while (performance.now() < deadline && !page.isClosed()) {
      const lookedAt = performance.now();
      // A frame that is navigating cannot be asked, and is not quiet.
      const looks = loadedFrames(page).map((frame) =>
        masks.find(frame).catch((error) => (isUserError(error) ? Promise.reject(error) : 0)),
      );
      const domQuietMs = Math.min(...((await within(deadline - lookedAt, Promise.all(looks))) ?? [0]));
      const isActive = network.wasActive() || domQuietMs === 0;
      quietSince = Math.max(quietSince, performance.now() - (isActive ? 0 : domQuietMs));
      if (!isActive && lookedAt - quietSince >= quietMs) return true;
      await sleep(Math.max(5, Math.min(LOOK_EVERY_MS, quietSince + quietMs - performance.now() + 1)));
    }
    return false;
  } finally {
    network.stop();
  }
}
