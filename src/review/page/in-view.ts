// Keeps track of which changes have been in view. Pictures carry invisible marks down each changed
// region, and a pass waits until each mark has been inside the visible part of the stage.
import type { Viewport } from './review-store.js';

/** How much of what lies above a mark shows when the page scrolls to it. */
const HEADROOM = 110;

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
const edgesOf = (selector: string) => document.querySelector(selector)?.getBoundingClientRect();

/** The part of the stage that no bar hides. */
function visibleArea() {
  const [stage, toolbar, answer] = ['#stage', '#viewer', '.answer'].map(edgesOf);
  if (!stage?.width || document.hidden) return undefined;
  return {
    top: Math.max(stage.top, toolbar?.bottom ?? 0, edgesOf('#work')?.top ?? 0),
    bottom: Math.min(stage.bottom, answer?.top ?? Number.POSITIVE_INFINITY, window.innerHeight),
    left: stage.left,
    right: stage.right,
  };
}

/** The stage scrolls by itself in a wide window, and with its heading in a narrow one. */
export function scrollStage(by: number): void {
  const scroller = all('#stage, #work').findLast((one) => one.scrollHeight > one.clientHeight + 1);
  scroller?.scrollBy(0, by);
}

export function heightInView(): number {
  const { top = 0, bottom = 0 } = visibleArea() ?? {};
  return bottom - top;
}

export class InView implements Viewport {
  private readonly viewed = new Set<string>();

  pictures(): 'loading' | 'missing' | 'ready' {
    if (all('#canvas .picture').some(({ dataset }) => dataset.state === 'loading'))
      return 'loading';
    return all('#canvas .ticked .needed.gone').length > 0 ? 'missing' : 'ready';
  }

  countUnviewed(): number {
    // Until every picture has its size, a mark may be in view for a moment only.
    const area = this.pictures() !== 'loading' && visibleArea();
    for (const mark of area ? this.unviewed() : []) {
      const { top, left, right } = mark.getBoundingClientRect();
      const isInside =
        area && top >= area.top && top <= area.bottom && left >= area.left && right <= area.right;
      if (isInside && !mark.closest('.covered')) this.viewed.add(mark.dataset.mark ?? '');
    }
    return new Set(this.unviewed().map((mark) => mark.closest('.screen'))).size;
  }

  showUnviewed(): void {
    const topOf = (mark: HTMLElement) => mark.getBoundingClientRect().top;
    const first = this.unviewed().reduce(
      (top, mark) => Math.min(top, topOf(mark)),
      Number.MAX_VALUE,
    );
    const area = visibleArea();
    if (!area || first === Number.MAX_VALUE) return;
    scrollStage(first - area.top - Math.min(HEADROOM, (area.bottom - area.top) / 4));
  }

  private unviewed(): HTMLElement[] {
    return all('#canvas .ticked [data-mark]').filter(
      ({ dataset }) => !this.viewed.has(dataset.mark ?? ''),
    );
  }
}
