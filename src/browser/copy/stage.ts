// A browser context in which a copy is rebuilt. Nothing in it can run a script or reach an address.
import type { Browser, BrowserContext, Frame, Page } from 'playwright';
import { COPY_LIMITS, type CopiedPage } from '../../core/page-copy.js';
import { inPage, kitScript } from '../capture/kit.js';
import { NetworkWatch } from '../capture/network-watch.js';
import { NoCopy } from './freeze-page.js';

/** The browser draws a frame of another site in a process of its own, so the copy has two. */
const SITES = { own: 'https://copy.invalid', foreign: 'https://foreign-copy.invalid' };
const POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  `frame-src ${SITES.own} ${SITES.foreign}`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export type ReadFile = (hash: string) => Buffer | undefined;

/** A test runner may give every new context the project's options, so these are set back. */
export function offlineContext(browser: Browser, options = {}): Promise<BrowserContext> {
  const unset = { storageState: undefined, recordVideo: undefined, httpCredentials: undefined };
  const closed = { offline: true, bypassCSP: false, acceptDownloads: false, extraHTTPHeaders: {} };
  return browser.newContext({ ...unset, ...options, ...closed, javaScriptEnabled: true });
}

function addressesOf({ documents }: CopiedPage): string[] {
  return documents.map(({ isForeign }, at) => `${isForeign ? SITES.foreign : SITES.own}/${at}/`);
}

async function serve(context: BrowserContext, copy: CopiedPage, read: ReadFile): Promise<void> {
  const addresses = addressesOf(copy);
  const headers = { 'content-security-policy': POLICY, 'x-dns-prefetch-control': 'off' };
  await context.route('**/*', (route) => {
    const url = route.request().url();
    const at = addresses.findIndex((address) => url.startsWith(address));
    const [document, rest] = [copy.documents[at], url.slice(addresses[at]?.length)];
    const file = document?.files[Number(/^file\/(\d+)$/.exec(rest)?.[1])];
    const page = document && rest === '' && (document.isQuirks ? '<html>' : '<!doctype html>');
    const body = page || (file && read(file.hash));
    const contentType = file?.type ?? 'text/html; charset=utf-8';
    return (body ? route.fulfill({ body, contentType, headers }) : route.abort()).catch(() => {});
  });
}

async function rebuild(frame: Frame, copy: CopiedPage, unused: Set<string>): Promise<void> {
  const addresses = addressesOf(copy);
  const at = addresses.indexOf(frame.url());
  // Each document is built once, so that frames cannot multiply.
  if (!unused.delete(frame.url())) return;
  const frameAddresses = addresses.map((address) => (unused.has(address) ? address : null));
  await inPage(frame, 'rebuild', { json: JSON.stringify(copy.documents[at]), frameAddresses });
  for (const inner of frame.childFrames()) await rebuild(inner, copy, unused);
}

/** Gives a page that shows the copy. */
export async function showCopy(
  context: BrowserContext,
  copy: CopiedPage,
  read: ReadFile,
): Promise<Page> {
  NetworkWatch.of(context);
  await Promise.all([context.addInitScript(kitScript([])), serve(context, copy, read)]);
  const page = await context.newPage();
  if (copy.device.media === 'print') await page.emulateMedia({ media: 'print' });
  const addresses = addressesOf(copy);
  await page.goto(addresses[0] as string, { timeout: 0 });
  await rebuild(page.mainFrame(), copy, new Set(addresses));
  const { width, height } = await inPage(page.mainFrame(), 'documentSize');
  if (width * height > COPY_LIMITS.pixels) throw new NoCopy('the copy of its page is too large');
  for (const frame of page.frames()) await inPage(frame, 'restoreView');
  if (copy.pointer) await page.mouse.move(copy.pointer.x, copy.pointer.y);
  return page;
}
