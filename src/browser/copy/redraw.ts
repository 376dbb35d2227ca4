// Draws a copy with this machine's browser and fonts, and captures it as its page was captured.
import type { Browser } from 'playwright';
import type { CopiedPage } from '../../core/page-copy.js';
import { within } from '../../system/waiting.js';
import { capturePage, type PageCapture, type PageOptions } from '../capture/capture-page.js';
import { HiddenTexts } from '../capture/hidden-texts.js';
import { SUBJECT_ATTRIBUTE } from '../capture/in-page/copy/allowed.js';
import { NoCopy } from './freeze-page.js';
import { offlineContext, type ReadFile, showCopy } from './stage.js';

const REDRAW_TIMEOUT_MS = 120_000;

interface Redrawing extends Pick<PageOptions, 'passed'> {
  read: ReadFile;
  hasSubject: boolean;
}

export async function redrawPage(
  browser: Browser,
  copy: CopiedPage,
  { read, hasSubject, passed }: Redrawing,
): Promise<PageCapture> {
  const { media: _, ...emulated } = copy.device;
  const context = await offlineContext(browser, emulated);
  const redraw = async () =>
    capturePage(await showCopy(context, copy, read), {
      ...{ mask: [], texts: new HiddenTexts([]), quietMs: 0, passed },
      selector: hasSubject ? `[${SUBJECT_ATTRIBUTE}]` : undefined,
      isCopy: true,
    });
  try {
    const captured = await within(REDRAW_TIMEOUT_MS, redraw());
    if (!captured) throw new NoCopy('the copy of its page took too long to draw');
    return captured;
  } finally {
    await context.close().catch(() => {});
  }
}
