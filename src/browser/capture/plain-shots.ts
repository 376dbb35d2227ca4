// Chromium's quickest picture: the whole window, lightly compressed, with nothing prepared. It takes
// about half as long as Playwright's, and neither hides the caret nor stops animations.
import type { CDPSession, Page } from 'playwright';

const sessions = new WeakMap<Page, Promise<CDPSession | undefined>>();

/** Gives a function that takes one. Undefined in another browser. */
export async function plainShooter(page: Page): Promise<(() => Promise<Buffer>) | undefined> {
  const open = () =>
    page
      .context()
      .newCDPSession(page)
      .catch(() => undefined);
  if (!sessions.has(page)) sessions.set(page, open());
  const session = await sessions.get(page);
  if (!session) return undefined;
  return async () => {
    const { data } = await session.send('Page.captureScreenshot', { optimizeForSpeed: true });
    return Buffer.from(data, 'base64');
  };
}
