// Which origins get the project's login and extra headers.
import type { ContextOptions } from './browser-context.js';

const ANY_ORIGIN = '*';

/** The options with the app's own origin among the trusted ones. */
export function trustingApp(context: ContextOptions, appUrl: string | undefined): ContextOptions {
  const own = appUrl && URL.canParse(appUrl) ? [new URL(appUrl).origin] : [];
  const named = (context.trustedOrigins ?? []).map((origin) => origin.toLowerCase());
  return { ...context, trustedOrigins: [...new Set([...own, ...named])] };
}

export function isTrusted({ trustedOrigins = [] }: ContextOptions, url: string): boolean {
  return (
    trustedOrigins.includes(ANY_ORIGIN) ||
    (URL.canParse(url) && trustedOrigins.includes(new URL(url).origin))
  );
}

/**
 * One login for each origin that may have it. A login that names its own origin is for that one
 * alone.
 */
export function loginsOf({ httpCredentials: login, trustedOrigins = [] }: ContextOptions) {
  if (!login) return [];
  if (login.origin || trustedOrigins.includes(ANY_ORIGIN)) return [login];
  return trustedOrigins.map((origin) => ({ ...login, origin }));
}

/** Whether there are headers that some origins must not get. */
export function hasScopedHeaders({
  extraHTTPHeaders = {},
  trustedOrigins = [],
}: ContextOptions): boolean {
  return Object.keys(extraHTTPHeaders).length > 0 && !trustedOrigins.includes(ANY_ORIGIN);
}

export function extraHeadersFor(context: ContextOptions, url: string): Record<string, string> {
  return isTrusted(context, url) ? lowerCased(context.extraHTTPHeaders ?? {}) : {};
}

/**
 * The login and the extra headers, for a request that is not the browser's and so answers no
 * challenge.
 */
export function accessHeadersFor(context: ContextOptions, url: string): Record<string, string> {
  const login = loginsOf(context).find(
    ({ origin }) => !origin || origin.toLowerCase() === new URL(url).origin,
  );
  return {
    ...(login && {
      authorization: `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`,
    }),
    ...extraHeadersFor(context, url),
  };
}

/** With names in one letter case, a later header replaces an earlier one. */
export function lowerCased(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
}
