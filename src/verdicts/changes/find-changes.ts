// All that sets a screen apart from the baseline, as a list of changes: pixels, text, events and
// whole views.
import type { Change } from '../../core/change.js';
import { type Evidence, messageLabel, type StoredView } from '../../core/evidence.js';
import { type Finding, findingLines } from '../../core/finding.js';
import { shortHash } from '../../core/hash.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { causesBetween, type KnownText } from './causes.js';
import type { Comparison, ViewPair } from './compare.js';
import { twinsOf } from './elements.js';
import { samePixels } from './pixels.js';
import type { Region } from './regions.js';
import { unexplainedShifts } from './shifts.js';
import { type KnownElements, NO_ELEMENTS, readElements, Side, type SidePair } from './sides.js';
import { textChanges } from './text-changes.js';
import { changesIn, cutOut, regionsOf } from './view-changes.js';

/** A screen with more changes of text than this is judged by itself. */
const MOST_EDITS = 100;

export interface FoundChanges {
  changes: Change[];
  /** Nothing differs that `changes` leaves out. */
  isComplete: boolean;
}

function eventsChange(lines: string[], exact: unknown): Change {
  const id = shortHash(JSON.stringify(exact));
  return { id, keys: [shortHash(id, 12)], summary: 'what happened on the way', lines };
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

function pixelChanges(store: EvidenceStore, comparison: Comparison, text: KnownText): Change[] {
  const { was, is, pairs } = pairedSides(store, comparison);
  const scrolling = pairs.flatMap(({ before, after }) =>
    before &&
    after &&
    [before, after].some(({ view }) => view.kind === 'page' || view.kind === 'area')
      ? { before, after }
      : [],
  );
  const twins = twinsOf(was.elements, is.elements);
  const recorded = causesBetween(was.elements, is.elements, twins, text);
  const page = { twins, causes: [...recorded, ...unexplainedShifts(twins, recorded)] };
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
    return regions.length === 0 && found.length > 0 ? [] : changesIn(store, regions, sides, page);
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
  const said = textChanges(edits ?? []);
  const happened = findings.flatMap((finding) =>
    finding.kind === 'event' && !finding.change ? [] : findingLines(finding),
  );
  const withoutPictures = [newEvents, goneEvents].map((events) =>
    events.map((event) => ({ ...event, picture: undefined })),
  );
  const changes = [
    ...pixelChanges(store, comparison, said.text),
    ...messageChanges(store, comparison),
    ...said.changes.slice(0, MOST_EDITS),
    ...(happened.length > 0 ? [eventsChange(happened, withoutPictures)] : []),
  ];
  // A new message has a picture, and a download a file, that only the question itself shows.
  const hasMoreToShow = newEvents.some(({ kind }) => kind === 'message' || kind === 'download');
  const isCutAlike = String(baseline.omitted) === String(current.omitted);
  return {
    changes,
    isComplete:
      changes.length > 0 &&
      edits !== undefined &&
      said.changes.length <= MOST_EDITS &&
      !hasMoreToShow &&
      isCutAlike,
  };
}
