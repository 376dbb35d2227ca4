import type { BrowserContext, Page } from 'playwright';
import { type ClipFrame, clipAsSvg } from '../../core/clip.js';
import { within } from '../../system/waiting.js';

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

  constructor(context: BrowserContext) {
    context.on('page', (page) => {
      const onFrame = ({ data, timestamp, viewportWidth, viewportHeight }: ScreencastFrame) => {
        if (page.url() !== 'about:blank')
          this.add({ at: timestamp, jpeg: data, width: viewportWidth, height: viewportHeight });
      };
      // A tab may close before it has shown anything.
      page.screencast.start({ ...SCREENCAST, onFrame }).catch(() => {});
    });
  }

  /** The clip so far, once the page's animations have played. Undefined if nothing was shown. Call `resume` after it. */
  async cut(page: Page): Promise<string | undefined> {
    const played = () =>
      page.evaluate(async () => {
        const hasEnd = (animation: Animation) => Number.isFinite(animation.effect?.getComputedTiming().endTime);
        const playing = document.getAnimations().filter((one) => one.playState === 'running' && hasEnd(one));
        await Promise.allSettled(playing.map((animation) => animation.finished));
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      });
    if (!this.isPaused)
      await within(
        LONGEST_ANIMATION_MS,
        played().catch(() => {}),
      );
    this.isPaused = true;
    let at = 0;
    const timed = this.frames.map((frame, index) => {
      at += Math.round(Math.min(Math.max(frame.at - (this.frames[index - 1] ?? frame).at, 0), LONGEST_FRAME_MS));
      return { ...frame, at };
    });
    return timed.length > 0 ? clipAsSvg(timed) : undefined;
  }

  /** The next clip starts on the screen that this one ended on. */
  resume(): void {
    this.frames = this.frames.slice(-1).map((frame) => ({ ...frame, at: Date.now() - LONGEST_FRAME_MS / 3 }));
    this.shortestMs = SHORTEST_FRAME_MS;
    this.isPaused = false;
  }

  private add(frame: ClipFrame): void {
    if (this.isPaused) return;
    const [beforeLast, last] = [this.frames.at(-2), this.frames.at(-1)];
    // The latest frame always stays, since it may be the one that the page comes to rest on.
    if (beforeLast && last && last.at - beforeLast.at < this.shortestMs && frame.at - last.at < this.shortestMs)
      this.frames.pop();
    this.frames.push(frame);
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
