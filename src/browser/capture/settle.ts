import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import { isUserError } from '../../core/errors.js';
import { idleUntil } from '../../system/idling.js';
import { within } from '../../system/waiting.js';
import { loadedFrames } from './kit.js';
import type { Masks } from './masks.js';
import { NetworkWatch } from './network-watch.js';

const LOOK_EVERY_MS = 100;
/** How long past the quiet time a page may stay active. Then the pictures alone decide. */
const PATIENCE_MS = 4500;
/** As a multiple of the patience. */
const MOST_EXTRA_PATIENCE = 4;

interface Quiet {
  quietMs: number;
  /** When something was last done to the page, by `performance.now()`. Default: now. */
  since?: number;
  patienceMs?: number;
}

/**
 * Waits until `quietMs` have passed since the last action, request and change to the DOM. False if
 * patience ran out.
 */
export async function waitForQuiet(
  page: Page,
  masks: Masks,
  { quietMs, since = performance.now(), patienceMs = PATIENCE_MS }: Quiet,
): Promise<boolean> {
  const network = NetworkWatch.of(page.context()).follow(page);
  let quietSince = since;
  let deadline = performance.now() + quietMs + patienceMs;
  const lastDeadline = deadline + patienceMs * MOST_EXTRA_PATIENCE;
  try {
    while (performance.now() < deadline && !page.isClosed()) {
      const lookedAt = performance.now();
      // A frame that is navigating cannot be asked, and is not quiet.
      const looks = loadedFrames(page).map((frame) =>
        masks.find(frame).catch((error) => (isUserError(error) ? Promise.reject(error) : 0)),
      );
      const domQuietMs = Math.min(
        ...((await within(lastDeadline - lookedAt, Promise.all(looks))) ?? [0]),
      );
      // On a busy machine the page is slow to answer, and as slow to load. That time is not held
      // against it.
      deadline = Math.min(lastDeadline, deadline + performance.now() - lookedAt);
      const quietForMs = Math.min(domQuietMs, network.quietForMs());
      quietSince = Math.max(quietSince, performance.now() - quietForMs);
      if (quietForMs > 0 && lookedAt - quietSince >= quietMs) return true;
      const leftMs = Math.max(5, quietSince + quietMs - performance.now() + 1);
      // The page notes its own changes, so one that is at rest needs no look until its time is up.
      // Masks must be renewed.
      const isAtRest = quietForMs > 0 && masks.used.size === 0;
      const pause = sleep(isAtRest ? leftMs : Math.min(LOOK_EVERY_MS, leftMs));
      await (quietForMs > 0 ? idleUntil('page', pause) : pause);
    }
    return false;
  } finally {
    network.stop();
  }
}
