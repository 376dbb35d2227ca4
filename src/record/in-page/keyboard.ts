// Keys, and what is typed into an editor.
import { isVisible } from '../../browser/capture/in-page/dom.js';
import { allIn, tidy } from '../../browser/naming/in-page/matching.js';
import { plainTargetOf } from '../../browser/naming/in-page/target-of.js';
import { idOf, listen, on, report } from './link.js';
import { isKeyTaker, isMac, isTyped, isValueField } from './subject.js';

const ONLY_MODIFIES =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified)$/;
/** In a field these only edit the value, and the step gives the whole value. */
const EDITS =
  /^((ControlOrMeta|Alt|Shift)\+)*(Backspace|Delete|Home|End|ArrowLeft|ArrowRight|Insert)$|^ControlOrMeta\+(Shift\+)?[acvxyz]$/;
const BROWSERS_OWN =
  /^(F5|F11|F12|Alt\+Arrow(Left|Right)|ControlOrMeta\+(Shift\+)?([lrtw\d=-]|Tab))$/;
const CLICKED_BY_KEY =
  'button, summary, a[href], input:is([type=submit], [type=button], [type=reset])';

/**
 * As Playwright spells it. The main modifier is written so that the flow also runs on another
 * system.
 */
function keyOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const [main, other] = isMac ? [metaKey, ctrlKey && 'Control'] : [ctrlKey, metaKey && 'Meta'];
  const held = [main && 'ControlOrMeta', other, altKey && 'Alt'].filter(Boolean);
  const letter = held.length > 0 ? /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() : undefined;
  const name =
    key === ' ' ? 'Space' : /^[a-z]$/i.test(key) && letter ? key.toLowerCase() : (letter ?? key);
  return [...held, shiftKey && (name.length > 1 || letter) && 'Shift', name]
    .filter(Boolean)
    .join('+');
}

function type(editor: Element, text: string): void {
  const wasEmpty = (editor as HTMLElement).isContentEditable && !tidy(editor.textContent);
  if (text) void report({ kind: 'type', text, wasEmpty, ...on(editor, { byText: false }) });
}

/** The last control that has a plain name. Once it shows, the page is likely to take keys. */
function signOfReadiness(): Element {
  const controls = allIn(document).filter(
    (element) => element.matches('button, a[href], h1') && isVisible(element),
  );
  return controls.slice(-10).findLast((element) => plainTargetOf(element)) ?? document.body;
}

function onKey(event: KeyboardEvent, element: Element): void {
  const key = keyOf(event);
  if (ONLY_MODIFIES.test(event.key) || event.isComposing || BROWSERS_OWN.test(key)) return;
  const isField = isValueField(element);
  if (isKeyTaker(element) && isTyped(event)) type(element, event.key);
  if (isKeyTaker(element) && (isTyped(event) || key === 'ControlOrMeta+v')) return;
  if (isField && (isTyped(event) || EDITS.test(key))) return;
  if (isField && element.matches('textarea') && /^(Shift\+)?(Enter|Arrow.*)$/.test(key)) return;
  // The change that these make is recorded.
  if (
    element.matches(
      'select, [type=checkbox], [type=radio], [type=number], [type=range], [type=date], [type=time]',
    ) &&
    /^(Space|Arrow.*|.)$/.test(key)
  )
    return;
  if (element.matches('select') && key === 'Enter') return;
  if (
    element.matches(CLICKED_BY_KEY) &&
    (key === 'Enter' || (key === 'Space' && !element.matches('a')))
  )
    return void report({ kind: 'click', ...on(element) });
  if (element === document.body || element === document.documentElement)
    return void report({
      kind: 'press',
      key,
      focus: 'none',
      ...on(signOfReadiness()),
      element: idOf(element),
    });
  void report({
    kind: 'press',
    key,
    focus: isField ? 'field' : 'control',
    ...on(element, { byText: element.childElementCount < 4 && !isKeyTaker(element) }),
  });
}

export function watchKeyboard(): void {
  listen('keydown', onKey);
  listen('paste', ({ clipboardData }, element) => {
    const editor = element.closest('[contenteditable]') ?? element;
    if (isKeyTaker(editor)) type(editor, clipboardData?.getData('text/plain') ?? '');
  });
  listen('compositionend', ({ data }, element) => isKeyTaker(element) && type(element, data));
}
