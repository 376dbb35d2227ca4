import { groupBy } from '../../core/collections.js';
import { type Group, groupQuestions, hasOnlySeenChanges } from '../../core/groups.js';
import type { Item } from '../protocol.js';

/** What the page shows at one time: a question, or a group of them. */
export type Stop = Group<Item>;

/** The questions of each scenario, in the order in which the scenarios first appear. */
export function byScenario(items: readonly Item[]): Item[][] {
  return [
    ...groupBy(items, ({ scenario, kind }) =>
      scenario ? `${scenario.file}\n${scenario.name}` : kind,
    ).values(),
  ];
}

/**
 * Open questions are grouped by their changes, and answered ones stay with those that they were
 * answered with.
 */
function groupsAmong(items: readonly Item[]): Stop[] {
  const open = items.filter((item) => !item.answer && !item.live && item.lateIssues.length === 0);
  const answered = groupBy(
    items.filter((item) => item.answer?.group),
    (item) => item.answer?.group ?? '',
  );
  return [
    ...[...answered].map(([id, members]) => ({ id, members })),
    ...groupQuestions(open),
  ].filter(({ members }) => members.length > 1);
}

const knownStops = new WeakMap<readonly Item[], Stop[]>();

/**
 * The groups, then the questions that stand alone, and last the screens with nothing that is new.
 */
export function stopsOf(items: readonly Item[]): Stop[] {
  const known = knownStops.get(items);
  if (known) return known;
  const groups = groupsAmong(items);
  const grouped = new Set(groups.flatMap(({ members }) => members));
  const isLast = ({ members }: Stop) =>
    members.every((item) => !item.answer && hasOnlySeenChanges(item));
  const stops = [
    ...groups.filter((group) => !isLast(group)),
    ...items.flatMap((item) => (grouped.has(item) ? [] : { id: item.id, members: [item] })),
    ...groups.filter(isLast),
  ];
  knownStops.set(items, stops);
  return stops;
}

function placeOf(stops: readonly Stop[], item: Item | undefined): number {
  return stops.findIndex(({ members }) => members.some(({ id }) => id === item?.id));
}

export function stopOf(items: readonly Item[], item: Item | undefined): Stop | undefined {
  return stopsOf(items)[placeOf(stopsOf(items), item)];
}

/**
 * A run's waiting question first; else the next open one after `from`, going round. A group's first
 * stands for it.
 */
export function nextOpen(items: readonly Item[], from?: Item): Item | undefined {
  const stops = stopsOf(items);
  const at = placeOf(stops, from);
  const open = [...stops.slice(at + 1), ...stops.slice(0, at + 1)].flatMap(
    ({ members: [first] }) => (first && !first.answer ? first : []),
  );
  return open.find((item) => item.live) ?? open[0];
}

export function neighbour(
  items: readonly Item[],
  from: Item | undefined,
  step: 1 | -1,
): Item | undefined {
  const stops = stopsOf(items);
  const at = placeOf(stops, from);
  return (at < 0 ? stops.at(step > 0 ? 0 : -1) : stops[at + step])?.members[0];
}
