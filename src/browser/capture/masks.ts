import type { Frame, Page } from 'playwright';
import type { Box } from '../../core/box.js';
import { moved, snapped } from '../../core/box.js';
import { messageOf, UserError } from '../../core/errors.js';
import { inEachFrame, inPage, type KitWindow } from './kit.js';

const MASK_ATTRIBUTE = '[data-verify-mask]';

/** The masks of one capture. */
export class Masks {
  /** The selectors that have matched something. */
  readonly used = new Set<string>();

  constructor(private readonly selectors: readonly string[]) {}

  /** Finds the masked elements anew, since the page may have drawn more. Gives how long the frame has been quiet. */
  async find(frame: Frame): Promise<number> {
    const { hasMaskAttribute, quietMs } = await inPage(frame, 'look');
    if (hasMaskAttribute) this.used.add(MASK_ATTRIBUTE);
    await Promise.all(this.selectors.map((selector) => this.findSelector(frame, selector)));
    return quietMs;
  }

  /** In the coordinates of the page's window. */
  async boxes(page: Page): Promise<Box[]> {
    if (this.used.size === 0) return [];
    const inFrames = await inEachFrame(page, async (frame) => {
      const boxes = await inPage(frame, 'maskBoxes');
      if (boxes.length === 0 || frame === page.mainFrame()) return boxes;
      const owner = await frame.frameElement();
      const [outer, border] = [
        await owner.boundingBox(),
        await owner.evaluate((element: Element) => element.clientLeft),
      ];
      return outer ? boxes.map((box) => snapped(moved(box, outer.x + border, outer.y + border))) : [];
    });
    return inFrames.flat();
  }

  private async findSelector(frame: Frame, selector: string): Promise<void> {
    const count = await frame
      .locator(selector)
      .evaluateAll(
        (elements, name) => (window as unknown as KitWindow).__cabinetVerify?.setMasks(elements, name),
        selector,
      )
      .catch((error) => {
        if (!/parsing|not a valid|Unknown engine|Unexpected token/i.test(messageOf(error))) throw error;
        throw new UserError(
          `The mask "${selector}" is not a valid selector. Fix it in evidence.mask in the config file, or in the question.`,
        );
      });
    if (count > 0) this.used.add(selector);
  }
}
