// Calls the code that capture runs in the page. Its source is in in-page/.
import type { Frame, Page } from 'playwright';
import { pageScript } from '../page-script.js';
import type { Kit } from './in-page/main.js';

export type KitWindow = Window & { __cabinetVerify: Kit };

/** A script that installs the kit, unless the frame has it. */
export function kitScript(masks: readonly string[]): string {
  return pageScript('browser/capture', `kit.install(${JSON.stringify(masks)});`);
}

export async function inPage<Name extends keyof Kit>(
  frame: Frame,
  name: Name,
  argument?: Parameters<Kit[Name]>[0],
): Promise<Awaited<ReturnType<Kit[Name]>>> {
  const call = () =>
    frame.evaluate(
      async ([method, value]) => {
        const kit = (window as unknown as KitWindow).__cabinetVerify;
        return kit && { result: await (kit[method] as (value: unknown) => unknown)(value) };
      },
      [name, argument] as [keyof Kit, unknown],
    );
  // A page of a plain script's own has had no init script.
  const reply = (await call()) ?? (await frame.evaluate(kitScript([])).then(call));
  return reply?.result as Awaited<ReturnType<Kit[Name]>>;
}

/** A lazy frame that has not begun to load has no document, and would never answer. */
export function loadedFrames(page: Page): Frame[] {
  return page
    .frames()
    .filter((frame) => (frame.url() !== '' || frame === page.mainFrame()) && !frame.isDetached());
}

/** Does something in every frame. A frame that goes away meanwhile is left out. */
export async function inEachFrame<T>(page: Page, work: (frame: Frame) => Promise<T>): Promise<T[]> {
  const results = await Promise.all(
    loadedFrames(page).map((frame) =>
      work(frame).then(
        (result) => [result],
        (error) => (frame.isDetached() ? [] : Promise.reject(error)),
      ),
    ),
  );
  return results.flatMap((found: T[]) => found);
}
