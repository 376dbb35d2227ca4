import type { Item } from '../protocol.js';
import { button, byId, capitalised, element, fill, toneOf } from './dom.js';

function groupsOf(items: readonly Item[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = item.scenario ? `${item.scenario.file}\n${item.scenario.name}` : item.kind;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return [...groups.values()];
}

/** The list of questions, by scenario. */
export class Queue {
  /** In the order shown. */
  items: Item[] = [];
  private buttons = new Map<string, HTMLElement>();
  private selected: HTMLElement | undefined;

  constructor(private readonly onPick: (id: string) => void) {}

  find(id: string | undefined): Item | undefined {
    return this.items.find((item) => item.id === id);
  }

  /** A run's waiting question first; else the next open one after `from`, going round. */
  nextOpen(from?: Item): Item | undefined {
    const at = this.items.findIndex((item) => item.id === from?.id);
    const open = [...this.items.slice(at + 1), ...this.items.slice(0, at + 1)].filter((item) => !item.answer);
    return open.find((item) => item.live) ?? open[0];
  }

  neighbour(from: Item | undefined, step: 1 | -1): Item | undefined {
    const at = this.items.findIndex((item) => item.id === from?.id);
    return at < 0 ? this.items.at(step > 0 ? 0 : -1) : this.items[at + step];
  }

  set(items: readonly Item[]): void {
    const groups = groupsOf(items);
    const sorted = groups.flat();
    const before = this.items;
    this.items = sorted;
    const isSameList = sorted.length === before.length && sorted.every((item, at) => item.id === before[at]?.id);
    if (!isSameList) {
      this.buttons = new Map();
      fill(
        byId('questions'),
        groups.map((group) => this.section(group)),
      );
    }
    this.mark(...sorted.filter((item, at) => !isSameList || item.answer?.choice !== before[at]?.answer?.choice));
  }

  /** Shows these items' answers, and the progress. */
  mark(...changed: Item[]): void {
    for (const { id, answer, choices, live } of changed) {
      const mark = this.buttons.get(id)?.firstElementChild;
      const choice = choices.find(({ value }) => value === answer?.choice);
      if (!mark) continue;
      mark.className = `mark ${choice ? toneOf(choice.value) : live ? 'live' : ''}`;
      mark.textContent = choice?.key ?? '';
      mark.setAttribute('aria-label', choice ? `Answered ${choice.label}:` : live ? 'A run is waiting:' : 'Open:');
    }
    const answered = this.items.filter((item) => item.answer).length;
    byId('progress-text').textContent = `${answered} of ${this.items.length} answered`;
    Object.assign(byId('progress'), { max: this.items.length || 1, value: answered });
  }

  /** Only one entry is a tab stop; the arrow keys reach the rest. */
  select(item: Item | undefined): void {
    const hadFocus = byId('questions').contains(document.activeElement);
    this.selected?.removeAttribute('aria-current');
    this.selected?.setAttribute('tabindex', '-1');
    this.selected = this.buttons.get((item ?? this.items[0])?.id ?? '');
    this.selected?.setAttribute('tabindex', '0');
    if (!item) return;
    this.selected?.setAttribute('aria-current', 'true');
    this.selected?.scrollIntoView({ block: 'nearest' });
    if (hadFocus) this.selected?.focus();
  }

  private section(group: Item[]): HTMLElement {
    const entries = group.map(({ id, checkId, text }) => {
      const label = element('span', { class: 'text' }, element('b', {}, checkId), ` ${text}`);
      const entry = button({ tabindex: '-1' }, () => this.onPick(id), element('span', { role: 'img' }), label);
      this.buttons.set(id, entry);
      return element('li', {}, entry);
    });
    const { scenario, kind } = group[0] as Item;
    return element(
      'div',
      { class: 'group' },
      element('h2', {}, scenario?.name || capitalised(kind)),
      element('ul', {}, entries),
    );
  }
}
