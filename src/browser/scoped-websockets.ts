// Chromium's Fetch domain does not see a WebSocket's handshake. So one that needs the extra headers
// is opened from here.
import type { BrowserContext, WebSocketRoute } from 'playwright';
import type { ContextOptions } from '../config/browser-context.js';
import { accessHeadersFor } from '../config/trusted-origins.js';
import { openWebSocket } from './playwright-internals.js';

const asHttp = (url: string) => url.replace(/^ws/, 'http');

async function relay(
  page: WebSocketRoute,
  context: BrowserContext,
  options: ContextOptions,
): Promise<void> {
  const url = asHttp(page.url());
  const cookie = (await context.cookies(url))
    .map(({ name, value }) => `${name}=${value}`)
    .join('; ');
  const server = openWebSocket(page.url(), page.protocols(), {
    // The first trusted origin is the app's own.
    origin: options.trustedOrigins?.[0],
    headers: { ...(cookie && { cookie }), ...accessHeadersFor(options, url) },
    rejectUnauthorized: !options.ignoreHTTPSErrors,
  });
  const drop = () => server.terminate();
  context.on('close', drop);
  page.onMessage((message) => server.send(message));
  // A code that only reports how a connection ended cannot be sent.
  page.onClose((code, reason) =>
    code === 1000 || Number(code) >= 3000 ? server.close(code, reason) : server.close(),
  );
  server.on('message', (data: Buffer, isBinary: boolean) =>
    page.send(isBinary ? data : data.toString()),
  );
  // The page's socket opens once this function has returned, unless it has been closed by then.
  await new Promise((resolve) => {
    server.on('open', resolve);
    // A close follows.
    server.on('error', () => {});
    server.on('close', (code: number, reason: Buffer) => {
      context.off('close', drop);
      void page.close({ code, reason: reason.toString() }).then(resolve, resolve);
    });
  });
}

export async function relayTrustedWebSockets(
  context: BrowserContext,
  options: ContextOptions,
): Promise<void> {
  const origins = (options.trustedOrigins ?? []).map((origin) =>
    origin
      .replace(/^http/, 'ws')
      .replace(/[^\w:/]/g, '\\$&')
      .replace('//', '//(?:[^/@]*@)?'),
  );
  await context.routeWebSocket(
    // Given a function, Playwright would relay other origins' sockets too, and there a close can
    // overtake the last binary message.
    new RegExp(`^(?:${origins.join('|')})/`),
    // The context may close meanwhile.
    (route) => relay(route, context, options).catch(() => {}),
  );
}
