import type { Page } from 'playwright';

/** A4 less margins of 1 cm, in CSS pixels. */
const PAPER = { width: 718, height: 1047 };

/** Lays the page out as for a printer while `work` runs. */
export async function whilePrinted<T>(page: Page, work: () => Promise<T>): Promise<T> {
  const window = page.viewportSize();
  const tell = (type: string) => page.evaluate((name) => dispatchEvent(new Event(name)), type);
  await tell('beforeprint');
  await page.emulateMedia({ media: 'print' });
  // A page that fills a headed window could not be given its size back.
  if (window) await page.setViewportSize(PAPER);
  try {
    return await work();
  } finally {
    if (!page.isClosed()) {
      if (window) await page.setViewportSize(window);
      await page.emulateMedia({ media: null });
      await tell('afterprint');
    }
  }
}
