// Finds the hover, the scrolling or the focus without which an element would not be there to click.
import { contains, isLaidOut, selfAndAncestors } from '../../browser/capture/in-page/dom.js';
import { allIn, tidy } from '../../browser/naming/in-page/matching.js';
import { ACTIONABLE } from '../../browser/naming/in-page/target-of.js';
import { listen, on, report } from './link.js';
import { Sight } from './sight.js';
import { subjectOf } from './subject.js';

const LOOK_EVERY_MS = 120;
/** What shows later than this after the pointer came is not its doing. */
const OPENS_WITHIN_MS = 900;
const OPENS_SOMETHING = '[aria-haspopup], [aria-expanded], [role=menuitem]';
const POPUP = '[role=menu], [role=listbox], [role=dialog], [role=tooltip], [popover], ul';

let shown = new WeakSet<Element>();
let openers = new WeakMap<Element, Element>();
let hovered: { element: Element; since: number } | undefined;
/**
 * What has just been pressed may open something, and the pointer may pass over anything meanwhile.
 */
let pressedAt = Number.NEGATIVE_INFINITY;
let textBeforeScrolling: string | undefined;
let beforeFocus: Sight | undefined;

function couldOpen(opener: Element, element: Element): boolean {
  if (contains(element, opener) || !opener.isConnected) return false;
  if (opener.closest(OPENS_SOMETHING) && element.closest(POPUP)) return true;
  const isSmall = (scope: Element) =>
    scope.clientWidth * scope.clientHeight < (innerWidth * innerHeight) / 4;
  return selfAndAncestors(opener)
    .slice(0, 4)
    .some((scope) => scope !== document.body && isSmall(scope) && contains(scope, element));
}

function look(): void {
  const isFresh =
    hovered && hovered.since > pressedAt && performance.now() - hovered.since < OPENS_WITHIN_MS;
  const opener = isFresh ? hovered?.element : undefined;
  const now = allIn(document).filter(
    (element) => element.matches(ACTIONABLE) && isLaidOut(element),
  );
  for (const element of now.filter((one) => !shown.has(one))) {
    if (opener && couldOpen(opener, element)) openers.set(element, opener);
    else openers.delete(element);
  }
  shown = new WeakSet(now);
}

/** Call it just before the person moves the focus, which may open a calendar or a list. */
export function focusMoves(): void {
  beforeFocus = new Sight();
}

export function watchReveals(): void {
  let [x, y] = [0, 0];
  listen('pointerover', (event, element) => {
    // The browser also sends one when something opens under a pointer at rest.
    const hasMoved = event.clientX !== x || event.clientY !== y;
    if (hasMoved && event.buttons === 0) hovered = { element, since: performance.now() };
    look();
  });
  listen('pointermove', (event) => {
    [x, y] = [event.clientX, event.clientY];
  });
  listen('keydown', ({ key }) => {
    pressedAt = performance.now();
    if (key === 'Tab') focusMoves();
  });
  listen('wheel', ({ deltaY }) => {
    if (deltaY > 0) textBeforeScrolling ??= tidy(document.body.textContent);
  });
  setInterval(() => document.hidden || look(), LOOK_EVERY_MS);
}

/** Call it as a button goes down on the element, before that is reported. */
export function reportWayTo(element: Element): void {
  if (beforeFocus?.had(element) === false) void report({ kind: 'neededFocus' });
  beforeFocus = undefined;
  look();
  const chain: Element[] = [];
  for (
    let at = openers.get(element);
    at && !chain.includes(subjectOf(at));
    at = openers.get(subjectOf(at))
  )
    chain.unshift(subjectOf(at));
  for (const opener of chain.filter(isLaidOut)) void report({ kind: 'hover', ...on(opener) });
  // A long list draws only the rows that are in view.
  const text = tidy(element.textContent);
  if (text && textBeforeScrolling?.includes(text) === false)
    void report({ kind: 'scrollUntil', ...on(element) });
  [openers, textBeforeScrolling, pressedAt] = [new WeakMap(), undefined, performance.now()];
}
