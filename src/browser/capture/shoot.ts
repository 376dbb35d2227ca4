import type { Locator, Page, PageScreenshotOptions } from 'playwright';
import { MASK_COLOR } from '../../verdicts/changes/pixels.js';
import { MASKED_MARK } from './masks.js';
import { shielded } from './shield.js';

/** Browsers cannot draw much more than 16,000 pixels at once, so a taller page is shot in parts. */
const PART_HEIGHT = 16_000;
const MOST_PARTS = 8;
const SHOT_TIMEOUT_MS = 30_000;

export interface Shot {
  parts: Buffer[];
  /** The page goes on below the last part. */
  cut: boolean;
}

async function shootElement(page: Page, element: Locator, options: PageScreenshotOptions): Promise<Buffer> {
  const box = await element.boundingBox();
  const view = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  if (box && box.x >= 0 && box.y >= 0 && box.x + box.width <= view.width && box.y + box.height <= view.height) {
    return page.screenshot({ ...options, clip: box });
  }
  // Playwright scrolls to the element, so the scroll positions are put back afterwards.
  const scrolls = await element.evaluateHandle((start) => {
    const positions: [Element, number, number][] = [];
    for (let at: Element | null = start; at; at = at.parentElement) positions.push([at, at.scrollLeft, at.scrollTop]);
    return positions;
  });
  return shielded(page, async () => {
    const picture = await element.screenshot(options);
    await scrolls.evaluate((positions) => {
      for (const [at, left, top] of positions) at.scrollTo({ left, top, behavior: 'instant' });
    });
    return picture;
  });
}

/** One picture of the whole page or of one element, with animations finished and the caret hidden. The mouse stays put. */
export async function shoot(page: Page, element: Locator | undefined, mask: Locator[]): Promise<Shot> {
  const options = {
    animations: 'disabled',
    caret: 'hide',
    scale: 'css',
    mask,
    maskColor: MASK_COLOR,
    // Descenders and shadows reach past the box that a mask covers.
    style: mask.length > 0 ? `[${MASKED_MARK}] { opacity: 0 !important }` : undefined,
    timeout: SHOT_TIMEOUT_MS,
  } as const;
  if (element) return { parts: [await shootElement(page, element, options)], cut: false };

  const { width, height, fits } = await page.evaluate(() => {
    const boxes = [document.documentElement, document.body].filter(Boolean);
    const width = Math.max(innerWidth, ...boxes.map((box) => box.scrollWidth));
    const height = Math.max(innerHeight, ...boxes.map((box) => box.scrollHeight));
    return { width, height, fits: width <= innerWidth && height <= innerHeight };
  });
  if (fits) return { parts: [await page.screenshot(options)], cut: false };
  return shielded(page, async () => {
    const parts: Buffer[] = [];
    for (let y = 0; y < height && parts.length < MOST_PARTS; y += PART_HEIGHT) {
      const clip = { x: 0, y, width: Math.min(width, PART_HEIGHT), height: Math.min(PART_HEIGHT, height - y) };
      parts.push(await page.screenshot({ ...options, fullPage: true, clip }));
    }
    return { parts, cut: height > PART_HEIGHT * MOST_PARTS || width > PART_HEIGHT };
  });
}
