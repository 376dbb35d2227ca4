// The one way out of a page for a picture. Whatever it is for, it is taken here, with masks and
// secrets hidden.

import { randomUUID } from 'node:crypto';
import type { Frame, Page, PageScreenshotOptions } from 'playwright';
import { type Box, snapped } from '../../core/box.js';
import { messageOf, UserError } from '../../core/errors.js';
import { placed, placeInPage } from './frames.js';
import type { HiddenTexts } from './hidden-texts.js';
import { inEachFrame, inOneTrip, inPage, type KitWindow } from './kit.js';
import { locate } from './named-locators.js';
import type { MaskStyle, MaskUser } from './page-protocol.js';

const MASK_ATTRIBUTE = '[data-verify-mask]';
const MOST_SHOTS = 4;

export interface Shot {
  png: Buffer;
  /** In the coordinates of the page's window. */
  boxes: Box[];
}

/** Hides one list of selectors, and the secrets, in pictures. */
export class Masks {
  /** The selectors that have matched something. */
  readonly used = new Set<string>();
  /** A secret has been found on the page. */
  hidesSecret = false;
  /** The frames in which this has begun to hide. */
  private readonly frames = new Set<Frame>();
  private readonly user: MaskUser;

  constructor(
    readonly selectors: readonly string[],
    readonly texts: HiddenTexts,
    private readonly style: MaskStyle = 'painted',
  ) {
    this.user = { style, id: randomUUID() };
  }

  /**
   * Finds the masked elements anew, since the page may have drawn more. Gives how long the frame
   * has been quiet.
   */
  async find(frame: Frame): Promise<number> {
    const { hasMaskAttribute, quietMs } = await inPage(frame, 'look', this.style);
    await this.findSelectors(frame, hasMaskAttribute);
    return quietMs;
  }

  /**
   * Hides all that the frame shows now, until `release`. Gives whether any of it was not hidden
   * before.
   */
  async apply(frame: Frame): Promise<boolean> {
    const { user, selectors, texts } = this;
    this.frames.add(frame);
    // The secrets stay here, since the page and its third parties could read whatever is sent to
    // it.
    const isView = this.style === 'painted';
    const [, { hasMaskAttribute }, text = ''] = await inOneTrip(
      frame,
      ['startSearch', user],
      ['look', this.style],
      ...(isView && texts.secretCount === 0 ? [] : ([['drawnText']] as const)),
    );
    await this.findSelectors(frame, hasMaskAttribute);
    // A view shows what the page draws unmasked, or a text that matched by chance would make it
    // differ.
    const secrets = isView ? texts.secretsIn(text) : texts.hiddenIn(text);
    this.hidesSecret ||= secrets.length > 0;
    const hidden = await inPage(frame, 'hide', { ...user, selectors, secrets });
    texts.add(hidden.texts);
    return hidden.hasGained;
  }

  /**
   * Leaves the page as it was. Painted masks end with their capture, which puts all else back too.
   */
  async release(page: Page): Promise<void> {
    this.frames.clear();
    const stop = (frame: Frame) =>
      this.style === 'painted' ? inPage(frame, 'end') : inPage(frame, 'stopHiding', this.user);
    await inEachFrame(page, (frame) => stop(frame).catch(() => {}));
  }

  /** One picture, with the masks up for no longer than it takes. */
  async shootOnce(page: Page, options: PageScreenshotOptions): Promise<Buffer> {
    try {
      return (await this.shoot(page, options)).png;
    } finally {
      await this.release(page);
    }
  }

  /**
   * Takes a picture. If the page has meanwhile drawn something that must be hidden, it takes
   * another.
   */
  shoot(page: Page, options: PageScreenshotOptions): Promise<Shot> {
    return this.shootWith(page, () => page.screenshot({ scale: 'css', ...options }));
  }

  async shootWith(page: Page, take: () => Promise<Buffer>): Promise<Shot> {
    await inEachFrame(page, async (frame) => this.frames.has(frame) || this.apply(frame));
    for (let shots = 1; shots <= MOST_SHOTS; shots++) {
      const png = await take();
      const inFrames = await inEachFrame(page, (frame) => this.boxesIn(frame));
      if (inFrames.every((boxes) => boxes !== undefined)) return { png, boxes: inFrames.flat() };
    }
    throw new UserError(
      'The page keeps replacing a masked element, so no picture can be taken without it. Give that mask as a plain CSS selector, or mask the element around it.',
    );
  }

  /** Undefined if the last picture may show something that is hidden only now. */
  private async boxesIn(frame: Frame): Promise<Box[] | undefined> {
    const { user } = this;
    let boxes = await inPage(frame, 'maskBoxes', user);
    if (!boxes && !(await this.apply(frame)))
      boxes = await inPage(frame, 'maskBoxes', { ...user, evenIfStale: true });
    if (!boxes?.length || !frame.parentFrame()) return boxes;
    const place = await placeInPage(frame);
    return boxes.map((box) => snapped(placed(box, place)));
  }

  private async findSelectors(frame: Frame, hasMaskAttribute: boolean): Promise<void> {
    if (hasMaskAttribute) this.used.add(MASK_ATTRIBUTE);
    await Promise.all(this.selectors.map((selector) => this.findSelector(frame, selector)));
  }

  private async findSelector(frame: Frame, selector: string): Promise<void> {
    const count = await locate(frame, selector)
      .evaluateAll(
        (elements, [name, style]) =>
          (window as unknown as KitWindow).__cabinetVerify?.setMasks(elements, name, style),
        [selector, this.style] as const,
      )
      .catch((error) => {
        if (!/parsing|not a valid|Unknown engine|Unexpected token/i.test(messageOf(error)))
          throw error;
        throw new UserError(
          `The mask "${selector}" is not a valid selector. Fix it in evidence.mask in the config file, or in the question.`,
        );
      });
    if (count > 0) this.used.add(selector);
  }
}
