import fs from 'node:fs';
import { createRequire } from 'node:module';
import type Axe from 'axe-core';
import type { Locator } from 'playwright';
import { plural } from '../core/text.js';
import { loadedFrames } from './capture/kit.js';

/** WCAG 2.2, levels A and AA. axe's other rules are advice, which most working pages do not follow. */
const STANDARD = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const MOST_ELEMENTS_NAMED = 25;

interface Audit {
  isWholePage: boolean;
  options: Axe.RunOptions;
}

/** Runs in the page. */
async function audit(element: Element, { isWholePage, options }: Audit) {
  const { violations } = await (window as unknown as { axe: typeof Axe }).axe.run(
    isWholePage ? document : element,
    options,
  );
  return violations.map(({ id, help, nodes }) => ({
    id,
    help,
    elements: nodes.map(({ target }) => target.flat().join(' >> ')),
  }));
}

/** Throws each violation that axe-core finds in an element, with the elements at fault. */
export async function expectAccessible(
  element: Locator,
  scope: { isWholePage: boolean; ignoredRules: string[] },
  timeout: number,
): Promise<void> {
  await element.waitFor({ state: scope.isWholePage ? 'attached' : 'visible', timeout });
  const axe = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
  // Evaluated, since a Content Security Policy would block a script tag. `define` is hidden from it, for AMD pages.
  const script = `((define) => {${axe}\n})(); axe.configure({ allowedOrigins: ['<unsafe_all_origins>'] })`;
  await Promise.all(loadedFrames(element.page()).map((frame) => frame.evaluate(script)));
  const rules = Object.fromEntries(scope.ignoredRules.map((id) => [id, { enabled: false }]));
  const options = { runOnly: STANDARD, rules, resultTypes: ['violations' as const], preload: false };
  const violations = await element.evaluate(audit, { isWholePage: scope.isWholePage, options }, { timeout });
  if (violations.length === 0) return;
  const lines = violations.map(({ id, help, elements }) => {
    const more = elements.length - MOST_ELEMENTS_NAMED;
    return `${id}: ${help}. At ${elements.slice(0, MOST_ELEMENTS_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
  });
  throw new Error(
    [
      `axe-core found ${plural(violations.length, 'violation')}. Fix each, or list its rule under ignoreRules.`,
      ...lines,
    ].join('\n'),
  );
}
