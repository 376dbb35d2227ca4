// To shoot a whole page, Chromium shrinks the view to one pixel for a moment. Left alone, the page would see that, close
// its menus and switch to its phone layout. The shield keeps those events from it.
import type { BrowserContext, Page } from 'playwright';

type Shielded = Window & typeof globalThis & { __cabinetVerifyShield?: boolean };

/** Runs in the page, before its own scripts: only a listener that was added first can stop an event on its target. */
function installShield(): void {
  const scope = window as Shielded;
  const guard = (target: EventTarget | null, types: string[]) => {
    for (const type of types) {
      target?.addEventListener(type, (event) => scope.__cabinetVerifyShield && event.stopImmediatePropagation(), true);
    }
  };
  const pointerEvents = ['over', 'enter', 'move', 'out', 'leave'].flatMap((name) => [`mouse${name}`, `pointer${name}`]);
  guard(window, ['resize', 'scroll', ...pointerEvents]);
  guard(visualViewport, ['resize', 'scroll']);
  scope.matchMedia = new Proxy(matchMedia, {
    apply(target, _self, query) {
      const list: MediaQueryList = Reflect.apply(target, window, query);
      guard(list, ['change']);
      return list;
    },
  });
  for (const name of ['ResizeObserver', 'IntersectionObserver'] as const) {
    const construct = (target: new (...args: never[]) => object, [callback, ...rest]: unknown[], subclass: never) => {
      function unlessShrunk(this: unknown, ...args: unknown[]) {
        if (!scope.__cabinetVerifyShield || innerWidth > 1) Reflect.apply(callback as () => void, this, args);
      }
      return Reflect.construct(target, [unlessShrunk, ...rest], subclass);
    };
    Object.assign(scope, { [name]: new Proxy(scope[name], { construct }) });
  }
}

function raiseShield(): void {
  (window as Shielded).__cabinetVerifyShield = true;
}

/** The events arrive with the frames after the shot. A hidden page draws no frames, hence the timer. */
async function lowerShield(): Promise<void> {
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, 1000);
  });
  (window as Shielded).__cabinetVerifyShield = false;
}

/** The shield does nothing until a shot raises it. */
export async function prepareShield(context: BrowserContext): Promise<void> {
  await context.addInitScript(installShield);
}

export async function shielded<T>(page: Page, work: () => Promise<T>): Promise<T> {
  await page.evaluate(raiseShield);
  try {
    return await work();
  } finally {
    await page.evaluate(lowerShield).catch(() => {});
  }
}
