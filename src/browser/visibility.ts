// Waits until a person could see an element, or until nobody could.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright';
import { messageOf } from '../core/errors.js';
import { reasonsUnseen } from './in-sight.js';

const LOOK_EVERY_MS = 50;
/** How long a page gets to begin fading in what has been scrolled to. */
const REVEAL_MS = 600;

/** What a step is about: its matches, and the iframes that hold them. */
export interface Subject {
  matches: Locator;
  frames: Locator[];
}

/**
 * Runs in the page. Scrolls to an element that is not all in the window, and gives a function that
 * scrolls back.
 */
function scrollTo(element: Element): (() => void) | undefined {
  const { top, bottom } = element.getBoundingClientRect();
  if (top >= 0 && bottom <= innerHeight) return undefined;
  const positions: [Element, ScrollToOptions][] = [];
  for (let at = element.parentElement; at; at = at.parentElement)
    positions.push([at, { left: at.scrollLeft, top: at.scrollTop, behavior: 'instant' }]);
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  return () => {
    for (const [area, position] of positions) area.scrollTo(position);
  };
}

/** Undefined if some match can be seen. */
async function look({ matches, frames }: Subject): Promise<string | undefined> {
  for (const frame of frames) {
    const [reason] = await frame.evaluateAll(reasonsUnseen);
    if (reason !== null) return `its frame cannot be seen, as ${reason ?? 'it is not there'}`;
  }
  const reasons = await matches.evaluateAll(reasonsUnseen);
  return reasons.includes(null) ? undefined : (reasons[0] ?? 'nothing matches');
}

/** A page that is being replaced cannot be asked, which says nothing either way. */
function ifNavigating<T>(value: T): (error: unknown) => T {
  return (error) => {
    if (
      /context was destroyed|frame (was|got) detached|Cannot find context/i.test(messageOf(error))
    )
      return value;
    throw error;
  };
}

async function poll(timeoutMs: number, holds: () => Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await holds().catch(ifNavigating(false)))) {
    if (performance.now() >= deadline) return false;
    await sleep(LOOK_EVERY_MS);
  }
  return true;
}

/**
 * Many pages keep a section transparent until it is scrolled to, so that is tried before one counts
 * as unseen.
 */
async function whyUnseen(subject: Subject): Promise<string | undefined> {
  const reason = await look(subject);
  if (!reason?.endsWith('is transparent')) return reason;
  const scrollBack = await subject.matches
    .first()
    .evaluateHandle(scrollTo, undefined, { timeout: REVEAL_MS })
    .catch(() => undefined);
  if (!(await scrollBack?.evaluate((undo) => undo !== undefined))) return reason;
  const isRevealed = await poll(REVEAL_MS, async () => !(await look(subject)));
  await scrollBack?.evaluate((undo) => undo?.());
  return isRevealed ? undefined : reason;
}

function displayed({ matches, frames }: Subject): Subject {
  return { matches: matches.filter({ visible: true }), frames };
}

export function canBeSeen(subject: Subject): Promise<boolean> {
  return whyUnseen(displayed(subject)).then((reason) => !reason, ifNavigating(false));
}

/**
 * `waitForBox` is Playwright's own wait, whose failure says what it found in place of the element.
 */
export async function untilSeen(
  subject: Subject,
  timeout: number,
  waitForBox: (first: Locator) => Promise<void>,
): Promise<void> {
  const deadline = performance.now() + timeout;
  const shown = displayed(subject);
  await waitForBox(shown.matches.first());
  await untilAnySeen(shown, deadline - performance.now(), `${subject.matches}`);
}

export async function untilUnseen(subject: Subject, timeout: number): Promise<void> {
  if (!(await poll(timeout, async () => Boolean(await whyUnseen(displayed(subject))))))
    throw new Error(`${subject.matches} is still visible after ${timeout} ms.`);
}

/**
 * For text that an element is known to hold. Text that no one element holds as written, or that is
 * a script's, passes.
 */
export async function untilTextSeen(
  { matches, frames }: Subject,
  text: string | RegExp,
  timeout: number,
): Promise<void> {
  const holders = matches.getByText(text);
  if (text === '' || (await holders.count().catch(ifNavigating(0))) === 0) return;
  const remedy = ' To check hidden text, also check that its element exists.';
  await untilAnySeen(
    { matches: holders, frames },
    timeout,
    `The text ${typeof text === 'string' ? `"${text}"` : text}`,
    remedy,
  );
}

async function untilAnySeen(
  subject: Subject,
  timeout: number,
  name: string,
  remedy = '',
): Promise<void> {
  let reason: string | undefined = 'the page is loading';
  const isSeen = async () => {
    reason = await whyUnseen(subject);
    return !reason;
  };
  if (!(await poll(timeout, isSeen)))
    throw new Error(`${name} is in the page, but nobody can see it: ${reason}.${remedy}`);
}
