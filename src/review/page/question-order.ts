import type { Item } from '../protocol.js';

/** The questions of each scenario, in the order in which the scenarios first appear. */
export function byScenario(items: readonly Item[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = item.scenario ? `${item.scenario.file}\n${item.scenario.name}` : item.kind;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return [...groups.values()];
}

/** A run's waiting question first; else the next open one after `from`, going round. */
export function nextOpen(items: readonly Item[], from?: Item): Item | undefined {
  const at = items.findIndex((item) => item.id === from?.id);
  const open = [...items.slice(at + 1), ...items.slice(0, at + 1)].filter((item) => !item.answer);
  return open.find((item) => item.live) ?? open[0];
}

export function neighbour(items: readonly Item[], from: Item | undefined, step: 1 | -1): Item | undefined {
  const at = items.findIndex((item) => item.id === from?.id);
  return at < 0 ? items.at(step > 0 ? 0 : -1) : items[at + step];
}
