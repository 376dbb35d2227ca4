import type { Item, PinnedNotes, State } from '../protocol.js';
import { byScenario, nextOpen, stopOf } from './question-order.js';

export type Choice = Item['choices'][number];
type Tone = 'quiet' | 'open';

/** All that the page shows. It is never changed in place. */
export interface ReviewState extends Pick<State, 'project' | 'reviewer' | 'running'> {
  /** Undefined until the server has first answered. */
  online?: boolean;
  /** In the order shown. */
  items: Item[];
  /**
   * The question in view. It stays when it leaves `items`, so that a key meant for it cannot land
   * on another.
   */
  current?: Item;
  /**
   * The group that `current` stands for. It is fixed when it comes into view, so that nothing joins
   * it unseen.
   */
  group?: { id: string; memberIds: ReadonlySet<string>; leftOut: string[] };
  /** Counts each time that a question is brought into view. */
  visit: number;
  /** Notes that were typed and not yet saved, by question. */
  drafts: Record<string, string>;
  pinDrafts: Record<string, PinnedNotes>;
  /** The questions answered here, in order. */
  trail: string[];
  /** The ids of the verdicts that this tab gave. */
  ownVerdicts: string[];
  /** A choice whose note is being typed. Enter gives it. */
  awaitingNote?: Choice;
  /** A choice that a key has picked, and that waits for Enter. */
  picked?: Choice;
  status: { text: string; tone: Tone };
  /** Stays until the question that it is about is answered. */
  problem?: { text: string; id: string };
}

export const INITIAL_STATE: ReviewState = {
  project: '',
  reviewer: null,
  running: false,
  items: [],
  visit: 0,
  drafts: {},
  pinDrafts: {},
  trail: [],
  ownVerdicts: [],
  status: { text: '', tone: 'quiet' },
};

export function findItem({ items }: ReviewState, id: string | undefined): Item | undefined {
  return items.find((item) => item.id === id);
}

export function noteOn({ drafts }: ReviewState, item: Item): string {
  return drafts[item.id] ?? item.answer?.notes ?? '';
}

/**
 * The note that goes with a choice. An I's note tells of a defect, so it never becomes that of
 * another verdict.
 */
export function noteFor(state: ReviewState, item: Item, choice: Choice): string {
  const note = noteOn(state, item).trim();
  return item.answer?.choice === 'I' && choice.value !== 'I' && note === item.answer.notes
    ? ''
    : note;
}

/** The I verdicts on a question that were given anywhere but in this tab. */
export function othersIssues({ ownVerdicts }: ReviewState, item: Item): Item['lateIssues'] {
  return item.lateIssues.filter(({ id }) => !ownVerdicts.includes(id));
}

export function withDraft(state: ReviewState, id: string, text: string): ReviewState {
  return { ...state, drafts: { ...state.drafts, [id]: text } };
}

/** A picked choice lasts only as long as the message that names it. */
export function saying(state: ReviewState, text: string, tone: Tone = 'quiet'): ReviewState {
  return { ...state, status: { text, tone }, picked: undefined };
}

/** A question that is in a group brings its group into view, unless it is wanted `alone`. */
export function showing(
  state: ReviewState,
  item: Item | undefined,
  { alone = false } = {},
): ReviewState {
  const { id = '', members = [] } = (!alone && stopOf(state.items, item)) || {};
  const group =
    members.length > 1
      ? { id, memberIds: new Set(members.map((member) => member.id)), leftOut: [] }
      : undefined;
  return {
    ...state,
    group,
    current: item,
    visit: state.visit + 1,
    awaitingNote: undefined,
    picked: undefined,
  };
}

export function withItem(state: ReviewState, id: string, fields: Partial<Item>): ReviewState {
  const update = (item: Item) => (item.id === id ? { ...item, ...fields } : item);
  return {
    ...state,
    items: state.items.map(update),
    current: state.current && update(state.current),
  };
}

/** Takes in the server's state. The question in view never changes by itself. */
export function withServerState(before: ReviewState, server: State): ReviewState {
  const { project, reviewer, running } = server;
  const state = {
    ...before,
    project,
    reviewer,
    running,
    online: true,
    items: byScenario(server.items).flat(),
  };
  // After a reload, Backspace still leads to the earlier answers.
  if (before.online === undefined)
    state.trail = state.items.flatMap((item) => (item.answer ? item.id : []));
  if (!before.current) return showing(state, nextOpen(state.items));
  const listed = findItem(state, before.current.id);
  state.current = listed ?? before.current;
  if (!listed && findItem(before, before.current.id))
    return saying(
      state,
      'This question is no longer open: it was answered elsewhere, or its run has moved on.',
      'open',
    );
  if (
    listed?.answer &&
    listed.latest !== before.current.latest &&
    !before.ownVerdicts.includes(listed.latest)
  )
    return saying(
      state,
      `This question has just been answered elsewhere, with ${listed.answer.choice}.`,
      'open',
    );
  const isNewAndWaiting = (item: Item) => item.live && !item.answer && !findItem(before, item.id);
  return state.items.some(isNewAndWaiting)
    ? saying(state, 'A run is waiting for an answer. Its question comes next.', 'open')
    : state;
}
