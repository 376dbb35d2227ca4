// Puts together the questions whose screens have the same changes. The review page runs this too,
// so it uses no Node API.

import type { Change } from './change.js';
import { groupBy } from './collections.js';

const MOST_NAMED = 3;

export interface Groupable {
  id: string;
  changes?: Change[];
  /** Its changes are all that sets it apart from a screen that was passed. */
  mayJoinGroup?: boolean;
}

export interface Group<Member> {
  /** That of the question, if there is only one. */
  id: string;
  members: Member[];
}

export function withSeenMarked<Member extends Groupable>(
  member: Member,
  seen: ReadonlySet<string>,
): Member {
  return {
    ...member,
    changes: member.changes?.map((one) => ({ ...one, seen: seen.has(one.id) || undefined })),
  };
}

/** Its screen differs from a passed one only by changes that have been passed elsewhere. */
export function hasOnlySeenChanges({ changes = [], mayJoinGroup }: Groupable): boolean {
  return mayJoinGroup === true && changes.every(({ seen }) => seen);
}

/**
 * It names exactly these questions, so that an answer cannot reach one that joined the group after
 * its judge looked.
 */
export function groupId(members: readonly { id: string }[]): string {
  let hash = 0n;
  for (const letter of members
    .map(({ id }) => id)
    .sort()
    .join())
    hash = (hash * 1_099_511_628_211n + BigInt(letter.charCodeAt(0))) % 281_474_976_710_597n;
  return `g-${hash.toString(16).padStart(12, '0')}`;
}

export const isGroupId = (id: string) => /^g-[\da-f]{12}$/.test(id);

/** Every distinct before and after, those that nobody has passed first. */
export function distinctChanges(members: readonly Groupable[]): Change[] {
  const all = members.flatMap(({ changes = [] }) => changes);
  const byId = new Map(all.toReversed().map((change) => [change.id, change]));
  return [...new Set(all.map(({ id }) => byId.get(id) as Change))].sort(
    (a, b) => Number(!!a.seen) - Number(!!b.seen),
  );
}

export function summarize(changes: readonly Change[]): string {
  const unseen = changes.filter((change) => !change.seen);
  if (unseen.length === 0) return 'Only changes that have been passed already';
  // The text of a change mostly repeats what its pixels show.
  const drawn = unseen.filter((change) => !change.lines);
  const names = [...new Set((drawn.length > 0 ? drawn : unseen).map(({ summary }) => summary))];
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join('; ') + (more > 0 ? `; and ${more} more` : '');
}

/**
 * Each question is in exactly one. The largest come first, and the screens with nothing unseen
 * last.
 */
export function groupQuestions<Member extends Groupable>(
  questions: readonly Member[],
): Group<Member>[] {
  const byKeys = groupBy(questions, ({ id, changes = [], mayJoinGroup }) => {
    const keys = changes.flatMap((change) => (change.seen ? [] : change.keys));
    return mayJoinGroup ? [...new Set(keys)].sort().join() : `alone ${id}`;
  });
  const rank = ([name, members]: [string, Member[]]) => (name === '' ? 0 : members.length);
  return [...byKeys]
    .sort((a, b) => rank(b) - rank(a))
    .map(([, members]) => ({
      id: members.length > 1 ? groupId(members) : (members[0]?.id ?? ''),
      members,
    }));
}
