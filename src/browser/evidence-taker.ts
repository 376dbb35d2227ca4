import type { BrowserContext, Locator, Page } from 'playwright';
import type { Settings } from '../config/settings.js';
import type { Evidence } from '../core/evidence.js';
import type { LayoutFault } from '../core/layout-fault.js';
import type { LinkedFile } from '../core/question.js';
import { EvidenceStore } from '../ledger/evidence-store.js';
import { freshIdsIn } from '../verdicts/changes/fresh-ids.js';
import { undrawnLines } from '../verdicts/changes/text.js';
import { capture, quickCapture, type Taken } from './capture/capture.js';
import { capturePage, type PageOptions } from './capture/capture-page.js';
import { Film } from './capture/film.js';
import { HiddenTexts } from './capture/hidden-texts.js';
import { Masks } from './capture/masks.js';
import { nameLocator } from './capture/named-locators.js';
import type { MaskStyle } from './capture/page-protocol.js';
import { rendererOf } from './capture/renderer.js';
import { waitForQuiet } from './capture/settle.js';
import { watchLoadedFiles } from './copy/loaded-files.js';
import { downloadEvent } from './events/download-event.js';
import { EventLog } from './events/event-log.js';
import { MadeIds } from './events/made-ids.js';

const CLIP_LEFT_OUT =
  'The clip is left out. It was filmed before this question gave its masks; put them in evidence.mask.';

export interface AskOptions {
  /** An outside acceptance-criterion id, kept on the row. */
  acItemId?: string | null;
  /**
   * Shown to the judge as links, and compared by content. Default: what the scenario has
   * downloaded.
   */
  downloads?: { name: string; path: string }[];
  /** Asks about this one element, so that changes elsewhere leave the verdict fresh. */
  selector?: string;
  /** Selectors to hide for this question, beside those of the config file. */
  mask?: string | string[];
  /**
   * Leaves downloads out of the comparison: all of them, or those whose file name matches one of
   * these globs.
   */
  ignoreDownloads?: boolean | string | string[];
}

export type TakeOptions = AskOptions & Pick<PageOptions, 'passed' | 'actedAt' | 'freezes'>;

/**
 * Gathers the evidence of one scenario. Every picture and text of its pages leaves through here.
 */
export class EvidenceTaker {
  readonly events: EventLog;
  readonly texts: HiddenTexts;
  readonly madeIds = new MadeIds();
  private readonly store: EvidenceStore;
  /**
   * The masks of the config file and of all the scenario's questions. They hold for every picture
   * that is no view.
   */
  private readonly everyMask: Set<string>;
  /** The downloads that an earlier question has covered. */
  private readonly askedAbout = new Set<string>();
  private filming: Film | undefined;

  constructor(
    private readonly settings: Settings,
    masksOfSteps: readonly string[],
  ) {
    const { paths, secrets, baseUrl, config } = settings;
    this.store = new EvidenceStore(paths);
    this.texts = new HiddenTexts(secrets);
    this.everyMask = new Set([...config.evidence.mask, ...masksOfSteps]);
    this.events = new EventLog({
      store: this.store,
      // An event must read the same on another port or machine.
      cleanText: (text) =>
        this.texts.clean(baseUrl ? text.replaceAll(new URL(baseUrl).origin, '') : text),
      masksForPicture: () => (this.isCompared ? this.masks('blank') : undefined),
    });
  }

  /**
   * In a plain smoke run nobody will judge or compare a picture, so it is not worth waiting for.
   */
  private get isCompared(): boolean {
    return (
      !this.settings.smoke || Boolean(this.settings.skipFreshPasses || this.settings.onlyCaptures)
    );
  }

  /**
   * Call it before the context's first page opens. `films` gives each question a clip of the steps
   * since the last one.
   */
  async watch(context: BrowserContext, { films }: { films: boolean }): Promise<void> {
    this.madeIds.watch(context);
    watchLoadedFiles(context);
    if (films && !this.settings.smoke) this.filming = new Film(this.masks('blank'));
    await Promise.all([
      this.events.watch(context),
      this.texts.watch(context),
      this.filming?.watch(context),
    ]);
  }

  /** The screen as it is this moment. It is never compared. */
  quickly(page: Page): Promise<Evidence> {
    return quickCapture(page, this.masks(), this.store);
  }

  wholePage(page: Page, timeout: number): Promise<Buffer> {
    return this.masks().shootOnce(page, { fullPage: true, animations: 'disabled', timeout });
  }

  /** What looks broken in an element, or else in the page. Nothing is stored. */
  async layoutFaults(page: Page, element?: Locator, actedAt?: number): Promise<LayoutFault[]> {
    const { mask, quietMs } = this.settings.config.evidence;
    const selector = element && nameLocator(element);
    const { layout = [] } = await capturePage(page, {
      mask,
      quietMs,
      texts: this.texts,
      selector,
      actedAt,
    });
    return layout;
  }

  /** `downloads` is called after the capture, since a download may begin while the page settles. */
  async take(
    page: Page,
    options: TakeOptions,
    downloads: () => Promise<LinkedFile[]>,
  ): Promise<Taken> {
    const { store, events, texts, settings } = this;
    const { config, baseUrl } = settings;
    const { selector, ignoreDownloads: ignore, passed, actedAt } = options;
    const mask = config.evidence.mask.concat(options.mask ?? []);
    for (const one of mask) this.everyMask.add(one);
    if (!this.isCompared && selector === undefined) {
      const evidence = await this.quickly(page);
      return { evidence, frozen: [], storeViews: () => evidence.views };
    }
    const clip = await this.cutClip(page, mask, actedAt);
    await texts.addCookiesOf(page.context());
    const { evidence, ...more } = await capture(page, {
      ...{ store, events, texts, mask, selector, actedAt, passed },
      quietMs: config.evidence.quietMs,
      withSelectors: settings.findsMasks,
      freezes: options.freezes,
      // Links must read the same on another port or machine.
      cleanText: (text) =>
        texts.clean(baseUrl ? text.replaceAll(`/url: ${baseUrl}`, '/url: ') : text),
    });
    const files = (await downloads()).filter(
      (file) => options.downloads || !this.askedAbout.has(file.path),
    );
    const downloaded = await Promise.all(
      files.map((file) => downloadEvent(file, { store, texts, ignore })),
    );
    const happened = [...(evidence.events ?? []), ...downloaded];
    const whole: Evidence = {
      ...evidence,
      events: happened.length > 0 ? happened : undefined,
      ...(clip === 'unmasked'
        ? { omitted: [...(evidence.omitted ?? []), CLIP_LEFT_OUT] }
        : { clip: clip?.hash }),
      basePath: (baseUrl && new URL(baseUrl).pathname.replace(/\/$/, '')) || undefined,
      renderer: rendererOf(page, settings),
    };
    return { evidence: { ...whole, freshIds: await this.freshIdsOf(whole) }, ...more };
  }

  /** The next question covers only what happens from now on. */
  async questionAsked(page: Page, files: readonly LinkedFile[]): Promise<void> {
    for (const { path } of files) this.askedAbout.add(path);
    await this.events.questionAsked(page);
    this.filming?.resume();
  }

  private masks(style?: MaskStyle): Masks {
    return new Masks([...this.everyMask], this.texts, style);
  }

  private async freshIdsOf({
    aria,
    title,
    events = [],
    stayingMessages = [],
  }: Evidence): Promise<string[]> {
    await this.madeIds.settled();
    const snapshot = (aria && this.store.read(aria, 'aria.txt')?.toString()) || '';
    const words = events.flatMap((event) =>
      Object.values({ ...event, picture: '', content: '', textFile: '' }).flat(),
    );
    const { startTime, fixedTime } = this.settings.config.evidence;
    const clocks = [
      Date.now(),
      ...[startTime, fixedTime].flatMap((time) => (time ? new Date(time).getTime() : [])),
    ];
    return freshIdsIn(
      [title, ...undrawnLines(snapshot), ...words, ...stayingMessages].join('\n'),
      this.madeIds.ids,
      clocks,
    );
  }

  private async cutClip(page: Page, mask: readonly string[], since: number | undefined) {
    if (!this.filming) return undefined;
    const { quietMs } = this.settings.config.evidence;
    await waitForQuiet(page, new Masks(mask, this.texts), { quietMs, since });
    const svg = await this.filming.cut(page);
    if (!this.filming.hides(mask)) return 'unmasked';
    return svg ? { hash: this.store.put(svg, 'clip.svg') } : undefined;
  }
}
