import querystring from 'node:querystring';
import { z } from 'zod';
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
}

export async function probe(address: string, timeoutMs: number): Promise<Probe> {
  const url = new URL(address);
  // Unlike decodeURIComponent, it leaves a bare % as it is.
  const login = querystring.unescape(`${url.username}:${url.password}`);
  const headers = {
    accept: 'text/html,*/*',
    ...(url.username ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : {}),
  };
  [url.username, url.password] = ['', ''];
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(timeoutMs) });
    await response.body?.cancel();
    return { answers: true, problem: response.ok || response.status === 304 ? undefined : `HTTP ${response.status}` };
  } catch (error) {
    const { cause, name } = error as Error;
    return {
      answers: false,
      problem:
        name === 'TimeoutError' ? `no answer within ${timeoutMs} ms` : (errorCode(cause) ?? messageOf(cause ?? error)),
    };
  }
}

export function unreachable(url: string, { answers, problem }: Probe): UserError {
  const remedy = answers
    ? 'Fix the app, or name a route that gives 2xx as the health endpoint'
    : 'Start the app, or check the URL (baseUrl in the config file, or CABINET_VERIFY_DEV_URL)';
  return new UserError(`Dev stack unreachable at ${withoutLogin(url)}: ${problem}. ${remedy}.`);
}

/** Throws unless the app answers with 2xx or 304. */
export async function preflight(options: PreflightOptions): Promise<void> {
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) throw new UserError(`preflight: ${z.prettifyError(parsed.error)}`);
  const url = urlUnder(parsed.data.devStackUrl, parsed.data.healthEndpoint);
  const result = await probe(url, parsed.data.timeoutMs);
  if (result.problem) throw unreachable(url, result);
}
