export const NO_BASE_URL =
  'Set baseUrl in cabinet-verify.config.json, or CABINET_VERIFY_DEV_URL in .env.local.';

export function isFullUrl(route: string): boolean {
  return /^([a-z][a-z\d+.-]*:\/\/|about:|data:)/i.test(route);
}

/** A route under a base URL that may itself have a path. A full URL stays as it is. */
export function urlUnder(baseUrl: string, route = ''): string {
  if (route === '' || isFullUrl(route)) return route || baseUrl;
  return `${baseUrl.replace(/\/+$/, '')}/${route.replace(/^\/+/, '')}`;
}

export function withoutLogin(url: string): string {
  return url.replace(/\/\/[^/]*@/, '//');
}

/** As many as browsers follow. */
export const MOST_REDIRECTS = 20;

/** Where a reply sends its client, or undefined if it is no redirect. */
export function redirectTarget(
  url: string,
  status: number,
  location: string | null | undefined,
): string | undefined {
  const isRedirect = [301, 302, 303, 307, 308].includes(status);
  return isRedirect && location && URL.canParse(location, url)
    ? new URL(location, url).href
    : undefined;
}

/** Browsers turn most redirected requests into a GET with no body. */
export function methodAfterRedirect(method: string, status: number): string {
  return (status === 303 && method !== 'HEAD') || (status <= 302 && method === 'POST')
    ? 'GET'
    : method;
}
