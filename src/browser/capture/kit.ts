// Calls the code that capture runs in the page. Its source is in in-page/.
import type { Frame, Page } from 'playwright';
import { pageScript } from '../page-script.js';
import type { Kit } from './in-page/main.js';

export type KitWindow = Window & { __cabinetVerify: Kit };

/** A script that installs the kit, unless the frame has it. */
export function kitScript(masks: readonly string[]): string {
  return pageScript('browser/capture', `kit.install(${JSON.stringify(masks)});`);
}

type Result<Name extends keyof Kit> = Awaited<ReturnType<Kit[Name]>>;
type Call = { [Name in keyof Kit]: readonly [Name, Parameters<Kit[Name]>[0]?] }[keyof Kit];

/** Makes calls one after the other. A trip to the page costs more than most of them do. */
export async function inOneTrip<const Calls extends readonly Call[]>(
  frame: Frame,
  ...calls: Calls
): Promise<{ -readonly [At in keyof Calls]: Result<Calls[At][0]> }> {
  const send = () =>
    frame.evaluate(
      async (list) => {
        const kit = (window as unknown as KitWindow).__cabinetVerify;
        if (!kit) return undefined;
        const results: unknown[] = [];
        for (const [name, value] of list)
          results.push(await (kit[name] as (value: unknown) => unknown)(value));
        return results;
      },
      calls as unknown as [keyof Kit, unknown][],
    );
  // A page of a plain script's own has had no init script.
  return ((await send()) ?? (await frame.evaluate(kitScript([])).then(send)) ?? []) as never;
}

export async function inPage<Name extends keyof Kit>(
  frame: Frame,
  name: Name,
  argument?: Parameters<Kit[Name]>[0],
): Promise<Result<Name>> {
  const [result] = await inOneTrip(frame, [name, argument] as Call);
  return result as Result<Name>;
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
