// The capture takes masks and subjects as text, and keeps that text in its evidence. Playwright has
// no public way from a locator to a selector, so a locator goes by a name.
import type { BrowserContext, Frame, Locator, Page } from 'playwright';

const named = new WeakMap<Page, Map<string, Locator>>();
const namesInContext = new WeakMap<BrowserContext, Set<string>>();

/** Gives the text that stands for a locator on its page, such as `getByRole('timer')`. */
export function nameLocator(locator: Locator): string {
  const known = named.get(locator.page()) ?? new Map<string, Locator>();
  named.set(locator.page(), known);
  // Two locators that were given one description read alike.
  let name = String(locator);
  for (let count = 2; locator.description?.() && (known.get(name) ?? locator) !== locator; count++)
    name = `${locator} (${count})`;
  known.set(name, locator);
  const context = locator.page().context();
  namesInContext.set(context, (namesInContext.get(context) ?? new Set<string>()).add(name));
  return name;
}

/** A named locator says by itself which frame it looks in. */
export function locate(frame: Frame, selector: string): Locator {
  const page = frame.page();
  const own = named.get(page)?.get(selector);
  if (own) return own;
  // A mask also holds for the page's other tabs, where its locator finds nothing.
  const isOfOtherTab = namesInContext.get(page.context())?.has(selector);
  return frame.locator(isOfOtherTab ? ':not(*)' : selector);
}
