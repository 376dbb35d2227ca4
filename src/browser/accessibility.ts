import fs from 'node:fs';
import { createRequire } from 'node:module';
import type Axe from 'axe-core';
import type { Locator } from 'playwright';
import { didYouMean } from '../core/suggest.js';
import { plural } from '../core/text.js';
import { inEachFrame } from './capture/kit.js';

/** WCAG 2.2, levels A and AA. axe's other rules are advice, which most working pages do not follow. */
const STANDARD = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const MOST_ELEMENTS_NAMED = 25;

type AxeWindow = { axe: typeof Axe };

interface Audit {
  isWholePage: boolean;
  options: Axe.RunOptions;
}

/** Runs in the page. */
async function audit(element: Element, { isWholePage, options }: Audit) {
  const { violations } = await (window as unknown as AxeWindow).axe.run(isWholePage ? document : element, options);
  return violations.map(({ id, help, nodes }) => ({
    id,
    help,
    elements: nodes.map(({ target }) => target.flat().join(' >> ')),
  }));
}

/** axe's own complaint comes with a stack trace, and names no rule that would do. */
async function refuseUnknownRules(element: Locator, ids: string[]): Promise<void> {
  const known = await element
    .page()
    .evaluate(() => (window as unknown as AxeWindow).axe.getRules().map(({ ruleId }) => ruleId));
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, known) || ' Name it as its violation does, such as color-contrast.';
  throw new Error(`axe-core has no rule "${unknown}" to leave out.${hint}`);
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
  await inEachFrame(element.page(), (frame) => frame.evaluate(script));
  await refuseUnknownRules(element, scope.ignoredRules);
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
