// Which element a person means when they point somewhere.
import { boxOf, contains, selfAndAncestors, stackAt } from '../../browser/capture/in-page/dom.js';
import { textOf, tidy } from '../../browser/naming/in-page/matching.js';
import { ACTIONABLE, FIELD } from '../../browser/naming/in-page/target-of.js';

const NATIVE_CONTROL = `a[href], button, summary, label, ${FIELD}`;
const NOT_TYPED_IN =
  'select, [type=checkbox], [type=radio], [type=file], [type=submit], [type=button], [type=reset], [type=image]';

export const isMac = /Mac/.test(navigator.platform);

export function isTyped(event: KeyboardEvent): boolean {
  const isShortcut =
    (event.ctrlKey || event.metaKey || (event.altKey && !isMac)) &&
    !event.getModifierState('AltGraph');
  return [...event.key].length === 1 && !isShortcut;
}

/** A field with a value that is typed or slid. */
export function isValueField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return (
    element.matches('input, textarea') && !element.matches(NOT_TYPED_IN) && !isKeyTaker(element)
  );
}

/** A rich editor, or the unseen field through which a terminal or a code editor takes its keys. */
export function isKeyTaker(element: Element): boolean {
  if ((element as HTMLElement).isContentEditable) return true;
  return (
    element.matches('textarea') &&
    (element.clientWidth < 4 || getComputedStyle(element).opacity === '0')
  );
}

export function subjectOf(pointedAt: Element): Element {
  const chain = selfAndAncestors(pointedAt).filter(
    (element) => !(element as SVGElement).ownerSVGElement,
  );
  const control = chain.find((element) => element.matches(`${ACTIONABLE}, label`));
  if (control?.matches(NATIVE_CONTROL)) return control;
  // A tab or a row may hold an icon with a deed of its own, such as Close.
  const inner = control ? chain.slice(0, chain.indexOf(control)) : chain.slice(0, 3);
  const icon = inner.find(
    (element) => element.matches('[title], [aria-label]') && !tidy(textOf(element)),
  );
  if (icon ?? control) return (icon ?? control) as Element;
  const { ownerSVGElement } = pointedAt as SVGElement;
  // A part of a drawing, such as a chart's bar.
  return ownerSVGElement && boxOf(ownerSVGElement).width > 100
    ? pointedAt
    : (chain[0] ?? pointedAt);
}

/**
 * Whether a click on the middle of the element, as a step makes it, would be on it and on no other
 * control.
 */
export function isHitInTheMiddle(element: Element): boolean {
  const { x, y, width, height } = boxOf(element);
  const [top] = stackAt(x + width / 2, y + height / 2);
  // Out of view, a step scrolls to it first.
  if (!top) return width * height > 0;
  return (
    contains(element, top) &&
    (element.matches(NATIVE_CONTROL) ||
      !top.closest(ACTIONABLE) ||
      subjectOf(top) === element ||
      contains(subjectOf(top), element))
  );
}
