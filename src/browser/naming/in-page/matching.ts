// What Playwright's locators would find, worked out in the page. A recorder cannot ask Playwright
// itself: by the time of its answer, the click has changed the page.
import { computeAccessibleName, getRole, isInaccessible } from 'dom-accessibility-api';
import type { TargetKeys } from '../target-keys.js';

/** Our own elements in the page, such as the recorder's bar. */
const OURS = /^cabinet-verify-/;
const NO_TEXT = 'script, style, noscript, head, head *';

export const tidy = (text: string | null | undefined) =>
  (text ?? '')
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Also in open shadow roots, as Playwright looks. */
export function allIn(root: ParentNode, found: Element[] = []): Element[] {
  if (root instanceof Element && root.shadowRoot) allIn(root.shadowRoot, found);
  for (const element of root.querySelectorAll('*')) {
    if (OURS.test(element.localName)) continue;
    found.push(element);
    if (element.shadowRoot) allIn(element.shadowRoot, found);
  }
  return found;
}

/** Where the library and Playwright differ, Playwright's. */
export function roleOf(element: Element): string | undefined {
  if (!element.hasAttribute('role')) {
    if (
      element.matches(
        'summary, th:not([scope]), :is(form, section):not([aria-label], [aria-labelledby])',
      )
    )
      return;
    if (element.matches('th'))
      return element.getAttribute('scope')?.startsWith('row') ? 'rowheader' : 'columnheader';
    if (element.matches(':is(article, aside, main, nav, section) :is(header, footer)')) return;
    if (element.matches('input[type=file]')) return 'button';
    if (element.matches('input:not([type=hidden])')) return getRole(element) ?? 'textbox';
  }
  return getRole(element) ?? undefined;
}

export function nameOf(element: Element): string {
  const name = tidy(computeAccessibleName(element, { computedStyleSupportsPseudoElements: true }));
  return name || tidy(element.getAttribute('placeholder'));
}

/** All the text in a node, shown or not. */
export function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof Element && (node.matches(NO_TEXT) || OURS.test(node.localName))) return '';
  if (node instanceof HTMLInputElement && /^(submit|button)$/.test(node.type)) return node.value;
  const children = [...node.childNodes, ...((node as Element).shadowRoot?.childNodes ?? [])];
  return children.map(textOf).join('');
}

export function labelsOf(element: Element): string[] {
  const root = element.getRootNode() as Document;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const referred = ids.flatMap((id) => root.getElementById(id) ?? []);
  if (referred.length > 0) return referred.map((label) => tidy(textOf(label)));
  const own = tidy(element.getAttribute('aria-label'));
  return own
    ? [own]
    : [...((element as HTMLInputElement).labels ?? [])].map((label) => tidy(textOf(label)));
}

function testFor({ role, name, label, placeholder, text, testId, selector, exact }: TargetKeys) {
  const fits = (found: string, wanted: string) =>
    exact ? found === wanted : found.toLowerCase().includes(wanted.toLowerCase());
  const hasText = (element: Element) => fits(tidy(textOf(element)), text ?? '');
  // The one form of Playwright's own selectors that we write.
  const [, css = selector, quotedText] = /^(.+):has-text\((".*")\)$/.exec(selector ?? '') ?? [];
  return (element: Element): boolean => {
    if (role)
      return (
        roleOf(element) === role &&
        !isInaccessible(element) &&
        (!name || fits(nameOf(element), name))
      );
    if (label) return labelsOf(element).some((found) => fits(found, label));
    if (placeholder) return fits(tidy(element.getAttribute('placeholder')), placeholder);
    if (testId) return element.getAttribute('data-testid') === testId;
    if (text)
      return (
        hasText(element) &&
        ![...element.children, ...(element.shadowRoot?.children ?? [])].some(hasText)
      );
    return (
      element.matches(css ?? '') &&
      (!quotedText || fits(tidy(textOf(element)), JSON.parse(quotedText)))
    );
  };
}

/** The elements under `scope` that a target's own keys match, in the order of the document. */
export function matchesOf(target: TargetKeys, scope: ParentNode = document): Element[] {
  return allIn(scope).filter(testFor(target));
}
