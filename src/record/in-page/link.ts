// The page's line to the recorder.
import { type Naming, targetOf } from '../../browser/naming/in-page/target-of.js';
import { type BarState, type OnElement, REPORT, type Report } from '../protocol.js';

/** A page has started once it has added nothing for this long. */
const STARTED_AFTER_MS = 1000;
const SLOW_START_MS = 2500;

export const shared: { state?: BarState } = {};

export function report(what: Report): Promise<BarState | undefined> {
  const send: ((report: Report) => Promise<BarState>) | undefined = Reflect.get(window, REPORT);
  return send?.(what).catch(() => undefined) ?? Promise.resolve(undefined);
}

/** The innermost element that an event is on, also in a shadow root. */
export function elementOf(event: Event): Element | undefined {
  return event.composedPath().find((target) => target instanceof Element);
}

export const isOurs = (node: EventTarget | null) =>
  node instanceof Element && node.localName.startsWith('cabinet-verify-');

/** Listens ahead of the app, to what a person does outside the bar. */
export function listen<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type], element: Element) => void,
): void {
  const ifTheirs = (event: WindowEventMap[Type]) => {
    const element = elementOf(event);
    if (event.isTrusted && element && shared.state?.isOn !== false) listener(event, element);
  };
  addEventListener(type, ifTheirs, { capture: true, passive: true });
}

const ids = new WeakMap<Element, string>();
let startedAt = 0;
let hasActed = false;

export function idOf(element: Element): string {
  const id = ids.get(element) ?? Math.random().toString(36);
  ids.set(element, id);
  return id;
}

export function watchStart(): void {
  const observer = new MutationObserver(() => {
    const now = performance.now();
    if (document.readyState !== 'complete' || now - startedAt < STARTED_AFTER_MS) startedAt = now;
    else observer.disconnect();
  });
  observer.observe(document, { childList: true, subtree: true });
}

export function on(element: Element, naming?: Naming): OnElement {
  const isAfterSlowStart = !hasActed && startedAt > SLOW_START_MS;
  hasActed = true;
  return { target: targetOf(element, naming), element: idOf(element), isAfterSlowStart };
}
