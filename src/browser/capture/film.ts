import type { BrowserContext, Page } from 'playwright';
import { type ClipFrame, clipAsSvg } from '../../core/clip.js';
import { within } from '../../system/waiting.js';
import { ClipGuard } from './clip-guard.js';
import type { Masks } from './masks.js';

const MOST_FRAMES = 240;
const SHORTEST_FRAME_MS = 30;
/** A page on which nothing moves is not worth watching for longer. */
const LONGEST_FRAME_MS = 1500;
const LONGEST_ANIMATION_MS = 5000;
const SCREENCAST = { size: { width: 1024, height: 1024 }, quality: 70 };

/** Keeps what a scenario's pages show between two questions, from Playwright's screencast. */
export class Film {
  private frames: ClipFrame[] = [];
  private shortestMs = SHORTEST_FRAME_MS;
  /** Capture scrolls and restyles the page, which is no part of what the app did. */
  private isPaused = false;

  private readonly guard: ClipGuard;

  /** `masks` stay up in every page while it is filmed. */
  constructor(private readonly masks: Masks) {
    this.guard = new ClipGuard(masks);
  }

  /** Call it before the context's first page opens. */
  async watch(context: BrowserContext): Promise<void> {
    await this.guard.watch(context);
    context.on('page', (page) => {
      const onFrame = ({ data, timestamp, viewportWidth, viewportHeight }: ScreencastFrame) => {
        if (page.url() !== 'about:blank')
          this.add({ at: timestamp, jpeg: data, width: viewportWidth, height: viewportHeight });
      };
      // A tab may close before it has shown anything.
      page.screencast.start({ ...SCREENCAST, onFrame }).catch(() => {});
    });
  }

  /**
   * The clip so far, once the page's animations have played. Undefined if nothing was shown. Call
   * `resume` after it.
   */
  async cut(page: Page): Promise<string | undefined> {
    if (!this.isPaused) await this.filmToRest(page);
    let at = 0;
    const timed = this.frames.map((frame, index) => {
      at += Math.round(
        Math.min(Math.max(frame.at - (this.frames[index - 1] ?? frame).at, 0), LONGEST_FRAME_MS),
      );
      return { ...frame, at };
    });
    return timed.length > 0 ? clipAsSvg(timed) : undefined;
  }

  /** Whether all of these have been masked from the start. */
  hides(selectors: readonly string[]): boolean {
    return selectors.every((selector) => this.masks.selectors.includes(selector));
  }

  /** The next clip starts on the screen that this one ended on. */
  resume(): void {
    this.frames = this.frames
      .slice(-1)
      .map((frame) => ({ ...frame, at: Math.max(frame.at, Date.now()) }));
    this.shortestMs = SHORTEST_FRAME_MS;
    this.isPaused = false;
  }

  private async filmToRest(page: Page): Promise<void> {
    const played = page.evaluate(async () => {
      const hasEnd = (animation: Animation) =>
        Number.isFinite(animation.effect?.getComputedTiming().endTime);
      const playing = document
        .getAnimations()
        .filter((one) => one.playState === 'running' && hasEnd(one));
      await Promise.allSettled(playing.map((animation) => animation.finished));
    });
    await within(
      LONGEST_ANIMATION_MS,
      played.catch(() => {}),
    );
    // A busy browser drops frames, and the last one matters most.
    const { png: jpeg } = await this.masks.shoot(page, {
      type: 'jpeg',
      quality: SCREENCAST.quality,
      caret: 'initial',
    });
    const size = page.viewportSize() ?? this.frames.at(-1);
    const at = Math.max(Date.now(), (this.frames.at(-1)?.at ?? 0) + 1);
    this.isPaused = true;
    this.frames = await this.guard.safeOf(this.frames);
    if (size) this.frames.push({ at, jpeg, width: size.width, height: size.height });
  }

  private add(frame: ClipFrame): void {
    // The browser encodes several frames at once, so they can arrive out of order.
    const place = this.frames.findLastIndex(({ at }) => at <= frame.at) + 1;
    const isLate = place === 0 && this.frames.length > 0;
    if (this.isPaused || isLate) return;
    const [beforeLast, last] = [this.frames[place - 2], this.frames[place - 1]];
    // A frame that the page rests on stays. One in a quick run of them gives way to the next.
    const isSpare =
      beforeLast && last && Math.max(last.at - beforeLast.at, frame.at - last.at) < this.shortestMs;
    this.frames.splice(isSpare ? place - 1 : place, isSpare ? 1 : 0, frame);
    if (this.frames.length <= MOST_FRAMES) return;
    this.frames = this.frames.filter((_frame, index) => index % 2 === 0);
    this.shortestMs *= 2;
  }
}

interface ScreencastFrame {
  data: Buffer;
  timestamp: number;
  viewportWidth: number;
  viewportHeight: number;
}
