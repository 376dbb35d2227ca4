// Calls the code that names elements in the page. Its source is in in-page/.
import type { Frame } from 'playwright';
import { pageScript } from '../page-script.js';
import type { Naming } from './in-page/main.js';
import type { TargetKeys } from './target-keys.js';

export type NamingWindow = Window & { __cabinetVerifyNaming: Naming };

export async function installNaming(frame: Frame): Promise<void> {
  await frame.evaluate(pageScript('browser/naming'));
}

/** The selectors of the iframes that lead to a frame, from the outermost in. */
export async function framePath(frame: Frame): Promise<string[]> {
  const parent = frame.parentFrame();
  if (!parent) return [];
  const [owner] = await Promise.all([frame.frameElement(), installNaming(parent)]);
  const selector = await owner.evaluate((element: Element) =>
    (window as unknown as NamingWindow).__cabinetVerifyNaming.selectorFor(element),
  );
  return [...(await framePath(parent)), selector];
}

export function inFrame(target: TargetKeys, frame: string[]): TargetKeys {
  return frame.length > 0 ? { ...target, frame } : target;
}
