import type { Browser, BrowserContext } from 'playwright';
import type { Settings } from '../config/settings.js';
import { hasScopedHeaders } from '../config/trusted-origins.js';
import { prepareForCapture } from './capture/prepare.js';
import { playwrightOptions } from './context-options.js';
import type { SignIn } from './protocol.js';
import { newContextWithScopedHeaders } from './scoped-headers.js';

/**
 * tsx wraps named functions in this helper, and `page.evaluate` carries the calls into the page.
 */
const TSX_NAME_HELPER =
  'Object.defineProperty(globalThis, "__name", { value: (fn) => fn, writable: true, configurable: true })';

/** A browser context with the project's settings, ready for capture. */
export async function newContext(
  browser: Browser,
  settings: Settings,
  signIn: SignIn | undefined,
): Promise<BrowserContext> {
  const { baseUrl, config } = settings;
  const options = {
    ...playwrightOptions(settings),
    baseURL: baseUrl,
    acceptDownloads: true,
    ...(signIn && { storageState: signIn.state }),
  };
  const context = await (hasScopedHeaders(settings.context)
    ? newContextWithScopedHeaders(browser, settings, options)
    : browser.newContext(options));
  await Promise.all([
    context.addInitScript(TSX_NAME_HELPER),
    prepareForCapture(context, config.evidence),
  ]);
  return context;
}
