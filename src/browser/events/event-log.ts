// What happened on the way to a question, beside what the screen shows in the end.
import type { BrowserContext, Dialog, Frame, Page } from 'playwright';
import { crop, decodePng, encodePng } from '../../core/bitmap.js';
import { moved, snapped } from '../../core/box.js';
import type { PageEvent } from '../../core/page-event.js';
import { clipMiddle } from '../../core/text.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { within } from '../../system/waiting.js';
import { inEachFrame, inPage } from '../capture/kit.js';
import type { Message, MessageReport } from '../capture/page-protocol.js';
import { REPORT_MESSAGE } from '../capture/page-protocol.js';

/** A page in a loop can raise errors without end. */
const MOST_EVENTS = 100;
const MOST_MESSAGE_PICTURES = 8;
const LONGEST_TEXT = 2000;
const PICTURE_TIMEOUT_MS = 5000;
const BLANK = /^(about:blank|:|)$/;

interface SeenMessage extends MessageReport {
  picture?: Promise<string | undefined>;
}

interface LogOptions {
  store: EvidenceStore;
  /** Removes secrets, and what differs from one machine to the next. */
  cleanText(text: string): string;
  /** Off when nobody will judge. */
  takesPictures: boolean;
}

/** One scenario's events since its last question. */
export class EventLog {
  private events: PageEvent[] = [];
  private messages: SeenMessage[] = [];
  private tabs: Page[] = [];
  /** What the question that is being asked has been given. Later events belong to the next one. */
  private given = new Set<object>();

  constructor(private readonly options: LogOptions) {}

  /** Call it before the context's first page opens. */
  async watch(context: BrowserContext): Promise<void> {
    let isFirstPage = true;
    context.on('page', (page) => {
      if (!isFirstPage) this.tabs.push(page);
      isFirstPage = false;
    });
    context.on('weberror', (thrown) => {
      const { name, message } = thrown.error();
      this.add({ kind: 'error', text: this.clean(name ? `${name}: ${message}` : message) });
    });
    context.on('response', (response) => {
      if (response.status() >= 400 && response.request().resourceType() === 'document')
        this.add({ kind: 'status', status: response.status(), url: this.clean(response.url()) });
    });
    await context.exposeBinding(REPORT_MESSAGE, ({ frame }, report: MessageReport) => this.addMessage(frame, report));
  }

  addDialog(dialog: Dialog): void {
    this.add({ kind: 'dialog', type: dialog.type(), text: this.clean(dialog.message()) });
  }

  /** The tabs that have opened since the last question and are still open, other than the one that is asked about. */
  openTabs(asked: Page): Page[] {
    return this.tabs.filter((tab) => tab !== asked && !tab.isClosed());
  }

  /** `known` is what the pages still know of their messages, with the question's own masks applied. */
  async read(asked: Page, known: readonly Message[]): Promise<PageEvent[]> {
    const { messages, tabs, events } = this;
    this.given = new Set([...messages, ...tabs, ...events]);
    // A download opens a blank tab for a moment.
    const opened = tabs.filter((tab) => tab !== asked && !(tab.isClosed() && BLANK.test(tab.url())));
    const shown = await Promise.all(
      messages.map(async ({ id, lines: reported, tone, picture }): Promise<PageEvent[]> => {
        const { lines = reported, isOnScreen = false } = known.find((message) => message.id === id) ?? {};
        // Its picture was taken before the question's masks were known.
        const hash = lines.length === reported.length ? await picture : undefined;
        return lines.length > 0
          ? [{ kind: 'message', lines: lines.map((line) => this.clean(line)), tone, picture: hash, isOnScreen }]
          : [];
      }),
    );
    return [
      ...shown.flat(),
      ...events,
      ...opened.map((tab): PageEvent => ({ kind: 'tab', url: this.clean(tab.url()) })),
    ];
  }

  /** Forgets what the question was given, now that it has its row. */
  async questionAsked(page: Page): Promise<void> {
    const isLeft = (item: object) => !this.given.has(item);
    const ids = this.messages.filter((message) => !isLeft(message)).map(({ id }) => id);
    [this.events, this.messages, this.tabs] = [
      this.events.filter(isLeft),
      this.messages.filter(isLeft),
      this.tabs.filter(isLeft),
    ];
    if (ids.length > 0) await inEachFrame(page, (frame) => inPage(frame, 'questionAsked', ids)).catch(() => {});
  }

  private clean(text: string): string {
    return clipMiddle(this.options.cleanText(text), LONGEST_TEXT / 2);
  }

  private add(event: PageEvent): void {
    const isRepeat = this.events.some(
      (known) => !this.given.has(known) && JSON.stringify(known) === JSON.stringify(event),
    );
    if (!isRepeat && this.events.length < MOST_EVENTS) this.events.push(event);
  }

  /** The page can call this itself, so the report's shape is checked. */
  private addMessage(frame: Frame, { id, lines, tone }: MessageReport): void {
    if (!Array.isArray(lines) || this.messages.length >= MOST_EVENTS) return;
    const message: SeenMessage = { id: String(id), lines: lines.map(String), tone: String(tone) };
    const isRepeat = this.messages.some(
      (known) => !this.given.has(known) && known.tone === tone && String(known.lines) === String(lines),
    );
    const pictures = this.messages.filter((known) => known.picture).length;
    if (isRepeat) return;
    if (this.options.takesPictures && pictures < MOST_MESSAGE_PICTURES)
      message.picture = this.shoot(frame, message.id).catch(() => undefined);
    this.messages.push(message);
  }

  /** The scenario goes on meanwhile, so the shot must change nothing in the page. */
  private async shoot(frame: Frame, id: string): Promise<string | undefined> {
    const box = await within(PICTURE_TIMEOUT_MS, inPage(frame, 'boxOfMessage', id));
    if (!box) return undefined;
    const corner = frame.parentFrame() ? await (await frame.frameElement()).boundingBox() : undefined;
    const png = await frame.page().screenshot({ caret: 'initial', scale: 'css', timeout: PICTURE_TIMEOUT_MS });
    const picture = crop(decodePng(png), snapped(moved(box, corner?.x ?? 0, corner?.y ?? 0)));
    return this.options.store.put(encodePng(picture), 'png');
  }
}
