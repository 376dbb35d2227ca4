// The ids that a scenario has made, as the app's replies tell. They differ from run to run, so
// links are compared without them.

import type { BrowserContext, Response } from 'playwright';
import { orUndefined } from '../../core/errors.js';
import { within } from '../../system/waiting.js';

const WORD = /[\w-]+/g;
const ID_KEY = /^(_?id|pk|[ug]?uid|slug|key|number|ref(erence)?)$|_id$|[a-z]I[dD]$/;
const MOST_SEEN = 20_000;
const LONGEST_REPLY = 256 * 1024;
const REPLY_PATIENCE_MS = 2000;

export interface Exchange {
  method: string;
  /** The request's address and body. */
  sent: string;
  status: number;
  location: string | undefined;
  body: string;
}

/**
 * The ids of the thing that a reply describes. Those in a list are of things that were there
 * already.
 */
function idsIn(value: unknown): string[] {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /^(string|number)$/.test(typeof item) && ID_KEY.test(key) ? String(item) : idsIn(item),
  );
}

export class MadeIds {
  readonly ids = new Set<string>();
  /** Each word of an address, with the number of the first request that had it. */
  private readonly firstSeen = new Map<string, number>();
  private requests = 0;
  private readonly reading = new Set<Promise<void>>();

  watch(context: BrowserContext): void {
    context.on('request', (request) => {
      this.requests++;
      if (this.firstSeen.size > MOST_SEEN || !/^(document|fetch|xhr)$/.test(request.resourceType()))
        return;
      for (const word of request.url().match(WORD) ?? [])
        this.firstSeen.set(word, this.firstSeen.get(word) ?? this.requests);
    });
    context.on('response', (response) => {
      if (!/^(POST|PUT)$/.test(response.request().method())) return;
      const read = this.read(response, this.requests).catch(() => {});
      this.reading.add(read);
      read.then(() => this.reading.delete(read));
    });
  }

  /**
   * An id counts as made if the reply to a POST or a PUT names it, and the scenario had not used it
   * before.
   */
  add({ method, sent, status, location, body }: Exchange, requestsBefore = this.requests): void {
    // GraphQL reads with POST too.
    const isQuery = /"query"\s*:\s*"\s*(query\b|\{)/.test(sent);
    if (!/^(POST|PUT)$/i.test(method) || status >= 400 || isQuery) return;
    const given = new Set(sent.match(WORD));
    const isNew = (id: string) =>
      !given.has(id) && (this.firstSeen.get(id) ?? Infinity) > requestsBefore;
    const reply = body.length <= LONGEST_REPLY ? orUndefined(() => JSON.parse(body)) : undefined;
    const inLocation = location?.replace(/^\w+:\/\/[^/]*/, '').match(WORD) ?? [];
    const own = status === 201 ? String((reply as { id?: unknown } | undefined)?.id) : undefined;
    for (const id of [...inLocation, ...idsIn(reply)])
      if ((/\d/.test(id) || id.length >= 16) && (id === own || isNew(id))) this.ids.add(id);
  }

  async settled(): Promise<void> {
    await within(REPLY_PATIENCE_MS, Promise.all(this.reading));
  }

  private async read(response: Response, requestsBefore: number): Promise<void> {
    const [request, headers] = [response.request(), response.headers()];
    const body = /json/.test(headers['content-type'] ?? '')
      ? await response.text().catch(() => '')
      : '';
    const sent = `${request.url()} ${request.postData() ?? ''}`;
    this.add(
      {
        method: request.method(),
        sent,
        status: response.status(),
        location: headers.location,
        body,
      },
      requestsBefore,
    );
  }
}
