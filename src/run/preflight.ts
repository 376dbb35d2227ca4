import { z } from 'zod';
import { loadPlaywright } from '../browser/playwright-internals.js';
import { type ContextOptions, loginIn } from '../config/browser-context.js';
import { httpUrl, milliseconds } from '../config/values.js';
import { errorCode, messageOf, UserError } from '../core/errors.js';
import { urlUnder, withoutLogin } from '../core/urls.js';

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

/** The status that the browser would get. Playwright is slow to load, so it is used only for what `fetch` cannot do. */
async function statusAt(address: string, timeout: number, context: ContextOptions): Promise<number> {
  const url = withoutLogin(address);
  const { ignoreHTTPSErrors, proxy, userAgent, httpCredentials: login } = { ...context, ...loginIn(address) };
  const headers = new Headers({ accept: 'text/html,*/*', ...(userAgent && { 'user-agent': userAgent }) });
  if (login && (!login.origin || login.origin === new URL(url).origin))
    headers.set('authorization', `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`);
  for (const [name, value] of Object.entries(context.extraHTTPHeaders ?? {})) headers.set(name, value);
  if (!ignoreHTTPSErrors && !proxy) {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(timeout) });
    await response.body?.cancel();
    return response.status;
  }
  const client = await loadPlaywright().request.newContext({ ignoreHTTPSErrors, proxy });
  try {
    return (await client.get(url, { headers: Object.fromEntries(headers), timeout })).status();
  } finally {
    await client.dispose();
  }
}

export async function probe(address: string, timeoutMs: number, context: ContextOptions = {}): Promise<Probe> {
  try {
    const status = await statusAt(address, timeoutMs, context);
    if ((status >= 200 && status < 300) || status === 304) return { answers: true };
    const hasLogin = context.httpCredentials ?? loginIn(address).httpCredentials;
    const remedy = hasLogin
      ? 'It refused the login. Check browser.context.httpCredentials in the config file, or the login in the base URL'
      : 'Set browser.context.httpCredentials in the config file, or browser.context.extraHTTPHeaders for a token';
    return { answers: true, problem: `HTTP ${status}`, remedy: status === 401 ? remedy : undefined };
  } catch (error) {
    const { cause, name } = error as Error;
    if (name === 'TimeoutError') return { answers: false, problem: `no answer within ${timeoutMs} ms` };
    // The rest of Playwright's message lists the headers, with any password.
    const problem = errorCode(cause) ?? messageOf(cause ?? error).replace(/^apiRequestContext.get: |\n.*/gs, '');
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
  return new UserError(`Dev stack unreachable at ${withoutLogin(url)}: ${problem}. ${remedy ?? usual}.`);
}

/** Throws unless the app answers with 2xx or 304. */
export async function preflight(options: PreflightOptions): Promise<void> {
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) throw new UserError(`preflight: ${z.prettifyError(parsed.error)}`);
  const url = urlUnder(parsed.data.devStackUrl, parsed.data.healthEndpoint);
  const result = await probe(url, parsed.data.timeoutMs);
  if (result.problem) throw unreachable(url, result);
}
