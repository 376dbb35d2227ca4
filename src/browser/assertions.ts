import type { Locator } from 'playwright';
import type { LayoutFault } from '../core/layout-fault.js';
import { escapeRegExp } from '../core/text.js';
import { urlUnder } from '../core/urls.js';
import type { Claim } from '../scenarios/flows/grammar.js';
import { writeTarget } from '../scenarios/flows/phrases.js';
import { expectAccessible } from './accessibility.js';
import { loadExpect } from './playwright-internals.js';
import { containersOf, subjectOf } from './targets.js';
import { untilSeen, untilTextSeen, untilUnseen } from './visibility.js';
import type { ScenarioWorld as World } from './world.js';

function holding(text: string): RegExp {
  return new RegExp(escapeRegExp(text));
}

/** A route as the browser spells it. */
export function fullUrl({ baseUrl, page }: World, route: string): string {
  return new URL(baseUrl ? urlUnder(baseUrl, route) : route, page.url()).href;
}

/** These would hold on a page that has not yet shown the very thing that they rule out. */
export function needsSettledPage({ form, values }: Claim): boolean {
  return (
    /^(hidden|absent|atMost|unchecked|unfocused|disabled|layout|accessible.*)$/.test(form) ||
    (form === 'count' && Number(values[0]) === 0)
  );
}

/**
 * With `exists` or `visible: false` beside it, a claim about text is meant for text that may be
 * hidden.
 */
export function allowsHiddenText({ target }: Claim, all: readonly Claim[]): boolean {
  return all.some(
    (other) =>
      /^(exists|hidden)$/.test(other.form) && writeTarget(other.target) === writeTarget(target),
  );
}

interface ClaimOptions {
  timeout: number;
  allowsHiddenText: boolean;
  /** Hears of what could not be checked. */
  tell(text: string): void;
  /** Of this element, or else of the page. */
  layoutFaults(element?: Locator): Promise<LayoutFault[]>;
}

async function untilSound(look: () => Promise<LayoutFault[]>, timeout: number): Promise<void> {
  const deadline = performance.now() + timeout;
  let faults = await look();
  while (faults.length > 0 && performance.now() < deadline) faults = await look();
  if (faults.length === 0) return;
  const lines = faults.map(({ text, view, box }) => `${text} (${view}, at ${box.x}, ${box.y})`);
  throw new Error(['The layout has faults:', ...lines].join('\n'));
}

/** Waits until the claim holds, and throws what it found if it never does. */
export async function verifyClaim(
  world: World,
  { form, target, values }: Claim,
  options: ClaimOptions,
): Promise<void> {
  const { timeout, tell } = options;
  const expect = (await loadExpect()).configure({ timeout });
  const { page } = world;
  const subject = subjectOf(page, target);
  const element = subject.matches;
  const [first = '', second = ''] = values;
  // Hidden parts of a page hold text that nobody sees.
  const textOptions = { useInnerText: target?.form === 'page' };
  const matchCount = () => expect.poll(() => element.count(), `How many match ${element}`);
  const accessible = (ignoredRules: string[]) =>
    expectAccessible(
      element,
      { isWholePage: target?.form === 'page', ignoredRules },
      timeout,
      tell,
    );
  const seen = (text: string | RegExp) =>
    options.allowsHiddenText ? undefined : untilTextSeen(subject, text, timeout);
  const assertions: Record<Claim['form'], () => Promise<void>> = {
    visible: () => untilSeen(subject, timeout, (shown) => expect(shown).toBeVisible()),
    hidden: () => untilUnseen(subject, timeout),
    exists: () => expect(element.first()).toBeAttached(),
    absent: () => expect(element).toHaveCount(0),
    count: () => expect(element).toHaveCount(Number(first)),
    atLeast: () => matchCount().toBeGreaterThanOrEqual(Number(first)),
    atMost: () => matchCount().toBeLessThanOrEqual(Number(first)),
    focused: () => expect(element).toBeFocused(),
    unfocused: () => expect(element).not.toBeFocused(),
    accessible: () => accessible([]),
    accessibleApartFrom: () => accessible(first.split(/[\s,]+/).filter(Boolean)),
    layout: () =>
      untilSound(
        () => options.layoutFaults(target?.form === 'page' ? undefined : element),
        timeout,
      ),
    checked: () => expect(element).toBeChecked(),
    unchecked: () => expect(element).toBeChecked({ checked: false }),
    enabled: () => expect(element).toBeEnabled(),
    disabled: () => expect(element).toBeDisabled(),
    value: () => expect(element).toHaveValue(first),
    textEquals: () =>
      expect(element)
        .toHaveText(first, textOptions)
        .then(() => seen(first)),
    textContains: () =>
      expect(element)
        .toContainText(first, textOptions)
        .then(() => seen(first)),
    textMatches: () =>
      expect(element)
        .toHaveText(new RegExp(first), { useInnerText: true })
        .then(() => seen(new RegExp(first))),
    attribute: () => expect(element).toHaveAttribute(first),
    attributeEquals: () => expect(element).toHaveAttribute(first, second),
    attributeContains: () => expect(element).toHaveAttribute(first, holding(second)),
    attributeMatches: () => expect(element).toHaveAttribute(first, new RegExp(second)),
    urlEquals: () => expect(page).toHaveURL(fullUrl(world, first)),
    urlContains: () => expect(page).toHaveURL(holding(first)),
    urlMatches: () => expect(page).toHaveURL(new RegExp(first)),
    titleEquals: () => expect(page).toHaveTitle(first),
    titleContains: () => expect(page).toHaveTitle(holding(first)),
    titleMatches: () => expect(page).toHaveTitle(new RegExp(first)),
  };
  // In a frame or an element that is not there, anything would be missing.
  if (needsSettledPage({ form, values }))
    for (const container of containersOf(page, target))
      await expect(container.first()).toBeAttached();
  await assertions[form]();
}
