import type { Browser, BrowserContext } from 'playwright';
import type { Settings } from '../config/settings.js';
import { prepareForCapture } from './capture/prepare.js';
import type { SignIn } from './protocol.js';

/** tsx wraps named functions in this helper, and `page.evaluate` carries the calls into the page. */
const TSX_NAME_HELPER =
  'Object.defineProperty(globalThis, "__name", { value: (fn) => fn, writable: true, configurable: true })';

/** A browser context with the project's settings, ready for capture. */
export async function newContext(
  browser: Browser,
  settings: Settings,
  signIn: SignIn | undefined,
): Promise<BrowserContext> {
  const { viewport, baseUrl, config } = settings;
  const context = await browser.newContext({
    viewport,
    baseURL: baseUrl,
    acceptDownloads: true,
    storageState: signIn?.state,
  });
  await Promise.all([context.addInitScript(TSX_NAME_HELPER), prepareForCapture(context, config.evidence)]);
  return context;
}
