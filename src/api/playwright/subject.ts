// What a question is about, in the terms that the capture takes.
import type { Frame, Locator, Page } from '@playwright/test';
import { nameLocator } from '../../browser/capture/named-locators.js';
import { UserError } from '../../core/errors.js';

const FRAMES = 'iframe, frame';
const DEFAULT_WAIT_MS = 10_000;

/** A pass on an empty page would be reused for ever. */
export async function refuseBlankPage(page: Page): Promise<void> {
  if (page.url() !== 'about:blank') return;
  if (await page.evaluate(() => document.body?.hasChildNodes())) return;
  throw new UserError(
    'The page is still blank, so there is nothing to ask about. Open something first, or name the page that is meant: ask(question, { page }).',
  );
}

/** The element of the page's own document that holds a frame. */
async function outermostOwner(page: Page, frame: Frame): Promise<Locator> {
  const parent = frame.parentFrame();
  if (parent && parent !== page.mainFrame()) return outermostOwner(page, parent);
  const owner = await frame.frameElement();
  const frames = page.locator(FRAMES);
  return frames.nth(await frames.evaluateAll((all, one) => all.indexOf(one as HTMLElement), owner));
}

export async function subjectOf(
  page: Page,
  given: string | Locator | undefined,
  timeout = DEFAULT_WAIT_MS,
): Promise<{ selector?: string; remark?: string }> {
  if (given === undefined) return {};
  const locator = typeof given === 'string' ? page.locator(given) : given;
  await locator.waitFor({ state: 'visible', timeout });
  const frame = await (await locator.elementHandle({ timeout }))?.ownerFrame();
  if (!frame || frame === page.mainFrame())
    return { selector: typeof given === 'string' ? given : nameLocator(given) };
  return {
    selector: nameLocator(await outermostOwner(page, frame)),
    remark: `The question is about ${locator}. That is inside a frame, so the whole frame is shown.`,
  };
}
