import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright';
import { within } from '../../system/waiting.js';
import { MASKED_MARK, markMasks } from './masks.js';
import { NetworkWatch } from './network-watch.js';

const LOOK_EVERY_MS = 100;
/** How long past the quiet time a page may stay active. Then the pictures alone decide. */
const PATIENCE_MS = 4500;

type Watched = Window & { __cabinetVerifyWatch?: { observer: MutationObserver; changed: boolean } };

/** Runs in the page. True if it is loading or busy, or has changed outside its masks since the last call. */
function isActive({ mark, first }: { mark: string; first: boolean }): boolean {
  const scope = window as Watched;
  const isMasked = (node: Node) => (node instanceof Element ? node : node.parentElement)?.closest(`[${mark}]`) != null;
  const isNewDocument = !scope.__cabinetVerifyWatch;
  if (!scope.__cabinetVerifyWatch) {
    const observer = new MutationObserver((records) => {
      watch.changed ||= records.some((record) => record.attributeName !== mark && !isMasked(record.target));
    });
    const watch = { observer, changed: false };
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    scope.__cabinetVerifyWatch = watch;
  }
  const { changed } = scope.__cabinetVerifyWatch;
  scope.__cabinetVerifyWatch.changed = false;
  const isShown = (element: Element) => !isMasked(element) && element.getClientRects().length > 0;
  const images = [...document.images].filter(isShown);
  // The picture shows the whole page, so lazy images below the fold must load too.
  for (const image of images) if (image.loading === 'lazy') image.loading = 'eager';
  return (
    (!first && (changed || isNewDocument)) ||
    document.readyState === 'loading' ||
    document.fonts.status === 'loading' ||
    images.some((image) => !image.complete) ||
    [...document.querySelectorAll('[aria-busy="true"]')].some(isShown)
  );
}

function stopWatching(): void {
  const scope = window as Watched;
  scope.__cabinetVerifyWatch?.observer.disconnect();
  scope.__cabinetVerifyWatch = undefined;
}

/** A lazy frame that has not begun to load has no document, and would never answer. */
export function loadedFrames(page: Page): Frame[] {
  return page.frames().filter((frame) => frame.url() !== '' && !frame.isDetached());
}

/** Waits until network and DOM have been quiet for `quietMs`, or the deadline has passed. */
export async function waitForQuiet(page: Page, masks: readonly string[], quietMs: number): Promise<void> {
  const network = NetworkWatch.of(page.context()).follow(page);
  const deadline = performance.now() + quietMs + PATIENCE_MS;
  let quietSince: number | undefined;
  try {
    while (performance.now() < deadline && !page.isClosed()) {
      const first = quietSince === undefined;
      const look = async (frame: Frame) => {
        await markMasks(frame, masks);
        return frame.evaluate(isActive, { mark: MASKED_MARK, first });
      };
      const lookedAt = performance.now();
      // A frame that is navigating cannot be asked, and is not quiet.
      const frames = await within(
        deadline - lookedAt,
        Promise.all(loadedFrames(page).map((frame) => look(frame).catch(() => true))),
      );
      if (network.wasActive() || !frames || frames.includes(true) || quietSince === undefined)
        quietSince = performance.now();
      else if (lookedAt - quietSince >= quietMs) return;
      await sleep(Math.max(10, Math.min(LOOK_EVERY_MS, quietSince + quietMs - performance.now())));
    }
  } finally {
    network.stop();
    for (const frame of loadedFrames(page)) frame.evaluate(stopWatching).catch(() => {});
  }
}
