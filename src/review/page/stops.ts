// The order in which the page shows its questions.
import { groupBy } from '../../core/collections.js';
import { type Group, groupOf, groupQuestions } from '../../core/groups.js';
import type { Drafts, GivenVerdict, Item } from '../protocol.js';
import { untickedPlaces } from './drafts.js';

/** What the page shows at one time: a question, or a group of them. */
export interface Stop extends Group<Item> {
  /** The key of the line that was typed for it, if any. */
  lineKey?: string;
}

export const isIssue = ({ choice }: { choice: string }) => choice === 'I';
export const isPass = ({ choice }: { choice: string }) => choice === 'P' || choice === 'N';

export function ownVerdict({ verdicts }: Item): GivenVerdict | undefined {
  return verdicts.findLast(({ isOwn }) => isOwn);
}

/** The one that decides an answered question. */
export function decidingVerdict({ isOpen, verdicts }: Item): GivenVerdict | undefined {
  return isOpen ? undefined : (verdicts.findLast(isIssue) ?? verdicts.at(-1));
}

export const isOpenStop = ({ members }: Stop) => members.some(({ isOpen }) => isOpen);

/** Questions stay with those that got the same answer, in the order in which they got it. */
function answeredStops(items: readonly Item[]): Stop[] {
  const orderOf = (item: Item) => (ownVerdict(item) ?? decidingVerdict(item))?.order ?? 0;
  const sorted = items.toSorted((a, b) => orderOf(a) - orderOf(b));
  const together = groupBy(sorted, (item) => {
    const { group, choice } = decidingVerdict(item) ?? {};
    return group ? `${group} ${choice}` : item.id;
  });
  return [...together.values()].map((members) => ({
    id: decidingVerdict(members[0] as Item)?.group ?? groupOf(members).id,
    members,
  }));
}

function openStops(items: readonly Item[], unticked: ReadonlySet<string>): Stop[] {
  const marked = items.map((item) => ({
    ...item,
    item,
    standsAlone:
      item.live || unticked.has(item.place) || [...item.earlier, ...item.verdicts].some(isIssue),
  }));
  return groupQuestions(marked).map((group) => ({
    ...group,
    members: group.members.map(({ item }) => item),
  }));
}

/**
 * A typed line keeps its questions together, and apart from all others. Otherwise a regrouping
 * would hand it to screens that it is not about.
 */
function withLinesHeld(stops: readonly Stop[], drafts: Drafts): Stop[] {
  const unticked = untickedPlaces(drafts);
  const free = new Map(stops.flatMap(({ members }) => members.map((one) => [one.place, one])));
  const heldBy = new Map<Item, Stop>();
  const lines = Object.entries(drafts)
    .filter(([, { kind }]) => kind === 'line')
    .sort(([, a], [, b]) => a.places.length - b.places.length);
  for (const [lineKey, { places }] of lines) {
    const listed = places.flatMap((place) => free.get(place) ?? []);
    const ticked = listed.filter(({ place }) => !unticked.has(place));
    const open = ticked.filter(({ isOpen }) => isOpen);
    const members = [open, ticked, listed.slice(0, 1)].find(({ length }) => length > 0) ?? [];
    const held = { ...groupOf(members), lineKey };
    for (const member of members) {
      free.delete(member.place);
      heldBy.set(member, held);
    }
  }
  const split = stops.flatMap((stop): Stop[] => {
    const held = [...new Set(stop.members.flatMap((member) => heldBy.get(member) ?? []))];
    const rest = stop.members.filter((member) => !heldBy.has(member));
    if (held.length === 0) return [stop];
    for (const one of held) one.isGallery ??= stop.isGallery;
    return rest.length > 0 ? [...held, { ...stop, ...groupOf(rest) }] : held;
  });
  return [...new Set(split)];
}

/** The answered questions, then the open ones in the order of `pending`. */
export function stopsOf(items: readonly Item[], drafts: Drafts): Stop[] {
  const answered = answeredStops(items.filter(({ isOpen }) => !isOpen));
  const open = items.filter(({ isOpen }) => isOpen);
  return withLinesHeld([...answered, ...openStops(open, untickedPlaces(drafts))], drafts);
}

export function indexOfStop(stops: readonly Stop[], id: string | undefined): number {
  return stops.findIndex(({ members }) => members.some((member) => member.id === id));
}

/** A run's waiting question first. Questions that the judge has walked past come last. */
export function nextOpen(
  stops: readonly Stop[],
  walkedPast: ReadonlySet<string> = new Set(),
): Stop | undefined {
  const open = stops.filter(isOpenStop);
  return (
    open.find(({ members }) => members.some(({ live }) => live)) ??
    open.find(({ members }) => members.some(({ id }) => !walkedPast.has(id))) ??
    open[0]
  );
}
