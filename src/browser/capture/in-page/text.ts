// What the page's text must leave out.
import { elementsIn, textNodesIn } from './dom.js';

const ariaHiddenBefore = new Map<Element, string | null>();
const passwordFields = new WeakSet<Element>();

/** Keeps elements out of ARIA snapshots. */
export function hideFromText(elements: readonly Element[]): void {
  for (const element of elements) {
    if (!ariaHiddenBefore.has(element))
      ariaHiddenBefore.set(element, element.getAttribute('aria-hidden'));
    element.setAttribute('aria-hidden', 'true');
  }
}

export function showInText(): void {
  for (const [element, before] of ariaHiddenBefore) {
    if (before === null) element.removeAttribute('aria-hidden');
    else element.setAttribute('aria-hidden', before);
  }
  ariaHiddenBefore.clear();
}

/** A field stays a password field after a "show password" button has changed its type. */
export function watchPasswordFields(): void {
  const note = (event: Event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && field.type === 'password') passwordFields.add(field);
  };
  addEventListener('input', note, true);
}

/** Its style has the browser draw dots in place of its text. */
export function showsDots(element: Element): boolean {
  return !/^(none)?$/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
}

export function isPasswordField(field: Element): field is HTMLInputElement {
  return (
    field instanceof HTMLInputElement &&
    (field.type === 'password' ||
      passwordFields.has(field) ||
      /password$/.test(field.autocomplete) ||
      showsDots(field))
  );
}

export function passwords(): string[] {
  const dotted = textNodesIn(document).filter(
    ({ parentElement }) => parentElement && showsDots(parentElement),
  );
  const fields = elementsIn(document).filter(isPasswordField);
  return [...fields.map(({ value }) => value), ...dotted.map(({ data }) => data)].filter(Boolean);
}
