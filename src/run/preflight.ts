import * as z from 'zod';
import { loadPlaywright } from '../browser/playwright-internals.js';
import { type ContextOptions, loginIn } from '../config/browser-context.js';
import { accessHeadersFor, isTrusted, trustingApp } from '../config/trusted-origins.js';
import { httpUrl, milliseconds } from '../config/values.js';
import { errorCode, messageOf, UserError } from '../core/errors.js';
import { MOST_REDIRECTS, redirectTarget, urlUnder, withoutLogin } from '../core/urls.js';

export interface PreflightOptions {
  devStackUrl: string;
  /** A route under the URL. */
  healthEndpoint?: string;
  /** Default: 5 seconds. */
  timeoutMs?: number;
}

const optionsSchema = z.object({
  devStackUrl: httpUrl,
  healthEndpoint: z.string().optional(),
  timeoutMs: milliseconds.default(5000),
});

export interface Probe {
  /** Some server replied, whatever it said. */
  answers: boolean;
  /** Undefined when the reply was 2xx or 304. */
  problem?: string;
  /** For a problem that a setting solves. */
  remedy?: string;
}

const BAD_CERTIFICATE = /certificate|CERT_|_CERT\b|UNABLE_TO_VERIFY/i;

interface HttpResponse {
  status: number;
  location: string | null | undefined;
  /** The Set-Cookie headers. */
  cookies: string[];
}

/**
 * One request, with no redirect followed. Playwright is slow to load, so it is used only for what
 * `fetch` cannot do.
 */
async function get(
  url: string,
  headers: Record<string, string>,
  timeout: number,
  context: ContextOptions,
): Promise<HttpResponse> {
  const { ignoreHTTPSErrors, proxy } = context;
  if (!ignoreHTTPSErrors && !proxy) {
    const response = await fetch(url, {
      headers,
      redirect: 'manual',
      signal: AbortSignal.timeout(timeout),
    });
    await response.body?.cancel();
    return {
      status: response.status,
      location: response.headers.get('location'),
      cookies: response.headers.getSetCookie(),
    };
  }
  const client = await loadPlaywright().request.newContext({ ignoreHTTPSErrors, proxy });
  try {
    const response = await client.get(url, { headers, timeout, maxRedirects: 0 });
    const { location, 'set-cookie': cookies } = response.headers();
    return { status: response.status(), location, cookies: cookies?.split('\n') ?? [] };
  } finally {
    await client.dispose();
  }
}

function headersFor(url: string, context: ContextOptions): Record<string, string> {
  const { userAgent } = context;
  return {
    accept: 'text/html,*/*',
    ...(userAgent && { 'user-agent': userAgent }),
    ...accessHeadersFor(context, url),
  };
}

/**
 * Where the browser would end up, and with what status. Like a browser, it sends back the cookies
 * that it gets on the way.
 */
async function follow(
  start: string,
  timeoutMs: number,
  context: ContextOptions,
): Promise<{ url: string; status: number }> {
  const deadline = performance.now() + timeoutMs;
  const cookiesByHost = new Map<string, Map<string, string>>();
  for (let url = start, hops = 0; ; hops++) {
    const { hostname } = new URL(url);
    const jar = cookiesByHost.get(hostname) ?? new Map<string, string>();
    const headers = headersFor(url, context);
    if (jar.size > 0) headers.cookie = [headers.cookie ?? [], ...jar.values()].flat().join('; ');
    const leftMs = Math.max(1, Math.ceil(deadline - performance.now()));
    const { status, location, cookies } = await get(url, headers, leftMs, context);
    const next = redirectTarget(url, status, location);
    if (!next || hops === MOST_REDIRECTS) return { url, status };
    for (const [pair = ''] of cookies.map((cookie) => cookie.split(';')))
      jar.set(pair.replace(/=.*/, ''), pair);
    cookiesByHost.set(hostname, jar);
    url = withoutLogin(next);
  }
}

function remedyFor401(url: string, context: ContextOptions): string {
  if ((context.httpCredentials || context.extraHTTPHeaders) && !isTrusted(context, url))
    return `It redirected to ${new URL(url).origin}, which gets no login or headers. Make that the base URL, or add it to browser.context.trustedOrigins`;
  return context.httpCredentials
    ? 'It refused the login. Check browser.context.httpCredentials in the config file, or the login in the base URL'
    : 'Set browser.context.httpCredentials in the config file, or browser.context.extraHTTPHeaders for a token';
}

export async function probe(
  address: string,
  timeoutMs: number,
  given: ContextOptions = {},
): Promise<Probe> {
  try {
    const context = trustingApp({ ...given, ...loginIn(address) }, address);
    const { url, status } = await follow(withoutLogin(address), timeoutMs, context);
    if ((status >= 200 && status < 300) || status === 304) return { answers: true };
    return {
      answers: true,
      problem: `HTTP ${status}`,
      remedy: status === 401 ? remedyFor401(url, context) : undefined,
    };
  } catch (error) {
    const { cause, name } = error as Error;
    if (name === 'TimeoutError')
      return { answers: false, problem: `no answer within ${timeoutMs} ms` };
    // The rest of Playwright's message lists the headers, with any password.
    const problem =
      errorCode(cause) ?? messageOf(cause ?? error).replace(/^apiRequestContext.get: |\n.*/gs, '');
    if (!BAD_CERTIFICATE.test(problem)) return { answers: false, problem };
    const remedy =
      'Its certificate is not trusted. To accept it, set browser.context.ignoreHTTPSErrors to true in the config file';
    return { answers: true, problem, remedy };
  }
}

export function unreachable(url: string, { answers, problem, remedy }: Probe): UserError {
  const usual = answers
    ? 'Fix the app, or name a route that gives 2xx as the health endpoint'
    : 'Start the app, or check the URL (baseUrl in the config file, or CABINET_VERIFY_DEV_URL)';
  return new UserError(
    `Dev stack unreachable at ${withoutLogin(url)}: ${problem}. ${remedy ?? usual}.`,
  );
}

/** Throws unless the app answers with 2xx or 304. */
export async function preflight(options: PreflightOptions): Promise<void> {
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) throw new UserError(`preflight: ${z.prettifyError(parsed.error)}`);
  const url = urlUnder(parsed.data.devStackUrl, parsed.data.healthEndpoint);
  const result = await probe(url, parsed.data.timeoutMs);
  if (result.problem) throw unreachable(url, result);
}
