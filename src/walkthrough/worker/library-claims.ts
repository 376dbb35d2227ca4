import type { Claim } from '../../flows/grammar.js';
import { urlUnder } from '../preflight.js';
import type { CabinetVerifyWorld as World } from '../world.js';
import { firstShown, locate } from './library-targets.js';

/**
 * Loaded at the first assert. Playwright's test runner refuses to load beside another copy of itself, which a project's
 * steps may have imported. We use only `expect`, and it must be the one that fits our pages.
 */
async function loadExpect() {
  const marked = process as { __pw_initiator__?: string };
  const theirs = marked.__pw_initiator__;
  marked.__pw_initiator__ = undefined;
  try {
    return (await import('@playwright/test')).expect;
  } finally {
    marked.__pw_initiator__ = theirs;
  }
}

function holding(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
}

/** A route as the browser spells it. */
export function fullUrl({ baseUrl, page }: World, route: string): string {
  return new URL(baseUrl ? urlUnder(baseUrl, route) : route, page.url()).href;
}

/** Waits until the claim holds, and throws what it found if it never does. */
export async function verifyClaim(world: World, { form, target, values }: Claim, timeout: number): Promise<void> {
  const expect = (await loadExpect()).configure({ timeout });
  const { page } = world;
  const element = locate(page, target);
  const [first = '', second = ''] = values;
  // Hidden parts of a page hold text that nobody sees.
  const textOptions = { useInnerText: target?.form === 'page' };
  const assertions: Record<Claim['form'], () => Promise<void>> = {
    visible: () => expect(firstShown(element)).toBeVisible(),
    hidden: () => expect(firstShown(element)).toBeHidden(),
    exists: () => expect(element.first()).toBeAttached(),
    absent: () => expect(element).toHaveCount(0),
    count: () => expect(element).toHaveCount(Number(first)),
    checked: () => expect(element).toBeChecked(),
    unchecked: () => expect(element).toBeChecked({ checked: false }),
    enabled: () => expect(element).toBeEnabled(),
    disabled: () => expect(element).toBeDisabled(),
    value: () => expect(element).toHaveValue(first),
    textEquals: () => expect(element).toHaveText(first, textOptions),
    textContains: () => expect(element).toContainText(first, textOptions),
    textMatches: () => expect(element).toHaveText(new RegExp(first), { useInnerText: true }),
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
  await assertions[form]();
}
