// Compares any two captures. A run always compares with the baseline itself, so small drifts cannot
// add up.
import { decodePng, pixelsOf } from '../../core/bitmap.js';
import { type Evidence, type StoredView, UNDER_BARS } from '../../core/evidence.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { EventComparison } from './events.js';
import { sameButForFreshIds, withoutUuids } from './fresh-ids.js';
import { type MaskedPicture, samePixels } from './pixels.js';
import { type Edit, editsBetween, pageLines, sameLine } from './text.js';

/** Words that make a line more than a sign that the page is still loading. */
const TROUBLE = /error|fail|cannot|could not|couldn't|unable|wrong|denied|invalid|not found/i;
const LOADING = /^\s*- progressbar|loading|please wait|(…|\.\.\.)"?$/i;

export interface ViewPair {
  /** Undefined for a view that only one side has. */
  baseline?: StoredView;
  current?: StoredView;
}

/** One capture of a screen against another. It reads pictures only when they are needed. */
export class Comparison {
  /**
   * A toast may be on the screen in one and gone in the other. Then both are compared without
   * toasts.
   */
  private readonly withoutMessages: boolean;
  private readonly compared = new Map<string, boolean>();
  readonly events: EventComparison;

  constructor(
    private readonly store: EvidenceStore,
    readonly baseline: Evidence,
    readonly current: Evidence,
  ) {
    const [then, now] = [baseline, current].map(({ passingMessages = [] }) =>
      passingMessages.toSorted().join('\n'),
    );
    this.events = new EventComparison(store, baseline, current);
    // One that has come to stay, or no longer stays, is a change, and its judge must see where it
    // lies.
    this.withoutMessages = then !== now && this.events.lifeChanges.length === 0;
  }

  /**
   * Views go together by kind and label, and else in their order: a label may hold a name that the
   * app has changed.
   */
  get pairs(): ViewPair[] {
    const left = this.baseline.views.slice();
    const take = (fits: (view: StoredView) => boolean) =>
      left.some(fits) ? left.splice(left.findIndex(fits), 1)[0] : undefined;
    const pairs: ViewPair[] = this.current.views.map((view) => ({
      current: view,
      baseline: take(({ kind, label }) => kind === view.kind && label === view.label),
    }));
    for (const pair of pairs) pair.baseline ??= take(({ kind }) => kind === pair.current?.kind);
    return [...pairs, ...left.map((view) => ({ baseline: view }))];
  }

  /** Undefined if it is missing or damaged. */
  pictureOf(view: StoredView): MaskedPicture | undefined {
    const png = this.store.read(this.hashOf(view), 'png');
    return (
      png && {
        png,
        masks: (view.masks ?? []).map(([x, y, width, height]) => ({ x, y, width, height })),
      }
    );
  }

  isSameView({ baseline, current }: ViewPair): boolean {
    if (!baseline || !current) return this.isEmptyUnderBars(baseline ?? current);
    if (this.hashOf(baseline) === this.hashOf(current)) return true;
    const key = this.hashOf(baseline) + this.hashOf(current);
    if (!this.compared.has(key)) {
      const [before, after] = [this.pictureOf(baseline), this.pictureOf(current)];
      this.compared.set(
        key,
        before !== undefined && after !== undefined && samePixels(before, after),
      );
    }
    return this.compared.get(key) === true;
  }

  hasSameViews(): boolean {
    return this.pairs.every((pair) => this.isSameView(pair));
  }

  /** Each operating system has default fonts of its own, so only two captures from one compare. */
  fontEdits(): Edit[] {
    const { baseline, current } = this;
    if (!baseline.fonts || !current.fonts || baseline.renderer?.os !== current.renderer?.os)
      return [];
    const [then, now] = [baseline.fonts, current.fonts].map((fonts) =>
      fonts.map((font) => `- font ${font}`),
    );
    return editsBetween(then ?? [], now ?? []);
  }

  /** Undefined if the texts differ, and one of them is gone. */
  textEdits(withoutMessages = this.withoutMessages): Edit[] | undefined {
    const fonts = this.fontEdits();
    // Where pixels differ, they show the change of font.
    const unseenFonts = fonts.length > 0 && this.hasSameViews() ? fonts : [];
    const edits = this.snapshotEdits(withoutMessages)?.concat(unseenFonts);
    const [was, is] = [this.baseline, this.current].map(
      ({ title }) => title !== undefined && `- title "${withoutUuids(title)}"`,
    );
    return edits && was && is
      ? [...editsBetween([was], [is], sameButForFreshIds(this.baseline, this.current)), ...edits]
      : edits;
  }

  private snapshotEdits(withoutMessages: boolean): Edit[] | undefined {
    const [then, now] = [this.baseline, this.current].map(
      ({ aria, plainAria }) => (withoutMessages && plainAria) || aria,
    );
    if (then === now) return [];
    const [before, after] = [then, now].map((hash) =>
      hash ? this.store.read(hash, 'aria.txt')?.toString() : undefined,
    );
    if (before === undefined || after === undefined) return undefined;
    const lines = pageLines(after, this.current.basePath);
    const isSame = sameLine(sameButForFreshIds(this.baseline, this.current));
    return editsBetween(pageLines(before, this.baseline.basePath), lines, isSame);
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
}

export function compareEvidence(store: EvidenceStore, baseline: Evidence, current: Evidence) {
  const flaw = current.flaw ?? baseline.flaw;
  if (flaw) return flaw;
  const isMissing = ({ views }: Evidence) =>
    views.some(({ picture }) => !store.has(picture, 'png'));
  if (baseline.views.length === 0 || isMissing(baseline)) return 'picture-missing';
  const comparison = new Comparison(store, baseline, current);
  const { newEvents, goneEvents, lifeChanges } = comparison.events;
  if (newEvents.length + goneEvents.length + lifeChanges.length > 0) return 'changed';
  if (comparison.textEdits()?.length !== 0) return 'changed';
  if (isMissing(current)) return 'picture-missing';
  return comparison.hasSameViews() ? 'same' : 'changed';
}

/**
 * Whether a screen that differs from the baseline may only be slow, and so deserves a second
 * capture. It does not if it shows something of its own: that could be gone by then, and nobody
 * would have seen it.
 */
export function mayBeSlow(store: EvidenceStore, baseline: Evidence, current: Evidence): boolean {
  const comparison = new Comparison(store, baseline, current);
  const edits = comparison.textEdits(true);
  if (!edits || comparison.events.newEvents.length > 0) return false;
  const messages = (baseline.events ?? []).flatMap((event) =>
    event.kind === 'message' ? event.lines : [],
  );
  const added = edits.flatMap(({ added: line }) =>
    line === undefined || messages.some((known) => line.includes(known)) ? [] : line,
  );
  const lacksSomething = edits.some(({ removed }) => removed !== undefined);
  return added.every((line) => !TROUBLE.test(line) && (lacksSomething || LOADING.test(line)));
}
