// Capture scrolls the page, and Chromium shrinks the window to one pixel for a moment to shoot all
// of it. Left alone, the page would see that, close its menus and switch to its phone layout. The
// shield keeps those events from it.
//
// Such an event can arrive at any time after the capture. So an event is also stopped later on, if
// it reports no change from what the page last knew.
import { state } from './activity.js';

const POINTER_EVENTS = ['over', 'enter', 'move', 'out', 'leave'].flatMap((name) => [
  `mouse${name}`,
  `pointer${name}`,
]);

let raised = false;
/** While the shield is raised: whether the page hears of scrolling. */
let hearsScroll: (target: EventTarget) => boolean = () => false;
let sizeBefore: string | undefined;
const positionsBefore = new WeakMap<EventTarget, string>();

/** Where the page must stay during a picture of the whole document. */
let heldAt: ScrollToOptions | undefined;
let onFullSize = () => {};

const size = () => `${innerWidth} ${innerHeight}`;
const isShrunk = () => sizeBefore !== undefined && innerWidth <= 1;

function positionOf(target: EventTarget): string {
  return target instanceof Element
    ? `${target.scrollLeft} ${target.scrollTop}`
    : `${scrollX} ${scrollY}`;
}

function isOurResize(): boolean {
  if (raised || isShrunk() || size() === sizeBefore) return true;
  sizeBefore = undefined;
  return false;
}

function isOurScroll({ target }: Event): boolean {
  const scroller = target instanceof Element ? target : document;
  if (raised) return !hearsScroll(scroller);
  if (isShrunk() || positionsBefore.get(scroller) === positionOf(scroller)) return true;
  positionsBefore.delete(scroller);
  return false;
}

function keepPosition(): void {
  if (heldAt && !isShrunk() && (scrollX !== heldAt.left || scrollY !== heldAt.top))
    scrollTo(heldAt);
}

/**
 * A phone takes the shrinking for a rotation, and scrolls to keep its centre in view. That would
 * move all that is fixed. `whenBack` is called if the page gets its size back after it has been
 * drawn small.
 */
export function holdPosition(whenBack: () => void): void {
  onFullSize = whenBack;
  heldAt = { left: scrollX, top: scrollY, behavior: 'instant' };
}

export function releasePosition(): void {
  keepPosition();
  heldAt = undefined;
}

function guard(
  target: EventTarget | null,
  types: string[],
  isOurs: (event: Event) => boolean,
): void {
  const stop = (event: Event) =>
    event.isTrusted && isOurs(event) && event.stopImmediatePropagation();
  for (const type of types) target?.addEventListener(type, stop, true);
}

/**
 * Must run before the page's scripts: only a listener that was added first can stop an event on its
 * target.
 */
export function installShield(): void {
  addEventListener('resize', () => heldAt && !isShrunk() && onFullSize(), true);
  for (const type of ['resize', 'scroll']) addEventListener(type, keepPosition, true);
  guard(window, POINTER_EVENTS, () => raised);
  for (const target of [window, visualViewport]) {
    guard(target, ['resize'], isOurResize);
    guard(target, ['scroll', 'scrollend'], isOurScroll);
  }
  window.matchMedia = new Proxy(matchMedia, {
    apply(target, _self, query) {
      const list: MediaQueryList = Reflect.apply(target, window, query);
      let known = list.matches;
      guard(list, ['change'], () => {
        if (isShrunk() || list.matches === known) return true;
        known = list.matches;
        return false;
      });
      return list;
    },
  });
  for (const name of ['ResizeObserver', 'IntersectionObserver'] as const) {
    const construct = (
      target: new (...args: never[]) => object,
      [callback, ...rest]: unknown[],
      subclass: never,
    ) => {
      state.usesIntersections ||= name === 'IntersectionObserver';
      function unlessShrunk(this: unknown, ...args: unknown[]) {
        if (!isShrunk()) Reflect.apply(callback as () => void, this, args);
      }
      return Reflect.construct(target, [unlessShrunk, ...rest], subclass);
    };
    Object.assign(window, { [name]: new Proxy(window[name], { construct }) });
  }
}

export function raiseShield(): void {
  if (raised) return;
  raised = true;
  sizeBefore = size();
  notePosition(document);
}

export function letScrollThrough(test: (target: EventTarget) => boolean): void {
  hearsScroll = test;
}

/** Call it before scrolling something, with the position that it will be put back to. */
export function notePosition(scroller: EventTarget): void {
  positionsBefore.set(scroller, positionOf(scroller));
}

export function isBackToSize(): boolean {
  return !raised || size() === sizeBefore;
}

export function lowerShield(): void {
  raised = false;
  hearsScroll = () => false;
}
