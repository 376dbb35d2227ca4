import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright';

const LOOK_EVERY_MS = 100;

/**
 * An element's text, value or attribute, once it has one. Empty text would make every later
 * "contains" hold.
 */
export async function readValue(
  element: Locator,
  attribute: string | undefined,
  timeout: number,
): Promise<string> {
  const shown = (node: Element) =>
    node.matches('input, textarea, select')
      ? (node as HTMLInputElement).value
      : // biome-ignore lint/performance/useDomNodeTextContent: what a person sees is wanted, and SVG falls back
        ((node as HTMLElement).innerText ?? node.textContent).replace(/\s+/g, ' ').trim();
  const deadline = performance.now() + timeout;
  do {
    const value = await (attribute
      ? element.getAttribute(attribute, { timeout })
      : element.evaluate(shown, undefined, { timeout }));
    if (value) return value;
    await sleep(LOOK_EVERY_MS);
  } while (performance.now() < deadline);
  throw new Error(
    `${element} has no ${attribute ? `attribute "${attribute}"` : 'text or value'} to remember.`,
  );
}
