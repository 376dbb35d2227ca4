// The recorder's bar. The app hears none of its events, so that a menu stays open while the bar is
// used.
import type { BarState, Picking, Report } from '../protocol.js';
import { elementOf, report, shared } from './link.js';

const STYLES = `
  :host { all: initial !important; position: fixed !important; inset: auto auto 12px 50% !important;
    translate: -50% !important; pointer-events: auto !important }
  :host([data-top]) { inset: 12px auto auto 50% !important }
  section { display: grid; gap: 6px; box-sizing: border-box; width: min(620px, 100vw - 16px); padding: 8px 10px;
    border: 1px solid #4a5168; border-radius: 12px; background: #191d28; color: #e9ebf2;
    box-shadow: 0 6px 24px rgb(0 0 0 / 35%); font: 13px / 1.4 system-ui, sans-serif; direction: ltr }
  div { display: flex; flex-wrap: wrap; align-items: center; gap: 6px }
  [hidden] { display: none }
  b { margin-right: auto; font-weight: 600 }
  b::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 7px; border-radius: 50%; background: #ff5a67 }
  p { margin: 0; overflow: hidden; color: #b4bbcc; font: 12px / 1.4 ui-monospace, Menlo, Consolas, monospace;
    text-overflow: ellipsis; white-space: nowrap }
  button, input { padding: 4px 10px; border: 1px solid #4a5168; border-radius: 7px; background: #262c3d; color: inherit; font: inherit }
  input { flex: 1; min-width: 120px }
  button { cursor: pointer }
  button:hover { background: #343c54 }
  button:disabled { opacity: 0.45; cursor: default }
  button[aria-pressed=true], button.main { border-color: #9caaff; background: #3b4fd8 }`;

const HINTS: Record<Picking, string> = {
  assert: 'to check',
  ask: 'to ask about',
  mask: 'to hide from pictures',
};
const USUAL_QUESTION = 'Does this look right?';
const KEPT_FROM_APP =
  `pointerdown pointerup pointerover pointerout pointermove mousedown mouseup mouseover mouseout mousemove
  click dblclick contextmenu keydown keyup keypress beforeinput input change paste focus blur focusin focusout`.split(
    /\s+/,
  );
const STAY_ON_TOP_MS = 200;

const make = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  fields: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Node[]
) => {
  const element = Object.assign(document.createElement(tag as string), fields as object);
  element.append(...children);
  return element as HTMLElementTagNameMap[Tag];
};

export class Bar {
  private readonly host = Object.assign(document.createElement('cabinet-verify-bar'), {
    popover: 'manual',
  });
  private readonly deeds = new Map<Element, () => unknown>();
  private readonly count = make('b', {});
  private readonly line = make('p', { role: 'status' });
  private readonly question = make('input', { placeholder: USUAL_QUESTION, ariaLabel: 'Question' });
  private readonly pickers = {
    assert: this.picker('assert', 'Assert', 'Check an element automatically'),
    ask: this.picker('ask', 'Ask about…', 'Ask a judge about one element'),
    mask: this.picker('mask', 'Mask', 'Hide an element that changes by itself'),
  };
  private readonly undo = this.button('Undo', 'Remove the last step. The app stays as it is', {
    kind: 'undo',
  });
  private readonly tools = make(
    'div',
    {},
    this.count,
    this.pickers.assert,
    this.button('Ask', 'Ask a judge about this screen', { kind: 'askAboutScreen' }),
    this.pickers.ask,
    this.pickers.mask,
    this.undo,
    Object.assign(this.button('Finish', 'Save the flow, and replay it', { kind: 'finish' }), {
      className: 'main',
    }),
    Object.assign(
      this.button('↕', 'Move this bar', () => this.host.toggleAttribute('data-top')),
      { ariaLabel: 'Move this bar' },
    ),
  );
  private readonly asking = make(
    'div',
    { hidden: true },
    this.question,
    Object.assign(
      this.button('Add question', '', () => this.ask()),
      { className: 'main' },
    ),
    this.button('Cancel', '', { kind: 'cancel' }),
  );
  private focusBefore: Element | null = null;

  constructor() {
    const root = this.host.attachShadow({ mode: 'open' });
    // A strict Content Security Policy allows this kind of style sheet.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(make('section', { ariaLabel: 'Recorder' }, this.tools, this.asking, this.line));
    for (const type of KEPT_FROM_APP)
      addEventListener(type, (event) => this.intercept(event), true);
    setInterval(() => this.place(), STAY_ON_TOP_MS);
  }

  show({ count, line, picking, asking }: BarState): void {
    this.count.textContent = `${count} ${count === 1 ? 'step' : 'steps'}`;
    if (picking)
      this.line.textContent = `Click the element ${HINTS[picking]}. ↑ takes the one around it, Esc cancels.`;
    else
      this.line.textContent = asking
        ? `What should the judge look for in ${asking.selector ?? 'this screen'}?`
        : line;
    for (const [name, button] of Object.entries(this.pickers))
      button.ariaPressed = String(name === picking);
    this.undo.disabled = count === 0;
    const wasAsking = !this.asking.hidden;
    [this.tools.hidden, this.asking.hidden] = [Boolean(asking), !asking];
    this.place();
    if (asking && !wasAsking) {
      this.focusBefore = document.activeElement;
      this.question.value = '';
      this.question.focus();
    } else if (!asking && wasAsking)
      (this.focusBefore as HTMLElement | null)?.focus({ preventScroll: true });
  }

  /** All that is outside a modal dialog is inert, so the bar moves into it. */
  private place(): void {
    const { host } = this;
    if (!shared.state?.isOn) {
      host.remove();
      return;
    }
    const parent =
      [...document.querySelectorAll('dialog:modal')].at(-1) ?? document.documentElement;
    if (parent && host.parentNode !== parent) parent.append(host);
    if (host.isConnected && !host.matches(':popover-open')) host.showPopover();
  }

  private button(text: string, title: string, deed: Report | (() => unknown)): HTMLButtonElement {
    const button = make('button', { type: 'button', textContent: text, title });
    this.deeds.set(button, typeof deed === 'function' ? deed : () => report(deed));
    return button;
  }

  private picker(picking: Picking, text: string, title: string): HTMLButtonElement {
    return this.button(text, title, () =>
      report(shared.state?.picking === picking ? { kind: 'cancel' } : { kind: 'pick', picking }),
    );
  }

  private ask(): void {
    void report({
      kind: 'ask',
      question: this.question.value.trim() || USUAL_QUESTION,
      selector: shared.state?.asking?.selector,
    });
  }

  private intercept(event: Event): void {
    const isFocusComing = event instanceof FocusEvent && event.relatedTarget === this.host;
    if (!isFocusComing && !event.composedPath().includes(this.host)) return;
    event.stopImmediatePropagation();
    const element = elementOf(event);
    // The focus stays in the app.
    if (event.type === 'mousedown' && element !== this.question) event.preventDefault();
    if (event.type === 'click' && element) this.deeds.get(element)?.();
    if (event.type !== 'keydown' || element !== this.question) return;
    const { key, isComposing } = event as KeyboardEvent;
    if (isComposing || (key !== 'Enter' && key !== 'Escape')) return;
    event.preventDefault();
    if (key === 'Enter') this.ask();
    else void report({ kind: 'cancel' });
  }
}
