import os from 'node:os';
import type { Browser, Page } from 'playwright';
import type { Settings } from '../../config/settings.js';
import type { Evidence } from '../../core/evidence.js';
import { offlineContext } from '../copy/stage.js';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'macOS',
  win32: 'Windows',
  linux: 'Linux',
};

/** What draws this page. A remote browser draws alike for every machine that uses it. */
export function rendererOf(page: Page, { config, headless }: Settings): Evidence['renderer'] {
  const browser = page.context().browser();
  if (!browser) return undefined;
  return {
    os: config.browser.wsEndpoint ? 'a remote server' : (SYSTEMS[os.platform()] ?? os.platform()),
    browser: `${browser.browserType().name()} ${browser.version()}${headless ? ' (headless)' : ''}`,
  };
}

const COMMON_FAMILIES = ['sans-serif', 'serif', 'monospace', 'system-ui', 'Arial'];
const knownFonts = new WeakMap<Browser, Promise<string | undefined>>();

async function probeFonts(browser: Browser): Promise<string> {
  const context = await offlineContext(browser);
  try {
    const page = await context.newPage();
    await page.setContent(
      COMMON_FAMILIES.map((name) => `<p style="font-family:${name}">a`).join(''),
    );
    await page.evaluate(() => document.body.offsetHeight);
    const session = await context.newCDPSession(page);
    const { root } = await session.send('DOM.getDocument');
    await session.send('CSS.enable');
    const query = { nodeId: root.nodeId, selector: 'p' };
    const { nodeIds } = await session.send('DOM.querySelectorAll', query);
    const used = await Promise.all(
      nodeIds.map((nodeId) => session.send('CSS.getPlatformFontsForNode', { nodeId })),
    );
    return [...new Set(used.flatMap(({ fonts }) => fonts.map((font) => font.familyName)))].join(
      ', ',
    );
  } finally {
    await context.close();
  }
}

/** The fonts that stand for the common families here. Only Chromium tells. */
export function installedFonts(browser: Browser): Promise<string | undefined> {
  if (!knownFonts.has(browser) && browser.browserType().name() === 'chromium')
    knownFonts.set(
      browser,
      probeFonts(browser).catch(() => undefined),
    );
  return knownFonts.get(browser) ?? Promise.resolve(undefined);
}
