import { randomUUID } from 'node:crypto';
import type { Frame, Page } from 'playwright';
import { inPage } from './kit.js';

/**
 * On an emulated high-resolution screen, Chromium on Linux sets a font's baseline in one of two
 * ways, by the moment at which a page first uses it. Any change to the font settings has it measure
 * all fonts again, and then always in the same way.
 */
export async function steadyFontMetrics(page: Page): Promise<void> {
  const context = page.context();
  if (context.browser()?.browserType().name() !== 'chromium') return;
  if ((await page.evaluate(() => devicePixelRatio)) === 1) return;
  const measureAgain = async (frame: Frame) => {
    // Only a frame that is drawn by a process of its own has a session.
    const session = await context.newCDPSession(frame).catch(() => undefined);
    // No page has Ogham text in the "fantasy" family, so nothing else changes.
    const forScripts = [{ script: 'Ogam', fontFamilies: { fantasy: randomUUID() } }];
    await session?.send('Page.setFontFamilies', { fontFamilies: {}, forScripts }).catch(() => {});
    await session?.detach().catch(() => {});
  };
  await Promise.all(page.frames().map(measureAgain));
  await inPage(page.mainFrame(), 'drawnAt');
}
