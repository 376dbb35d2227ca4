import { randomBytes, timingSafeEqual } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import * as z from 'zod';
import { errorCode, explain, messageOf, UserError } from '../core/errors.js';
import { isGroupId } from '../core/groups.js';
import { PACKAGE_ROOT } from '../system/package-info.js';
import { draftEditsSchema } from './draft-file.js';
import type { Served } from './evidence-files.js';
import type { ReviewSession } from './session.js';

const LOOPBACK = '127.0.0.1';
/** With any port, so that the page also works through a forwarded one. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/** Room for the answers of a large group. */
const MOST_BODY_BYTES = 16 * 1024 * 1024;

const STYLE_SHEETS = [
  'theme.css',
  'review/frame.css',
  'review/evidence.css',
  'review/changes.css',
  'review/narrow.css',
];

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

const answerSchema = z.object({
  verdict: z.string(),
  group: z.string().refine(isGroupId).optional(),
  questions: z.array(
    z.object({
      id: z.string(),
      notes: z.string(),
      pins: z.record(z.string(), z.string()),
      seen: z.string(),
    }),
  ),
});

interface HttpResponse extends Served {
  status?: number;
  headers?: Record<string, string>;
}

const json = (value: unknown, status = 200): HttpResponse => ({
  status,
  type: 'application/json',
  body: JSON.stringify(value),
});
const plain = (status: number, body: string): HttpResponse => ({
  status,
  type: 'text/plain; charset=utf-8',
  body,
});

/** The page's own files, by their address. */
function pageFiles(): Map<string, Served> {
  const read = (type: string, ...file: string[]) => ({
    type: `${type}; charset=utf-8`,
    body: fs.readFileSync(path.join(PACKAGE_ROOT, ...file)),
  });
  return new Map([
    ['', read('text/html', 'assets/review/index.html')],
    ...STYLE_SHEETS.map((name) => [name, read('text/css', 'assets', name)] as const),
    ['main.js', read('text/javascript', 'dist/review/page/main.js')],
  ]);
}

/** Gives the request's JSON body to `take`, if it fits the schema. */
async function post<T>(
  request: http.IncomingMessage,
  schema: z.ZodType<T>,
  take: (body: T) => unknown,
): Promise<HttpResponse> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MOST_BODY_BYTES) return plain(413, 'It is too large. Shorten the note.');
  let body: T;
  try {
    body = schema.parse(JSON.parse(Buffer.concat(chunks).toString()));
  } catch {
    return plain(400, 'This does not come from the review page.');
  }
  return json((await take(body)) ?? {});
}

/**
 * Another site can reach loopback through the reviewer's browser, but cannot forge these two
 * headers.
 */
function isFromOurPage({ method, headers: { host = '', origin } }: http.IncomingMessage): boolean {
  return (
    OWN_HOST.test(host) && (origin === undefined ? method === 'GET' : origin === `http://${host}`)
  );
}

function isToken(given: string, token: string): boolean {
  return (
    Buffer.byteLength(given) === token.length &&
    timingSafeEqual(Buffer.from(given), Buffer.from(token))
  );
}

interface ReviewServer {
  /** With the token, which every request needs. */
  url: string;
  close(): void;
}

export async function serveReview(session: ReviewSession, port: number): Promise<ReviewServer> {
  const token = randomBytes(16).toString('hex');
  const page = pageFiles();

  const route = async (request: http.IncomingMessage): Promise<HttpResponse> => {
    const [, given = '', name, query] =
      /^\/([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(request.url ?? '') ?? [];
    if (!isFromOurPage(request) || !isToken(given, token))
      return plain(403, 'Open the whole address that `cabinet-verify review` printed.');
    if (name === undefined) return { ...plain(302, ''), headers: { location: `/${token}/` } };
    if (request.method === 'POST' && name === 'answer')
      return post(request, answerSchema, (answer) => session.answer(answer));
    if (request.method === 'POST' && name === 'drafts')
      return post(request, draftEditsSchema, (edits) => session.drafts.edit(edits));
    if (request.method !== 'GET') return plain(405, 'Not allowed.');
    if (name === 'drafts') return json(session.drafts.read());
    if (name === 'state') {
      const state = await session.state();
      return query === state.version ? plain(204, '') : json(state);
    }
    const evidence = name.startsWith('evidence/')
      ? session.files.read(name.slice('evidence/'.length))
      : undefined;
    // The page loads the next questions' pictures ahead.
    if (evidence?.type.startsWith('image/'))
      return { ...evidence, headers: { 'cache-control': 'private, max-age=600' } };
    return evidence ?? page.get(name) ?? plain(404, 'Not found.');
  };

  const server = http.createServer(async (request, response) => {
    const reply = await route(request).catch((error) =>
      plain(500, explain(error) ?? messageOf(error)),
    );
    const { status = 200, type, body, saveAs, headers } = reply;
    if (saveAs)
      response.setHeader(
        'content-disposition',
        `attachment; filename*=UTF-8''${encodeURIComponent(saveAs).replaceAll("'", '%27')}`,
      );
    response
      .writeHead(status, {
        ...HEADERS,
        'cache-control': 'no-store',
        'content-type': type,
        ...headers,
      })
      .end(body);
  });
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(port, LOOPBACK, resolve),
  ).catch((error) => {
    const problem =
      errorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${errorCode(error)})`;
    throw new UserError(
      `Port ${port} ${problem}. Choose another with --port, or leave that out to get a free one.`,
    );
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${token}/`,
    close: () => server.close().closeAllConnections(),
  };
}
