import type { Frame } from 'playwright';
import { messageOf, UserError } from '../../core/errors.js';

export const MASK_ATTRIBUTE = '[data-verify-mask]';

/** Put on masked elements during a capture, so that code in the page can find what Playwright's selectors matched. */
export const MASKED_MARK = 'data-cabinet-verify-masked';

/** Returns the selectors that matched something. */
export async function markMasks(frame: Frame, selectors: readonly string[]): Promise<string[]> {
  const matched: string[] = [];
  for (const selector of selectors) {
    const count = await frame
      .locator(selector)
      .evaluateAll(
        (elements, mark) => elements.map((element) => element.toggleAttribute(mark, true)).length,
        MASKED_MARK,
      )
      .catch((error) => {
        if (!/parsing|not a valid|Unknown engine|Unexpected token/i.test(messageOf(error))) throw error;
        throw new UserError(`evidence.mask: "${selector}" is not a valid selector. Fix it in the config file.`);
      });
    if (count > 0) matched.push(selector);
  }
  return matched;
}

type Hidden = Element & { __ariaHiddenBefore?: string | null };

/** Keeps marked elements out of ARIA snapshots. */
export async function hideMarked(frame: Frame): Promise<void> {
  await frame.locator(`[${MASKED_MARK}]`).evaluateAll((elements: Hidden[]) => {
    for (const element of elements) {
      if (element.__ariaHiddenBefore === undefined) element.__ariaHiddenBefore = element.getAttribute('aria-hidden');
      element.setAttribute('aria-hidden', 'true');
    }
  });
}

/** Leaves the page as it was before `markMasks` and `hideMarked`. */
export async function unmark(frame: Frame): Promise<void> {
  await frame.locator(`[${MASKED_MARK}]`).evaluateAll((elements: Hidden[], mark) => {
    for (const element of elements) {
      const before = element.__ariaHiddenBefore;
      if (before === null) element.removeAttribute('aria-hidden');
      else if (before !== undefined) element.setAttribute('aria-hidden', before);
      element.__ariaHiddenBefore = undefined;
      element.removeAttribute(mark);
    }
  }, MASKED_MARK);
}
