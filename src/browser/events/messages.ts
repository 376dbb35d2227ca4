// The toasts, alerts and status lines that a scenario's pages have shown, each with a picture from
// when it appeared.
import type { BrowserContext, Frame } from 'playwright';
import { crop, decodePng, encodePng } from '../../core/bitmap.js';
import { areaOf, intersection, snapped } from '../../core/box.js';
import type { PageEvent } from '../../core/page-event.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { within } from '../../system/waiting.js';
import { placed, placeInPage, placeOnScreen } from '../capture/frames.js';
import { inPage } from '../capture/kit.js';
import type { Masks } from '../capture/masks.js';
import { NetworkWatch } from '../capture/network-watch.js';
import { type Message, type MessageReport, REPORT_MESSAGE } from '../capture/page-protocol.js';

const MOST_MESSAGES = 100;
const MOST_PICTURES = 8;
const PICTURE_TIMEOUT_MS = 5000;
/**
 * Words like these count as progress only if a request was under way, and only so that a run may
 * lack them.
 */
const SOUNDS_LIKE_PROGRESS = /(…|\.\.\.)$|^loading\b/i;
/**
 * With a request under way, these have no room to say anything else. So they are no message at all.
 */
const ONLY_PROGRESS =
  /^(loading|saving|sending|searching|submitting|updating|uploading|please wait)(…|\.\.\.)?$/i;

export interface SeenMessage extends MessageReport {
  frame: Frame;
  /** By `performance.now()`. */
  shownAt: number;
  /** It stays in memory until the question is asked, whose masks may rule it out. */
  picture?: Promise<Buffer | undefined>;
  /** The secrets and masks that were known when it was taken. */
  hidden?: string;
}

export interface MessageOptions {
  store: EvidenceStore;
  cleanText(text: string): string;
  /** The masks for a picture that is taken while steps go on. Undefined when nobody will judge. */
  masksForPicture(): Masks | undefined;
}

const whatIsHiddenBy = (masks: Masks | undefined) =>
  masks && `${masks.texts.secretCount} ${masks.selectors}`;

export class MessageLog {
  list: SeenMessage[] = [];
  /** A message came when the list was full. */
  hasDropped = false;

  /** `isGiven` tells a message that the question under way has been given. */
  constructor(
    private readonly options: MessageOptions,
    private readonly isGiven: (message: SeenMessage) => boolean,
  ) {}

  async watch(context: BrowserContext): Promise<void> {
    await context.exposeBinding(REPORT_MESSAGE, ({ frame }, report: MessageReport) =>
      this.add(frame, report),
    );
  }

  /** A capture ends animations, and with them many a toast, so it waits for this. */
  async picturesTaken(): Promise<void> {
    await Promise.all(this.list.map(({ picture }) => picture));
  }

  /**
   * `known` is what the pages still know of their messages, with the question's own masks applied.
   */
  async read(known: readonly Message[]): Promise<PageEvent[]> {
    const events = this.list.map((seen) =>
      this.eventOf(
        seen,
        known.find(({ id }) => id === seen.id),
      ),
    );
    return (await Promise.all(events)).flat();
  }

  private async eventOf(seen: SeenMessage, now: Message | undefined): Promise<PageEvent[]> {
    const { store, cleanText, masksForPicture } = this.options;
    const png = await seen.picture;
    const { lines = seen.lines, isOnScreen = false, isCutOff } = now ?? {};
    const page = seen.frame.page();
    const isProgress =
      !seen.isUrgent &&
      lines.every((line) => SOUNDS_LIKE_PROGRESS.test(line)) &&
      NetworkWatch.of(page.context()).hasWaitedSince(page, seen.shownAt);
    if (lines.length === 0 || (isProgress && lines.every((line) => ONLY_PROGRESS.test(line))))
      return [];
    const picture =
      png && seen.hidden === whatIsHiddenBy(masksForPicture()) ? store.put(png, 'png') : undefined;
    const { tone } = seen;
    return [
      {
        kind: 'message',
        lines: lines.map(cleanText),
        tone,
        details: seen.details.map(cleanText),
        picture,
        isOnScreen,
        isCutOff,
        isProgress: isProgress || undefined,
      },
    ];
  }

  /** The page can call this itself, so the report's shape is checked. */
  private add(frame: Frame, { id, lines, tone, details, isUrgent }: MessageReport): void {
    if (!Array.isArray(lines) || !Array.isArray(details)) return;
    const isRepeat = this.list.some(
      (known) =>
        !this.isGiven(known) && known.tone === tone && String(known.lines) === String(lines),
    );
    if (isRepeat) return;
    this.hasDropped ||= this.list.length >= MOST_MESSAGES;
    if (this.list.length >= MOST_MESSAGES) return;
    const report = {
      id: String(id),
      lines: lines.map(String),
      tone: String(tone),
      details: details.map(String),
      isUrgent: Boolean(isUrgent),
    };
    const message: SeenMessage = { ...report, frame, shownAt: performance.now() };
    const isWorthPicture = !report.lines.every((line) => ONLY_PROGRESS.test(line));
    const masks = this.options.masksForPicture();
    if (
      masks &&
      isWorthPicture &&
      this.list.filter((known) => known.picture).length < MOST_PICTURES
    ) {
      message.hidden = whatIsHiddenBy(masks);
      message.picture = within(
        2 * PICTURE_TIMEOUT_MS,
        this.shoot(message, masks).catch(() => undefined),
      );
    }
    this.list.push(message);
  }

  /** The scenario goes on meanwhile, so the shot must change nothing that a step could notice. */
  private async shoot({ frame, id }: SeenMessage, masks: Masks): Promise<Buffer | undefined> {
    const page = frame.page();
    try {
      // At once, so that what is masked in a brief message is known by its text too.
      const [box] = await Promise.all([inPage(frame, 'boxOfMessage', id), masks.apply(frame)]);
      if (!box) return undefined;
      const [inWindow, onScreen] = await Promise.all([
        placeInPage(frame),
        placeOnScreen(page.mainFrame()),
      ]);
      const screen = decodePng(
        (await masks.shoot(page, { caret: 'initial', timeout: PICTURE_TIMEOUT_MS })).png,
      );
      const part = intersection(snapped(placed(placed(box, inWindow), onScreen)), {
        ...screen,
        x: 0,
        y: 0,
      });
      return areaOf(part) > 0 ? encodePng(crop(screen, part)) : undefined;
    } finally {
      await masks.release(page);
    }
  }
}
