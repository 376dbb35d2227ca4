import type { Frame, Request, Response } from 'playwright';
import { orUndefined } from '../../core/errors.js';

/** Undefined for a service worker's request, and for the first one of a new tab. */
export function frameOf(request: Request): Frame | undefined {
  return orUndefined(() => request.frame());
}

/** Undefined for an address such as `about:blank`, which has no origin of its own. */
export function originOf(url: string): string | undefined {
  return /^(blob:)?https?:/.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

/**
 * Browsers cancel a request when its page is left, and a navigation that turns out to be a download
 * or a 204.
 */
export function wasCancelled(request: Request): boolean {
  return /ERR_ABORTED|NS_BINDING_|NS_ERROR_ABORT|cancel|interrupted/i.test(
    request.failure()?.errorText ?? '',
  );
}

/**
 * Why a script or style sheet that arrived is of no use. Undefined if it is fine, or its page has
 * gone meanwhile.
 */
export async function wrongContent(response: Response): Promise<string | undefined> {
  const request = response.request();
  const type = response.headers()['content-type']?.split(';')[0]?.trim().toLowerCase();
  // A single-page app's server answers a missing file with its home page. Some servers only
  // mislabel a real one.
  if (type === 'text/html' && /^\s*</.test(await response.text().catch(() => '')))
    return 'answered with HTML';
  if (request.resourceType() !== 'stylesheet' || !type || type === 'text/css') return undefined;
  // The browser drops such a sheet without an error event, unless the page is in quirks mode.
  const mode = await frameOf(request)
    ?.evaluate(() => document.compatMode)
    .catch(() => {});
  return mode === 'CSS1Compat' ? `answered with ${type}` : undefined;
}
