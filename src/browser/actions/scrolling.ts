import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright';
import { canBeSeen, type Subject } from '../visibility.js';

const RENDER_MS = 60;

type Move = 'top' | 'bottom' | 'down';

/**
 * Runs in the page. Of `root` and all that is in it, moves the scroll area that takes up most of
 * the window. If there is none, it gives the largest frame, which may be of another origin.
 */
function moveLargestArea(root: Element, move: Move): Element | undefined {
  const page = document.scrollingElement;
  const below = (parent: Element | ShadowRoot): Element[] =>
    [...parent.querySelectorAll('*')].flatMap((element) => [
      element,
      ...(element.shadowRoot ? below(element.shadowRoot) : []),
    ]);
  const hiddenHeight = (element: Element) => element.scrollHeight - element.clientHeight;
  const sizeInWindow = (element: Element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return (
      Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) *
      Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0))
    );
  };
  const shownSize = (element: Element) => {
    // A shell that fills the window often overflows it by its margins alone.
    if (element === page) return hiddenHeight(element) > 32 ? innerWidth * innerHeight : 1;
    if (!/auto|scroll/.test(getComputedStyle(element).overflowY)) return 0;
    if (element === root && root !== document.body) return Number.MAX_SAFE_INTEGER;
    const { width, height } = element.getBoundingClientRect();
    return root === document.body ? sizeInWindow(element) : width * height;
  };
  const largestOf = (elements: Element[]) =>
    elements
      .filter((element) => hiddenHeight(element) > 1 && shownSize(element) > 0)
      .sort((a, b) => shownSize(b) - shownSize(a))[0];
  const isWholePage = root === document.body;
  const modal =
    isWholePage &&
    [...document.querySelectorAll(':modal, [aria-modal=true]')].findLast(
      (element) => element.getClientRects().length > 0,
    );
  const area =
    (modal && largestOf([modal, ...below(modal)])) ||
    largestOf([...(isWholePage && page ? [page] : []), root, ...below(root)]);
  const [frame] = [root, ...below(root)]
    .filter((element) => element.matches('iframe') && sizeInWindow(element) > 0)
    .sort((a, b) => sizeInWindow(b) - sizeInWindow(a));
  // A page that overflows by its margins alone is a shell around that frame.
  if (!area || (frame && shownSize(area) === 1)) return frame;
  const top = { top: 0, bottom: area.scrollHeight, down: area.scrollTop + area.clientHeight * 0.8 }[
    move
  ];
  area.scrollTo({ top, behavior: 'instant' });
  return undefined;
}

export async function scrollArea(root: Locator, move: Move, timeout: number): Promise<void> {
  const found = await root.evaluateHandle(moveLargestArea, move, { timeout });
  const frame = await found.asElement()?.contentFrame();
  await found.dispose();
  if (frame) await scrollArea(frame.locator('body, :root:not(:has(body))'), move, timeout);
}

/** Less than a screen at a time, since a long list renders only the rows that are in view. */
export async function scrollUntil(area: Locator, wanted: Subject, timeout: number): Promise<void> {
  const deadline = performance.now() + timeout;
  while (!(await canBeSeen(wanted))) {
    if (performance.now() > deadline)
      throw new Error(
        `${wanted.matches} did not appear in ${timeout} ms of scrolling down. If another area holds it, name that as the target.`,
      );
    await scrollArea(area, 'down', timeout);
    await sleep(RENDER_MS);
  }
  await wanted.matches.filter({ visible: true }).first().scrollIntoViewIfNeeded({ timeout });
}
