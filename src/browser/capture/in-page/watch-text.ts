// Tells the run what the page has begun to show, so that it can keep that out of clips and
// downloads.
import { type ChangeReport, REPORT_CHANGE, REPORT_MASKED } from '../page-protocol.js';
import { onChange } from './activity.js';
import { allRoots, isCss, parentOf, wallClock } from './dom.js';
import { hide, MASK_ATTRIBUTE, maskedTexts, startSearch } from './masks.js';
import { drawnText } from './secrets.js';

/** A page outside any scenario has no such function. */
export function report(binding: string, value: unknown): void {
  const call: ((value: unknown) => Promise<void>) | undefined = Reflect.get(window, binding);
  call?.(value).catch(() => {});
}

/**
 * A press may start a download, or leave the page, before any capture has seen what is masked on
 * it.
 */
export function watchMaskedTexts(masks: readonly string[]): void {
  const selector = [MASK_ATTRIBUTE, ...masks.filter(isCss)].join();
  const look = () => {
    const texts = maskedTexts(allRoots().flatMap((root) => [...root.querySelectorAll(selector)]));
    if (texts.length > 0) report(REPORT_MASKED, texts);
  };
  addEventListener('load', look);
  addEventListener('pointerdown', look, true);
  addEventListener('keydown', ({ key }) => key === 'Enter' && look(), true);
}

/**
 * Keeps the masks up for the length of a clip, and reports each change with the text that it
 * brought.
 */
export function watchForClip(selectors: readonly string[]): void {
  const user = { style: 'blank', id: 'clip' } as const;
  startSearch(user);
  hide({ ...user, selectors, secrets: [] });
  const tell = (change: ChangeReport) => report(REPORT_CHANGE, change);
  onChange((records) => {
    const nodes = records.flatMap(({ type, target, addedNodes }) =>
      type === 'characterData' ? target : [...addedNodes],
    );
    const holders = new Set(nodes.map((node) => (node instanceof Text && parentOf(node)) || node));
    tell({ since: wallClock(), text: [...holders].map(drawnText).join('\n') });
  });
  // The start of a secret shows before it is known for one.
  const typingSince = new WeakMap<Element, number>();
  const onInput = (event: Event) => {
    const [field] = event.composedPath();
    if (!(field instanceof Element)) return;
    typingSince.set(field, typingSince.get(field) ?? wallClock());
    tell({ since: typingSince.get(field) as number, text: drawnText(field) });
  };
  addEventListener('input', onInput, true);
}
