// What happened on the way to a question, beside what the screen shows in the end.
import type { BrowserContext, Dialog, Page } from 'playwright';
import type { PageEvent } from '../../core/page-event.js';
import { redactValues } from '../../core/redact.js';
import { clipMiddle } from '../../core/text.js';
import { inEachFrame, inPage } from '../capture/kit.js';
import type { Message } from '../capture/page-protocol.js';
import { watchFailedRequests } from './failed-requests.js';
import { MessageLog, type MessageOptions } from './messages.js';

/** A page in a loop can raise errors without end. */
const MOST_EVENTS = 100;
const LONGEST_TEXT = 2000;
const BLANK = /^(about:blank|:|)$/;
const NOT_THE_PAGES_WORDS = new Set(['kind', 'type', 'method', 'outcome']);

/**
 * One scenario's events since its last question. Their texts are cleaned on reading, when most is
 * known of what to hide.
 */
export class EventLog {
  private hasDropped = false;
  private events: PageEvent[] = [];
  private tabs: Page[] = [];
  private readonly messages: MessageLog;
  /** What the question that is being asked has been given. Later events belong to the next one. */
  private given = new Set<object>();
  private readonly clean: (text: string) => string;

  /** `cleanText` removes what is hidden, and what differs from one machine to the next. */
  constructor(options: MessageOptions) {
    this.clean = (text) => clipMiddle(options.cleanText(text), LONGEST_TEXT / 2);
    this.messages = new MessageLog({ ...options, cleanText: this.clean }, (message) =>
      this.given.has(message),
    );
  }

  /** Call it before the context's first page opens. */
  async watch(context: BrowserContext): Promise<void> {
    let isFirstPage = true;
    context.on('page', (page) => {
      if (!isFirstPage) this.tabs.push(page);
      isFirstPage = false;
    });
    context.on('weberror', (thrown) => {
      const { name, message } = thrown.error();
      this.add({ kind: 'error', text: name ? `${name}: ${message}` : message });
    });
    context.on('response', (response) => {
      if (response.status() >= 400 && response.request().resourceType() === 'document')
        this.add({ kind: 'status', status: response.status(), url: response.url() });
    });
    watchFailedRequests(context, (event) => this.add(event));
    await this.messages.watch(context);
  }

  picturesTaken(): Promise<void> {
    return this.messages.picturesTaken();
  }

  addDialog(dialog: Dialog): void {
    this.add({ kind: 'dialog', type: dialog.type(), text: dialog.message() });
  }

  /**
   * The tabs that have opened since the last question and are still open, other than the one that
   * is asked about.
   */
  openTabs(asked: Page): Page[] {
    return this.tabs.filter((tab) => tab !== asked && !tab.isClosed());
  }

  /**
   * `known` is what the pages still know of their messages, with the question's own masks applied.
   */
  async read(asked: Page, known: readonly Message[]): Promise<PageEvent[]> {
    const { messages, tabs, events } = this;
    this.given = new Set([...messages.list, ...tabs, ...events]);
    // A download opens a blank tab for a moment.
    const opened = tabs.filter(
      (tab) => tab !== asked && !(tab.isClosed() && BLANK.test(tab.url())),
    );
    const others = [
      ...events,
      ...opened.map((tab): PageEvent => ({ kind: 'tab', url: tab.url() })),
    ];
    return [
      ...(await messages.read(known)),
      ...redactValues(others, this.clean, NOT_THE_PAGES_WORDS),
    ];
  }

  /** Names what was not kept since the last question. */
  gaps(): string[] {
    return this.hasDropped || this.messages.hasDropped
      ? ['More happened since the last question than can be listed.']
      : [];
  }

  /** Forgets what the question was given, now that it has its row. */
  async questionAsked(page: Page): Promise<void> {
    const isLeft = (item: object) => !this.given.has(item);
    const ids = this.messages.list.filter((message) => !isLeft(message)).map(({ id }) => id);
    [this.events, this.messages.list, this.tabs] = [
      this.events.filter(isLeft),
      this.messages.list.filter(isLeft),
      this.tabs.filter(isLeft),
    ];
    this.hasDropped = false;
    this.messages.hasDropped = false;
    if (ids.length > 0)
      await inEachFrame(page, (frame) => inPage(frame, 'questionAsked', ids)).catch(() => {});
  }

  private add(event: PageEvent): void {
    const isRepeat = this.events.some(
      (known) => !this.given.has(known) && JSON.stringify(known) === JSON.stringify(event),
    );
    if (isRepeat) return;
    if (this.events.length < MOST_EVENTS) this.events.push(event);
    else this.hasDropped = true;
  }
}
