import type { BrowserContext, Frame, Page, Request, Response, WebError } from 'playwright';
import type { Config } from '../../config/schema.js';
import type { Redact } from '../../core/redact.js';
import { duration } from '../../core/text.js';
import { within } from '../../system/waiting.js';
import { describeFaults, type Fault, type FaultSettings, isAllowed } from './fault.js';
import { type Blocked, type FileKind, watchInPage } from './in-page.js';
import { LOAD_PATIENCE_MS, Loading } from './loading.js';
import { frameOf, originOf, wasCancelled, wrongContent } from './requests.js';

const NOT_LOADED: Record<string, string> = {
  document: 'A page did not load:',
  script: 'A script did not load:',
  stylesheet: 'A style sheet did not load:',
};
/** By the directive that blocks them, the things that make no request, and so fail none. */
const INLINE: Record<string, { kind: FileKind; name: string }> = {
  'script-src-elem': { kind: 'script', name: 'inline script' },
  'script-src-attr': { kind: 'script', name: 'inline event handler' },
  'style-src-elem': { kind: 'stylesheet', name: 'inline style sheet' },
};
const REFUSED = /CONNECTION_REFUSED|Connection refused|Could not connect/i;
const READ_PATIENCE_MS = 10_000;
/** Timers up to this multiple of `evidence.quietMs` are waited for after the last action. */
const TIMER_FACTOR = 2;

interface Watched {
  config: FaultSettings & Pick<Config, 'evidence'>;
  isFlow: boolean;
  redact: Redact;
  /** Both can change while a scenario runs. `baseUrl` may be empty. */
  world: { readonly baseUrl: string; readonly page: Page };
}

interface Noted extends Fault {
  /** Asked later, since a tab of another origin counts once the scenario moves to it. */
  counts(): boolean;
}

/** Where something happened, as it was at that time. */
interface Site {
  origin: string | undefined;
  tab: Page | undefined;
  tabOrigin: string | undefined;
}

/** A frame with no address of its own, such as `about:srcdoc`, has the origin of its parent. */
function frameOrigin(frame: Frame | null | undefined): string | undefined {
  return frame ? (originOf(frame.url()) ?? frameOrigin(frame.parentFrame())) : undefined;
}

function siteOf(origin: string | undefined, tab: Page | undefined): Site {
  return { origin, tab, tabOrigin: tab && originOf(tab.url()) };
}

/**
 * Finds what makes a page broken: an uncaught error, and a document, script or style sheet that
 * does not load. It judges what comes from the app's origin, or from that of the page which the
 * scenario is on. A third party's frame is not judged.
 */
export class PageFaults {
  private noted: Noted[] = [];
  private readonly allowed: string[] = [];
  private loading: Loading | undefined;
  /** The last request for each script and style sheet. */
  private readonly files = new Map<string, Request>();
  /** For each document and script, the frames that it has run in. */
  private readonly sources = new Map<string, Site[]>();
  private readonly failedUrls = new Set<string>();
  private readonly mocked = new WeakSet<Request>();
  private readonly reading = new Set<Promise<unknown>>();
  private isOff = false;
  /** True if a document has been requested since the last `take`. */
  hasNavigated = false;

  constructor(private readonly watched: Watched) {}

  /** Call it before the context's first page opens. */
  async watch(context: BrowserContext): Promise<void> {
    this.loading = new Loading(context, (request) => this.isOwn(this.siteOfRequest(request)));
    context.on('request', (request) => this.onRequest(request));
    context.on('response', (response) => this.onResponse(response));
    context.on('requestfailed', (request) => this.onRequestFailed(request));
    context.on('weberror', (thrown) => this.onError(thrown));
    await watchInPage(context, this.longestTimerMs, {
      onNotLoaded: (frame, kind, url) => this.onNotLoaded(frame, kind, url),
      onBlocked: (frame, blocked) => this.onBlocked(frame, blocked),
    });
  }

  /** For the rest of the scenario, a fault whose text holds one of these fails nothing. */
  allow(texts: readonly string[]): void {
    this.allowed.push(...texts);
  }

  /** The scenario itself chose how this request ends. */
  noteMocked(request: Request): void {
    this.mocked.add(request);
  }

  /** Nothing that happens from now on fails the scenario. */
  stop(): void {
    this.isOff = true;
  }

  async scriptsLoaded(): Promise<void> {
    await this.loading?.scriptsLoaded(this.watched.world.page);
  }

  /**
   * Gives the pages time to finish what the last action began. `actedAt` is by `performance.now()`.
   */
  async waitForEffects(actedAt: number): Promise<void> {
    const { uncaughtErrors, failedLoads } = this.watched.config;
    if (this.isOff || !(uncaughtErrors.fail || failedLoads.fail)) return;
    await this.loading?.finished(actedAt + this.longestTimerMs);
    for (const request of this.loading?.overdue() ?? [])
      this.noteRequest(request, `no reply in ${duration(LOAD_PATIENCE_MS)}`);
  }

  /** True if a document has failed since the last `take`, whether or not that is allowed. */
  get hasFailedPage(): boolean {
    return this.noted.some(({ what, counts }) => what === NOT_LOADED.document && counts());
  }

  /** The message for the faults since the last call, if any of them is not allowed. */
  async take(): Promise<string | undefined> {
    this.hasNavigated = false;
    await Promise.all(this.reading);
    const { config, isFlow, redact } = this.watched;
    const due = new Set(this.noted.filter((fault) => fault.counts()));
    this.noted = this.noted.filter((fault) => !due.has(fault));
    const faults = [...due].filter((fault) => !isAllowed(fault, config, this.allowed, redact));
    return faults.length > 0 && !this.isOff
      ? describeFaults(faults, { settings: config, isFlow, redact })
      : undefined;
  }

  private get longestTimerMs(): number {
    return this.watched.config.evidence.quietMs * TIMER_FACTOR;
  }

  private isOwn({ origin, tab, tabOrigin }: Site): boolean {
    const { baseUrl, page } = this.watched.world;
    return (
      origin === undefined || origin === originOf(baseUrl) || (origin === tabOrigin && tab === page)
    );
  }

  private siteOfRequest(request: Request): Site {
    const frame = frameOf(request);
    const site = siteOf(originOf(request.url()), frame?.page());
    const opensTab = request.isNavigationRequest() && !frame?.parentFrame();
    return opensTab ? { ...site, tabOrigin: site.origin } : site;
  }

  private onRequest(request: Request): void {
    const [type, url] = [request.resourceType(), request.url()];
    if (type === 'script' || type === 'stylesheet') {
      this.files.set(url, request);
      this.failedUrls.delete(url);
    }
    this.hasNavigated ||= type === 'document';
    if (type !== 'script' && type !== 'document') return;
    const frame = frameOf(request);
    const site =
      type === 'document' ? this.siteOfRequest(request) : siteOf(frameOrigin(frame), frame?.page());
    this.sources.set(url, [...(this.sources.get(url) ?? []), site]);
  }

  private onError(thrown: WebError): void {
    const { name, message } = thrown.error();
    const tab = thrown.page() ?? undefined;
    // An error does not say which frame threw it, so its source file must. If that is unknown, the
    // tab is blamed.
    const sites = this.sources.get(thrown.location().url.replace(/#.*/s, '')) ?? [
      siteOf(frameOrigin(tab?.mainFrame()), tab),
    ];
    this.noted.push({
      setting: 'uncaughtErrors',
      what: 'The page threw an uncaught',
      text: `${name || 'value'}: ${message}`,
      counts: () => sites.some((site) => this.isOwn({ ...site, tab: site.tab ?? tab })),
    });
  }

  private onResponse(response: Response): void {
    const request = response.request();
    const type = request.resourceType();
    if (!NOT_LOADED[type]) return;
    if (response.status() >= 400) this.noteRequest(request, `HTTP ${response.status()}`);
    else if (type !== 'document' && response.ok()) {
      const read = within(READ_PATIENCE_MS, wrongContent(response)).then((problem) => {
        this.reading.delete(read);
        if (problem) this.noteRequest(request, problem);
      });
      this.reading.add(read);
    }
  }

  private onRequestFailed(request: Request): void {
    const reason = request.failure()?.errorText ?? 'no reply';
    if (wasCancelled(request) || (request.existingResponse()?.status() ?? 0) >= 400) return;
    const isAppDown =
      REFUSED.test(reason) && originOf(request.url()) === originOf(this.watched.world.baseUrl);
    if (NOT_LOADED[request.resourceType()] || isAppDown) this.noteRequest(request, reason);
  }

  private onNotLoaded(frame: Frame, kind: FileKind, url: string): void {
    const request = this.files.get(url);
    if (url === '' || this.failedUrls.has(url)) return;
    if (
      request &&
      (this.mocked.has(request) || (wasCancelled(request) && !request.existingResponse()))
    )
      return;
    const type = request?.existingResponse()?.headers()['content-type'] ?? '';
    const reason =
      kind === 'script' ? 'refused by the browser, or an import failed' : 'refused by the browser';
    const site = siteOf(originOf(url), frame.page());
    const text = `GET ${this.shown(url)} (${/html/i.test(type) ? 'answered with HTML' : reason})`;
    // The network's own account of the same failure may arrive second.
    const counts = () => !this.failedUrls.has(url) && this.isOwn(site);
    this.noted.push({ setting: 'failedLoads', what: NOT_LOADED[kind] ?? '', text, counts });
  }

  private onBlocked(frame: Frame, { directive, url, source }: Blocked): void {
    const note = (kind: string, subject: string, from: string) => {
      const site = siteOf(originOf(from), frame.page());
      if (!site.origin) return;
      const text = `${subject} (blocked by the Content Security Policy)`;
      this.noted.push({
        setting: 'failedLoads',
        what: NOT_LOADED[kind] ?? '',
        text,
        counts: () => this.isOwn(site),
      });
    };
    const inline = url === 'inline' && INLINE[directive];
    if (inline) note(inline.kind, `${inline.name} of ${this.shown(source)}`, source);
    else if (directive === 'frame-src') note('document', `GET ${this.shown(url)}`, url);
  }

  private noteRequest(request: Request, outcome: string): void {
    const site = this.siteOfRequest(request);
    for (let hop: Request | null = request; hop; hop = hop.redirectedFrom())
      this.failedUrls.add(hop.url());
    if (!site.origin || this.mocked.has(request)) return;
    this.noted.push({
      setting: 'failedLoads',
      what: NOT_LOADED[request.resourceType()] ?? 'The app is not answering:',
      text: `${request.method()} ${this.shown(request.url())} (${outcome})`,
      counts: () => this.isOwn({ ...site, tab: site.tab ?? frameOf(request)?.page() }),
    });
  }

  /**
   * Without its query, which may hold a token. The app's origin differs between machines, so that
   * is left out too.
   */
  private shown(url: string): string {
    if (!URL.canParse(url)) return url;
    const { origin, pathname } = new URL(url);
    return origin === originOf(this.watched.world.baseUrl) ? pathname : origin + pathname;
  }
}
