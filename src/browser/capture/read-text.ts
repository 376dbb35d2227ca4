import type { Frame, Locator, Page } from 'playwright';
import { redactor } from '../../core/redact.js';
import { inEachFrame, inPage } from './kit.js';

/** A frame inside a masked or hidden element adds nothing to the text. */
async function isFrameShown(frame: Frame): Promise<boolean> {
  const owner = await frame.frameElement();
  return owner.evaluate(
    (element: Element) =>
      element.getClientRects().length > 0 && !element.closest('[aria-hidden="true"]'),
  );
}

/**
 * The ARIA snapshot and the scroll bars of an element, or of every frame, less what is masked and
 * what password fields hold.
 */
export async function readText(
  page: Page,
  element: Locator | undefined,
  { withMessages }: { withMessages: boolean },
): Promise<string> {
  const scrollbars = new Map<Frame, string[]>();
  const changed = new Set<Frame>();
  const passwords = await inEachFrame(page, async (frame) => {
    const found = await inPage(frame, 'prepareText', !withMessages);
    scrollbars.set(frame, found.scrollbars);
    if (found.hidesAny) changed.add(frame);
    return found.passwords;
  });
  const snapshots = await inEachFrame(page, async (frame) => {
    const isRead = frame === page.mainFrame() || (!element && (await isFrameShown(frame)));
    if (!isRead) return [];
    // A whole capture has a time limit, and a large page on a busy machine may need much of it
    // here.
    const snapshot = await (element ?? frame.locator(':root')).ariaSnapshot({ timeout: 0 });
    return [snapshot, ...(scrollbars.get(frame) ?? [])];
  });
  await inEachFrame(page, async (frame) => changed.has(frame) && inPage(frame, 'showInText'));
  // A snapshot puts a value on one line, with single spaces.
  const values = passwords.flat().flatMap((value) => [value, value.replace(/\s+/g, ' ').trim()]);
  return redactor(values.filter(Boolean))(snapshots.flat().join('\n'));
}
