// Small helpers for the code that runs in the page.
import type { Box } from '../../../core/box.js';

// Taken before the page's scripts, or a fake clock, can replace them.
const {
  setTimeout: startTimer,
  requestAnimationFrame: onFrame,
  IntersectionObserver: Intersections,
} = window;
export const now = performance.now.bind(performance);
const { timeOrigin } = performance;

/** The real date, as a screencast's frames have it. */
export const wallClock = () => timeOrigin + now();

/** In a sandboxed frame with no scripts no timer ever fires, and there is nothing to wait for. */
export const hasScripts = !matchMedia('(scripting: none)').matches;

export function sleep(ms: number): Promise<void> {
  return hasScripts ? new Promise((resolve) => startTimer(resolve, ms)) : Promise.resolve();
}

/**
 * Resolves once the page has drawn what it was given. A hidden page draws nothing, and gives false
 * after the timeout.
 */
export function drawn(timeoutMs = 2000): Promise<boolean> {
  const frames = new Promise<boolean>((resolve) => onFrame(() => onFrame(() => resolve(true))));
  return Promise.race([frames, sleep(timeoutMs).then(() => false)]);
}

/** Resolves once the page has begun to draw what it was given. */
export function drawing(): Promise<unknown> {
  return Promise.race([new Promise((resolve) => onFrame(resolve)), sleep(2000)]);
}

/**
 * The browser's own answer to which part of an element is not clipped away. Undefined where it
 * gives none.
 */
export function unclippedPartOf(element: Element): Promise<Box | undefined> {
  const observed = new Promise<Box | undefined>((resolve) => {
    const observer = new Intersections(
      ([entry]) => {
        observer.disconnect();
        const rect = entry?.intersectionRect;
        resolve(rect && { x: rect.x, y: rect.y, width: rect.width, height: rect.height });
      },
      { root: document },
    );
    observer.observe(element);
  });
  return Promise.race([observed, sleep(2000).then(() => undefined)]);
}

/** The shadow roots that the page has made, closed ones included. */
export const shadowRoots = new WeakMap<Element, ShadowRoot>();

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? shadowRoots.get(element);
}

/** The parent as the page is laid out: through slots and shadow roots. */
export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function selfAndAncestors(node: Node): Element[] {
  const chain: Element[] = [];
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at))
    chain.push(at);
  return chain;
}

export function contains(outer: Element, node: Node): boolean {
  return selfAndAncestors(node).includes(outer);
}

export function elementsIn(root: ParentNode, found: Element[] = []): Element[] {
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    const shadow = shadowOf(element);
    if (shadow) elementsIn(shadow, found);
  }
  return found;
}

export function textNodesIn(node: Node, found: Text[] = []): Text[] {
  if (node instanceof Text && node.data.trim()) found.push(node);
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const root = (node instanceof Element && shadowOf(node)) || node;
  for (const child of assigned.length > 0 ? assigned : root.childNodes) textNodesIn(child, found);
  return found;
}

/** It takes up room and is not `visibility: hidden`. It may still be transparent. */
export function isLaidOut(element: Element): boolean {
  return element.getClientRects().length > 0 && getComputedStyle(element).visibility === 'visible';
}

export function isVisible(element: Element): boolean {
  return isLaidOut(element) && element.checkVisibility?.({ opacityProperty: true }) !== false;
}

export function boxOf(element: Element | Range): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/**
 * A phone lays out a page that is too wide in a larger window, of which its screen shows a part or
 * a smaller copy.
 */
export const viewport = { isZoomed: false };

export const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** The window that the page is laid out in, less its scroll bars. */
export function windowBox(): Box {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = pageScroller();
  return viewport.isZoomed
    ? {
        x: 0,
        y: 0,
        width: Math.min(innerWidth, scrollWidth),
        height: Math.min(innerHeight, scrollHeight),
      }
    : { x: 0, y: 0, width: clientWidth, height: clientHeight };
}

/** The document and its shadow roots. */
export function allRoots(): (Document | ShadowRoot)[] {
  return [document, ...elementsIn(document).flatMap((element) => shadowOf(element) ?? [])];
}

export function matchesAny(element: Element, selectors: readonly string[]): boolean {
  return selectors.some((selector) => isCss(selector) && element.matches(selector));
}

const cssSelectors = new Map<string, boolean>();

/** False for one of Playwright's own selectors, which only Playwright can match. */
export function isCss(selector: string): boolean {
  if (!cssSelectors.has(selector)) {
    try {
      new DocumentFragment().querySelector(selector);
      cssSelectors.set(selector, true);
    } catch {
      cssSelectors.set(selector, false);
    }
  }
  return cssSelectors.get(selector) === true;
}

/** The name of the element that capture lays over the page, to take the pointer. */
export const POINTER_COVER = 'cabinet-verify-cover';

/** The page's elements at a point, topmost first, also inside shadow roots. */
export function stackAt(x: number, y: number, root: Document | ShadowRoot = document): Element[] {
  return root
    .elementsFromPoint(x, y)
    .filter((element) => element.getRootNode() === root && element.localName !== POINTER_COVER)
    .flatMap((element) => {
      const shadow = shadowOf(element);
      return shadow ? [...stackAt(x, y, shadow), element] : element;
    });
}

/** A short selector, with no generated name in it. It need not be unique. */
export function selectorOf(element: Element): string {
  const isWritten = (name: string) => /^[a-z][a-z_-]+$/i.test(name) && !/^css-/.test(name);
  const tag = element.localName;
  // A form's `id` property is its field of that name, if it has one.
  const id = element.getAttribute('id') ?? '';
  if (isWritten(id)) return `${tag}#${id}`;
  const className = [...element.classList].filter(isWritten).at(-1);
  return className ? `${tag}.${className}` : tag;
}

/** A name by which a person can find the element on the screen. */
export function nameOf(element: Element): string {
  const label = element.getAttribute('aria-label')?.trim();
  return label ? `"${label.slice(0, 40)}"` : selectorOf(element);
}

/**
 * Ends the animations that have an end, as the screenshot will. Gives the elements that they moved.
 */
export function finishAnimations(): Element[] {
  return document.getAnimations().flatMap((animation) => {
    const effect = animation.effect as KeyframeEffect | null;
    const hasEnd =
      Number.isFinite(effect?.getComputedTiming().endTime) && animation.playbackRate !== 0;
    if (!hasEnd || animation.playState !== 'running') return [];
    animation.finish();
    return effect?.target ?? [];
  });
}

/** Looks at the page as its screenshots show it: without the animations that never end. */
export function withoutEndlessAnimations<T>(look: () => T): T {
  const endless = allRoots()
    .flatMap((root) => root.getAnimations())
    .filter(({ effect }) => effect?.getComputedTiming().endTime === Number.POSITIVE_INFINITY)
    .filter(({ playState }) => playState === 'running');
  for (const animation of endless) animation.cancel();
  try {
    return look();
  } finally {
    for (const animation of endless) animation.play();
  }
}
