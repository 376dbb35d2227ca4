// The part of the watch that runs in each frame.
import type { BrowserContext, Frame } from 'playwright';

const NAMES = { report: '__cabinetVerifyNotLoaded', timersLeftMs: '__cabinetVerifyTimersLeftMs' };

export type FileKind = 'script' | 'stylesheet';

function install({ names, longestTimerMs }: { names: typeof NAMES; longestTimerMs: number }): void {
  // A popup's first document can keep the window of its blank page, where this has run already.
  if (names.timersLeftMs in window) return;
  const report = Reflect.get(window, names.report);
  const onError = ({ target }: Event) => {
    const isSheet = target instanceof HTMLLinkElement && target.relList.contains('stylesheet');
    const file = target instanceof HTMLScriptElement ? ['script', target.src] : isSheet && ['stylesheet', target.href];
    if (file) Promise.resolve(report?.(...file)).catch(() => {});
  };
  addEventListener('error', onError, true);

  const now = performance.now.bind(performance);
  let lastDueAt = 0;
  window.setTimeout = new Proxy(setTimeout, {
    apply(set, self, args) {
      if (args[1] <= longestTimerMs) lastDueAt = Math.max(lastDueAt, now() + Number(args[1]));
      return Reflect.apply(set, self, args);
    },
  });
  Object.defineProperty(window, names.timersLeftMs, { value: () => lastDueAt - now() });
}

/**
 * Calls back for each script or style sheet that a page could not use. The network does not show them all: the browser
 * also refuses a file of the wrong type, and a module whose import fails.
 */
export async function watchInPage(
  context: BrowserContext,
  longestTimerMs: number,
  onNotLoaded: (frame: Frame, kind: FileKind, url: string) => void,
): Promise<void> {
  await context.exposeBinding(NAMES.report, ({ frame }, kind: FileKind, url: string) => onNotLoaded(frame, kind, url));
  await context.addInitScript(install, { names: NAMES, longestTimerMs });
}

/** How long until the frame's last short timer is due. It is negative once that has passed. */
export function timersLeftMs(frame: Frame): Promise<number> {
  return frame.evaluate((name) => Reflect.get(window, name)?.() ?? Number.NEGATIVE_INFINITY, NAMES.timersLeftMs);
}
