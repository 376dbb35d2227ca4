// What a judge needs in order to see how a screen has changed.
import { type Evidence, viewsOf } from '../../core/evidence.js';
import type { Finding } from '../../core/finding.js';
import { layoutFindings } from '../../core/layout-fault.js';
import { describeEvent, type PageEvent, PLAIN_FORMAT } from '../../core/page-event.js';
import { mainView, type View } from '../../core/view.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { Comparison } from './compare.js';
import { type FoundChanges, findChanges } from './find-changes.js';
import { decodePair, diffPicture } from './pixels.js';
import { editsBetween, textChange } from './text.js';

export { compareEvidence, mayBeSlow } from './compare.js';

export interface Difference extends FoundChanges {
  views: View[];
  findings: Finding[];
}

type Download = Extract<PageEvent, { kind: 'download' }>;
const isDownload = (event: PageEvent): event is Download => event.kind === 'download';

function compareViews(store: EvidenceStore, comparison: Comparison): View[] {
  const { current, pairs } = comparison;
  const { newEvents } = comparison.events;
  const views = viewsOf(current, (hash) => store.pathOf(hash));
  const newPictures = newEvents.flatMap((event) =>
    event.kind === 'message' && event.picture ? store.pathOf(event.picture) : [],
  );
  for (const [index, view] of views.entries()) {
    const pair = pairs[index];
    if (view.kind === 'message' || !pair?.current) {
      view.isNew = newPictures.includes(view.path) || undefined;
      continue;
    }
    const isSame = comparison.isSameView(pair);
    const [before, after] = [
      pair.baseline && comparison.pictureOf(pair.baseline),
      comparison.pictureOf(pair.current),
    ];
    if (!pair.baseline || !before || !after) view.isNew = !isSame || undefined;
    // The main view always has its earlier picture, for a change that shows in no picture.
    else if (!isSame || view === mainView(views))
      view.earlierPath = store.pathOf(pair.baseline.picture);
    if (before && after && !isSame)
      view.diffPath = store.pathOf(store.put(diffPicture(decodePair(before, after)), 'png'));
  }
  return views;
}

/** A download that has changed stands for the one that it replaces, with the lines that differ. */
function compareEvents(store: EvidenceStore, comparison: Comparison): Finding[] {
  const { current, events } = comparison;
  const { newEvents, goneEvents, lifeChanges } = events;
  const gone = goneEvents.slice();
  const linesOf = ({ textFile }: Download) =>
    textFile ? store.read(textFile, 'txt')?.toString().split('\n') : undefined;
  const asFinding = (event: PageEvent, change?: 'new' | 'gone'): Finding => ({
    kind: 'event',
    event: event.kind,
    text: describeEvent(event),
    change,
  });
  const happened = (current.events ?? []).flatMap((event) => {
    if (!newEvents.includes(event)) return [asFinding(event)];
    const twin =
      event.kind === 'message' &&
      gone.find((one) => one.kind === 'message' && String(one.lines) === String(event.lines));
    if (twin && twin.kind === 'message')
      return [asFinding(event, 'new'), ...textChange(events.detailEdits(twin, event))];
    const earlier =
      isDownload(event) &&
      (gone.filter(isDownload).find(({ name }) => name === event.name) ?? gone.find(isDownload));
    if (!earlier) return [asFinding(event, 'new')];
    gone.splice(gone.indexOf(earlier), 1);
    const [before, after] = [linesOf(earlier), linesOf(event)];
    const [was, is] = [earlier, event].map(({ format = PLAIN_FORMAT }) => format);
    const text =
      describeEvent(event) +
      (before && after && was !== is ? `. It was ${was}; it is now ${is}` : '');
    const changed: Finding = { kind: 'event', event: event.kind, text, change: 'changed' };
    return [
      changed,
      ...(before && after ? textChange(editsBetween(before, after), event.name) : []),
    ];
  });
  // Of a message that is new or gone, that says all.
  const isTold = (text: string) =>
    [...newEvents, ...goneEvents].some(
      (event) => event.kind === 'message' && text.includes(event.lines.join(' ')),
    );
  const lives = lifeChanges.flatMap(({ text, nowStays }): Finding[] => {
    const life = nowStays ? 'now stays on the screen' : 'no longer stays on the screen';
    return isTold(text)
      ? []
      : [{ kind: 'event', event: 'message', text: `Message ${life}: ${text}`, change: 'changed' }];
  });
  return [...happened, ...gone.map((event) => asFinding(event, 'gone')), ...lives];
}

export function describeChange(
  store: EvidenceStore,
  baseline: Evidence,
  current: Evidence,
): Difference {
  const comparison = new Comparison(store, baseline, current);
  const goneViews = comparison.pairs.flatMap((pair) =>
    pair.current || comparison.isSameView(pair) ? [] : (pair.baseline?.label ?? []),
  );
  const omissions = [
    ...(current.omitted ?? []),
    ...goneViews.map((label) => `The judged screen also had this view, which is gone: ${label}.`),
  ];
  const events = compareEvents(store, comparison);
  const faults = layoutFindings(current.layout, baseline.layout ?? []);
  const { changes, isComplete } = findChanges(store, comparison, events);
  return {
    changes,
    // A change that is harmless elsewhere has broken something here.
    isComplete: isComplete && !faults.some(({ isNew }) => isNew),
    views: compareViews(store, comparison),
    findings: [
      ...faults,
      ...events,
      ...textChange(comparison.textEdits() ?? []),
      ...omissions.map((text): Finding => ({ kind: 'omission', text })),
    ],
  };
}
