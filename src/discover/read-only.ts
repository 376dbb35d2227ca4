// Tells reading from writing, so that a search changes nothing in the app.
import type { Request } from 'playwright';

/** GraphQL reads with a POST. */
export function onlyReads(request: Request): boolean {
  if (['GET', 'HEAD', 'OPTIONS'].includes(request.method())) return true;
  const body = request.postData() ?? '';
  return /"query"\s*:\s*"(\s|\\n)*(query\b|\{)/.test(body) && !/(\b|\\n)mutation\b/.test(body);
}

/**
 * Runs in the page. Playwright cannot hold back what a page sends as it closes, nor what a shared
 * worker sends.
 */
export function stopUnseenRequests(): void {
  for (const name of ['beforeunload', 'pagehide', 'unload', 'visibilitychange'])
    addEventListener(name, (event) => event.stopImmediatePropagation(), true);
  for (const name of ['SharedWorker', 'fetchLater']) Reflect.deleteProperty(window, name);
}
