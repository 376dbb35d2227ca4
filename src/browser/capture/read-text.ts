import type { Frame, Locator, Page } from 'playwright';
import { redactor } from '../../core/redact.js';
import { inEachFrame, inPage } from './kit.js';

const TIMEOUT_MS = 10_000;

/** A frame inside a masked or hidden element adds nothing to the text. */
async function isFrameShown(frame: Frame): Promise<boolean> {
  const owner = await frame.frameElement();
  return owner.evaluate(
    (element: Element) => element.getClientRects().length > 0 && !element.closest('[aria-hidden="true"]'),
  );
}

/** The ARIA snapshot of an element, or of every frame, less what is masked and what password fields hold. */
export async function readText(
  page: Page,
  element: Locator | undefined,
  { withMessages }: { withMessages: boolean },
): Promise<string> {
  const passwords = await inEachFrame(page, (frame) => inPage(frame, 'hideFromText', !withMessages));
  const snapshots = await inEachFrame(page, async (frame) => {
    const isRead = frame === page.mainFrame() || (!element && (await isFrameShown(frame)));
    return isRead ? [await (element ?? frame.locator(':root')).ariaSnapshot({ timeout: TIMEOUT_MS })] : [];
  });
  await inEachFrame(page, (frame) => inPage(frame, 'showInText'));
  // A snapshot puts a value on one line, with single spaces.
  const values = passwords.flat().flatMap((value) => [value, value.replace(/\s+/g, ' ').trim()]);
  return redactor(values.filter(Boolean))(snapshots.flat().join('\n'));
}
