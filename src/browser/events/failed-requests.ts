import type { BrowserContext, Request } from 'playwright';
import type { PageEvent } from '../../core/page-event.js';
import { pageOf } from '../capture/network-watch.js';

type FailedRequest = Extract<PageEvent, { kind: 'request' }>;

/** `api.shop.example` and `www.shop.example` are one site, and so are two ports of one host. */
const siteOf = ({ hostname }: URL) =>
  /^[\d.]+$/.test(hostname) ? hostname : hostname.split('.').slice(-2).join('.');

/** All that a page loads from its own origin, and the calls of its scripts to the same site. */
function isToApp(request: Request): boolean {
  const [target, page] = [request.url(), pageOf(request)?.url() ?? ''].map(
    (url) => URL.canParse(url) && new URL(url),
  );
  if (
    !target ||
    !page ||
    !/^https?:$/.test(target.protocol) ||
    target.pathname.endsWith('/favicon.ico')
  )
    return false;
  return (
    target.origin === page.origin ||
    (/^(fetch|xhr)$/.test(request.resourceType()) && siteOf(target) === siteOf(page))
  );
}

/**
 * Calls back for each request to the app that gets an error status or no reply. A document has an
 * event of its own.
 */
export function watchFailedRequests(
  context: BrowserContext,
  onFailed: (event: FailedRequest) => void,
): void {
  const seen = new Set<string>();
  const note = (request: Request, outcome: string) => {
    if (request.resourceType() === 'document' || !isToApp(request)) return;
    // A query may hold a token that no variable names.
    const [method, url] = [request.method(), request.url().replace(/[?#].*/s, '')];
    // Which questions a failing poll falls between depends on timing, so it counts once.
    if (method === 'GET' && seen.has(url + outcome)) return;
    if (method === 'GET') seen.add(url + outcome);
    onFailed({ kind: 'request', method, url, outcome });
  };
  context.on('response', (response) => {
    if (response.status() >= 400) note(response.request(), `HTTP ${response.status()}`);
  });
  context.on('requestfailed', (request) => {
    // Leaving a page cancels its requests.
    if (!/abort|cancel/i.test(request.failure()?.errorText ?? '')) note(request, 'no reply');
  });
}
