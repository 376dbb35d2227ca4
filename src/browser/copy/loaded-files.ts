import type { BrowserContext, Page, Request, Response } from 'playwright';
import { within } from '../../system/waiting.js';
import { pageOf } from '../capture/network-watch.js';

const KINDS = ['stylesheet', 'font', 'image', 'other'];
/** A page that loads pictures for ever must not fill the memory. */
const MOST_FILES = 3000;
const BODY_TIMEOUT_MS = 10_000;

const loaded = new WeakMap<Page, Map<string, Response>>();

export interface LoadedFile {
  type: string;
  bytes: Buffer;
}

/**
 * Notes the style sheets, fonts and images that pages load, so that a copy needs no request of its
 * own. Call it before the context's first page opens.
 */
export function watchLoadedFiles(context: BrowserContext): void {
  context.on('response', (response) => {
    const page = pageOf(response.request());
    const isUsable = response.ok() || response.status() === 304;
    if (!page || !isUsable || !KINDS.includes(response.request().resourceType())) return;
    const files = loaded.get(page) ?? new Map<string, Response>();
    loaded.set(page, files);
    for (let at: Request | null = response.request(); at; at = at.redirectedFrom()) {
      const address = at.url().replace(/#.*/, '');
      files.delete(address);
      files.set(address, response);
    }
    if (files.size > MOST_FILES) files.delete(files.keys().next().value ?? '');
  });
}

/** Undefined if the page has not loaded it, or the browser holds it no longer. */
export async function loadedFile(page: Page, address: string): Promise<LoadedFile | undefined> {
  if (address.startsWith('data:')) {
    const response = await fetch(address).catch(() => undefined);
    const type = response?.headers.get('content-type') ?? '';
    return response && { type, bytes: Buffer.from(await response.arrayBuffer()) };
  }
  const response = loaded.get(page)?.get(address);
  const reading = response?.body().catch(() => undefined);
  const bytes = reading && (await within(BODY_TIMEOUT_MS, reading));
  return bytes && { type: response?.headers()['content-type'] ?? '', bytes };
}

/** The text of each of the page's style sheets, by its address. */
export async function loadedSheets(page: Page): Promise<Record<string, string>> {
  const addresses = [...(loaded.get(page) ?? [])].flatMap(([address, response]) =>
    response.request().resourceType() === 'stylesheet' ? address : [],
  );
  const texts = await Promise.all(addresses.map((address) => loadedFile(page, address)));
  return Object.fromEntries(addresses.map((one, at) => [one, texts[at]?.bytes.toString() ?? '']));
}
