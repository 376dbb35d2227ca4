import type { BrowserContext } from 'playwright';
import type { Config } from '../../config/schema.js';

/**
 * Runs in the page. It shifts only what tells the date. Playwright's own clock also replaces the timers, and so swallows
 * the errors that are thrown in them.
 */
function shiftDates(offsetMs: number): void {
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => realNow() + offsetMs;
  const shifted = new Proxy(RealDate, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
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
}

/** With `startTime`, each scenario's clock starts at that time, and runs on through its page loads. */
export async function setClock(context: BrowserContext, { startTime, fixedTime }: Config['evidence']): Promise<void> {
  if (startTime) await context.addInitScript(shiftDates, Date.parse(startTime) - Date.now());
  if (fixedTime) await context.clock.setFixedTime(new Date(fixedTime));
}
