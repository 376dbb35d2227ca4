// Lets the person point at an element to assert, to ask about or to mask. The app hears nothing of
// it.
import { boxOf, parentOf } from '../../browser/capture/in-page/dom.js';
import { tidy } from '../../browser/naming/in-page/matching.js';
import { selectorFor } from '../../browser/naming/in-page/selectors.js';
import { plainTargetOf } from '../../browser/naming/in-page/target-of.js';
import type { Picking } from '../protocol.js';
import { elementOf, isOurs, on, report, shared } from './link.js';
import { isValueField, subjectOf } from './subject.js';
import { isPassword } from './typing.js';

const LONGEST_CLAIM = 80;
const SWALLOWED = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'contextmenu',
];

let pointedAt: Element | undefined;
let outline: HTMLElement | undefined;
/** The rest of the click that picked must not reach the app either. */
let isInPickingClick = false;

function claimOn(element: Element): Record<string, string | boolean> {
  if (isValueField(element)) return isPassword(element) ? {} : { value: element.value };
  if (element instanceof HTMLSelectElement) return { value: element.value };
  if (element.matches('[type=checkbox], [type=radio]'))
    return { checked: (element as HTMLInputElement).checked };
  // An assert reads the text as it is in the page, before any style has changed its case.
  const text = tidy(element.textContent);
  const start =
    text.length > LONGEST_CLAIM ? text.slice(0, LONGEST_CLAIM).replace(/ \S*$/, '') : text;
  return start ? { contains: start } : {};
}

function pick(element: Element, picking: Picking): void {
  if (picking !== 'assert')
    return void report({
      kind: picking === 'ask' ? 'askAbout' : 'mask',
      selector: selectorFor(element),
    });
  const claim = claimOn(element);
  // Where only its text names it, that it shows is the whole claim.
  const isKnownByText =
    'contains' in claim && !plainTargetOf(element, { byText: false }) && plainTargetOf(element);
  void report(
    isKnownByText
      ? { kind: 'assert', claim: {}, ...on(element) }
      : { kind: 'assert', claim, ...on(element, { byText: false }) },
  );
}

export function showOutline(): void {
  outline?.remove();
  if (!shared.state?.picking) pointedAt = undefined;
  if (!pointedAt) return;
  const { x, y, width, height } = boxOf(pointedAt);
  outline ??= Object.assign(document.createElement('cabinet-verify-outline'), {
    popover: 'manual',
  });
  outline.style.cssText = `all: initial; position: fixed; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
    pointer-events: none; outline: 2px solid #3b4fd8; background: rgb(59 79 216 / 15%)`;
  document.documentElement.append(outline);
  outline.showPopover();
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onButton(event: Event): void {
  const picking = shared.state?.picking;
  if (event.type === 'pointerdown') isInPickingClick = picking !== undefined;
  if (!isInPickingClick || !event.isTrusted) return;
  swallow(event);
  const element = pointedAt ?? elementOf(event);
  if (event.type === 'pointerdown' && picking && element) pick(element, picking);
}

function onKey(event: KeyboardEvent): void {
  isInPickingClick = false;
  if (!shared.state?.picking) return;
  swallow(event);
  if (event.key === 'Escape') void report({ kind: 'cancel' });
  if (event.key === 'ArrowUp' && pointedAt && pointedAt !== document.body)
    pointedAt = parentOf(pointedAt) ?? pointedAt;
  showOutline();
}

export function watchPicks(): void {
  for (const type of SWALLOWED) addEventListener(type, onButton, true);
  addEventListener('keydown', onKey, true);
  const onOver = (event: Event) => {
    const element = elementOf(event);
    if (!shared.state?.picking || !element || isOurs(element)) return;
    pointedAt = subjectOf(element);
    showOutline();
  };
  addEventListener('pointerover', onOver, true);
  addEventListener('scroll', showOutline, true);
}
