import type { Locator, Page } from 'playwright';
import type { ElementRecord, Placement } from '../../core/element-record.js';
import { UserError } from '../../core/errors.js';
import type { Evidence, StoredView } from '../../core/evidence.js';
import type { LayoutFault } from '../../core/layout-fault.js';
import { evidenceHash } from '../../ledger/evidence-store.js';
import { type FrozenPage, freezePage, type NoCopy } from '../copy/freeze-page.js';
import { findLayoutFaults } from '../layout/find-faults.js';
import { Camera } from './camera.js';
import { steadyFontMetrics } from './font-metrics.js';
import type { HiddenTexts } from './hidden-texts.js';
import { inEachFrame, inOneTrip, inPage, type KitWindow } from './kit.js';
import { Masks } from './masks.js';
import { locate } from './named-locators.js';
import type { Message } from './page-protocol.js';
import { readText } from './read-text.js';
import { waitForQuiet } from './settle.js';
import { type Shots, type ShotView, ViewShooter } from './shoot-views.js';
import { trimStory } from './trim-story.js';

const ELEMENT_TIMEOUT_MS = 10_000;
const STORY_URL = /\/iframe(\.html)?\?/;

export interface PageOptions {
  mask: readonly string[];
  texts: HiddenTexts;
  quietMs: number;
  /** Shows this one element in place of the page. */
  selector?: string;
  /** Also records the selectors that match each element. */
  withSelectors?: boolean;
  /** When something was last done to the page, by `performance.now()`. Default: now. */
  actedAt?: number;
  /** Is waited for once the page is quiet, before the first picture. */
  beforeShooting?(): Promise<void>;
  /** Evidence that has passed. A screen that is byte for byte one of these takes less work. */
  passed?: readonly Evidence[];
  /** Also takes a copy of the page, unless the screen is one that has passed. */
  freezes?: boolean;
  /** The page is a rebuilt copy, of which only the pictures count. */
  isCopy?: boolean;
}

/** All that was seen of one page. */
export interface PageCapture extends Shots {
  text: string;
  /** The text with the passing messages taken out, where there are any. */
  plainText?: string;
  isStill: boolean;
  /** A message came or went half way, so the pictures and the text do not agree on it. */
  isTorn: boolean;
  /** What the pictures should have shown and do not, in words. */
  gaps: string[];
  masked: string[];
  /** The page's own account of its messages, with this capture's masks applied. */
  messages: Message[];
  /** For a screen that has passed, the hash of the record that was stored then. */
  elements: ElementRecord | string;
  layout?: LayoutFault[];
  fonts: string[];
  frozen?: FrozenPage | NoCopy;
  /** The pass that has these very pictures. */
  pass?: Evidence;
}

/** A pass on a pink box would say nothing, and would be reused whatever happened under it. */
async function refuseIfAllMasked(
  page: Page,
  element: Locator | undefined,
  selector: string | undefined,
): Promise<void> {
  const mask = await (element ?? page.locator(':root')).evaluate((subject) =>
    (window as unknown as KitWindow).__cabinetVerify.maskOverAllOf(
      (subject === document.documentElement && document.body) || subject,
    ),
  );
  if (!mask) return;
  const subject = selector ? `"${selector}"` : 'the page';
  throw new UserError(
    `The mask "${mask}" hides all of ${subject}, so its question has nothing to show. Narrow the mask, or ask about something else.`,
  );
}

async function screenPlace(page: Page) {
  const { x, y, scale } = await inPage(page.mainFrame(), 'screenPlace');
  return { x: Math.round(x), y: Math.round(y), scale: Number(scale.toFixed(3)) };
}

async function recordElements(
  { page, isZoomed }: Camera,
  views: Shots['views'],
  withSelectors = false,
): Promise<ElementRecord> {
  const ids = views.map(({ shows }) => shows?.id ?? null);
  const record: ElementRecord = JSON.parse(
    await inPage(page.mainFrame(), 'record', { ids, withSelectors }),
  );
  const screen = isZoomed ? await screenPlace(page) : { x: 0, y: 0, scale: 1 };
  const placements = record.placements.map((placement, at): Placement | null => {
    const { x = 0, y = 0 } = views[at]?.cutAt ?? {};
    if (views[at]?.kind === 'screen')
      return screen?.scale === 1
        ? { x: screen.x + x, y: screen.y + y, scroll: [0, 0], root: 0 }
        : null;
    return placement && { ...placement, y: placement.y + (views[at]?.shows?.top ?? 0) };
  });
  return { ...record, placements };
}

/** The pass whose pictures, or their tiles, are these byte for byte. */
function passWith(views: Shots['views'], fonts: string[], passed: readonly Evidence[]) {
  const hashes: string[] = [];
  const isSame = ({ picture }: ShotView, at: number, stored: StoredView | undefined) => {
    if (picture.tiles && picture.tiles === stored?.tiles) return true;
    hashes[at] ??= evidenceHash(picture.png);
    return hashes[at] === stored?.picture;
  };
  return passed.find(
    (pass) =>
      pass.views.length === views.length &&
      String(pass.fonts ?? fonts) === String(fonts) &&
      views.every((view, at) => isSame(view, at, pass.views[at])),
  );
}

/** A busy page may be too slow to answer in time, so it is asked once more, with no limit. */
async function waitForSubject(locator: Locator): Promise<void> {
  await locator.waitFor({ state: 'visible', timeout: ELEMENT_TIMEOUT_MS }).catch(async (error) => {
    if (!(await locator.isVisible())) throw error;
  });
}

async function lastLook(page: Page, mask: readonly string[]) {
  const inFrames = await inEachFrame(page, (frame) =>
    inOneTrip(
      frame,
      ['messagesNow', mask],
      ['passingMessages'],
      ...(frame === page.mainFrame() ? ([['fontsInUse']] as const) : []),
    ),
  );
  return {
    messages: inFrames.flatMap(([messages]) => messages),
    passing: inFrames.flatMap(([, passing]) => passing),
    fonts: inFrames.flatMap(([, , fonts = []]) => fonts).sort(),
  };
}

async function captureOnce(page: Page, options: PageOptions): Promise<PageCapture> {
  const { mask, texts: hidden, quietMs, selector, withSelectors, actedAt, passed = [] } = options;
  const masks = new Masks(mask, hidden);
  const locator = selector === undefined ? undefined : locate(page.mainFrame(), selector);
  if (locator) await waitForSubject(locator);
  try {
    const isQuiet = await waitForQuiet(page, masks, { quietMs, since: actedAt });
    if (locator) await waitForSubject(locator);
    await options.beforeShooting?.();
    await steadyFontMetrics(page);
    if (masks.used.size > 0) await refuseIfAllMasked(page, locator, selector);
    const camera = new Camera(page, masks);
    if (isQuiet)
      camera.stillPictures = new Set(
        passed.flatMap(({ views }) => views).map(({ picture }) => picture),
      );
    const shooter = new ViewShooter(
      camera,
      (await locator?.elementHandle({ timeout: 0 })) ?? undefined,
    );
    const { hasPlain } = await shooter.shootFirstView();
    const textOf = async (withMessages: boolean) =>
      options.isCopy ? '' : readText(page, locator, { withMessages });
    const read = async () => ({
      text: await textOf(true),
      plainText: hasPlain ? await textOf(false) : undefined,
    });
    const before = await read();
    const shots = await shooter.shootTheRest();
    if (options.isCopy || STORY_URL.test(page.url()))
      shots.views = await trimStory(page, shots.views);
    // What an endless list has loaded depends on timing, so its text is taken from before the
    // scrolling.
    const texts = shots.reacted && !shots.isCut ? await read() : before;
    const { messages, passing, fonts } = await lastLook(page, mask);
    const isTorn = String(passing.toSorted()) !== String(shots.passingMessages.toSorted());
    const pass = passWith(shots.views, fonts, passed);
    const elements = pass?.elements ?? (await recordElements(camera, shots.views, withSelectors));
    const frozen = options.freezes && !pass ? await freezePage(page, hidden) : undefined;
    // A screen that has passed has the faults that it had then.
    const layout =
      typeof elements === 'string' || options.isCopy
        ? pass?.layout
        : await findLayoutFaults(page, shots.views, elements, hidden.clean);
    const masked = [...masks.used, ...(masks.hidesSecret ? ['known secrets'] : [])];
    return {
      ...shots,
      ...texts,
      elements,
      layout,
      fonts,
      frozen,
      pass,
      isTorn,
      isStill: camera.isStill,
      gaps: [...camera.gaps],
      masked,
      messages,
    };
  } finally {
    await masks.release(page);
  }
}

/**
 * Waits for the page to settle, then takes its pictures and its text. It leaves the page as it was.
 */
export function capturePage(page: Page, options: PageOptions): Promise<PageCapture> {
  return despiteNavigation(
    () => captureOnce(page, options),
    (captured) => !captured.isTorn,
  );
}

/**
 * Starts again if the page moves on half way, or if the result is no good. The third try counts in
 * any case.
 */
export async function despiteNavigation<T>(
  work: () => Promise<T>,
  isGood = (_result: T) => true,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      const result = await work();
      if (isGood(result) || tries === 3) return result;
    } catch (error) {
      const pageMovedOn = /context was destroyed|frame (was|got|has been) detached|navigat/i.test(
        String(error),
      );
      if (!pageMovedOn || tries === 3) throw error;
    }
  }
}
