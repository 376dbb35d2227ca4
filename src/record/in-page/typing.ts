// What is typed into a field. A plain `fill` sets the value and presses no key, so it does only for
// a field whose page takes no notice of keys. Any other gets its keys one by one.
import { labelsOf } from '../../browser/naming/in-page/matching.js';
import type { OnElement } from '../protocol.js';
import { listen, on, report } from './link.js';
import { Sight } from './sight.js';
import { isTyped, isValueField } from './subject.js';

const LOOK_EVERY_MS = 150;
/** Suggestions may wait for a pause in the typing, and then for a server. */
const REACTS_WITHIN_MS = 5000;
/** The keys that these take depend on the locale, so they are always given their value. */
const HAS_OWN_FORMAT =
  '[type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=range], [type=color]';

type Field = HTMLInputElement | HTMLTextAreaElement;

const passwordFields = new WeakSet<Element>();
const hearsKeys = new WeakSet<EventTarget>();

/** A field stays one after a "show password" button has changed its type. */
export function isPassword(field: Element): boolean {
  const names = [
    ...['type', 'autocomplete', 'name', 'id'].map((name) => field.getAttribute(name)),
    ...labelsOf(field),
  ];
  if (/passw|passphrase/i.test(names.join())) passwordFields.add(field);
  return passwordFields.has(field);
}

/** All that it holds is selected, or is a mask's own marks, such as `(___)`. */
function isAsGoodAsEmpty({ value, selectionStart, selectionEnd }: Field): boolean {
  const kept =
    value.slice(0, selectionStart ?? value.length) + value.slice(selectionEnd ?? value.length);
  return !/[\p{L}\p{N}]/u.test(kept);
}

function after(keys: string | undefined, key: string | undefined): string | undefined {
  if (keys === undefined || key === undefined) return undefined;
  return key === 'Backspace' ? [...keys].slice(0, -1).join('') : keys + key;
}

/** One visit to a field. */
class Typing {
  /** As it was named when typing began: an error beside it, or its own value, may change its name. */
  private named: OnElement | undefined;
  /** The value as the browser itself last left it. */
  private known: string;
  /** The keys that were typed, for as long as they alone made the value. */
  private keys: string | undefined;
  private caret: number | null = null;
  private isScripted = false;
  private keyByKey = false;
  /** The edit that the page's handlers are at, and the field as it was before it. */
  private edit: { key?: string; value: string; caret: number | null } | undefined;
  private lookUntil = 0;
  before: Sight | undefined;

  constructor(readonly field: Field) {
    this.known = field.value;
  }

  /** `key` is a character or Backspace. Any other edit has none. */
  beginEdit(key?: string): void {
    const { field } = this;
    const goesOn = this.caret === field.selectionStart && this.caret === field.selectionEnd;
    this.keys = (goesOn ? this.keys : undefined) ?? (isAsGoodAsEmpty(field) ? '' : undefined);
    this.known = field.value;
    this.edit = { key, value: field.value, caret: field.selectionStart };
    if (key === undefined || field.matches(HAS_OWN_FORMAT)) return;
    this.before ??= new Sight();
    this.lookUntil = performance.now() + REACTS_WITHIN_MS;
    this.keyByKey ||= hearsKeys.has(field) || Boolean(field.onkeyup ?? field.onkeypress);
  }

  /** Call it once the page's handlers have run. */
  endEdit(): void {
    const { edit, field } = this;
    if (!edit) return;
    this.edit = undefined;
    this.caret = field.selectionStart;
    // A key that the field turned away must not be the one that Backspace takes back.
    if (field.value !== edit.value || this.caret !== edit.caret)
      this.keys = after(this.keys, edit.key);
    if (this.field.value === this.known && !this.isScripted) return;
    this.isScripted = true;
    this.keyByKey = !this.field.matches(HAS_OWN_FORMAT);
    this.tell();
  }

  tell(): void {
    const { field, keyByKey } = this;
    this.named ??= on(field);
    this.known = field.value;
    const value = (this.isScripted && keyByKey ? this.keys : undefined) ?? field.value;
    void report({ kind: 'fill', value, keyByKey, isPassword: isPassword(field), ...this.named });
  }

  lookForReaction(): void {
    const { named, before } = this;
    if (this.keyByKey || !named || performance.now() > this.lookUntil || !before?.hasChanged())
      return;
    this.keyByKey = true;
    void report({ kind: 'neededKeys', element: named.element });
  }

  /** What the page does from here on is no reaction to the typing. */
  stopLooking(): void {
    this.endEdit();
    this.lookForReaction();
    this.lookUntil = 0;
  }
}

let typing: Typing | undefined;

function typingIn(field: Field): Typing {
  if (typing?.field !== field) typing = new Typing(field);
  return typing;
}

function onKey(event: KeyboardEvent, field: Element): void {
  typing?.endEdit();
  if (!isValueField(field) || event.isComposing) return;
  const { key, ctrlKey, altKey, metaKey } = event;
  const isOneKey = isTyped(event) || (key === 'Backspace' && !ctrlKey && !altKey && !metaKey);
  if (isOneKey || /^(Backspace|Delete)$/.test(key))
    typingIn(field).beginEdit(isOneKey ? key : undefined);
  if (!/^(Enter|Tab|Escape|ArrowDown|ArrowUp)$/.test(key) || !typing) return;
  typing.stopLooking();
  // A key that picks a suggestion does nothing until the suggestions have come.
  const entry = /^(Enter|Arrow)/.test(key) && typing.before?.suggestionFor(field);
  if (entry) void report({ kind: 'waitFor', ...on(entry) });
  typing.before = undefined;
}

export function watchTyping(): void {
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target, args) {
      if (target instanceof Element && /^key(up|press)$/.test(args[0])) hearsKeys.add(target);
      return Reflect.apply(add, target, args);
    },
  });
  listen('focusin', (_event, field) => {
    isPassword(field);
    // A code field hands the focus on from its key handler, before the key is up.
    const left = typing;
    typing = undefined;
    queueMicrotask(() => left?.stopLooking());
  });
  listen('keydown', onKey);
  listen('keyup', () => {
    const current = typing;
    setTimeout(() => current?.endEdit());
  });
  for (const type of ['paste', 'cut'] as const)
    listen(type, (_event, field) => isValueField(field) && typingIn(field).beginEdit());
  listen('pointerdown', () => typing?.stopLooking());
  listen('input', (_event, field) => isValueField(field) && typingIn(field).tell());
  setInterval(() => typing?.lookForReaction(), LOOK_EVERY_MS);
}
