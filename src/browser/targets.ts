import type { Locator, Page } from 'playwright';
import type { Target } from '../scenarios/flows/grammar.js';

type Role = Parameters<Page['getByRole']>[0];

/** With no target, the page's body. */
export function locate(page: Page, target: Target | undefined): Locator {
  const { form = 'page', values = [], exact } = target ?? {};
  const [value = '', role] = values;
  switch (form) {
    case 'selector':
      return page.locator(value);
    case 'namedRole':
      return page.getByRole(role as Role, { name: value, exact });
    case 'role':
      return page.getByRole(value as Role);
    case 'label':
      return page.getByLabel(value, { exact });
    case 'placeholder':
      return page.getByPlaceholder(value, { exact });
    case 'text':
      return page.getByText(value, { exact });
    case 'testId':
      return page.getByTestId(value);
    case 'page':
      return page.locator('body');
  }
}

/** Several elements may match where the question is only whether any is shown. */
export function firstShown(locator: Locator): Locator {
  return locator.filter({ visible: true }).first();
}
