import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Frame, Page, Request } from 'playwright';
import { idleUntil } from '../../system/idling.js';
import { within } from '../../system/waiting.js';
import { loadedFrames } from '../capture/kit.js';
import { timersLeftMs } from './in-page.js';
import { frameOf } from './requests.js';

/** How long the app's own documents, scripts and style sheets are waited for. */
export const LOAD_PATIENCE_MS = 30_000;
/** Other requests get less, since a long poll or a blocked tracker may never end. */
const OTHER_PATIENCE_MS = 2000;
/** A page needs a moment to act on a reply or a timer, and may start another request then. */
const REACTION_MS = 30;
const LOOK_EVERY_MS = 15;
const PARTS = ['document', 'script', 'stylesheet'];
const DATA = ['fetch', 'xhr'];

/** Knows what the pages of a context are still loading, and waits for it. */
export class Loading {
  private readonly startedAt = new Map<Request, number>();
  private readonly endedAt = new Map<string, number>();
  private readonly lastDocuments = new WeakMap<Frame, Request>();

  constructor(
    private readonly context: BrowserContext,
    private readonly isOwn: (request: Request) => boolean,
  ) {
    context.on('request', (request) => {
      if ([...PARTS, ...DATA].includes(request.resourceType()))
        this.startedAt.set(request, performance.now());
    });
    const end = (request: Request) => {
      if (this.startedAt.delete(request))
        this.endedAt.set(request.resourceType(), performance.now());
    };
    context.on('requestfinished', end).on('requestfailed', end);
    context.on('response', (response) => {
      const request = response.request();
      const frame = frameOf(request);
      if (frame && request.isNavigationRequest()) this.lastDocuments.set(frame, request);
    });
    context.on('page', (page) =>
      page.on('framenavigated', (frame) => this.forgetEarlierDocument(frame)),
    );
  }

  /**
   * Until its scripts have run, a page may show a button that does nothing yet, or a field that it
   * is about to reset.
   */
  async scriptsLoaded(page: Page): Promise<void> {
    const deadline = performance.now() + LOAD_PATIENCE_MS;
    const inPage = (request: Request) => frameOf(request)?.page() === page;
    while (performance.now() < deadline && this.isBusy(['document', 'script'], inPage))
      await sleep(LOOK_EVERY_MS);
    // A script of another origin that holds up the parser is waited for in full.
    const timeout = Math.max(1, deadline - performance.now());
    await page.waitForLoadState('domcontentloaded', { timeout }).catch(() => {});
  }

  /**
   * Waits for the requests under way, and for the timers that are due by `timersUntil`, a time by
   * `performance.now()`.
   */
  async finished(timersUntil: number): Promise<void> {
    const began = performance.now();
    while (performance.now() < began + LOAD_PATIENCE_MS) {
      // A reply from each frame also shows that its earlier errors have arrived.
      const looks = this.context
        .pages()
        .flatMap(loadedFrames)
        .map((frame) => timersLeftMs(frame).catch(() => Number.NEGATIVE_INFINITY));
      const timersMs = Math.max(...((await within(OTHER_PATIENCE_MS, Promise.all(looks))) ?? []));
      const waitMs = Math.min(timersMs, timersUntil - performance.now()) + REACTION_MS;
      // A page that polls always has another request.
      const types = performance.now() < began + OTHER_PATIENCE_MS ? [...PARTS, ...DATA] : PARTS;
      const isPatient = (request: Request) => types !== PARTS || this.isOwn(request);
      if (waitMs <= 0 && !this.isBusy(types, isPatient)) return;
      await idleUntil('page', sleep(Math.max(waitMs, REACTION_MS)));
    }
  }

  /**
   * The app's own documents, scripts and style sheets that have had no reply in all the time that
   * they are waited for.
   */
  overdue(): Request[] {
    return this.underWay(PARTS)
      .filter(
        ([request, since]) => performance.now() - since >= LOAD_PATIENCE_MS && this.isOwn(request),
      )
      .map(([request]) => request)
      .filter((request) => !request.existingResponse());
  }

  private underWay(types: readonly string[]): [Request, number][] {
    return [...this.startedAt].filter(([request]) => {
      const frame = frameOf(request);
      return (
        types.includes(request.resourceType()) && !frame?.isDetached() && !frame?.page().isClosed()
      );
    });
  }

  private isBusy(types: readonly string[], counts: (request: Request) => boolean): boolean {
    const now = performance.now();
    const patienceFor = (request: Request) =>
      PARTS.includes(request.resourceType()) && this.isOwn(request)
        ? LOAD_PATIENCE_MS
        : OTHER_PATIENCE_MS;
    return (
      types.some((type) => now - (this.endedAt.get(type) ?? 0) < REACTION_MS) ||
      this.underWay(types).some(
        ([request, since]) => counts(request) && now - since < patienceFor(request),
      )
    );
  }

  /** Chromium reports no end for the requests of a document that has been replaced. */
  private forgetEarlierDocument(frame: Frame): void {
    const document = this.lastDocuments.get(frame);
    if (!document) return;
    this.lastDocuments.delete(frame);
    for (const request of this.startedAt.keys())
      if (request !== document && frameOf(request) === frame) this.startedAt.delete(request);
  }
}
