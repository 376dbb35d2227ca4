// Sends `extraHTTPHeaders` to the trusted origins alone. Playwright's own option sends them to
// every host, and headers that a route adds follow a redirect wherever it leads. Chromium's Fetch
// domain sees each hop by itself.
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import type { ContextOptions } from '../config/browser-context.js';
import type { Settings } from '../config/settings.js';
import { extraHeadersFor, isTrusted, lowerCased } from '../config/trusted-origins.js';
import { MOST_REDIRECTS, methodAfterRedirect, redirectTarget } from '../core/urls.js';
import { type ApiFetch, wrapApiFetch } from './playwright-internals.js';
import { relayTrustedWebSockets } from './scoped-websockets.js';

/**
 * The browser does not say which context a request comes from. So where variants differ in their
 * headers, each context marks its requests, and the mark is taken off again. Unlike a header of our
 * own, this one causes no CORS preflight.
 */
const MARK = 'content-language';

/** For each browser, the options of its open contexts, by their marks. */
const intercepted = new WeakMap<Browser, Promise<Map<string, ContextOptions>>>();
let contextsOpened = 0;

async function intercept(browser: Browser): Promise<Map<string, ContextOptions>> {
  const open = new Map<string, ContextOptions>();
  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    // The browser adds its cookies afterwards.
    const { cookie: _, ...given } = lowerCased(request.headers);
    const marked = open.get(given[MARK] ?? '');
    if (marked) delete given[MARK];
    const options = marked ?? [...open.values()].find((one) => isTrusted(one, request.url));
    const headers =
      options &&
      Object.entries({ ...given, ...extraHeadersFor(options, request.url) }).map(
        ([name, value]) => ({ name, value }),
      );
    // The request may have been cancelled meanwhile.
    session.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
  });
  await session.send('Fetch.enable');
  return open;
}

/** For `page.request` and `route.fetch`, which do not pass through the browser. */
function hopByHop(send: ApiFetch, options: ContextOptions, baseUrl: string | undefined): ApiFetch {
  return async (first) => {
    const { maxRedirects = MOST_REDIRECTS, timeout } = first;
    let url = new URL(first.url ?? first.request?.url() ?? '', baseUrl).href;
    let method = (first.method ?? first.request?.method() ?? 'GET').toUpperCase();
    let headers = lowerCased(first.headers ?? first.request?.headers() ?? {});
    let rest = first;
    for (let hops = 0; hops <= maxRedirects; hops++) {
      const all = { ...extraHeadersFor(options, url), ...headers };
      const response = await send({ ...rest, url, method, headers: all, maxRedirects: 0 });
      const next = redirectTarget(response.url(), response.status(), response.headers().location);
      if (!next || maxRedirects === 0) return response;
      const nextMethod = methodAfterRedirect(method, response.status());
      const keepsBody = nextMethod === method;
      const staysOnOrigin = new URL(next).origin === new URL(url).origin;
      const isDropped = (name: string) =>
        name === 'cookie' ||
        (name === 'authorization' && !staysOnOrigin) ||
        (name.startsWith('content-') && !keepsBody);
      headers = Object.fromEntries(Object.entries(headers).filter(([name]) => !isDropped(name)));
      const { failOnStatusCode, ignoreHTTPSErrors } = rest;
      rest = keepsBody
        ? { ...rest, params: undefined }
        : { timeout, failOnStatusCode, ignoreHTTPSErrors };
      [url, method] = [next, nextMethod];
    }
    throw new Error(`The request was redirected more than ${maxRedirects} times.`);
  };
}

/** `browser.newContext`, for settings that have headers to keep from other origins. */
export async function newContextWithScopedHeaders(
  browser: Browser,
  { context: options, variants, baseUrl }: Settings,
  playwrightOptions: BrowserContextOptions,
): Promise<BrowserContext> {
  const starting = intercepted.get(browser) ?? intercept(browser);
  intercepted.set(browser, starting);
  const open = await starting;
  const mark = `x-cv-${++contextsOpened}`;
  const isMarked = Object.values(variants).some(
    (variant) => variant.extraHTTPHeaders ?? variant.trustedOrigins,
  );
  const context = await browser.newContext({
    ...playwrightOptions,
    extraHTTPHeaders: isMarked ? { [MARK]: mark } : {},
  });
  open.set(mark, options);
  context.on('close', () => open.delete(mark));
  wrapApiFetch(context, (send) => hopByHop(send, options, baseUrl));
  // Behind a proxy, only the browser can reach the app.
  if (!options.proxy) await relayTrustedWebSockets(context, options);
  return context;
}
