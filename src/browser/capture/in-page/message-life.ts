// Whether a message on the screen goes by itself. Only seeing it go is proof.
import { hasScripts, now, sleep } from './dom.js';
import type { PassingMessage } from './message-places.js';
import { timersStarted } from './timers.js';

/** A message that is to show for longer counts as staying. */
const LONGEST_LIFE_MS = 10_000;
/** How long before and after its entrance a message's timer may be started. */
const TIMER_STARTS = { before: 1000, after: 2000 };
const EXIT_MS = 1500;
const LOOK_EVERY_MS = 50;

/** When the last thing that might remove it will have done so. */
function lastChance({ frame, shownAt, floats }: PassingMessage): number {
  const timers = timersStarted(shownAt - TIMER_STARTS.before, shownAt + TIMER_STARTS.after);
  const ends = timers.flatMap(({ startedAt, delay, repeats }) => {
    if (delay > LONGEST_LIFE_MS || (repeats && !floats)) return [];
    return startedAt + (repeats ? LONGEST_LIFE_MS : delay);
  });
  const animations = frame.getAnimations({ subtree: true }).flatMap((animation) => {
    const length = Number(animation.effect?.getComputedTiming().endTime);
    return length <= LONGEST_LIFE_MS ? shownAt + length : [];
  });
  return Math.max(-Infinity, ...ends, ...animations) + EXIT_MS;
}

/** Waits for those that may go, and gives the texts of those that have not. */
export async function stayingOf(messages: readonly PassingMessage[]): Promise<string[]> {
  const mayStillGo = (message: PassingMessage) => message.isThere() && now() < lastChance(message);
  while (hasScripts && messages.some(mayStillGo)) await sleep(LOOK_EVERY_MS);
  return messages.filter((message) => message.isThere()).map(({ text }) => text);
}
