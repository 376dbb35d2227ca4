import {
  changesOf,
  type Ruling,
  seenAfter,
  seenKeysOf,
  withSeenMarked,
} from '../../core/causes.js';
import type { AnswerPart, Drafts, GivenVerdict, Item, State } from '../protocol.js';
import { pinsOn, untickedPlaces } from './drafts.js';
import { isIssue, isPass, ownVerdict, type Stop } from './stops.js';

export type Choice = Item['choices'][number];

/** The stop in view. Its members are fixed when it appears, so that nothing joins it unseen. */
export interface Visit extends Stop {
  lineKey: string;
  /** Counts up with each visit. */
  number: number;
  /** By question id: its `latest` when it appeared. */
  latest: Record<string, string>;
}

/** All that the page shows. It is never changed in place. */
export interface ReviewState extends Pick<State, 'project' | 'reviewer' | 'running'> {
  /** Undefined until the first state has come. */
  online?: boolean;
  /** With the answers that are still on their way. */
  items: Item[];
  stops: Stop[];
  /** An answer is on its way. */
  isSaving: boolean;
  /** It stays when its questions leave `items`, so that a line meant for it lands on no other. */
  visit?: Visit;
  drafts: Drafts;
  /** How many screens of the visit have a change that has not been in view. */
  unviewed: number;
  /** Counts each time that the page has gone on to such a change. */
  revealed: number;
  /** What the judge has been warned of, so that the same answer now goes through. */
  warnedOf?: string;
  /** Asks for the focus: for the pin with this key, or else for the answer line. */
  focus?: { pin?: string; caret?: 'start' | 'end' | 'all' };
  /** The keys of the cause whose places the judge has asked to see. */
  pointedAt?: string[];
  status: { text: string; tone: 'quiet' | 'open' };
  /** Why answers were refused. Each stays until its question is answered again. */
  problems: { text: string; ids: string[] }[];
}

export function tickedOf({ visit, drafts }: ReviewState): Item[] {
  const { members = [] } = visit ?? {};
  const unticked = untickedPlaces(drafts);
  return members.length > 1 ? members.filter(({ place }) => !unticked.has(place)) : members;
}

export function lineOf({ visit, drafts }: ReviewState): string {
  const draft = visit && drafts[visit.lineKey];
  return draft?.kind === 'line' ? draft.text : '';
}

export function isListed({ items }: ReviewState, { id }: Item): boolean {
  return items.some((item) => item.id === id);
}

function rulingsOn({ changes, verdicts, isEarlier }: Item): (Ruling & { order: number })[] {
  return (isEarlier ? [] : verdicts).flatMap((verdict): (Ruling & { order: number })[] => {
    const { order, pins, isOwn } = verdict;
    if (isIssue(verdict))
      return [{ order, changes, isPass: false, pinned: pins.map(({ changeId }) => changeId) }];
    const counts = isOwn && isPass(verdict) && !verdicts.some(isIssue);
    return counts ? [{ order, changes, isPass: true }] : [];
  });
}

/**
 * Shows answers as given before they are confirmed. The next screen must already know what they
 * have passed.
 */
export function withAnswers(
  items: readonly Item[],
  sending: ReadonlyMap<string, GivenVerdict>,
): Item[] {
  const answered = items.map((item) => {
    const verdict = sending.get(item.id);
    if (!verdict) return item;
    const others = item.verdicts.filter((one) => !one.isOwn && !(isPass(verdict) && isIssue(one)));
    return { ...item, isOpen: false, isEarlier: undefined, verdicts: [...others, verdict] };
  });
  const rulings = answered.flatMap(rulingsOn).sort((a, b) => a.order - b.order);
  const seen = seenAfter(rulings, changesOf(items).flatMap(seenKeysOf));
  return answered.map((item) => (item.isOpen && item.changes ? withSeenMarked(item, seen) : item));
}

/** A judge who gives the same verdict again adds to it, and loses neither note nor pins. */
export function partFor(
  drafts: Drafts,
  visit: Visit,
  item: Item,
  choice: Choice,
  notes: string,
): AnswerPart {
  const own = visit.latest[item.id] === item.latest ? ownVerdict(item) : undefined;
  const kept = own?.choice === choice.value ? own : undefined;
  const pins = Object.fromEntries(kept?.pins.map((pin) => [pin.changeId, pin.note]) ?? []);
  const drafted = pinsOn(drafts, [item]).filter(({ text }) => text.trim());
  for (const { change } of drafted)
    pins[change.id] = drafted
      .flatMap((pin) => (pin.change.id === change.id ? pin.text.trim() : []))
      .join('\n');
  return {
    id: item.id,
    notes: notes || (kept?.notes ?? ''),
    pins,
    seen: visit.latest[item.id] ?? '',
  };
}
