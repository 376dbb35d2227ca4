export const NO_BASE_URL = 'Set baseUrl in cabinet-verify.config.json, or CABINET_VERIFY_DEV_URL in .env.local.';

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
