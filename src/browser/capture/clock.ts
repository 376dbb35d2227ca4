import type { BrowserContext } from 'playwright';
import type { Config } from '../../config/schema.js';

/** What the page's clock says: the real time plus an offset, or one time for ever. */
type Clock = { offsetMs: number; fixedAt?: number };

/**
 * Runs in the page. It shifts only what tells the date. Playwright's own clock also replaces the
 * timers, and so swallows the errors that are thrown in them.
 */
function shiftDates({ offsetMs, fixedAt }: Clock): void {
  // A popup's first document can keep the window of its blank page, where this has run already.
  const mark = Symbol.for('cabinet-verify.clock');
  if (mark in globalThis) return;
  Object.defineProperty(globalThis, mark, {});
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => fixedAt ?? realNow() + offsetMs;
  const shifted = new Proxy(RealDate, {
    construct: (target, args, subclass) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
    apply: () => new RealDate(now()).toString(),
  });
  RealDate.now = now;
  RealDate.prototype.constructor = shifted;
  globalThis.Date = shifted;
  // Apps add this to `performance.now()` or to an event's time, and compare the sum with a date.
  Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + offsetMs });

  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  formats.formatToParts = function (date) {
    return formatToParts.call(this, date ?? now());
  };
  Object.defineProperty(formats, 'format', {
    configurable: true,
    get() {
      const format = boundFormat?.call(this);
      return (date?: unknown) => format(date ?? now());
    },
  });

  const temporal = Reflect.get(globalThis, 'Temporal');
  if (temporal) {
    const { Now, Instant } = temporal;
    Now.instant = () => Instant.fromEpochMilliseconds(now());
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const kind of ['DateTime', 'Date', 'Time'])
      Now[`plain${kind}ISO`] = (zone?: unknown) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
  }

  // The browser ends a cookie by the real clock, so one that is set for a week from the page's
  // today must be moved.
  const realTime = (pageTime: number) => Math.max(1000, pageTime - now() + realNow());
  const setCookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie')?.set;
  Object.defineProperty(Document.prototype, 'cookie', {
    set(text) {
      const moved = String(text).replace(/(;\s*expires\s*=)([^;]*)/gi, (whole, name, date) =>
        Number.isNaN(RealDate.parse(date))
          ? whole
          : name + new RealDate(realTime(RealDate.parse(date))).toUTCString(),
      );
      setCookie?.call(this, moved);
    },
  });
  const cookieStores = Reflect.get(globalThis, 'CookieStore')?.prototype;
  if (cookieStores)
    cookieStores.set = new Proxy(cookieStores.set, {
      apply: (set, store, [cookie, ...rest]) =>
        Reflect.apply(set, store, [
          cookie?.expires ? { ...cookie, expires: realTime(cookie.expires) } : cookie,
          ...rest,
        ]),
    });
}

/**
 * With `startTime`, each scenario's clock starts at that time, and runs on through its page loads.
 */
export async function setClock(
  context: BrowserContext,
  { startTime, fixedTime }: Config['evidence'],
): Promise<void> {
  const time = startTime ?? fixedTime;
  if (!time) return;
  const clock: Clock = {
    offsetMs: Date.parse(time) - Date.now(),
    ...(fixedTime && { fixedAt: Date.parse(time) }),
  };
  await context.addInitScript(shiftDates, clock);
}
