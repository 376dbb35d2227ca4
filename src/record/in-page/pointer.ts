// Clicks and drags.
import { boxOf, contains, selfAndAncestors, stackAt } from '../../browser/capture/in-page/dom.js';
import { allIn, textOf, tidy } from '../../browser/naming/in-page/matching.js';
import { ACTIONABLE, plainTargetOf, targetOf } from '../../browser/naming/in-page/target-of.js';
import { idOf, isOurs, listen, on, report } from './link.js';
import { focusMoves, reportWayTo } from './reveals.js';
import { isHitInTheMiddle, isKeyTaker, isValueField, subjectOf } from './subject.js';

const DRAG_FROM_PX = 10;
const EFFECT_WITHIN_MS = 1500;

let pressed:
  | {
      element: Element;
      x: number;
      y: number;
      thereBefore: WeakSet<Element>;
      isNativeDrag?: boolean;
    }
  | undefined;
let stopWatching = () => {};

/** Reports if the page reacts soon. Taking the focus restyles a field, and that is no reaction. */
function watchForEffect(isField: boolean): void {
  const isReaction = ({ type, attributeName, addedNodes, removedNodes, target }: MutationRecord) =>
    ![target, ...addedNodes, ...removedNodes].some(isOurs) &&
    (!isField ||
      (type === 'childList' && !(target as HTMLElement).isContentEditable) ||
      attributeName === 'aria-expanded');
  const react = () => {
    stopWatching();
    void report({ kind: 'hadEffect' });
  };
  const observer = new MutationObserver((records) => records.some(isReaction) && react());
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  const listening = new AbortController();
  const { signal } = listening;
  const timer = setTimeout(() => stopWatching(), EFFECT_WITHIN_MS);
  stopWatching = () => {
    clearTimeout(timer);
    observer.disconnect();
    listening.abort();
  };
  // A popover that closes changes nothing in the DOM.
  addEventListener('toggle', ({ target }) => isOurs(target) || react(), { capture: true, signal });
  addEventListener('keydown', stopWatching, { capture: true, signal });
}

function isOnScrollBar({ offsetX, offsetY }: PointerEvent, element: Element): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  return (
    clientWidth > 0 &&
    ((scrollHeight > clientHeight && offsetX > clientWidth) ||
      (scrollWidth > clientWidth && offsetY > clientHeight))
  );
}

function onPress(event: PointerEvent, pointedAt: Element): void {
  stopWatching();
  pressed = undefined;
  if (
    event.button === 1 ||
    event.button > 2 ||
    isOnScrollBar(event, pointedAt) ||
    pointedAt.matches(':disabled, option')
  )
    return;
  const element = subjectOf(pointedAt);
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const isField = isValueField(control) || isKeyTaker(control) || control.matches('select');
  const isRight = event.button === 2;
  const isSure =
    !isField &&
    !isRight &&
    (element.matches(`${ACTIONABLE}, label, canvas`) ||
      getComputedStyle(element).cursor === 'pointer');
  const { x, y } = boxOf(element);
  const needsPoint = element.matches('canvas') || !isHitInTheMiddle(element);
  const position = {
    x: Math.max(0, Math.round(event.clientX - x)),
    y: Math.max(0, Math.round(event.clientY - y)),
  };
  reportWayTo(element);
  void report({
    kind: isRight ? 'rightClick' : 'click',
    ...on(element),
    element: idOf(control),
    position: needsPoint ? position : undefined,
    doubt: isSure ? undefined : isField ? 'focus' : 'idle',
  });
  if (!isRight && (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey))
    void report({
      kind: 'notice',
      text: 'That is saved as a plain click: a flow cannot hold a key down.',
    });
  if (isField) focusMoves();
  if (!isSure) watchForEffect(isField);
  if (!isRight && !isField)
    pressed = {
      element,
      x: event.clientX,
      y: event.clientY,
      thereBefore: new WeakSet(allIn(document)),
    };
}

/** A place that holds other things goes by its own name, since its text changes with them. */
function dropTarget(under: Element) {
  const element = subjectOf(under);
  const byText = element.matches(ACTIONABLE) || element.childElementCount === 0;
  return plainTargetOf(element, { byText }) ?? targetOf(element, { byText });
}

function onRelease({ clientX, clientY }: PointerEvent): void {
  if (!pressed || pressed.isNativeDrag) return;
  const { element, x, y, thereBefore } = pressed;
  pressed = undefined;
  if (Math.hypot(clientX - x, clientY - y) < DRAG_FROM_PX || getSelection()?.isCollapsed === false)
    return;
  const text = tidy(textOf(element));
  const floats = (one: Element) => /fixed|absolute/.test(getComputedStyle(one).position);
  // Many apps move a copy of the element along with the pointer, or a blank sheet that sets the
  // cursor.
  const isCarried = (part: Element) =>
    !thereBefore.has(part) && floats(part) && ['', text].includes(tidy(textOf(part)));
  const stack = stackAt(clientX, clientY);
  const { x: left, y: top, width, height } = boxOf(element);
  const hasStayed = x >= left && x <= left + width && y >= top && y <= top + height;
  if (hasStayed && stack[0] && contains(element, stack[0])) return;
  const under = stack.find(
    (one) => !isOurs(one) && !contains(element, one) && !selfAndAncestors(one).some(isCarried),
  );
  if (under) void report({ kind: 'wasDrag', to: dropTarget(under) });
}

/** The single clicks on an option were reported as a choice in its list. */
function onDoubleClick(element: Element): void {
  const list = element.matches('option') && element.closest('select');
  if (list) void report({ kind: 'doubleClick', ...on(element), element: idOf(list) });
  else if (!isValueField(element)) void report({ kind: 'wasDouble' });
}

export function watchPointer(): void {
  listen('pointerdown', onPress);
  listen('pointerup', onRelease);
  listen('dblclick', (_event, element) => onDoubleClick(element));
  listen('dragstart', () => {
    if (pressed) pressed.isNativeDrag = true;
  });
  listen('drop', (_event, under) => {
    if (pressed) void report({ kind: 'wasDrag', to: dropTarget(under) });
    pressed = undefined;
  });
  listen('dragend', () => {
    if (pressed) void report({ kind: 'wasNothing' });
    pressed = undefined;
  });
}
