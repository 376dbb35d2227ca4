// All that sets a screen apart from the baseline, as a list of changes: pixels, text, events and
// whole views.
import { diffWords } from 'diff';
import type { Change } from '../../core/change.js';
import { type Evidence, messageLabel, type StoredView } from '../../core/evidence.js';
import { type Finding, findingLines } from '../../core/finding.js';
import { shortHash } from '../../core/hash.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { causesBetween } from './causes.js';
import type { Comparison, ViewPair } from './compare.js';
import { samePixels } from './pixels.js';
import type { Region } from './regions.js';
import { type KnownElements, NO_ELEMENTS, readElements, Side } from './sides.js';
import { type Edit, editLines } from './text.js';
import { changeOf, cutOut, type FoundChange, regionsOf, type SidePair } from './view-changes.js';

/** A view with more regions than this is shown as one change. */
const MOST_REGIONS = 40;
/** A screen with more changed lines than this is judged by itself. */
const MOST_EDITS = 100;

export interface FoundChanges {
  changes: Change[];
  /** Nothing differs that `changes` leaves out. */
  isComplete: boolean;
}

function inText(summary: string, lines: string[], exact: unknown, key?: string): Change {
  const id = shortHash(JSON.stringify(exact));
  return { id, keys: [shortHash(key ?? id, 12)], summary, lines };
}

/** Lines that have gained and lost the same words have the same key. */
function editAsChange(edit: Edit): FoundChange {
  const words = diffWords(edit.removed ?? '', edit.added ?? '', { maxEditLength: 200 })?.filter(
    (part) => part.added || part.removed,
  );
  const verb =
    edit.removed === undefined ? 'added' : edit.added === undefined ? 'removed' : 'changed';
  const key = words && JSON.stringify(words.map(({ added, value }) => [added, value.trim()]));
  return { ...inText(`text was ${verb}`, editLines(edit), edit, key), isWhole: verb !== 'changed' };
}

/** A banner that one screen has twice must not pass for the banner that all have once. */
function withRepeatsApart(changes: readonly FoundChange[]): Change[] {
  const counts = new Map<string, number>();
  const countOf = ({ id }: Change) => changes.filter((change) => change.id === id).length;
  return changes.map(({ isWhole, ...change }) => {
    const nth = counts.set(change.id, (counts.get(change.id) ?? 0) + 1).get(change.id);
    if (!isWhole || nth !== 2) return change;
    const id = shortHash(`${change.id} ${countOf(change)}`);
    const summary = `${change.summary}, ${countOf(change)} times on this screen`;
    return { ...change, id, keys: [...change.keys, shortHash(id, 12)], summary };
  });
}

/**
 * A message that has gone is in no view. Its picture may differ by timing, so it is shown, but
 * splits no group.
 */
function messageChanges(store: EvidenceStore, { baseline, current }: Comparison): Change[] {
  const messagesOf = ({ events = [] }: Evidence) =>
    events.filter((event) => event.kind === 'message');
  return messagesOf(current).flatMap((now) => {
    const then = messagesOf(baseline).find(({ lines }) => String(lines) === String(now.lines));
    const label = messageLabel(now);
    const [before, after] = [then, now].map((message) => {
      const png = message?.picture && store.read(message.picture, 'png');
      const view = { kind: 'message', label, picture: message?.picture ?? '' } as const;
      return png ? new Side(view, { png, masks: [] }, NO_ELEMENTS) : undefined;
    });
    if (
      !before ||
      !after ||
      (now.isOnScreen && then?.isOnScreen) ||
      samePixels(before.picture, after.picture)
    )
      return [];
    const id = shortHash(before.view.picture + after.view.picture);
    return {
      id,
      keys: [],
      summary: 'a message looks different',
      view: label,
      before: cutOut(store, before),
      after: cutOut(store, after),
    };
  });
}

/**
 * A page that has begun to scroll, or has stopped, is compared with the window that showed all of
 * it.
 */
function withPagesPaired(pairs: readonly ViewPair[]): ViewPair[] {
  const screen = pairs.find(
    ({ baseline, current }) => baseline?.kind === 'screen' && current?.kind === 'screen',
  );
  const firstPage = pairs.find(({ baseline, current }) => (baseline ?? current)?.kind === 'page');
  return pairs.map((pair) =>
    pair === firstPage
      ? { baseline: pair.baseline ?? screen?.baseline, current: pair.current ?? screen?.current }
      : pair,
  );
}

/**
 * The window repeats parts of the page and of its scroll areas, cut off at their edges. Those have
 * their own changes.
 */
function isShownElsewhere(region: Region, screen: SidePair, others: readonly SidePair[]): boolean {
  return others.some(
    ({ before, after }) =>
      String(before.placement?.scroll) === String(after.placement?.scroll) &&
      screen.before.isAlsoIn(before, region.before) &&
      screen.after.isAlsoIn(after, region.after),
  );
}

function asOneRegion({ before, after }: SidePair): Region {
  const whole = ({ bitmap: { width, height } }: Side) => ({ x: 0, y: 0, width, height });
  return { before: whole(before), after: whole(after), growth: 0, axis: 'y', isSpace: false };
}

/** The elements of both screens, and their views two by two. */
export function pairedSides(store: EvidenceStore, comparison: Comparison) {
  const { baseline, current } = comparison;
  const [was, is] = [readElements(store, baseline), readElements(store, current)];
  const made = new Map<StoredView, Side>();
  const sideOf = (view: StoredView | undefined, _evidence: Evidence, known: KnownElements) => {
    const picture = view && !made.has(view) && comparison.pictureOf(view);
    if (view && picture) made.set(view, new Side(view, picture, known));
    return view && made.get(view);
  };
  const pairs = withPagesPaired(comparison.pairs).map((pair) => ({
    pair,
    before: sideOf(pair.baseline, baseline, was),
    after: sideOf(pair.current, current, is),
  }));
  return { was, is, pairs };
}

function pixelChanges(store: EvidenceStore, comparison: Comparison): Change[] {
  const { was, is, pairs } = pairedSides(store, comparison);
  const scrolling = pairs.flatMap(({ before, after }) =>
    before &&
    after &&
    [before, after].some(({ view }) => view.kind === 'page' || view.kind === 'area')
      ? { before, after }
      : [],
  );
  const causes = causesBetween(was.elements, is.elements);
  return pairs.flatMap(({ pair, before, after }): Change[] => {
    if (comparison.isSameView(pair)) return [];
    if (!before || !after) {
      const only = (before ?? after) as Side;
      const summary = `the view "${only.view.label}" is ${after ? 'new' : 'gone'}`;
      const id = shortHash(summary + only.view.picture);
      return [
        {
          id,
          keys: [id],
          summary,
          view: only.view.label,
          [after ? 'after' : 'before']: cutOut(store, only),
        },
      ];
    }
    const sides = { before, after };
    const found = regionsOf(sides);
    const isScreen = before.view.kind === 'screen' && after.view.kind === 'screen';
    const regions = found.filter(
      (region) => !isScreen || !isShownElsewhere(region, sides, scrolling),
    );
    const shown =
      found.length === 0 || regions.length > MOST_REGIONS ? [asOneRegion(sides)] : regions;
    return withRepeatsApart(shown.map((region) => changeOf(store, region, sides, causes)));
  });
}

/** `findings` are those on events, downloads and what the pictures leave out. */
export function findChanges(
  store: EvidenceStore,
  comparison: Comparison,
  findings: readonly Finding[],
): FoundChanges {
  const { baseline, current } = comparison;
  const { newEvents, goneEvents } = comparison.events;
  const edits = comparison.textEdits();
  const happened = findings.flatMap((finding) =>
    finding.kind === 'event' && !finding.change ? [] : findingLines(finding),
  );
  const withoutPictures = [newEvents, goneEvents].map((events) =>
    events.map((event) => ({ ...event, picture: undefined })),
  );
  const changes = [
    ...pixelChanges(store, comparison),
    ...messageChanges(store, comparison),
    ...withRepeatsApart((edits ?? []).slice(0, MOST_EDITS).map(editAsChange)),
    ...(happened.length > 0 ? [inText('what happened on the way', happened, withoutPictures)] : []),
  ];
  // A new message has a picture, and a download a file, that only the question itself shows.
  const hasMoreToShow = newEvents.some(({ kind }) => kind === 'message' || kind === 'download');
  const isCutAlike = String(baseline.omitted) === String(current.omitted);
  return {
    changes,
    isComplete:
      changes.length > 0 &&
      edits !== undefined &&
      edits.length <= MOST_EDITS &&
      !hasMoreToShow &&
      isCutAlike,
  };
}
