// What a reviewer has entered and not yet saved: lines, pins and unticks.
import type { Change } from '../../core/change.js';
import { groupId } from '../../core/groups.js';
import type { DraftEdits, Drafts, Item } from '../protocol.js';

/** A note on one change, for the screens in view that it is pinned on. */
export interface PinDraft {
  key: string;
  change: Change;
  screens: Item[];
  text: string;
}

export const placesOf = (items: readonly Item[]) => items.map(({ place }) => place);

export function draftKey(kind: string, items: readonly Item[]): string {
  return `${kind} ${groupId(placesOf(items).map((id) => ({ id })))}`;
}

export function untickedPlaces(drafts: Drafts): Set<string> {
  return new Set(
    Object.values(drafts).flatMap(({ kind, places }) => (kind === 'untick' ? places : [])),
  );
}

export function pinsOn(drafts: Drafts, items: readonly Item[]): PinDraft[] {
  return Object.entries(drafts).flatMap(([key, draft]) => {
    if (draft.kind !== 'pin') return [];
    const changeIn = ({ changes }: Item) => changes?.find(({ id }) => id === draft.changeId);
    const screens = items.filter((item) => draft.places.includes(item.place) && changeIn(item));
    const change = screens[0] && changeIn(screens[0]);
    return change ? { key, change, screens, text: draft.text } : [];
  });
}

/** The places that have a pin which is not saved. */
export function pinnedPlaces(drafts: Drafts, items: readonly Item[]): Set<string> {
  const pins = pinsOn(drafts, items).filter(({ text }) => text.trim());
  return new Set(placesOf(pins.flatMap(({ screens }) => screens)));
}

/** An answer uses up the pins and unticks of its screens. The other screens keep theirs. */
export function draftsSpentBy(drafts: Drafts, answered: readonly Item[]): DraftEdits {
  const gone = new Set(placesOf(answered));
  return Object.fromEntries(
    Object.entries(drafts).flatMap(([key, draft]) => {
      const places = draft.places.filter((place) => !gone.has(place));
      if (draft.kind === 'line' || places.length === draft.places.length) return [];
      return [[key, places.length > 0 ? { ...draft, places } : null]];
    }),
  );
}
