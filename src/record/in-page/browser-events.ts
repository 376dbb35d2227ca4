// Native dialogs, and moves from one address to another.
import { report } from './link.js';

function watchDialogs(): void {
  for (const name of ['alert', 'confirm', 'prompt'] as const) {
    const apply = (show: (...args: never[]) => unknown, _self: unknown, args: unknown[]) => {
      const reply = Reflect.apply(show, window, args);
      const answer = reply === false || reply === null ? 'dismiss' : 'accept';
      void report({ kind: 'dialog', answer, value: typeof reply === 'string' ? reply : undefined });
      return reply;
    };
    Object.assign(window, { [name]: new Proxy(window[name], { apply }) });
  }
}

/**
 * A page hears of every move that its app makes, and of the Back button, but not of the address
 * bar.
 */
function watchNavigation(): void {
  // Not every browser has it.
  const { navigation } = window;
  navigation?.addEventListener('navigate', ({ navigationType, userInitiated, destination }) => {
    const isBack = destination.index < (navigation.currentEntry?.index ?? 0);
    if (navigationType === 'traverse' && userInitiated)
      void report(isBack ? { kind: 'back' } : { kind: 'navigate', url: destination.url });
    else if (!destination.sameDocument) void report({ kind: 'leaving' });
  });
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (navigation && location.protocol.startsWith('http'))
    void report({ kind: 'arrived', how: entry?.type ?? 'navigate' });
}

export function watchBrowser(): void {
  watchDialogs();
  if (window === top) watchNavigation();
}
