// Compares today's evidence with what a judge saw. It is always the judged evidence, so small drifts cannot add up.

import { blankBitmap, boundsOf, decodePng, encodePng, paste, pixelsOf, sizeOfPng } from '../../core/bitmap.js';
import { overlaps } from '../../core/box.js';
import type { Evidence, StoredView } from '../../core/evidence.js';
import { storedViewsOf, UNDER_BARS } from '../../core/evidence.js';
import type { PageEvent } from '../../core/page-event.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { EventComparison, type LifeChange } from './events.js';
import { sameButForFreshIds, withoutUuids } from './fresh-ids.js';
import { withMaskColourIgnored } from './mask-widths.js';
import type { MaskedPicture } from './pixels.js';
import { decodePair, looksSame, samePixels } from './pixels.js';
import type { Edit } from './text.js';
import { editsBetween, pageLines, sameLine, withValuesHiddenAsIn } from './text.js';

/** Words that make a line more than a sign that the page is still loading. */
const TROUBLE = /error|fail|cannot|could not|couldn't|unable|wrong|denied|invalid|not found/i;
const LOADING = /^\s*- progressbar|loading|please wait|(…|\.\.\.)"?$/i;

export interface ViewPair {
  /** Undefined for a view that only one side has. */
  judged?: StoredView;
  current?: StoredView;
}

/** One look at a screen against another. It reads pictures only when they are needed. */
export class Comparison {
  /** The judged evidence comes from a capture that took one picture of the document, and noted no events. */
  readonly isFromOlderCapture: boolean;
  /** A toast may be on the screen in one and gone in the other. Then both are compared without toasts. */
  private readonly withoutMessages: boolean;
  private readonly compared = new Map<string, boolean>();
  readonly events: EventComparison;

  constructor(
    private readonly store: EvidenceStore,
    readonly judged: Evidence,
    readonly current: Evidence,
  ) {
    this.isFromOlderCapture = !judged.views && current.views !== undefined;
    const [then, now] = [judged, current].map(({ passingMessages = [] }) => passingMessages.toSorted().join('\n'));
    this.events = new EventComparison(store, judged, current);
    // One that has come to stay, or no longer stays, is a change, and its judge must see where it lies.
    this.withoutMessages = !this.isFromOlderCapture && then !== now && this.lifeChanges.length === 0;
  }

  /** Views go together by kind and label, and else in their order: a label may hold a name that the app has changed. */
  get pairs(): ViewPair[] {
    const { judged, current } = this;
    const left = storedViewsOf(judged).slice();
    const take = (fits: (view: StoredView) => boolean) =>
      left.some(fits) ? left.splice(left.findIndex(fits), 1)[0] : undefined;
    const views = storedViewsOf(current);
    const isWhole = (view: StoredView) =>
      view.kind === 'page' || (!views.some(({ kind }) => kind === 'page') && view === views[0]);
    const pairs: ViewPair[] = views.map((view) => ({
      current: view,
      judged: this.isFromOlderCapture
        ? take(() => isWhole(view))
        : take(({ kind, label }) => kind === view.kind && label === view.label),
    }));
    if (!this.isFromOlderCapture)
      for (const pair of pairs) pair.judged ??= take(({ kind }) => kind === pair.current?.kind);
    return [...pairs, ...left.map((view) => ({ judged: view }))];
  }

  /** Undefined if it is missing or damaged. */
  pictureOf(view: StoredView, evidence: Evidence): MaskedPicture | undefined {
    const png = this.store.read(this.hashOf(view), 'png');
    const boxes = (list: StoredView['masks'] = []) => list.map(([x, y, width, height]) => ({ x, y, width, height }));
    return png && { png, masks: evidence.views ? boxes(view.masks) : undefined, lifted: boxes(view.lifted) };
  }

  isSameView({ judged, current }: ViewPair): boolean {
    if (!(judged && current) && this.isEmptyUnderBars(judged ?? current)) return true;
    if (!judged) return current !== undefined && this.isFromOlderCapture && this.isPartOfPage(current);
    if (!current) return false;
    if (this.hashOf(judged) === this.hashOf(current)) return true;
    const key = this.hashOf(judged) + this.hashOf(current);
    if (!this.compared.has(key)) {
      const [before, after] = [this.pictureOf(judged, this.judged), this.pictureOf(current, this.current)];
      this.compared.set(key, before !== undefined && after !== undefined && samePixels(before, after));
    }
    return this.compared.get(key) === true;
  }

  /** Undefined if the texts differ, and one of them is gone. */
  textEdits(withoutMessages = this.withoutMessages): Edit[] | undefined {
    const edits = this.snapshotEdits(withoutMessages);
    const [was, is] = [this.judged, this.current].map(
      ({ title }) => title !== undefined && `- title "${withoutUuids(title)}"`,
    );
    return edits && was && is
      ? [...editsBetween([was], [is], sameButForFreshIds(this.judged, this.current)), ...edits]
      : edits;
  }

  private snapshotEdits(withoutMessages: boolean): Edit[] | undefined {
    const [then, now] = [this.judged, this.current].map(
      ({ aria, plainAria }) => (withoutMessages && plainAria) || aria,
    );
    if (then === now) return [];
    const [before, after] = [then, now].map((hash) =>
      hash ? this.store.read(hash, 'aria.txt')?.toString() : undefined,
    );
    if (before === undefined || after === undefined) return undefined;
    const lines = pageLines(after, this.current.basePath);
    const isSame = sameLine(sameButForFreshIds(this.judged, this.current));
    if (!this.isFromOlderCapture) return editsBetween(pageLines(before, this.judged.basePath), lines, isSame);
    return editsBetween(withValuesHiddenAsIn(pageLines(before, this.current.basePath), lines), lines, isSame);
  }

  /** An older capture saw a message only if that was still on the screen. */
  get newEvents(): PageEvent[] {
    const isSeen = (event: PageEvent) => this.isFromOlderCapture && event.kind === 'message' && event.isOnScreen;
    return this.events.newEvents.filter((event) => !isSeen(event));
  }

  get goneEvents(): PageEvent[] {
    return this.events.goneEvents;
  }

  get lifeChanges(): LifeChange[] {
    return this.isFromOlderCapture ? [] : this.events.lifeChanges;
  }

  /** Today's capture has something that the older one could not have had. */
  get seesMore(): boolean {
    if (!this.isFromOlderCapture) return false;
    const isExtra = (pair: ViewPair) =>
      !pair.judged && pair.current?.kind !== 'screen' && pair.current?.kind !== 'page';
    if (this.newEvents.length > 0 || this.current.revealed || this.pairs.some(isExtra)) return true;
    // With the same text, what differs under or around a mask is what the older mask hid.
    const isOnlyMasks = (pair: ViewPair) =>
      !pair.judged || this.isSameView(pair) || this.differsOnlyUnderOldMasks(pair);
    return this.pairs.every(isOnlyMasks) && this.textEdits()?.length === 0;
  }

  /** Boxes say whether a bar may hide something. The picture says that it hid nothing. */
  private isEmptyUnderBars(view: StoredView | undefined): boolean {
    const png = view?.label === UNDER_BARS && this.store.read(view.picture, 'png');
    const pixels = png ? pixelsOf(decodePng(png)) : undefined;
    return pixels?.every((pixel) => pixel === pixels[0]) === true;
  }

  private hashOf(view: StoredView): string {
    return (this.withoutMessages && view.plain) || view.picture;
  }

  private differsOnlyUnderOldMasks({ judged, current }: ViewPair): boolean {
    const [before, after] = [
      judged && this.pictureOf(judged, this.judged),
      current && this.pictureOf(current, this.current),
    ];
    return before !== undefined && after !== undefined && looksSame(withMaskColourIgnored(decodePair(before, after)));
  }

  /** Whether the screen of a page that scrolls shows nothing that the picture of the whole page does not. */
  private isPartOfPage(screen: StoredView): boolean {
    const shot = screen.at && this.pictureOf(screen, this.current);
    if (!shot || !screen.at) return false;
    const expected = blankBitmap(sizeOfPng(shot.png).width, sizeOfPng(shot.png).height);
    let top = 0;
    for (const hash of this.current.pictures) {
      const png = this.store.read(hash, 'png');
      if (!png) return false;
      const part = { ...sizeOfPng(png), x: -screen.at.x, y: top - screen.at.y };
      if (overlaps(part, boundsOf(expected))) paste(decodePng(png), boundsOf(part), expected, part.x, part.y);
      top += part.height;
    }
    return samePixels({ png: encodePng(expected), masks: shot.masks }, shot);
  }
}

export function compareEvidence(store: EvidenceStore, judged: Evidence, current: Evidence) {
  const flaw = current.flaw ?? judged.flaw;
  if (flaw) return flaw;
  const isMissing = (evidence: Evidence) => storedViewsOf(evidence).some(({ picture }) => !store.read(picture, 'png'));
  if (judged.pictures.length === 0 || isMissing(judged)) return 'picture-missing';
  const comparison = new Comparison(store, judged, current);
  const { newEvents, goneEvents, lifeChanges, isFromOlderCapture } = comparison;
  if (newEvents.length + goneEvents.length + lifeChanges.length > 0) return 'changed';
  if (isFromOlderCapture && current.omitted) return 'changed';
  if (comparison.textEdits()?.length !== 0) return 'changed';
  if (isMissing(current)) return 'picture-missing';
  return comparison.pairs.every((pair) => comparison.isSameView(pair)) ? 'same' : 'changed';
}

/**
 * Whether a screen that differs from the judged one may only be slow, and so deserves a second capture. It does not if it
 * shows something of its own: that could be gone by then, and nobody would have seen it.
 */
export function mayBeSlow(store: EvidenceStore, judged: Evidence, current: Evidence): boolean {
  const comparison = new Comparison(store, judged, current);
  const edits = comparison.textEdits(true);
  if (!edits || comparison.newEvents.length > 0) return false;
  const messages = (judged.events ?? []).flatMap((event) => (event.kind === 'message' ? event.lines : []));
  const added = edits.flatMap(({ added: line }) =>
    line === undefined || messages.some((known) => line.includes(known)) ? [] : line,
  );
  const lacksSomething = edits.some(({ removed }) => removed !== undefined);
  return added.every((line) => !TROUBLE.test(line) && (lacksSomething || LOADING.test(line)));
}
