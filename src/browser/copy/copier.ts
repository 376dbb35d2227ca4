// What one question does with copies: it redraws those of its baselines, and proves its own.
import type { Browser } from 'playwright';
import type { Settings } from '../../config/settings.js';
import type { ElementRecord } from '../../core/element-record.js';
import { type Evidence, isSameRenderer } from '../../core/evidence.js';
import { EvidenceStore } from '../../ledger/evidence-store.js';
import { type Drawing, RedrawnCache } from '../../ledger/redrawn-cache.js';
import { Comparison } from '../../verdicts/changes/compare.js';
import { storeView, type Taken, tabViews } from '../capture/capture.js';
import type { PageCapture } from '../capture/capture-page.js';
import { installedFonts } from '../capture/renderer.js';
import { fitted } from './fit.js';
import { type FrozenPage, NoCopy, orNoCopy } from './freeze-page.js';
import { redrawPage } from './redraw.js';
import { type Copy, copyFrom, readCopy } from './stored-copy.js';

/**
 * A copy has no names and no addresses, so the record of its elements takes those from the record of
 * the page that it was made from.
 */
function withNamesOf(original: ElementRecord, redrawn: ElementRecord): ElementRecord | undefined {
  if (original.elements.length !== redrawn.elements.length) return undefined;
  const styles = new Map<string, number>();
  const elements = redrawn.elements.map(([depth, , x, y, width, height, style], at) => {
    const [, name = '', , , , , ownStyle = 0, content = 0] = original.elements[at] ?? [];
    const values = JSON.stringify(
      redrawn.styles[style]?.map((value, property) =>
        value.startsWith('picture ') ? original.styles[ownStyle]?.[property] : value,
      ),
    );
    if (!styles.has(values)) styles.set(values, styles.size);
    return [depth, name, x, y, width, height, styles.get(values), content];
  });
  const parsed = [...styles.keys()].map((values) => JSON.parse(values));
  return { ...redrawn, styles: parsed, elements: elements as ElementRecord['elements'] };
}

export class Copier {
  private readonly store: EvidenceStore;
  private readonly cache: RedrawnCache;
  /** The copies that this question has redrawn, so that a second capture need not. */
  private readonly redrawn = new Map<string, Evidence | undefined>();

  constructor(
    private readonly browser: Browser | null,
    settings: Settings,
  ) {
    this.store = new EvidenceStore(settings.paths);
    this.cache = new RedrawnCache(settings.paths);
  }

  /** Redraws each baseline into the cache, until one gives today's pictures. */
  async redrawBaselines(taken: Taken, baselines: readonly Evidence[]): Promise<Evidence> {
    const today = await this.withFonts(taken.evidence);
    for (const baseline of baselines) {
      const { copy } = baseline;
      if (!copy) continue;
      if (!this.redrawn.has(copy.hash)) {
        const drawing = await this.redrawBaseline(baseline, { ...taken, evidence: today });
        this.cache.set(
          copy.hash,
          drawing instanceof NoCopy ? { failure: drawing.message } : drawing,
        );
        this.redrawn.set(copy.hash, this.cache.redrawn(baseline));
      }
      const redrawn = this.redrawn.get(copy.hash);
      if (redrawn && this.looksSame(redrawn, today)) break;
    }
    return today;
  }

  /** Gives the evidence with its copy if that gives its pictures, and else with the reason. */
  async prove({ evidence, frozen }: Taken, passed: readonly Evidence[]): Promise<Evidence> {
    const proof = async () => {
      const failure = frozen.find((page) => page instanceof NoCopy);
      if (failure) throw failure;
      if (!frozen.includes(undefined)) return this.provenCopy(evidence, frozen as FrozenPage[]);
      const twin = passed.find((pass) => pass.copy && this.looksSame(pass, evidence));
      return twin?.copy ?? new NoCopy('it looked like an earlier pass, which had no copy');
    };
    const copy = await proof().catch(orNoCopy('the copy of its page could not be drawn'));
    return copy instanceof NoCopy ? { ...evidence, noCopy: copy.message } : { ...evidence, copy };
  }

  private async provenCopy(evidence: Evidence, frozen: FrozenPage[]) {
    const { copy, save } = copyFrom(frozen, this.store);
    const known = this.cache.redrawn({ ...evidence, copy: copy.reference });
    if (!known || !this.looksSame(known, evidence)) {
      const drawing = await this.draw(copy, evidence, evidence);
      if (!this.looksSame({ ...evidence, ...drawing }, evidence))
        throw new NoCopy('a copy of its page did not give the same pictures');
      this.cache.set(copy.reference.hash, { ...drawing, views: evidence.views });
    }
    save();
    return copy.reference;
  }

  private async redrawBaseline(baseline: Evidence, today: Taken): Promise<Drawing | NoCopy> {
    const redraw = async () => {
      const copy = readCopy(baseline.copy as Copy['reference'], this.store);
      const hasOtherFonts = !isSameRenderer(baseline, today.evidence);
      // On its own renderer, a measure that differs is a change.
      const pages = isSameRenderer(baseline, today.evidence, { exactly: true })
        ? copy.pages
        : copy.pages.map((page, at) =>
            fitted(page, pageOf(today.frozen[at])?.page, { hasOtherFonts }),
          );
      return this.draw({ ...copy, pages }, baseline, today.evidence);
    };
    return redraw().catch(orNoCopy('the copy of its page could not be drawn here'));
  }

  /** `original` is the capture that the copy was made with. */
  private async draw(
    { pages, files }: Copy,
    original: Evidence,
    today: Evidence,
  ): Promise<Drawing> {
    const { browser, store } = this;
    if (!browser) throw new NoCopy('its browser cannot open a second context');
    const captures: PageCapture[] = [];
    for (const [at, page] of pages.entries()) {
      captures.push(
        await redrawPage(browser, page, {
          read: (hash) => files.get(hash),
          hasSubject: at === 0 && original.selector !== undefined,
          passed: [today],
        }),
      );
    }
    if (captures.some(({ isStill, tooTall, gaps }) => !isStill || tooTall || gaps.length > 0))
      throw new NoCopy('the copy of its page could not be captured whole');
    // A copy has only the font faces that were loaded, so these are as its page had them.
    const localFonts = original.fonts?.filter((font) => font.startsWith('local(')) ?? [];
    const labels = original.views.slice();
    const views = captures
      .flatMap(({ views: own }, at) => (at === 0 ? own : tabViews(own, at)))
      .map((view) => {
        // A copy has lost the names that label its scroll areas.
        const at = labels.findIndex(
          ({ kind, label }) => kind === view.kind && isLike(label, view.label),
        );
        return storeView(
          { ...view, label: (at < 0 ? view : (labels.splice(at, 1)[0] ?? view)).label },
          store,
        );
      });
    return {
      views,
      fonts: [...new Set([...captures.flatMap(({ fonts }) => fonts), ...localFonts])].sort(),
      elements: this.elementsOf(captures[0]?.elements, original),
      renderer: today.renderer,
    };
  }

  private elementsOf(redrawn: PageCapture['elements'] | undefined, original: Evidence) {
    if (typeof redrawn !== 'object') return redrawn;
    const stored = original.elements && this.store.read(original.elements, 'txt');
    const record = stored && withNamesOf(JSON.parse(stored.toString()), redrawn);
    return record ? this.store.put(JSON.stringify(record), 'txt') : undefined;
  }

  private looksSame(drawn: Evidence, today: Evidence): boolean {
    const comparison = new Comparison(this.store, drawn, today);
    return comparison.fontEdits().length === 0 && comparison.hasSameViews();
  }

  private async withFonts(evidence: Evidence): Promise<Evidence> {
    const { browser } = this;
    if (!browser || !evidence.renderer) return evidence;
    return {
      ...evidence,
      renderer: { ...evidence.renderer, fonts: await installedFonts(browser) },
    };
  }
}

const pageOf = (frozen: Taken['frozen'][number]) => (frozen instanceof NoCopy ? undefined : frozen);

/** Whether two labels are the same but for the name of a scroll area or a frame. */
function isLike(a: string, b: string): boolean {
  const withoutName = (label: string) => label.replace(/(Scroll area|Frame) .*/, '$1');
  return withoutName(a) === withoutName(b);
}
