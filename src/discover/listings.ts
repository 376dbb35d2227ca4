// The lists that an app may keep of its own screens: Storybook's index, and a sitemap.

import { gunzipSync } from 'node:zlib';
import type { BrowserContext } from 'playwright';
import * as z from 'zod';
import { decodeText } from '../core/encoding.js';
import { orUndefined } from '../core/errors.js';
import { urlUnder } from '../core/urls.js';

const MOST_SITEMAPS = 50;
/** The sitemap protocol's own limit. */
const LARGEST_SITEMAP = 50 * 1024 * 1024;
const USUAL_SITEMAPS = [
  '/sitemap.xml',
  '/sitemap_index.xml',
  '/sitemap-index.xml',
  '/sitemap.xml.gz',
];

const storyIndex = z.object({
  v: z.number(),
  entries: z.record(z.string(), z.object({ id: z.string(), type: z.string() })),
});

/** Runs in the page. Undefined for text that is no sitemap, such as an app's page for any route. */
function parseSitemap(xml: string): { isIndex: boolean; addresses: string[] } | undefined {
  const root = new DOMParser().parseFromString(xml.trimStart(), 'application/xml').documentElement;
  if (!/^(urlset|sitemapindex)$/.test(root.localName)) return undefined;
  const addresses = [...root.querySelectorAll(':scope > * > loc')].map(
    (loc) => loc.textContent?.trim() ?? '',
  );
  return { isIndex: root.localName === 'sitemapindex', addresses };
}

/** A sitemap names the published site, which is never asked. Only its paths are used. */
function pathOf(address: string): string {
  const url = URL.canParse(address, 'http://site') ? new URL(address, 'http://site') : undefined;
  return url ? url.pathname + url.search : '/';
}

const withoutFolders = (path: string, count: number) =>
  `/${path
    .split('/')
    .slice(count + 1)
    .join('/')}`;

export class Listings {
  constructor(
    private readonly context: BrowserContext,
    private readonly baseUrl: string,
  ) {}

  /** The ids of its stories, if the app is a Storybook. */
  async stories(): Promise<string[] | undefined> {
    const text = await this.read('/index.json');
    const index = await Promise.resolve(text)
      .then((json) => storyIndex.parse(JSON.parse(json ?? '')))
      .catch(() => undefined);
    const entries = index && Object.values(index.entries);
    return entries?.flatMap(({ id, type }) => (type === 'story' ? id : []));
  }

  /** The routes in its sitemaps. Empty if it has none. */
  async sitemapRoutes(): Promise<string[]> {
    const robots = (await this.read('/robots.txt')) ?? '';
    const named = [...robots.matchAll(/^\s*sitemap:\s*(\S+)/gim)].map(([, url = '']) => url);
    const maps = new Set([...named.map(pathOf), ...USUAL_SITEMAPS]);
    const paths = new Set<string>();
    // A blank page, since the app's own may forbid the parser.
    const page = await this.context.newPage();
    let count = 0;
    for (const map of maps) {
      if (++count > MOST_SITEMAPS) break;
      for (let folders = 0; folders < map.split('/').length - 1; folders++) {
        const text = await this.read(withoutFolders(map, folders));
        const found = text ? await page.evaluate(parseSitemap, text) : undefined;
        for (const address of found?.addresses ?? [])
          (found?.isIndex ? maps : paths).add(pathOf(address));
        if (found) break;
      }
    }
    await page.close();
    return this.asRoutes([...paths]);
  }

  /** The published site may lie in a folder, as at /my-project/, while the app here does not. */
  private async asRoutes(paths: string[]): Promise<string[]> {
    const [first] = paths.toSorted((a, b) => a.length - b.length);
    if (!first) return [];
    const folders = first.split('/').slice(1, -1);
    const isShared = (count: number) =>
      paths.every((path) => path.startsWith(`/${folders.slice(0, count).join('/')}/`));
    const ownFolder = new URL(this.baseUrl).pathname.replace(/\/$/, '');
    const least = first.startsWith(`${ownFolder}/`) ? ownFolder.split('/').length - 1 : 0;
    for (let count = least; count === least || isShared(count); count++) {
      const reply = await this.get(withoutFolders(first, count));
      if (reply && reply.status() < 400) return paths.map((path) => withoutFolders(path, count));
      if (count >= folders.length) break;
    }
    return paths.map((path) => withoutFolders(path, least));
  }

  private get(route: string) {
    return this.context.request
      .get(urlUnder(this.baseUrl, route), { maxRedirects: 0 })
      .catch(() => undefined);
  }

  private async read(route: string): Promise<string | undefined> {
    const reply = await this.get(route);
    if (!reply?.ok()) return undefined;
    const body = await reply.body();
    const isZipped = body[0] === 0x1f && body[1] === 0x8b;
    return orUndefined(() =>
      decodeText(isZipped ? gunzipSync(body, { maxOutputLength: LARGEST_SITEMAP }) : body),
    );
  }
}
