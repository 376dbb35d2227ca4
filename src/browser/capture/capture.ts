// Turns what was seen of a page, and what happened on the way to it, into stored evidence.

import type { Page } from 'playwright';
import { isDiskFull } from '../../core/errors.js';
import { type Evidence, pageLabel, type StoredView } from '../../core/evidence.js';
import { memoize } from '../../core/memoize.js';
import { redactValues } from '../../core/redact.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { idleUntil } from '../../system/idling.js';
import type { EventLog } from '../events/event-log.js';
import type { PageCapture, PageOptions } from './capture-page.js';
import { capturePage, despiteNavigation } from './capture-page.js';
import { inEachFrame, inPage } from './kit.js';
import type { Masks } from './masks.js';
import type { ShotView } from './shoot-views.js';

const MOST_TABS = 5;
const MOST_MASK_BOXES = 300;

export interface CaptureOptions extends PageOptions {
  store: EvidenceStore;
  events: EventLog;
  /** Applied to the page's text before it is stored. */
  cleanText(text: string): string;
}

/** A capture, and the copy of each of its pages. One that looks like a pass is not copied. */
export interface Taken {
  evidence: Evidence;
  frozen: PageCapture['frozen'][];
  /** Stores every picture. Until then, the tiles of a screen that has passed are not joined. */
  storeViews(): StoredView[];
}

const orNone = <T>(list: T[]) => (list.length > 0 ? list : undefined);

/** `known` is the hash of the picture, where a pass has it already. */
export function storeView(
  { kind, label, picture, plain, at }: ShotView,
  store: EvidenceStore,
  known?: string,
): StoredView {
  return {
    kind,
    label,
    picture: known ?? store.put(picture.png, 'png'),
    tiles: picture.tiles,
    plain: plain && store.put(plain.png, 'png'),
    masks: orNone(
      picture.masks
        .slice(0, MOST_MASK_BOXES)
        .map(({ x, y, width, height }) => [x, y, width, height]),
    ),
    at,
  };
}

const tabName = (number: number) => (number === 1 ? 'New tab' : `New tab ${number}`);

/** The views of a page, as those of the tab with this number. */
export function tabViews(views: readonly ShotView[], number: number): ShotView[] {
  const name = tabName(number);
  const labelOf = ({ kind, label }: ShotView) => (kind === 'screen' ? name : `${name}: ${label}`);
  return views.map((view) => ({ ...view, kind: 'tab', label: labelOf(view), at: undefined }));
}

/** A tab that cannot be shown, such as one that holds a PDF or closes meanwhile, is a gap. */
async function captureTab(tab: Page, number: number, options: CaptureOptions) {
  const { mask, texts, quietMs, freezes } = options;
  try {
    const seen = await capturePage(tab, { mask, texts, quietMs, freezes });
    return { ...seen, views: tabViews(seen.views, number) };
  } catch (error) {
    if (isDiskFull(error)) throw error;
    return tab.isClosed() ? undefined : `${tabName(number)} could not be shown.`;
  }
}

/** A message in a frame or a page that has gone meanwhile has gone with it. */
async function stayingMessages(page: Page): Promise<string[]> {
  const inFrames = inEachFrame(page, (frame) => inPage(frame, 'stayingMessages').catch(() => []));
  return (await idleUntil('page', inFrames)).flat();
}

function flawOf(seen: readonly PageCapture[], gaps: readonly string[]): Evidence['flaw'] {
  if (seen.some((one) => one.tooTall)) return 'too-tall';
  if (seen.some((one) => !one.isStill)) return 'never-still';
  return gaps.length > 0 ? 'gap' : undefined;
}

export async function capture(page: Page, options: CaptureOptions): Promise<Taken> {
  const { store, events, selector, cleanText } = options;
  const own = await capturePage(page, { ...options, beforeShooting: () => events.picturesTaken() });
  const seen = [own];
  const pages = [page];
  const [omitted, gaps]: [string[], string[]] = [[], []];
  const tabs = events.openTabs(page);
  for (const [index, tab] of tabs.slice(0, MOST_TABS).entries()) {
    const captured = await captureTab(tab, index + 1, options);
    if (typeof captured === 'string') gaps.push(captured);
    else if (captured) {
      seen.push(captured);
      pages.push(tab);
    }
  }
  if (tabs.length > MOST_TABS)
    omitted.push(`${tabs.length} tabs were opened. Only the first ${MOST_TABS} are shown.`);

  const storeViews = (passed: readonly StoredView[] = []) =>
    seen
      .flatMap((one) => one.views)
      .map((view, at) => {
        const known = view.picture.tiles && passed[at]?.picture;
        const isKept = known && store.has(known, 'png');
        return storeView(
          { ...view, label: cleanText(view.label) },
          store,
          isKept ? known : undefined,
        );
      });
  gaps.push(...seen.flatMap((one) => one.gaps));
  // First, since what happens while a toast is waited for belongs to the next question.
  const happened = await events.read(
    page,
    seen.flatMap((one) => one.messages),
  );
  gaps.push(...events.gaps());
  const passing = seen.flatMap((one) => one.passingMessages).map(cleanText);
  const staying =
    passing.length > 0 ? (await Promise.all(pages.map(stayingMessages))).flat() : undefined;
  const storeText = (texts: string[]) => store.put(cleanText(texts.join('\n')), 'aria.txt');
  const evidence: Evidence = {
    aria: storeText(seen.map((one) => one.text)),
    title: own.title === undefined ? undefined : cleanText(own.title),
    plainAria: seen.some((one) => one.hasPlain)
      ? storeText(seen.map((one) => one.plainText ?? one.text))
      : undefined,
    // A record repeats few strings many times.
    elements:
      typeof own.elements === 'string'
        ? own.elements
        : store.put(JSON.stringify(redactValues(own.elements, memoize(cleanText))), 'txt'),
    fonts: [...new Set(seen.flatMap((one) => one.fonts))].sort(),
    layout: orNone(own.layout ?? []),
    flaw: flawOf(seen, gaps),
    masked: orNone([...new Set(seen.flatMap((one) => one.masked))].map(cleanText)),
    selector,
    views: storeViews(flawOf(seen, gaps) ? [] : own.pass?.views),
    events: orNone(happened),
    passingMessages: orNone(passing),
    stayingMessages: staying?.map(cleanText),
    omitted: orNone(
      [...new Set([...seen.flatMap((one) => one.omitted), ...omitted, ...gaps])].map(cleanText),
    ),
  };
  return { evidence, frozen: seen.map((one) => one.frozen), storeViews };
}

/** The view as it is this moment, for failures and smoke runs. It is never compared. */
export async function quickCapture(
  page: Page,
  masks: Masks,
  store: EvidenceStore,
): Promise<Evidence> {
  const picture = await despiteNavigation(() =>
    masks.shootOnce(page, { timeout: 0, caret: 'initial' }),
  );
  return {
    views: [{ kind: 'page', label: pageLabel(0), picture: store.put(picture, 'png') }],
    aria: null,
    flaw: 'quick',
  };
}
