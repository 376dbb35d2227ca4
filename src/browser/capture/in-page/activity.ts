// What the page does and listens to, as far as capture must know it.
import { elementsIn, isLaidOut, now, POINTER_COVER, shadowRoots } from './dom.js';
import { isMasked } from './masks.js';
import { MARKS } from './styles.js';

type Listener = (records: MutationRecord[]) => void;

const listeners = new Set<Listener>();
const observer = new MutationObserver((records) => {
  const theirs = records.filter((record) => record.attributeName !== MARKS && !isOurs(record));
  if (theirs.length > 0) for (const listener of listeners) listener(theirs);
});
const OBSERVED = { subtree: true, childList: true, attributes: true, characterData: true };

/**
 * The screenshot hides the caret through a field's style, and capture adds an element of its own to
 * the root.
 */
function isOurs({ target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
  if (attributeName === 'style')
    return state.isShooting && (target as Element).matches('input, textarea, [contenteditable]');
  const node = addedNodes[0] ?? removedNodes[0];
  return node instanceof Element && node.localName === POINTER_COVER;
}

export const state = {
  /**
   * False when this code came into a page that was already running, and so may have missed its
   * listeners.
   */
  sawStart: document.readyState === 'loading' && !document.body,
  usesIntersections: false,
  isShooting: false,
  /** How many times a key or a button has been pressed. */
  presses: 0,
  lastChangeAt: 0,
};

/** Those with a `scroll` listener of the page's. */
const scrollTargets = new WeakSet<EventTarget>();
const wheelTargets = new WeakSet<EventTarget>();

export function listensToWheel(element: Element): boolean {
  return wheelTargets.has(element) || Boolean((element as HTMLElement).onwheel);
}

export function onChange(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function listensToScroll(target: EventTarget): boolean {
  return !state.sawStart || scrollTargets.has(target) || Boolean((target as HTMLElement).onscroll);
}

export function watchActivity(): void {
  observer.observe(document, OBSERVED);
  if (!state.sawStart)
    for (const { shadowRoot } of elementsIn(document))
      if (shadowRoot) observer.observe(shadowRoot, OBSERVED);
  onChange((records) => {
    if (records.some((record) => !isMasked(record.target))) state.lastChangeAt = now();
  });

  const onPress = (event: Event) => event.isTrusted && state.presses++;
  for (const type of ['pointerdown', 'keydown', 'beforeinput'])
    addEventListener(type, onPress, true);

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host: Element, args) {
      const root: ShadowRoot = Reflect.apply(attach, host, args);
      shadowRoots.set(host, root);
      observer.observe(root, OBSERVED);
      return root;
    },
  });
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target: EventTarget | undefined, args) {
      if (args[0] === 'scroll' || args[0] === 'scrollend') scrollTargets.add(target ?? window);
      if (args[0] === 'wheel' || args[0] === 'mousewheel') wheelTargets.add(target ?? window);
      return Reflect.apply(add, target, args);
    },
  });
}

/** True while the page loads something that will show, or says that it is busy. */
export function isBusy(): boolean {
  const isShown = (element: Element) => isLaidOut(element) && !isMasked(element);
  const images = [...document.images].filter((image) => !image.complete && isShown(image));
  // The pictures show the whole page, so lazy images below the fold must load too.
  for (const image of images) if (image.loading === 'lazy') image.loading = 'eager';
  return (
    document.readyState === 'loading' ||
    document.fonts.status === 'loading' ||
    images.length > 0 ||
    [...document.querySelectorAll('[aria-busy="true"]')].some(isShown)
  );
}

const startedAt = now();

/** How long the page has been unchanged outside its masks. It is 0 while the page is busy. */
export function quietFor(): number {
  return isBusy() ? 0 : now() - Math.max(startedAt, state.lastChangeAt);
}
