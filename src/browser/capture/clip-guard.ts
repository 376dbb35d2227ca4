// A screencast does not wait. The page hides what CSS selectors match before it draws, but only the
// run can find a secret, or what one of Playwright's own selectors matches. The frames from such a
// change until it is hidden are dropped.
import pLimit from 'p-limit';
import type { BrowserContext, Frame } from 'playwright';
import { inPage } from './kit.js';
import type { Masks } from './masks.js';
import { type ChangeReport, KIT, REPORT_CHANGE } from './page-protocol.js';

/** A frame's time is that of its encoding, which may be a little after the page drew it. */
const SLACK_MS = 100;

/** Changes of one frame, and the search for masks that followed them. */
interface Search {
  since: number;
  texts: string[];
  /** When the page had drawn what the search hid. Undefined if the search failed. */
  hiddenAt?: number;
  hasGained?: boolean;
  /** The secrets that were known then. */
  secrets?: string[];
}

export class ClipGuard {
  private searches: Search[] = [];
  /** For each frame, the changes that have come since its last search began. */
  private readonly waiting = new Map<Frame, Search>();
  private readonly inTurn = pLimit(1);

  constructor(private readonly masks: Masks) {}

  async watch(context: BrowserContext): Promise<void> {
    await context.exposeBinding(REPORT_CHANGE, ({ frame }, report: ChangeReport) =>
      this.note(frame, report),
    );
    await context.addInitScript(`${KIT}.watchForClip(${JSON.stringify(this.masks.selectors)})`);
  }

  /**
   * The frames that can show nothing that should be hidden, also by a secret that has become known
   * only since.
   */
  async safeOf<ClipFrame extends { at: number }>(
    frames: readonly ClipFrame[],
  ): Promise<ClipFrame[]> {
    await this.inTurn(() => {});
    const { searches } = this;
    this.searches = [];
    const unsafe = searches.flatMap(({ since, texts, hiddenAt, hasGained, secrets = [] }, at) => {
      const found = this.masks.texts.hiddenIn(texts.join('\n'));
      if (found.length === 0 && !(hasGained ?? this.masks.selectors.length > 0)) return [];
      // A search fails when its page is left. That page has gone by the time that the next one has
      // been drawn.
      const end = hiddenAt ?? searches.slice(at).find((later) => later.hiddenAt)?.hiddenAt;
      const wasKnown = hiddenAt === undefined || found.every((secret) => secrets.includes(secret));
      return {
        from: since - SLACK_MS,
        to: wasKnown && end ? end + SLACK_MS : Number.POSITIVE_INFINITY,
      };
    });
    return frames.filter(({ at }) => !unsafe.some(({ from, to }) => at >= from && at <= to));
  }

  /** The page can call this itself, so the report's shape is checked. */
  private note(frame: Frame, report: ChangeReport): void {
    const since = Number(report?.since) || 0;
    const search = this.waiting.get(frame) ?? { since, texts: [] };
    search.since = Math.min(search.since, since);
    search.texts.push(String(report?.text));
    if (this.waiting.has(frame)) return;
    this.waiting.set(frame, search);
    this.searches.push(search);
    this.inTurn(() => this.search(frame, search)).catch(() => {});
  }

  private async search(frame: Frame, search: Search): Promise<void> {
    this.waiting.delete(frame);
    const secrets = this.masks.texts.hiddenIn(search.texts.join('\n'));
    const hasGained = await this.masks.apply(frame);
    Object.assign(search, { secrets, hasGained, hiddenAt: await inPage(frame, 'drawnAt') });
  }
}
