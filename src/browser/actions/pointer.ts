import type { Locator, Page } from 'playwright';

/** Many apps begin a drag only once the pointer has moved a few pixels. */
const DRAG_THRESHOLD_PX = 12;

/**
 * As a hand would, in several moves. Playwright's `dragTo` jumps, which drag libraries take for a
 * click.
 */
export async function drag(page: Page, from: Locator, to: Locator, timeout: number): Promise<void> {
  const centreOf = async (element: Locator) => {
    const { x = 0, y = 0, width = 0, height = 0 } = (await element.boundingBox({ timeout })) ?? {};
    return [x + width / 2, y + height / 2] as const;
  };
  await from.hover({ timeout });
  const [x, y] = await centreOf(from);
  await page.mouse.down();
  try {
    await page.mouse.move(x + DRAG_THRESHOLD_PX, y + DRAG_THRESHOLD_PX, { steps: 3 });
    // Only now, because a drop zone may appear with the drag.
    await to.waitFor({ timeout });
    await to.scrollIntoViewIfNeeded({ timeout });
    await page.mouse.move(...(await centreOf(to)), { steps: 8 });
    // What is being dragged often covers the target.
    await to.hover({ timeout, force: true });
  } finally {
    await page.mouse.up();
  }
}
