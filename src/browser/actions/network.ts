// The request and mock steps.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request, Route } from 'playwright';
import { messageOf, UserError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { escapeRegExp, oneLine } from '../../core/text.js';
import {
  MOST_REDIRECTS,
  methodAfterRedirect,
  redirectTarget,
  withoutLogin,
} from '../../core/urls.js';
import { jsonOf, optionsOf, optionValues } from '../../scenarios/flows/grammar.js';
import type { Phrase } from '../../scenarios/flows/verbs/index.js';
import type { Exchange } from '../events/made-ids.js';
import { absoluteUrl } from '../navigation.js';
import type { ScenarioWorld } from '../world.js';

const LONGEST_REPLY_SHOWN = 2000;

function pairsOf(phrase: Phrase, form: 'header' | 'field' | 'remember'): [string, string][] {
  return optionsOf(phrase, form).map(({ values: [first = '', second = ''] }) => [first, second]);
}

function contentOf(phrase: Phrase): { body: string | undefined; headers: Record<string, string> } {
  const headers = Object.fromEntries(
    pairsOf(phrase, 'header').map(([name, value]) => [name.toLowerCase(), value]),
  );
  const typed = (type: string, body: string) => ({
    body,
    headers: { 'content-type': type, ...headers },
  });
  const [json] = optionsOf(phrase, 'json');
  const fields = pairsOf(phrase, 'field');
  if (json) return typed('application/json', jsonOf(json, JSON.stringify));
  if (fields.length > 0)
    return typed('application/x-www-form-urlencoded', new URLSearchParams(fields).toString());
  return { body: optionValues(phrase, 'body')[0], headers };
}

/** `items.0.id` and `items[0].id` are the same path. */
function valueAt(reply: string, path: string): string {
  let value: unknown;
  try {
    // As written, because an id may have more digits than a number holds.
    value = JSON.parse(
      reply.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
        number ? `"${number}"` : token,
      ),
    );
  } catch {
    throw new UserError(`The reply is not JSON, so it has no "${path}" to remember.`);
  }
  for (const key of path.match(/[^.[\]]+/g) ?? []) {
    const keys = value && typeof value === 'object' ? Object.keys(value) : [];
    if (!keys.includes(key))
      throw new UserError(
        `The reply has no "${path}".${didYouMean(key, keys) || ` In place of "${key}" it has: ${keys.slice(0, 20).join(', ') || 'nothing'}.`}`,
      );
    value = (value as Record<string, unknown>)[key];
  }
  if (typeof value === 'object' || value === '')
    throw new UserError(
      `"${path}" in the reply is not text or a number, so it cannot be remembered. Give the path of one.`,
    );
  return String(value);
}

/**
 * True if a redirect only respells the address, with a trailing slash or https. Any other may lead
 * to a sign-in page.
 */
function isSameAddress(from: string, to: string): boolean {
  const spelled = (url: string) => withoutLogin(url).replace(/^https?:|\/*(?=\?|#|$)|#.*/g, '');
  return spelled(from) === spelled(to) && !(from.startsWith('https:') && to.startsWith('http:'));
}

interface Sent {
  exchange: Exchange;
  /** Those that the step asks to remember. */
  values: { name: string; path: string; value: string }[];
}

export async function sendRequest(
  world: ScenarioWorld,
  phrase: Phrase,
  timeout: number,
): Promise<Sent> {
  const [method = '', route = ''] = phrase.values;
  const url = absoluteUrl(world, route);
  const shown = `${method} ${withoutLogin(url)}`;
  const { body, headers } = contentOf(phrase);
  const data = body === undefined ? undefined : Buffer.from(body);
  const [wanted] = optionValues(phrase, 'status');
  const send = (to: string) =>
    world.page.request
      .fetch(to, { method, headers, data, timeout, maxRedirects: 0 })
      .catch((error) => {
        // The rest of Playwright's message lists the headers, with any cookie or token.
        throw new UserError(
          `${shown} got no reply: ${messageOf(error)
            .split('\n')[0]
            ?.replace(/^\S+fetch: /, '')}`,
        );
      });
  let response = await send(url);
  for (let hops = 0; response.status() !== Number(wanted); hops++) {
    const status = response.status();
    const next = redirectTarget(response.url(), status, response.headers().location);
    if (!next) break;
    const keepsMethod = methodAfterRedirect(method.toUpperCase(), status) === method.toUpperCase();
    if (!keepsMethod || !isSameAddress(response.url(), next) || hops === MOST_REDIRECTS)
      throw new UserError(
        `${shown} gave ${status}, not ${wanted ?? '2xx'}: it was redirected to ${withoutLogin(next).replace(/[?#].*/s, '')}. If that is meant, give ${status} as the status.`,
      );
    response = await send(next);
  }
  const reply = await response.text();
  if (wanted ? response.status() !== Number(wanted) : !response.ok()) {
    const remedy = wanted ? '' : ' If that is meant, give it as the status.';
    const start = reply.length > LONGEST_REPLY_SHOWN ? '' : `\n${oneLine(reply)}`;
    throw new UserError(
      `${shown} gave ${response.status()}, not ${wanted ?? '2xx'}.${remedy}${start}`.trim(),
    );
  }
  const { location } = response.headers();
  return {
    exchange: {
      method,
      sent: `${url} ${body ?? ''}`,
      status: response.status(),
      location,
      body: reply,
    },
    values: pairsOf(phrase, 'remember').map(([path, name]) => ({
      name,
      path,
      value: valueAt(reply, path),
    })),
  };
}

/** Unlike Playwright's own patterns, one with no `?` matches whatever the query is. */
function urlTest(world: ScenarioWorld, glob: string): (url: URL) => boolean {
  const whole = glob.startsWith('*') ? glob : withoutLogin(absoluteUrl(world, glob));
  const source = whole.replace(
    /\*\*|\*|[^*]+/g,
    (part) => ({ '**': '.*', '*': '[^/]*' })[part] ?? escapeRegExp(part),
  );
  const pattern = new RegExp(`^${source.replace(/[^!-~]+/g, encodeURI)}$`);
  return (url) => pattern.test(url.origin + url.pathname + (glob.includes('?') ? url.search : ''));
}

interface MockListener {
  onUse(): void;
  /** The mock decides how this request ends, and does not only delay it. */
  onAnswer(request: Request): void;
}

/** For every tab. Of two mocks that match a request, the later answers. */
export async function addMock(
  world: ScenarioWorld,
  phrase: Phrase,
  { onUse, onAnswer }: MockListener,
): Promise<void> {
  const [method] = optionValues(phrase, 'method');
  const [status] = optionValues(phrase, 'status');
  const [delay] = optionValues(phrase, 'delay');
  const { body, headers } = contentOf(phrase);
  let left = Number(optionValues(phrase, 'times')[0] ?? Number.POSITIVE_INFINITY);
  const answer = async (route: Route) => {
    if ((method && route.request().method() !== method.toUpperCase()) || left-- <= 0)
      return route.fallback();
    onUse();
    if (delay) await sleep(Number(delay), undefined, { ref: false });
    const isOffline = optionsOf(phrase, 'offline').length > 0;
    if (delay && !isOffline && !status && body === undefined) return route.fallback();
    onAnswer(route.request());
    if (isOffline) return route.abort('internetdisconnected');
    return route.fulfill({ status: Number(status ?? 200), body, headers });
  };
  // The page may close during a delay.
  await world.page
    .context()
    .route(urlTest(world, phrase.values[0] ?? ''), (route) => answer(route).catch(() => {}));
}
