// Opens an app's pages one after another, and changes nothing in it.
import { settle } from '../browser/navigation.js';
import type { ScenarioSession } from '../browser/scenario-session.js';
import { messageOf } from '../core/errors.js';
import { MOST_REDIRECTS, redirectTarget, urlUnder } from '../core/urls.js';
import { onlyReads, stopUnseenRequests } from './read-only.js';
import { readPage } from './read-page.js';
import { isFile, pageOf, routeOf } from './routes.js';
import { Sample, type Screen } from './sample.js';
import {
  isUnsafeToLoad,
  type Link,
  mayChangeData,
  mayChangeDataThoughListed,
} from './unsafe-links.js';

export interface CrawlOptions {
  /** The most pages to open. */
  limit: number;
  /** Without it, only the given routes are opened. */
  followsLinks: boolean;
  onPage(count: number, route: string): void;
}

export interface Crawled {
  screens: Screen[];
  opened: number;
  /** How many pages were still to be opened at the limit. */
  left: number;
  broken: { route: string; problem: string }[];
  /** Links that looked as if they would sign out or change data. */
  notFollowed: string[];
  /** Requests that pages made by themselves, and that might have changed data. */
  heldBack: string[];
}

export class Crawl {
  private readonly sample = new Sample();
  private readonly queue: string[] = [];
  private readonly broken: Crawled['broken'] = [];
  private readonly notFollowed = new Set<string>();
  private readonly heldBack = new Set<string>();
  /** The address that is being opened on purpose. */
  private wanted = '';
  /** The open page has tried to go elsewhere, so it is no screen. */
  private isLeaving = false;

  constructor(
    private readonly session: ScenarioSession,
    private readonly baseUrl: string,
    private readonly options: CrawlOptions,
  ) {}

  async from(routes: readonly string[]): Promise<Crawled> {
    const { sample, queue, options } = this;
    await this.guard();
    for (const route of routes) this.enqueue(route);
    let [opened, left] = [0, 0];
    for (const route of queue) {
      const standIn = sample.standInFor(route);
      if (standIn) standIn.alike.push(route);
      else if (opened >= options.limit) left++;
      else {
        options.onPage(++opened, route);
        await this.open(route).catch((error) => {
          if (this.session.world.page.isClosed()) throw error;
          const [problem = ''] = messageOf(error)
            .replace(/^\w+\.\w+: /, '')
            .split('\n');
          this.broken.push({ route, problem });
        });
      }
    }
    const shown = new Set(
      sample.screens.flatMap(({ address, alike }) => [address, ...alike].map(pageOf)),
    );
    return {
      screens: sample.screens,
      opened,
      left,
      broken: this.broken,
      notFollowed: [...this.notFollowed].filter((route) => !shown.has(pageOf(route))),
      heldBack: [...this.heldBack],
    };
  }

  /** A page may send a form, or leave for another address, by itself. */
  private async guard(): Promise<void> {
    const { page } = this.session.world;
    await page.context().addInitScript(stopUnseenRequests);
    await page.evaluate(stopUnseenRequests);
    await page.context().route('**/*', (route, request) => {
      const own = routeOf(request.url(), this.baseUrl);
      // A page may fetch a link's target ahead of the click, or put an address in an image.
      const isDeed = own && !request.isNavigationRequest() && isUnsafeToLoad(own);
      if (!onlyReads(request) || isDeed) {
        if (own) this.heldBack.add(`${request.method()} ${own.replace(/\?.*/s, '')}`);
        return route.abort('aborted');
      }
      const isNavigation = request.isNavigationRequest();
      if (!isNavigation || request.url() === this.wanted) return route.fallback();
      // It is opened in its turn, once it is known where it leads.
      if (request.frame() === page.mainFrame()) {
        this.isLeaving = true;
        if (own) this.follow(own);
      }
      return route.abort('aborted');
    });
  }

  private enqueue(route: string): void {
    if (this.sample.learn(route)) this.queue.push(route);
  }

  private mayOpen(route: string, link?: Link): boolean {
    const isUnsafe = this.options.followsLinks
      ? mayChangeData(route, link)
      : mayChangeDataThoughListed(route);
    if (isUnsafe) this.notFollowed.add(route.replace(/(?<=[?&][^=&]*=)[^&]{16,}/g, '…'));
    return !isUnsafe;
  }

  private follow(route: string, link?: Link): void {
    if (!isFile(route) && this.mayOpen(route, link)) this.enqueue(route);
  }

  /** Where a route leads, if that is a new page of the app. A browser would follow any redirect. */
  private async destinationOf(start: string): Promise<string | undefined> {
    const { request } = this.session.world.page.context();
    let route = start;
    for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
      const url = urlUnder(this.baseUrl, route);
      const reply = await request.get(url, { maxRedirects: 0, headers: { accept: 'text/html' } });
      const headers = reply.headers();
      await reply.dispose();
      if (reply.status() >= 400) throw new Error(`HTTP ${reply.status()}`);
      const target = redirectTarget(url, reply.status(), headers.location);
      if (!target) {
        const isDownload = /^attachment/i.test(headers['content-disposition'] ?? '');
        return /html/.test(headers['content-type'] ?? '') && !isDownload ? route : undefined;
      }
      const next = routeOf(target, this.baseUrl);
      if (!next || !this.mayOpen(next)) return undefined;
      if (pageOf(next) !== pageOf(route) && !this.sample.learn(next)) return undefined;
      route = next;
    }
    throw new Error('it redirects without end');
  }

  private async open(start: string): Promise<void> {
    const { session, baseUrl, sample } = this;
    const { page } = session.world;
    if (!this.options.followsLinks && !this.mayOpen(start)) return;
    const route = await this.destinationOf(start);
    if (!route) return;
    const url = new URL(urlUnder(baseUrl, route)).href;
    this.wanted = url.replace(/#.*/s, '');
    this.isLeaving = false;
    // A page that leaves while it is being read has no load event.
    await page.goto(url, { waitUntil: 'commit' });
    await page.waitForFunction(() => document.readyState !== 'loading');
    await settle(session);
    if (this.isLeaving) return;
    const { links, parts } = await page.evaluate(readPage);
    // A client-side router may have moved on, as to a sign-in page.
    const shown = routeOf(page.url(), baseUrl);
    if (shown && pageOf(shown) === pageOf(route)) sample.add(route, new Set(parts));
    else if (shown && sample.learn(shown)) sample.add(shown, new Set(parts));
    if (!this.options.followsLinks) return;
    const own = links.flatMap((link) => {
      const to = routeOf(link.href, baseUrl);
      // A link to the page itself is a button that a script serves.
      return to && to !== shown ? { to, link } : [];
    });
    // An icon may lead to the same place as a link that says "Delete".
    const unsafe = new Set(
      own.filter(({ to, link }) => !this.mayOpen(to, link)).map(({ to }) => to),
    );
    const hasQuery = ({ to }: { to: string }) => Number(to.includes('?'));
    for (const { to } of own.toSorted((a, b) => hasQuery(a) - hasQuery(b)))
      if (!unsafe.has(to) && !this.notFollowed.has(to)) this.follow(to);
  }
}
