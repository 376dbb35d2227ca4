import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf, UserError } from '../core/errors.js';

const GRAPHQL = 'graphql';
const PAGE_SIZE = 100;
const TRIES = 4;
const LONGEST_WAIT_SECONDS = 120;
const TIMEOUT_MS = 10 * 60_000;

export class ApiError extends UserError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** For `catch`: undefined where GitHub has no such thing, or no longer has it. */
export function ifMissing(error: unknown): undefined {
  if (error instanceof ApiError && [404, 410].includes(error.status)) return undefined;
  throw error;
}

/** Undefined unless the response is a rate limit. GitHub gives those as 403 or 429. */
function secondsToWait({ status, headers }: Response): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has('retry-after')) return Number(headers.get('retry-after'));
  if (headers.get('x-ratelimit-remaining') === '0')
    return Math.max(0, Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000);
  return status === 429 ? 60 : undefined;
}

async function errorOf(response: Response, request: string): Promise<ApiError> {
  const body = await response.json().catch(() => undefined);
  const said = z.object({ message: z.string() }).safeParse(body).data?.message;
  const remedy =
    secondsToWait(response) !== undefined
      ? ' Run this job again once the rate limit has passed.'
      : [401, 403].includes(response.status)
        ? " Check the job's permissions and its token."
        : '';
  const reason = said?.replace(/\.?$/, '.') ?? 'No reason was given.';
  return new ApiError(
    response.status,
    `GitHub gave ${response.status} for ${request}. ${reason}${remedy}`,
  );
}

/** GitHub's API. A route is one of the REST API, below the repository. */
export class Api {
  constructor(
    private readonly urls: { repository: string; graphql: string },
    private readonly token: string,
  ) {}

  /** `fetch` drops the token when it follows a redirect to another host, as an artifact's is. */
  async send(method: string, route: string, body?: object): Promise<Response> {
    const request = `${method} ${route}`;
    const url = route === GRAPHQL ? this.urls.graphql : `${this.urls.repository}/${route}`;
    for (let tried = 1; ; tried++) {
      const response = await fetch(url, {
        method,
        body: body && JSON.stringify(body),
        headers: {
          accept: 'application/vnd.github+json',
          authorization: `Bearer ${this.token}`,
          'content-type': 'application/json',
          'user-agent': 'cabinet-verify',
          'x-github-api-version': '2022-11-28',
        },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error) => {
        throw new UserError(
          `GitHub cannot be reached for ${request}: ${messageOf(error.cause ?? error)}. Run this job again.`,
        );
      });
      if (response.ok) return response;
      // A POST that failed on the server may have been carried out all the same.
      const mayRepeat = response.status >= 500 && method !== 'POST';
      const wait = secondsToWait(response) ?? (mayRepeat ? tried - 1 : undefined);
      if (wait === undefined || !(wait <= LONGEST_WAIT_SECONDS) || tried === TRIES)
        throw await errorOf(response, request);
      await response.body?.cancel();
      await sleep(wait * 1000);
    }
  }

  get<T>(route: string, schema: z.ZodType<T>): Promise<T> {
    return this.read(schema, 'GET', route);
  }

  async query<T>(query: string, variables: object, data: z.ZodType<T>): Promise<T> {
    return (await this.read(z.object({ data }), 'POST', GRAPHQL, { query, variables })).data as T;
  }

  /** Every page of a list. `field` names the list where the reply is an object. */
  async list<T>(
    route: string,
    item: z.ZodType<T>,
    { field, query }: { field?: string; query?: Record<string, string> } = {},
  ): Promise<T[]> {
    const items = z.array(item);
    const schema = field
      ? z.object({ [field]: items }).transform((reply) => reply[field] as T[])
      : items;
    const all: T[] = [];
    for (let page = 1; ; page++) {
      const search = new URLSearchParams({ ...query, per_page: `${PAGE_SIZE}`, page: `${page}` });
      const found = await this.get(`${route}?${search}`, schema);
      all.push(...found);
      if (found.length < PAGE_SIZE) return all;
    }
  }

  private async read<T>(
    schema: z.ZodType<T>,
    method: string,
    route: string,
    body?: object,
  ): Promise<T> {
    const reply = await (await this.send(method, route, body)).json().catch(() => undefined);
    const parsed = schema.safeParse(reply);
    if (parsed.success) return parsed.data;
    throw new UserError(
      `GitHub's reply to ${method} ${route} is not as documented: ${z.prettifyError(parsed.error)}`,
    );
  }
}
