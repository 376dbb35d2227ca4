import type { Frame, Locator, Page } from 'playwright';
import type { Evidence } from '../../core/evidence.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { within } from '../../system/waiting.js';
import { samePixels } from '../../verdicts/changes/pixels.js';
import { hideMarked, MASK_ATTRIBUTE, markMasks, unmark } from './masks.js';
import { loadedFrames, waitForQuiet } from './settle.js';
import { type Shot, shoot } from './shoot.js';

/** How long, and at least how often, to shoot for two pictures that agree. */
const AGREE_WITHIN_MS = 2000;
const FEWEST_TRIES = 4;
const ELEMENT_TIMEOUT_MS = 10_000;

export interface CaptureOptions {
  store: EvidenceStore;
  mask: readonly string[];
  quietMs: number;
  /** Shows this one element in place of the page. */
  selector?: string;
  /** Applied to the page's text before it is stored. */
  cleanText(text: string): string;
}

function isSameShot(a: Shot, b: Shot): boolean {
  return (
    a.parts.length === b.parts.length && a.parts.every((part, index) => samePixels(part, b.parts[index] as Buffer))
  );
}

async function shootUntilStill(take: () => Promise<Shot>): Promise<Shot & { still: boolean }> {
  const deadline = performance.now() + AGREE_WITHIN_MS;
  let previous = await take();
  for (let tries = 2; ; tries++) {
    const shot = await take();
    const still = isSameShot(previous, shot);
    if (still || (tries >= FEWEST_TRIES && performance.now() > deadline)) return { ...shot, still };
    previous = shot;
  }
}

/** A frame inside a masked or hidden element adds nothing to the text. */
async function isFrameShown(frame: Frame): Promise<boolean> {
  const owner = await frame.frameElement();
  return owner.evaluate(
    (element: Element) => element.getClientRects().length > 0 && !element.closest('[aria-hidden="true"]'),
  );
}

async function readText(page: Page, element: Locator | undefined, masks: readonly string[]) {
  const masked = new Set<string>();
  const snapshots: string[] = [];
  const read = async (frame: Frame) => {
    const matched = await markMasks(frame, masks);
    for (const selector of matched) masked.add(selector);
    if (matched.length > 0) await hideMarked(frame);
    const isMain = frame === page.mainFrame();
    if (isMain || (!element && (await isFrameShown(frame)))) {
      snapshots.push(await (element ?? frame.locator(':root')).ariaSnapshot({ timeout: ELEMENT_TIMEOUT_MS }));
    }
  };
  for (const frame of loadedFrames(page)) {
    await read(frame).catch((error) => {
      if (!frame.isDetached()) throw error;
    });
  }
  return { text: snapshots.join('\n'), masked: [...masked] };
}

async function captureOnce(page: Page, options: CaptureOptions): Promise<Evidence> {
  const { store, selector, quietMs } = options;
  const masks = [MASK_ATTRIBUTE, ...options.mask];
  const element = selector === undefined ? undefined : page.locator(selector);
  await element?.waitFor({ state: 'visible', timeout: ELEMENT_TIMEOUT_MS });
  try {
    await waitForQuiet(page, masks, quietMs);
    const matched = await Promise.all(
      loadedFrames(page).map(async (frame) => (await markMasks(frame, masks)).map((mask) => frame.locator(mask))),
    );
    const shot = await shootUntilStill(() => shoot(page, element, matched.flat()));
    const { text, masked } = await readText(page, element, masks);
    return {
      pictures: shot.parts.map((part) => store.put(part, 'png')),
      aria: store.put(options.cleanText(text), 'aria.txt'),
      flaw: shot.cut ? 'too-tall' : shot.still ? undefined : 'never-still',
      masked: masked.length > 0 ? masked : undefined,
      selector,
    };
  } finally {
    await within(2000, Promise.all(loadedFrames(page).map((frame) => unmark(frame).catch(() => {}))));
  }
}

/** Waits for the page to settle, then stores its picture and its ARIA snapshot. */
export async function capture(page: Page, options: CaptureOptions): Promise<Evidence> {
  for (let tries = 1; ; tries++) {
    try {
      return await captureOnce(page, options);
    } catch (error) {
      const pageMovedOn = /context was destroyed|frame (was|got) detached|navigat/i.test(String(error));
      if (!pageMovedOn || tries === 3) throw error;
    }
  }
}

/** The view as it is this moment, for failures and smoke runs. It is never compared. */
export async function quickCapture(page: Page, store: EvidenceStore, timeoutMs: number): Promise<Evidence> {
  const picture = await page.screenshot({ timeout: timeoutMs, scale: 'css', caret: 'initial' });
  return { pictures: [store.put(picture, 'png')], aria: null, flaw: 'quick' };
}
