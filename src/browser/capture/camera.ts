import { isDeepStrictEqual } from 'node:util';
import type { Page, PageScreenshotOptions } from 'playwright';
import { boundsOf, decodePng, sizeOfPng } from '../../core/bitmap.js';
import { type Box, moved, overlaps, snapped } from '../../core/box.js';
import { MASK_COLOR } from '../../core/mask-color.js';
import { evidenceHash } from '../../ledger/evidence-store.js';
import { samePixels, UNSEEN } from '../../verdicts/changes/pixels.js';
import { type Place, placed, placeOnScreen } from './frames.js';
import { inPage } from './kit.js';
import type { Masks, Shot } from './masks.js';
import { plainShooter } from './plain-shots.js';

/** Browsers cannot draw much more than 16,000 pixels at once, so a taller page is shot in parts. */
export const PART_HEIGHT = 16_000;
export const MOST_PARTS = 8;
/** How long, and at least how often, to shoot for two pictures that agree. */
const AGREE_WITHIN_MS = 2000;
const FEWEST_TRIES = 4;
/** A fractional box may gain or lose a pixel on each side. */
const ROUNDING = 2;
const BEACON = [...Buffer.from(MASK_COLOR.slice(1), 'hex'), 255];

export interface Picture {
  png: Buffer;
  /** Where masks are painted in it. */
  masks: Box[];
  /** A hash of the tiles that it is made of. They are joined only when `png` is read. */
  tiles?: string;
}

/** With `cut`, only that part of the PNG counts. */
export type Tile = Picture & { cut?: Box };

const cornerAt = (x: number, y: number): Place => ({ x: -x, y: -y, scale: 1 });

/** `window` is the place of the page's window in a picture of this size. */
function masksIn(size: { width: number; height: number }, { boxes }: Shot, window: Place): Box[] {
  return boxes
    .map((box) => snapped(placed(box, window)))
    .filter((box) => overlaps(box, boundsOf(size)));
}

/**
 * Takes a page's pictures, with animations finished and the caret hidden. The mouse stays where it
 * is.
 */
export class Camera {
  /** False once two pictures of the same thing have failed to agree. */
  isStill = true;
  /** The hashes of pictures that need no second one to agree with them. */
  stillPictures: ReadonlySet<string> = new Set();
  /** The screen shows only a part of the window, or shows it at another scale. */
  isZoomed = false;
  /**
   * The page is of a kind of which a browser may shoot another place than the one that was asked
   * for.
   */
  needsProof = false;
  /** Pictures of the window are cut from pictures of the document. */
  private viaDocument = false;
  /**
   * What a picture should have shown and does not, in words. Such a capture is never taken for
   * unchanged.
   */
  readonly gaps = new Set<string>();

  constructor(
    readonly page: Page,
    readonly masks: Masks,
  ) {}

  /** What the user has on the screen. */
  async screen(): Promise<Picture> {
    return this.isZoomed
      ? this.shoot({}, await placeOnScreen(this.page.mainFrame()))
      : this.window();
  }

  /**
   * The window that the page is laid out in, or a box in it, with one pixel for each of the page's.
   */
  async window(box?: Box): Promise<Picture> {
    if (this.needsProof) await this.findTrueWay();
    if (!this.viaDocument) return this.shoot({ clip: box }, cornerAt(box?.x ?? 0, box?.y ?? 0));
    const main = this.page.mainFrame();
    const place = await inPage(main, 'prepareFullPage');
    const part = snapped(box ?? boundsOf(place));
    const picture = await this.shoot(
      { fullPage: true, clip: moved(part, place.x, place.y) },
      cornerAt(part.x, part.y),
    );
    await inPage(main, 'regainSize');
    return picture;
  }

  /** As `window`, but quicker. It is for a page with no caret and no animation. */
  async tile(box: Box): Promise<Tile> {
    const { page } = this;
    const take = !this.needsProof && !this.viaDocument && (await plainShooter(page));
    const shot = take && (await this.masks.shootWith(page, take));
    // A window on a real display can have another size or scale than the page's.
    if (!shot || !isDeepStrictEqual(sizeOfPng(shot.png), page.viewportSize()))
      return this.window(box);
    return { png: shot.png, cut: box, masks: masksIn(box, shot, cornerAt(box.x, box.y)) };
  }

  /**
   * The document from the top down, in parts. `window` is the place that `prepareFullPage` gave.
   */
  async document(size: { width: number; height: number }, window: Box): Promise<Picture[]> {
    const parts: Picture[] = [];
    for (let y = 0; y < size.height && parts.length < MOST_PARTS; y += PART_HEIGHT) {
      const clip = {
        x: 0,
        y,
        width: Math.min(size.width, PART_HEIGHT),
        height: Math.min(PART_HEIGHT, size.height - y),
      };
      parts.push(await this.shoot({ fullPage: true, clip }, cornerAt(-window.x, y - window.y)));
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
      if (
        shot.length === previous.length &&
        shot.every((part, at) => samePixels(previous[at] as Picture, part))
      )
        return shot;
      if (tries >= FEWEST_TRIES && performance.now() > deadline) {
        this.isStill = false;
        return shot;
      }
      previous = shot;
    }
  }

  /**
   * Notes a gap unless the pictures, one below the other, have the size of what they are to show.
   */
  expectSize(
    what: string,
    pictures: readonly Picture[],
    wanted: { width: number; height: number },
  ): void {
    const sizes = pictures.map(({ png }) => sizeOfPng(png));
    const [width, height] = [
      sizes[0]?.width ?? 0,
      sizes.reduce((sum, size) => sum + size.height, 0),
    ];
    if (Math.abs(width - wanted.width) > ROUNDING || Math.abs(height - wanted.height) > ROUNDING)
      this.gaps.add(
        `${what} is ${Math.round(wanted.width)} by ${Math.round(wanted.height)} px, but its picture is ${width} by ${height} px.`,
      );
  }

  /**
   * Finds the way of shooting that hits a beacon. A plain shot misses on a right-to-left page that
   * scrolls sideways. On a zoomed phone page it always does, since no script can move the screen
   * over the window.
   */
  private async findTrueWay(): Promise<void> {
    this.needsProof = false;
    const main = this.page.mainFrame();
    const beacon = await inPage(main, 'showBeacon');
    try {
      for (const viaDocument of this.isZoomed ? [true] : [false, true]) {
        this.viaDocument = viaDocument;
        const { data } = decodePng((await this.window(beacon)).png);
        if (data.every((level, at) => Math.abs(level - (BEACON[at % 4] as number)) <= UNSEEN))
          return;
      }
      this.gaps.add(
        'The browser shot another place than the one that was asked for, so the pictures may leave something out.',
      );
    } finally {
      await inPage(main, 'hideBeacon');
    }
  }

  /**
   * `window` is the place of the page's window in the picture. A whole capture has a time limit, so
   * a shot needs none.
   */
  private async shoot(options: PageScreenshotOptions, window: Place): Promise<Picture> {
    const settings = { animations: 'disabled', caret: 'hide', timeout: 0, ...options } as const;
    const shot = await this.masks.shoot(this.page, settings);
    return { png: shot.png, masks: masksIn(sizeOfPng(shot.png), shot, window) };
  }
}
