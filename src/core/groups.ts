// Puts open questions in the order of what is new on them, and together where one answer will do.
// The review page runs this too, so it uses no Node API.

import { changesOf, isNew, unseenKeys } from './causes.js';
import { groupBy } from './collections.js';
import { type Exhibited, fitsCutOuts } from './exhibits.js';
import type { Question } from './question.js';

/** Fewer checks that were never judged than this are asked one by one. */
const FEWEST_FIRST_LOOKS = 8;
/** As many checks as a judge can still tell apart when they answer. */
const FIRST_LOOKS_AT_ONCE = 12;

export interface Groupable
  extends Exhibited,
    Pick<Question, 'id' | 'checkId' | 'scenario' | 'reason'>,
    Partial<Pick<Question, 'kind' | 'findings'>> {
  /** It takes an answer of its own, as when an issue stands on it. */
  standsAlone?: boolean;
}

export interface Group<Member> {
  /** That of the question, if there is only one. */
  id: string;
  members: Member[];
  /** Its screens have no cause that is neither passed nor in an earlier group, or are first looks. */
  isGallery?: true;
}

/** Its screen differs from a passed one only by causes that have been passed elsewhere. */
export function hasOnlySeenChanges({ changes = [], mayJoinGroup }: Exhibited): boolean {
  return mayJoinGroup === true && !changes.some(isNew);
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

export function groupOf<Member extends { id: string }>(members: Member[]): Group<Member> {
  return { id: members.length > 1 ? groupId(members) : (members[0]?.id ?? ''), members };
}

/** The scenario's title, less the variant that it names. */
export function titleWithoutVariant({ name, variant }: NonNullable<Question['scenario']>): string {
  return name.replace(` (variant: ${variant})`, '').replace(`, variant: ${variant})`, ')');
}

/** Equal for the questions that ask one check in different variants. */
export function checkOf({ id, checkId, scenario }: Groupable): string {
  if (!scenario?.variant) return id;
  return JSON.stringify([checkId, scenario.file, scenario.line, titleWithoutVariant(scenario)]);
}

/** A run's workers end in any order. */
function inOrderOfVariants<Member extends Groupable>(variants: readonly Member[]): Member[] {
  return variants.toSorted((a, b) =>
    `${a.scenario?.variant}`.localeCompare(`${b.scenario?.variant}`),
  );
}

export const faultsOf = ({ findings = [] }: Pick<Groupable, 'findings'>) =>
  findings.filter((finding) => finding.kind === 'layout');

/** A screen of a walkthrough that nobody has judged yet. */
function isFirstLook({ kind, reason, views, standsAlone }: Groupable): boolean {
  return kind === 'check' && reason === 'never-judged' && views.length > 0 && !standsAlone;
}

const standsApart = (one: Groupable) => one.standsAlone || faultsOf(one).some(({ isNew }) => isNew);

const mayShare = ({ mayJoinGroup, standsAlone }: Groupable) => mayJoinGroup && !standsAlone;

/**
 * The questions that are never split up: a check's variants, and checks with the same causes that a
 * few cut-outs show. Screens that must be looked at whole are not piled into one group.
 */
function unitsOf<Member extends Groupable>(questions: readonly Member[]): Member[][] {
  const byScenario = groupBy(questions, ({ scenario }) => `${scenario?.file} ${scenario?.name}`);
  const sorted = [...byScenario.values()].flat();
  const checks = groupBy(sorted, (one) => (standsApart(one) ? one.id : checkOf(one)));
  const alike = groupBy([...checks.values()].map(inOrderOfVariants), (variants) => {
    if (!variants.every((one) => mayShare(one) && fitsCutOuts(one))) return `${variants[0]?.id} `;
    return [...new Set(changesOf(variants).flatMap(({ keys }) => keys))].sort().join();
  });
  return [...alike.values()].map((same) => same.flat());
}

/** Picks the unit with the most causes that no earlier pick has, until every cause is in one. */
function leadsAmong<Member extends Groupable>(units: readonly Member[][]): Member[][] {
  const left = units.map((unit) => ({ unit, keys: new Set(changesOf(unit).flatMap(unseenKeys)) }));
  const holders = groupBy(
    left.flatMap(({ keys }) => [...keys].map((key) => ({ key, keys }))),
    ({ key }) => key,
  );
  const leads: Member[][] = [];
  for (;;) {
    let best = left[0];
    for (const one of left)
      if (best && (one.keys.size - best.keys.size || one.unit.length - best.unit.length) > 0)
        best = one;
    if (!best?.keys.size) return leads;
    leads.push(best.unit);
    // A screen that was set apart will hardly pass, so it stands in for no other.
    if (best.unit.some(({ standsAlone }) => standsAlone)) best.keys.clear();
    for (const key of [...best.keys])
      for (const { keys } of holders.get(key) ?? []) keys.delete(key);
  }
}

/** What a gallery of first looks is called. Undefined for any other group. */
export function describeFirstLooks({ members, isGallery }: Group<Groupable>): string | undefined {
  if (!isGallery || members.some(({ reason }) => reason !== 'never-judged')) return undefined;
  return members.some((one) => faultsOf(one).length > 0)
    ? 'never judged, and may be broken'
    : 'never judged';
}

/** Those with layout faults come first, and share no gallery with the others. */
function galleriesOf<Member extends Groupable>(firstLooks: readonly Member[][]): Group<Member>[] {
  const isFlagged = (unit: Member[]) => unit.some((one) => faultsOf(one).length > 0);
  return [true, false].flatMap((flagged) => {
    const units = firstLooks.filter((unit) => isFlagged(unit) === flagged);
    const batches = groupBy(
      [...units.entries()],
      ([at]) => `${Math.floor(at / FIRST_LOOKS_AT_ONCE)}`,
    );
    return [...batches.values()].map((batch) => ({
      ...groupOf(batch.flatMap(([, unit]) => unit)),
      isGallery: true as const,
    }));
  });
}

/**
 * Each question is in exactly one. First come the screens that show the most unseen causes, then
 * the questions that are about more than a change, the galleries of first looks, and last the
 * gallery of the other screens.
 */
export function groupQuestions<Member extends Groupable>(
  questions: readonly Member[],
): Group<Member>[] {
  const all = unitsOf(questions);
  const unjudged = all.filter((unit) => unit.every(isFirstLook));
  const firstLooks = new Set(unjudged.length >= FEWEST_FIRST_LOOKS ? unjudged : []);
  const units = all.filter((unit) => !firstLooks.has(unit));
  const leads = new Set(leadsAmong(units));
  const rest = units.filter((unit) => !leads.has(unit));
  const gallery = rest.filter((unit) => unit.every(mayShare)).flat();
  return [
    ...[...leads, ...rest.filter((unit) => !unit.every(mayShare))].map(groupOf),
    ...galleriesOf([...firstLooks]),
    ...(gallery.length > 0 ? [{ ...groupOf(gallery), isGallery: true as const }] : []),
  ];
}
