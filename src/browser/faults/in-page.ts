// The part of the watch that runs in each frame.
import type { BrowserContext, Frame } from 'playwright';

const NAMES = {
  report: '__cabinetVerifyNotLoaded',
  blocked: '__cabinetVerifyBlocked',
  timersLeftMs: '__cabinetVerifyTimersLeftMs',
};

export type FileKind = 'script' | 'stylesheet';

/**
 * What a Content Security Policy has blocked. `url` is "inline" for code in the page, and `source`
 * is the file that held or added it.
 */
export interface Blocked {
  directive: string;
  url: string;
  source: string;
}

interface Listeners {
  onNotLoaded(frame: Frame, kind: FileKind, url: string): void;
  onBlocked(frame: Frame, blocked: Blocked): void;
}

function install({ names, longestTimerMs }: { names: typeof NAMES; longestTimerMs: number }): void {
  // A popup's first document can keep the window of its blank page, where this has run already.
  if (names.timersLeftMs in window) return;
  const report = Reflect.get(window, names.report);
  const onError = ({ target }: Event) => {
    const isSheet = target instanceof HTMLLinkElement && target.relList.contains('stylesheet');
    const file =
      target instanceof HTMLScriptElement
        ? ['script', target.src]
        : isSheet && ['stylesheet', target.href];
    if (file) Promise.resolve(report?.(...file)).catch(() => {});
  };
  addEventListener('error', onError, true);
  const reportBlocked = Reflect.get(window, names.blocked);
  const onViolation = (event: SecurityPolicyViolationEvent) => {
    const {
      disposition,
      effectiveDirective: directive,
      blockedURI: url,
      sourceFile,
      documentURI,
    } = event;
    // A link to `javascript:void(0)` is blocked as a script is, and the page loses nothing by it.
    const isLink =
      directive === 'script-src-elem' && !(event.composedPath()[0] instanceof HTMLScriptElement);
    if (disposition !== 'enforce' || isLink) return;
    const blocked: Blocked = {
      directive,
      url,
      source: directive === 'script-src-attr' ? documentURI : sourceFile,
    };
    Promise.resolve(reportBlocked?.(blocked)).catch(() => {});
  };
  addEventListener('securitypolicyviolation', onViolation, true);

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
 * Calls back for each script or style sheet that a page could not use. The network does not show
 * them all: the browser also refuses a file of the wrong type, a module whose import fails, and
 * whatever the page's policy forbids.
 */
export async function watchInPage(
  context: BrowserContext,
  longestTimerMs: number,
  { onNotLoaded, onBlocked }: Listeners,
): Promise<void> {
  await context.exposeBinding(NAMES.report, ({ frame }, kind: FileKind, url: string) =>
    onNotLoaded(frame, kind, url),
  );
  await context.exposeBinding(NAMES.blocked, ({ frame }, blocked: Blocked) =>
    onBlocked(frame, blocked),
  );
  await context.addInitScript(install, { names: NAMES, longestTimerMs });
}

/** How long until the frame's last short timer is due. It is negative once that has passed. */
export function timersLeftMs(frame: Frame): Promise<number> {
  return frame.evaluate(
    (name) => Reflect.get(window, name)?.() ?? Number.NEGATIVE_INFINITY,
    NAMES.timersLeftMs,
  );
}
