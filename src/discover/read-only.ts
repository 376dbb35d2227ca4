// Tells reading from writing, so that a search changes nothing in the app.
import type { Request } from 'playwright';
import * as z from 'zod';

const graphQlCall = z.strictObject({
  query: z.string(),
  variables: z.unknown().optional(),
  operationName: z.unknown().optional(),
  extensions: z.unknown().optional(),
});

function callsIn(body: string) {
  try {
    return z
      .array(graphQlCall)
      .nonempty()
      .parse([JSON.parse(body)].flat());
  } catch {
    return undefined;
  }
}

/** GraphQL reads with a POST. Other requests have a `query` too, such as one that saves a search. */
export function onlyReads(request: Pick<Request, 'method' | 'url' | 'postData'>): boolean {
  if (['GET', 'HEAD', 'OPTIONS'].includes(request.method())) return true;
  const opening = /graphql|gql/i.test(request.url())
    ? /^\s*(query\b|\{)/
    : /^\s*query\s*\w*\s*[({]/;
  const reads = ({ query }: { query: string }) =>
    opening.test(query) && !/\bmutation\b/.test(query);
  return callsIn(request.postData() ?? '')?.every(reads) ?? false;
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
