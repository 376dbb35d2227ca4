import type { BrowserContext, Page } from 'playwright';
import type { Settings } from '../config/settings.js';
import type { Evidence } from '../core/evidence.js';
import type { LinkedFile } from '../core/question.js';
import type { Redact } from '../core/redact.js';
import { redactor } from '../core/redact.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { capture, quickCapture } from './capture/capture.js';
import type { PageOptions } from './capture/capture-page.js';
import { Film } from './capture/film.js';
import { Masks } from './capture/masks.js';
import { rendererOf } from './capture/renderer.js';
import { waitForQuiet } from './capture/settle.js';
import { downloadEvent } from './events/download-event.js';
import { EventLog } from './events/event-log.js';

const SMOKE_PICTURE_MS = 30_000;

export interface AskOptions {
  /** An outside acceptance-criterion id, kept on the row. */
  acItemId?: string | null;
  /** Shown to the judge as links, and compared by content. Default: what the scenario has downloaded. */
  downloads?: { name: string; path: string }[];
  /** Asks about this one element, so that changes elsewhere leave the verdict fresh. */
  selector?: string;
  /** Selectors to hide for this question, beside those of the config file. */
  mask?: string | string[];
  /** Leaves downloads out of the comparison: all of them, or those whose file name matches one of these globs. */
  ignoreDownloads?: boolean | string | string[];
}

export type TakeOptions = AskOptions & Pick<PageOptions, 'passed' | 'actedAt'>;

/** Gathers the evidence for each question of one scenario. */
export class EvidenceTaker {
  readonly events: EventLog;
  private readonly store: EvidenceStore;
  private readonly redact: Redact;
  /** The downloads that an earlier question has covered. */
  private readonly askedAbout = new Set<string>();
  private filming: Film | undefined;

  constructor(private readonly settings: Settings) {
    const { paths, secrets, baseUrl } = settings;
    this.store = new EvidenceStore(paths);
    this.redact = redactor(secrets);
    // An event must read the same on another port or machine.
    const cleanText = (text: string) => this.redact(baseUrl ? text.replaceAll(new URL(baseUrl).origin, '') : text);
    this.events = new EventLog({ store: this.store, cleanText, takesPictures: this.isCompared });
  }

  /** In a plain smoke run nobody will judge or compare a picture, so it is not worth waiting for. */
  private get isCompared(): boolean {
    return !this.settings.smoke || Boolean(this.settings.skipFreshPasses || this.settings.findsMasks);
  }

  /** Gives each question a clip of the steps since the last one. Call it before the context's first page opens. */
  film(context: BrowserContext): void {
    if (!this.settings.smoke) this.filming = new Film(context);
  }

  /** `downloads` is called after the capture, since a download may begin while the page settles. */
  async take(page: Page, options: TakeOptions, downloads: () => Promise<LinkedFile[]>): Promise<Evidence> {
    const { store, events, redact, settings } = this;
    const { config, baseUrl } = settings;
    const { selector, mask = [], ignoreDownloads: ignore, passed, actedAt } = options;
    if (!this.isCompared && selector === undefined) return quickCapture(page, store, SMOKE_PICTURE_MS);
    const clip = await this.cutClip(page, actedAt);
    const evidence = await capture(page, {
      ...{ store, events, selector, actedAt, passed },
      mask: config.evidence.mask.concat(mask),
      quietMs: config.evidence.quietMs,
      withSelectors: settings.findsMasks,
      // Links must read the same on another port or machine.
      cleanText: (text) => redact(baseUrl ? text.replaceAll(`/url: ${baseUrl}`, '/url: ') : text),
    });
    const files = (await downloads()).filter((file) => options.downloads || !this.askedAbout.has(file.path));
    const downloaded = await Promise.all(
      files.map((file) => downloadEvent(file, { store, cleanText: redact, ignore })),
    );
    const happened = [...(evidence.events ?? []), ...downloaded];
    return {
      ...evidence,
      events: happened.length > 0 ? happened : undefined,
      basePath: (baseUrl && new URL(baseUrl).pathname.replace(/\/$/, '')) || undefined,
      clip,
      renderer: rendererOf(page, settings),
    };
  }

  /** The next question covers only what happens from now on. */
  async questionAsked(page: Page, files: readonly LinkedFile[]): Promise<void> {
    for (const { path } of files) this.askedAbout.add(path);
    await this.events.questionAsked(page);
    this.filming?.resume();
  }

  private async cutClip(page: Page, since: number | undefined): Promise<string | undefined> {
    if (!this.filming) return undefined;
    const { mask, quietMs } = this.settings.config.evidence;
    await waitForQuiet(page, new Masks(mask), { quietMs, since });
    const svg = await this.filming.cut(page);
    return svg && this.store.put(svg, 'clip.svg');
  }
}
