// The parts of the page's state that are about groups and pins.
import { withSeenMarked } from '../../core/groups.js';
import type { Item, PinnedNotes } from '../protocol.js';
import { type Choice, findItem, othersIssues, type ReviewState } from './review-state.js';

/**
 * The members of the group in view, those that are left out too. With no group, the question in
 * view.
 */
export function shownItems({ items, group, current }: ReviewState): Item[] {
  if (!group) return current ? [current] : [];
  return items.filter(({ id }) => group.memberIds.has(id));
}

/** The others that an answer to `item` is for. A member that has a verdict of its own keeps it. */
export function fellowsOf(state: ReviewState, item: Item): Item[] {
  const { group } = state;
  if (!group?.memberIds.has(item.id)) return [];
  const hasBeenShownIssue = othersIssues(state, item).length > 0;
  return shownItems(state).filter(
    (member) =>
      member.id !== item.id &&
      !group.leftOut.includes(member.id) &&
      (!member.answer || member.answer.group === group.id) &&
      (hasBeenShownIssue || othersIssues(state, member).length === 0),
  );
}

/**
 * Leaves a member out of the group's answer, or takes it back in. The screen in view is always one
 * that is in.
 */
export function withMemberToggled(state: ReviewState, id: string): ReviewState {
  const { group, current, drafts, pinDrafts } = state;
  if (!group || !current) return state;
  const isOut = group.leftOut.includes(id);
  const leftOut = isOut ? group.leftOut.filter((other) => other !== id) : [...group.leftOut, id];
  const lead = id === current.id ? fellowsOf(state, current)[0] : current;
  if (!lead) return state;
  const handedOn = <T>({ [current.id]: draft, ...others }: Record<string, T>) =>
    draft === undefined ? others : { ...others, [lead.id]: draft };
  return {
    ...state,
    group: { ...group, leftOut },
    current: lead,
    drafts: handedOn(drafts),
    pinDrafts: handedOn(pinDrafts),
  };
}

export function pinsOn(state: ReviewState, item: Item): PinnedNotes {
  const saved = [item, ...fellowsOf(state, item)].map(({ answer }) => answer?.pins);
  return state.pinDrafts[item.id] ?? Object.assign({}, ...saved);
}

/**
 * The pins that go with a choice. An I's pins tell of defects, so they never become those of
 * another verdict.
 */
export function pinsFor(state: ReviewState, item: Item, choice: Choice): PinnedNotes {
  if (item.answer?.choice === 'I' && choice.value !== 'I' && !state.pinDrafts[item.id]) return {};
  return Object.fromEntries(Object.entries(pinsOn(state, item)).filter(([, note]) => note.trim()));
}

/**
 * Shows an answer as given. The next screen must already know that a pass has covered these
 * changes.
 */
export function withAnswer(
  state: ReviewState,
  answered: readonly Item[],
  answer: Item['answer'],
): ReviewState {
  const ids = new Set(answered.map(({ id }) => id));
  const passed = /^[PN]$/.test(answer?.choice ?? '')
    ? answered.flatMap(({ changes = [] }) => changes)
    : [];
  const seenBefore = state.items.flatMap(({ changes = [] }) => changes.filter(({ seen }) => seen));
  const seen = new Set([...passed, ...seenBefore].map(({ id }) => id));
  const update = (item: Item) => {
    if (ids.has(item.id)) return { ...item, answer, isEarlier: undefined };
    return item.changes && !item.answer ? withSeenMarked(item, seen) : item;
  };
  const next = { ...state, items: state.items.map(update) };
  return {
    ...next,
    current: state.current && (findItem(next, state.current.id) ?? update(state.current)),
  };
}
