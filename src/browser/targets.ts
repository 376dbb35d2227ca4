import type { FrameLocator, Locator, Page } from 'playwright';
import { optionsOf, optionValues, type Target } from '../scenarios/flows/grammar.js';
import type { Subject } from './visibility.js';

type Role = Parameters<Page['getByRole']>[0];

type Scope = Page | FrameLocator | Locator;

function matchesIn(scope: Scope, target: Target | undefined): Locator {
  const { form = 'page', values = [], exact } = target ?? {};
  const [value = '', role] = values;
  switch (form) {
    case 'selector':
      return scope.locator(value);
    case 'namedRole':
      return scope.getByRole(role as Role, { name: value, exact });
    case 'role':
      return scope.getByRole(value as Role);
    case 'label':
      return scope.getByLabel(value, { exact });
    case 'placeholder':
      return scope.getByPlaceholder(value, { exact });
    case 'text':
      return scope.getByText(value, { exact });
    case 'testId':
      return scope.getByTestId(value);
    case 'page':
      return scope.locator('body');
  }
}

/**
 * The iframes and then the element that a target is looked for in, and the innermost of them as a
 * place to look.
 */
function enclosing(
  page: Scope,
  target: Target | undefined,
): { containers: Locator[]; scope: Scope } {
  const containers: Locator[] = [];
  let scope = page;
  for (const selector of optionValues(target, 'frame')) {
    const iframe = scope.locator(selector);
    containers.push(iframe);
    scope = iframe.contentFrame();
  }
  const [within] = optionsOf(target, 'within');
  if (!within) return { containers, scope };
  const element = locate(scope, within.target);
  return { containers: [...containers, element], scope: element };
}

export function containersOf(page: Page, target: Target | undefined): Locator[] {
  return enclosing(page, target).containers;
}

/** With no target, the page's body. */
export function locate(page: Scope, target: Target | undefined): Locator {
  const matches = matchesIn(enclosing(page, target).scope, target);
  const [nth] = optionValues(target, 'nth');
  return nth === undefined ? matches : matches.nth(Number(nth));
}

/** A target with the iframes that it is in, which must be in sight too. */
export function subjectOf(page: Page, target: Target | undefined): Subject {
  const frames = containersOf(page, target).slice(0, optionValues(target, 'frame').length);
  return { matches: locate(page, target), frames };
}
