import os from 'node:os';
import type { Page } from 'playwright';
import type { Settings } from '../../config/settings.js';
import type { Evidence } from '../../core/evidence.js';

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
