import type { Page, PageScreenshotOptions } from 'playwright';
import { boundsOf, sizeOfPng } from '../../core/bitmap.js';
import type { Box } from '../../core/box.js';
import { moved, overlaps, snapped } from '../../core/box.js';
import { evidenceHash } from '../../ledger/evidence-store.js';
import { samePixels } from '../../verdicts/changes/pixels.js';
import type { Masks } from './masks.js';

/** Browsers cannot draw much more than 16,000 pixels at once, so a taller page is shot in parts. */
export const PART_HEIGHT = 16_000;
export const MOST_PARTS = 8;
const SHOT_TIMEOUT_MS = 30_000;
/** How long, and at least how often, to shoot for two pictures that agree. */
const AGREE_WITHIN_MS = 2000;
const FEWEST_TRIES = 4;

export interface Picture {
  png: Buffer;
  /** Where masks are painted in it. */
  masks: Box[];
}

/** Takes a page's pictures, with animations finished and the caret hidden. The mouse stays where it is. */
export class Camera {
  /** False once two pictures of the same thing have failed to agree. */
  isStill = true;
  /** The hashes of pictures that need no second one to agree with them. */
  stillPictures: ReadonlySet<string> = new Set();

  constructor(
    readonly page: Page,
    readonly masks: Masks,
  ) {}

  /** The window, or a box in it. */
  async window(clip?: Box): Promise<Picture> {
    const png = await this.shoot({ clip });
    return { png, masks: await this.masksIn(png, clip?.x ?? 0, clip?.y ?? 0) };
  }

  /** The document from the top down, in parts. The shield must be up. */
  async document(size: { width: number; height: number }, scroll: { x: number; y: number }): Promise<Picture[]> {
    const parts: Picture[] = [];
    for (let y = 0; y < size.height && parts.length < MOST_PARTS; y += PART_HEIGHT) {
      const clip = {
        x: 0,
        y,
        width: Math.min(size.width, PART_HEIGHT),
        height: Math.min(PART_HEIGHT, size.height - y),
      };
      const png = await this.shoot({ fullPage: true, clip });
      parts.push({ png, masks: await this.masksIn(png, -scroll.x, y - scroll.y) });
    }
    return parts;
  }

  /** Shoots until two pictures in a row agree, or it is clear that none will. */
  async untilStill(take: () => Promise<Picture[]>): Promise<Picture[]> {
    const deadline = performance.now() + AGREE_WITHIN_MS;
    let previous = await take();
    if (previous.every(({ png }) => this.stillPictures.has(evidenceHash(png)))) return previous;
    for (let tries = 2; ; tries++) {
      const shot = await take();
      if (shot.length === previous.length && shot.every((part, at) => samePixels(previous[at] as Picture, part)))
        return shot;
      if (tries >= FEWEST_TRIES && performance.now() > deadline) {
        this.isStill = false;
        return shot;
      }
      previous = shot;
    }
  }

  private shoot(options: PageScreenshotOptions): Promise<Buffer> {
    return this.page.screenshot({
      animations: 'disabled',
      caret: 'hide',
      scale: 'css',
      timeout: SHOT_TIMEOUT_MS,
      ...options,
    });
  }

  /** `x` and `y` are the picture's corner in the window. */
  private async masksIn(png: Buffer, x: number, y: number): Promise<Box[]> {
    const boxes = (await this.masks.boxes(this.page)).map((box) => snapped(moved(box, -x, -y)));
    return boxes.filter((box) => overlaps(box, boundsOf(sizeOfPng(png))));
  }
}
