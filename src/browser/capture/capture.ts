// Turns what was seen of a page, and what happened on the way to it, into stored evidence.
import type { Page } from 'playwright';
import { isDiskFull } from '../../core/errors.js';
import type { Evidence, StoredView } from '../../core/evidence.js';
import { redactValues } from '../../core/redact.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import type { EventLog } from '../events/event-log.js';
import type { PageOptions } from './capture-page.js';
import { capturePage } from './capture-page.js';
import type { ShotView } from './shoot-views.js';

const MOST_TABS = 5;
const MOST_MASK_BOXES = 300;

export interface CaptureOptions extends PageOptions {
  store: EvidenceStore;
  /** Absent for a page that belongs to no scenario. */
  events?: EventLog;
  /** Applied to the page's text before it is stored. */
  cleanText(text: string): string;
}

function storeView({ kind, label, picture, plain, at }: ShotView, store: EvidenceStore): StoredView {
  const masks = picture.masks.slice(0, MOST_MASK_BOXES).map(({ x, y, width, height }) => [x, y, width, height]);
  return {
    kind,
    label,
    picture: store.put(picture.png, 'png'),
    plain: plain && store.put(plain.png, 'png'),
    masks: masks.length > 0 ? (masks as StoredView['masks']) : undefined,
    at,
  };
}

/** A tab that cannot be shown, such as one that holds a PDF or closes meanwhile, is named in `omitted`. */
async function captureTab(tab: Page, number: number, { mask, quietMs }: CaptureOptions) {
  const name = number === 1 ? 'New tab' : `New tab ${number}`;
  try {
    const { views, ...seen } = await capturePage(tab, { mask, quietMs });
    const labelOf = ({ kind, label }: ShotView) => (kind === 'screen' ? name : `${name}: ${label}`);
    return {
      ...seen,
      views: views.map((view): ShotView => ({ ...view, kind: 'tab', label: labelOf(view), at: undefined })),
    };
  } catch (error) {
    if (isDiskFull(error)) throw error;
    return tab.isClosed() ? undefined : `${name} could not be shown.`;
  }
}

/** A record repeats few strings many times. */
function cleanedOnce(clean: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => known.get(text) ?? (known.set(text, clean(text)).get(text) as string);
}

const orNone = <T>(list: T[]) => (list.length > 0 ? list : undefined);

export async function capture(page: Page, options: CaptureOptions): Promise<Evidence> {
  const { store, events, selector, cleanText } = options;
  const own = await capturePage(page, options);
  const seen = [own];
  const omitted: string[] = [];
  const tabs = events?.openTabs(page) ?? [];
  for (const [index, tab] of tabs.slice(0, MOST_TABS).entries()) {
    const captured = await captureTab(tab, index + 1, options);
    if (typeof captured === 'string') omitted.push(captured);
    else if (captured) seen.push(captured);
  }
  if (tabs.length > MOST_TABS) omitted.push(`${tabs.length} tabs were opened. Only the first ${MOST_TABS} are shown.`);

  const views = seen
    .flatMap((one) => one.views)
    .map((view) => storeView({ ...view, label: cleanText(view.label) }, store));
  const pages = views.filter((view) => view.kind === 'page');
  const storeText = (texts: string[]) => store.put(cleanText(texts.join('\n')), 'aria.txt');
  return {
    pictures: (pages.length > 0 ? pages : views.slice(0, 1)).map((view) => view.picture),
    aria: storeText(seen.map((one) => one.text)),
    plainAria: seen.some((one) => one.hasPlain) ? storeText(seen.map((one) => one.plainText ?? one.text)) : undefined,
    elements:
      typeof own.elements === 'string'
        ? own.elements
        : store.put(JSON.stringify(redactValues(own.elements, cleanedOnce(cleanText))), 'txt'),
    flaw: seen.some((one) => one.tooTall) ? 'too-tall' : seen.every((one) => one.isStill) ? undefined : 'never-still',
    masked: orNone([...new Set(seen.flatMap((one) => one.masked))]),
    selector,
    views,
    events: orNone(
      (await events?.read(
        page,
        seen.flatMap((one) => one.messages),
      )) ?? [],
    ),
    passingMessages: orNone(seen.flatMap((one) => one.passingMessages).map(cleanText)),
    omitted: orNone([...new Set([...seen.flatMap((one) => one.omitted), ...omitted])].map(cleanText)),
    revealed: own.reacted || undefined,
  };
}

/** The view as it is this moment, for failures and smoke runs. It is never compared. */
export async function quickCapture(page: Page, store: EvidenceStore, timeoutMs: number): Promise<Evidence> {
  const picture = await page.screenshot({ timeout: timeoutMs, scale: 'css', caret: 'initial' });
  return { pictures: [store.put(picture, 'png')], aria: null, flaw: 'quick' };
}
