// The options of a scenario's browser context, under Playwright's own names, and the variants that
// change them.
import querystring from 'node:querystring';
import * as z from 'zod';
import type { Env } from '../core/host.js';
import { secretsIn } from '../core/redact.js';
import { nonEmpty } from './values.js';

const VARIABLE = /\$(\$?)\{([A-Za-z_]\w*)\}/g;
const SECRET_HEADER = /authorization|cookie|token|secret|key|password|bypass/i;
/** Playwright refuses any other, but only once a scenario has begun. */
const PERMISSIONS =
  `accelerometer ambient-light-sensor background-sync camera clipboard-read clipboard-write geolocation gyroscope
  local-fonts local-network-access magnetometer microphone midi midi-sysex notifications payment-handler
  persistent-storage push screen-wake-lock storage-access`.split(/\s+/);

/** Text that passes a test, or holds a variable and so cannot be tested yet. */
const textThat = (test: (text: string) => unknown, expected: string) =>
  nonEmpty.refine((text) => {
    try {
      return text.includes('${') || Boolean(test(text));
    } catch {
      return false;
    }
  }, `expected ${expected}`);
const oneOf = (...words: [string, ...string[]]) =>
  z.union([z.enum(words), z.string().includes('${', { error: `expected ${words.join(' or ')}` })], {
    error: `expected ${words.join(' or ')}`,
  });
const isOrigin = (text: string) =>
  new URL(text).origin === text.toLowerCase() && !text.includes('*');
const AN_ORIGIN = 'an origin such as https://staging.example.com, with no slash at its end';
const pixels = z.int().min(1).max(10_000);

/** Intl takes a name in any letter case, and Chromium does not. */
function isTimeZone(timeZone: string): boolean {
  const spelled = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  return spelled === timeZone || spelled.toLowerCase() !== timeZone.toLowerCase();
}

const headers = z.record(z.string(), z.string()).superRefine((given, context) => {
  for (const [name, value] of Object.entries(given)) {
    const refuse = (message: string) => context.addIssue({ code: 'custom', path: [name], message });
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      refuse('expected the name of a header, such as X-Team');
    else if (/[^\t -~\u00a0-\u00ff]/.test(value))
      refuse('expected one line of Latin-1 text. Percent-encode the rest');
  }
});

const cookie = z
  .looseObject({ name: z.string(), value: z.string() })
  .refine(
    ({ url, domain, path }) => url || (domain && path),
    'expected a cookie with a url, or a domain and a path',
  );

/** What Playwright's `storageState()` gives. */
export const storedState = z
  .object({ cookies: z.array(cookie), origins: z.array(z.looseObject({ origin: z.string() })) })
  .partial()
  .refine(
    ({ cookies, origins }) => cookies ?? origins,
    "expected cookies or origins, as Playwright's storageState has",
  );

export const size = z.strictObject({ width: pixels, height: pixels });

export const contextSchema = z
  .strictObject({
    locale: textThat(Intl.getCanonicalLocales, 'a locale such as en-GB'),
    timezoneId: textThat(isTimeZone, 'a time zone such as Europe/Berlin'),
    colorScheme: oneOf('light', 'dark', 'no-preference'),
    reducedMotion: oneOf('reduce', 'no-preference'),
    forcedColors: oneOf('active', 'none'),
    contrast: oneOf('more', 'no-preference'),
    httpCredentials: z.strictObject({
      username: nonEmpty,
      password: z.string(),
      origin: textThat(isOrigin, AN_ORIGIN)
        .optional()
        .describe("Send them to this origin only. Default: the app's, and trustedOrigins."),
      send: z.enum(['unauthorized', 'always']).optional(),
    }),
    extraHTTPHeaders: headers.describe(
      "Sent with every request to the app's origin, and to trustedOrigins.",
    ),
    trustedOrigins: z
      .array(textThat((text) => text === '*' || isOrigin(text), `${AN_ORIGIN}, or "*" for all`))
      .describe("Origins besides the app's own that get httpCredentials and extraHTTPHeaders."),
    ignoreHTTPSErrors: z
      .boolean()
      .describe('Accept a certificate that is self-signed or out of date.'),
    proxy: z.strictObject({
      server: textThat(
        (server) => new URL(server.includes('://') ? server : `http://${server}`),
        'an address such as http://proxy.example.com:3128',
      ),
      bypass: nonEmpty.optional(),
      username: nonEmpty.optional(),
      password: nonEmpty.optional(),
    }),
    permissions: z
      .array(textThat((name) => PERMISSIONS.includes(name), `one of ${PERMISSIONS.join(', ')}`))
      .describe('Such as geolocation, notifications or clipboard-read.'),
    geolocation: z.strictObject({
      latitude: z.number().min(-90).max(90),
      longitude: z.number().min(-180).max(180),
      accuracy: z.number().min(0).optional(),
    }),
    userAgent: nonEmpty,
    storageState: z
      .union([nonEmpty, storedState], {
        error: "expected the path of a file that Playwright's storageState wrote, or its content",
      })
      .describe(
        'Cookies and local storage to start with: a path from the project folder, or the content.',
      ),
    serviceWorkers: oneOf('allow', 'block'),
    javaScriptEnabled: z.boolean(),
    bypassCSP: z.boolean(),
    deviceScaleFactor: z.number().positive().max(10),
    isMobile: z.boolean(),
    hasTouch: z.boolean(),
    viewport: size,
    device: nonEmpty.describe(
      'One of Playwright\'s devices, such as "iPhone 15". Other keys override it.',
    ),
  })
  .partial();

export const variantsSchema = z
  .record(z.string(), contextSchema, {
    error: 'expected names with options, such as { "dark": { "colorScheme": "dark" } }',
  })
  .superRefine((variants, context) => {
    for (const name of Object.keys(variants).filter((key) => !/^\p{L}[\p{L}\p{N}_-]*$/u.test(key)))
      context.addIssue({
        code: 'custom',
        path: [name],
        message: 'expected a name of one word, such as phone or dark-phone',
      });
  })
  .default({})
  .describe('Each scenario runs once in each. A variant holds keys of browser.context.');

export type ContextOptions = z.infer<typeof contextSchema>;

/**
 * Fills in each `${NAME}`. One that is not set stays as it is, and is passed to `onUnset` with its
 * place.
 */
export function withVariables<T>(
  value: T,
  env: Env,
  onUnset?: (name: string, at: string[]) => void,
  at: string[] = [],
): T {
  if (typeof value === 'string')
    return value.replace(VARIABLE, (whole, isText, name) => {
      if (!isText && !env[name]) onUnset?.(name, at);
      return isText ? whole.slice(1) : env[name] || whole;
    }) as T;
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    withVariables(item, env, onUnset, [...at, key]),
  ]);
  return (
    Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
  ) as T;
}

/**
 * A page whose own address holds a login cannot make requests, so the browser gets the login this
 * way instead.
 */
export function loginIn(address: string | undefined): Pick<ContextOptions, 'httpCredentials'> {
  const url = address && URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.username) return {};
  // Unlike decodeURIComponent, it leaves a bare % as it is.
  const [username = '', password = ''] = [url.username, url.password].map((part) =>
    querystring.unescape(part),
  );
  return { httpCredentials: { username, password, origin: url.origin } };
}

/** Headers add up; any other option is replaced. */
export function overlay(base: ContextOptions, over: ContextOptions = {}): ContextOptions {
  const extraHTTPHeaders = { ...base.extraHTTPHeaders, ...over.extraHTTPHeaders };
  // A device brings a viewport of its own.
  const { viewport: _, ...unsized } = base;
  return {
    ...(over.device ? unsized : base),
    ...over,
    ...(Object.keys(extraHTTPHeaders).length > 0 && { extraHTTPHeaders }),
  };
}

/** Passwords and tokens, whatever the variables that gave them are called. */
export function secretsOfContext({
  httpCredentials,
  proxy,
  extraHTTPHeaders = {},
}: ContextOptions): string[] {
  const tokens = Object.entries(extraHTTPHeaders).flatMap(([name, value]) =>
    SECRET_HEADER.test(name) ? value.replace(/^(Bearer|Basic) +/i, '') : [],
  );
  return [httpCredentials?.password, proxy?.password, ...tokens].flatMap((value) =>
    value?.includes('${') ? [] : secretsIn({ PASSWORD: value }),
  );
}
