// Messages in live regions: toasts, alerts and status lines. Each is noted the moment that it
// shows, however briefly.
import { areaOf, type Box, intersection, overlaps, union } from '../../../core/box.js';
import type { Message, MessageReport } from '../page-protocol.js';
import { onChange, state } from './activity.js';
import {
  boxOf,
  contains,
  drawn,
  elementsIn,
  isLaidOut,
  isVisible,
  matchesAny,
  now,
  parentOf,
  selfAndAncestors,
  sleep,
  textNodesIn,
  windowBox,
} from './dom.js';
import { isMasked, MASK_ATTRIBUTE } from './masks.js';
import { detailsOf } from './message-details.js';
import { watchFit } from './message-fit.js';

const LIVE = '[role=alert], [role=status], output, [aria-live=polite], [aria-live=assertive]';
const URGENT = '[role=alert], [aria-live=assertive]';
const PROGRESS = '[aria-busy=true], [role=progressbar], progress';
/**
 * A region with more text than this is content, such as a list of results. An alert or a toast may
 * be longer.
 */
const LONGEST_MESSAGE = 600;
const LONGEST_ALERT = 12_000;
const LONGEST_ENTRANCE_MS = 600;

interface Part {
  node: Text;
  text: string;
  /**
   * The elements around the text, innermost first. They stay known after the message has been
   * removed.
   */
  chain: Element[];
}

interface Shown {
  id: string;
  region: Element;
  parts: Part[];
  tone: string;
  /** The count of presses when it appeared. */
  presses: number;
  isSinceLastQuestion: boolean;
  shownAt: number;
  /** Undefined until it has been seen at rest. */
  isCutOff?: boolean;
}

export interface PassingMessage {
  frame: Element;
  text: string;
  shownAt: number;
  floats: boolean;
  isThere(): boolean;
}

const regions = new Map<Element, Shown[]>();
let sinceLastQuestion: Shown[] = [];
let count = 0;
const documentId = Math.random().toString(36).slice(2);

const textOf = (parts: readonly Part[]) => parts.map((part) => part.text).join(' ');

function isForScreenReaders(region: Element): boolean {
  const { x, y, width, height } = boxOf(region);
  const isClipped = getComputedStyle(region).overflow !== 'visible' && (width <= 1 || height <= 1);
  return isClipped || x + scrollX < -5000 || y + scrollY < -5000;
}

function partsIn(region: Element, masks: readonly string[]): Part[] {
  if (!region.isConnected || (region.textContent?.length ?? 0) > LONGEST_ALERT) return [];
  const isUrgent = region.matches(URGENT);
  if (!isUrgent && (isForScreenReaders(region) || region.matches(PROGRESS))) return [];
  const parts = textNodesIn(region).flatMap((node) => {
    const chain = selfAndAncestors(node);
    const box = chain.find((element) => getComputedStyle(element).display !== 'contents');
    const isOwn = chain.find((element) => element.matches(LIVE)) === region;
    const isHidden = !box || !isLaidOut(box) || chain.some((element) => matchesAny(element, masks));
    const text = node.data.replace(/\s+/g, ' ').trim();
    return isOwn && !isHidden ? { node, text, chain } : [];
  });
  const isContent =
    !isUrgent && textOf(parts).length > LONGEST_MESSAGE && !selfAndAncestors(region).some(isFixed);
  return isContent ? [] : parts;
}

/**
 * The colours of the text and of what is behind it. They tell a red "Saved" from a green one, even
 * once it has gone.
 */
function toneOf({ chain }: Part): string {
  const backgrounds = chain.map((element) => getComputedStyle(element).backgroundColor);
  const background = backgrounds.find((colour) => !/^rgba\(.*, 0\)$/.test(colour)) ?? 'none';
  return `${chain[0] && getComputedStyle(chain[0]).color} on ${background}`;
}

const isFixed = (element: Element) => getComputedStyle(element).position === 'fixed';

/**
 * A toast's frame is often around its live region. This finds the outermost element that holds
 * nothing else.
 */
function frameOf({ region, parts }: Shown): Element {
  const isOnlyMessages = (element: Element) =>
    textNodesIn(element).every((node) =>
      selfAndAncestors(node).some((one) => one.matches(`${LIVE}, button`)),
    );
  const floating = (parts[0]?.chain ?? []).find((element) =>
    /fixed|absolute/.test(getComputedStyle(element).position),
  );
  const isToast =
    floating && areaOf(boxOf(floating)) < areaOf(windowBox()) / 2 && isOnlyMessages(floating);
  if (isToast && contains(floating, region)) return floating;
  // A toast in a layer that covers the window: the layer is the frame, if it lets the pointer
  // through.
  const layer = selfAndAncestors(region).find(isFixed);
  return layer && getComputedStyle(layer).pointerEvents === 'none' && isOnlyMessages(layer)
    ? layer
    : region;
}

function floats(shown: Shown): boolean {
  return (
    frameOf(shown) !== shown.region ||
    /fixed|absolute/.test(getComputedStyle(shown.region).position)
  );
}

/**
 * Waits for the message's entrance, and gives its place in the window. Undefined if it has gone, or
 * cannot be seen.
 */
export async function boxOfMessage(id: string): Promise<Box | undefined> {
  const shown = sinceLastQuestion.find((one) => one.id === id);
  if (!shown) return undefined;
  const frame = frameOf(shown);
  const entrances = frame
    .getAnimations({ subtree: true })
    .filter(
      (animation) =>
        Number(animation.effect?.getComputedTiming().endTime) < 2 * LONGEST_ENTRANCE_MS,
    );
  await Promise.race([
    Promise.allSettled(entrances.map((animation) => animation.finished)),
    sleep(LONGEST_ENTRANCE_MS),
  ]);
  await drawn();
  if (!isStillShown(shown)) return undefined;
  const isSmall = (element: Element) => areaOf(boxOf(element)) < areaOf(windowBox()) / 2;
  const boxes = shown.parts.flatMap(({ chain }) =>
    chain
      .slice(0, chain.indexOf(frame) + 1)
      .filter(isSmall)
      .map(boxOf),
  );
  const box = boxes.length > 0 ? intersection(boxes.reduce(union), windowBox()) : undefined;
  return box && box.width > 4 && box.height > 4 ? box : undefined;
}

function isStillShown(shown: Shown): boolean {
  return Boolean(regions.get(shown.region)?.includes(shown));
}

function look(
  region: Element,
  masks: readonly string[],
  report: (message: MessageReport) => void,
): void {
  const parts = partsIn(region, masks);
  const isThere = (part: Part) => parts.some(({ text }) => text === part.text);
  const staying = (regions.get(region) ?? []).filter((shown) => shown.parts.every(isThere));
  const fresh = parts.filter(
    ({ text }) => !staying.some((shown) => shown.parts.some((part) => part.text === text)),
  );
  if (region.isConnected) regions.set(region, staying);
  else regions.delete(region);
  if (!fresh[0]) return;
  const id = `${documentId}-${count++}`;
  const tone = toneOf(fresh[0]);
  const { presses } = state;
  const shown: Shown = {
    id,
    region,
    parts: fresh,
    tone,
    presses,
    isSinceLastQuestion: true,
    shownAt: now(),
  };
  staying.push(shown);
  sinceLastQuestion.push(shown);
  const nodes = fresh.map(({ node }) => node);
  const details = detailsOf(nodes, frameOf(shown), masks);
  report({
    id,
    lines: fresh.map((part) => part.text),
    tone,
    details,
    isUrgent: region.matches(URGENT),
  });
  watchFit(
    nodes,
    () => isStillShown(shown),
    (isCutOff) => Object.assign(shown, { isCutOff }),
  );
}

const settledLinks = new WeakSet<Element>();

/** The browser shows nothing until the head's style sheets are there, and a message has no colours. */
function isWaitingForStyles(): boolean {
  if (document.readyState === 'complete') return false;
  const links = document.querySelectorAll<HTMLLinkElement>('head > link[rel~=stylesheet][href]');
  return [...links].some((link) => !link.sheet && !link.disabled && !settledLinks.has(link));
}

/** `masks` are the config file's. Those of one question are known only later. */
export function watchMessages(
  configured: readonly string[],
  report: (message: MessageReport) => void,
): void {
  const masks = [MASK_ATTRIBUTE, ...configured];
  const waiting = new Set<Element>();
  const lookAtWaiting = ({ type, target }: Partial<Event> = {}) => {
    if (type && target instanceof HTMLLinkElement) settledLinks.add(target);
    if (isWaitingForStyles()) return;
    for (const region of waiting) look(region, masks, report);
    waiting.clear();
  };
  onChange((records) => {
    const touched = new Set<Element>();
    const targets = new Set(records.map(({ target }) => target));
    for (const { addedNodes, attributeName, target } of records) {
      const added = [...addedNodes].filter((node) => node instanceof Element);
      const roots =
        attributeName === 'role' || attributeName === 'aria-live' ? [target as Element] : added;
      for (const root of roots)
        for (const element of [root, ...root.querySelectorAll(LIVE)])
          if (element.matches(LIVE)) touched.add(element);
    }
    if (regions.size > 0) {
      for (const target of targets)
        for (let at: Node | null = target; at; at = parentOf(at))
          if (regions.has(at as Element)) touched.add(at as Element);
      // An ancestor's class or style can show a region, or hide it.
      const restyled = new Set(
        records.flatMap(({ type, target }) => (type === 'attributes' ? target : [])),
      );
      for (const region of regions.keys())
        if (
          !region.isConnected ||
          (restyled.size > 0 && selfAndAncestors(region).some((one) => restyled.has(one)))
        )
          touched.add(region);
    }
    for (const region of touched) waiting.add(region);
    lookAtWaiting();
  });
  for (const type of ['load', 'error']) document.addEventListener(type, lookAtWaiting, true);
  // A style sheet that loads late can show a region without any change to the DOM.
  addEventListener('load', () => {
    for (const region of elementsIn(document).filter((element) => element.matches(LIVE)))
      look(region, masks, report);
  });
}

/**
 * This document's messages since the last question, less what the question's masks hide, also in
 * one that has gone.
 */
export function messagesNow(masks: readonly string[]): Message[] {
  const isHidden = (element: Element) => isMasked(element) || matchesAny(element, masks);
  return sinceLastQuestion.map((shown) => ({
    id: shown.id,
    lines: shown.parts.filter(({ chain }) => !chain.some(isHidden)).map((part) => part.text),
    isOnScreen: isStillShown(shown),
    isCutOff: shown.isCutOff,
  }));
}

export function questionAsked(ids: readonly string[]): void {
  for (const shown of sinceLastQuestion) shown.isSinceLastQuestion = !ids.includes(shown.id);
  sinceLastQuestion = sinceLastQuestion.filter((shown) => shown.isSinceLastQuestion);
}

/**
 * The messages on the screen that a timer might have removed by now. One in the flow of the page
 * that has outlasted a press or a question is taken for part of the page: that it stays, or goes,
 * is the app's doing.
 */
export function passingMessages(): PassingMessage[] {
  return [...regions.values()].flat().flatMap((shown) => {
    const mayGo = floats(shown) || (shown.isSinceLastQuestion && shown.presses === state.presses);
    if (!mayGo || !isSeen(shown) || isForScreenReaders(shown.region)) return [];
    return {
      frame: frameOf(shown),
      text: textOf(shown.parts.filter(({ node }) => !isMasked(node))),
      shownAt: shown.shownAt,
      floats: floats(shown),
      isThere: () => isStillShown(shown) && isSeen(shown),
    };
  });
}

/** A toast may leave by fading, or by sliding out of the window. */
function isSeen({ parts }: Shown): boolean {
  const hasSlidOut = (box: Element) =>
    selfAndAncestors(box).some(isFixed) && !overlaps(boxOf(box), windowBox());
  return parts.some(
    ({ chain: [box] }) => box && isVisible(box) && !isMasked(box) && !hasSlidOut(box),
  );
}

/** In a rebuilt copy: what the page that was copied gave as its `messageFrames`. */
export const copiedMessages: Element[] = [];

/**
 * What to take out of the page to see it without those messages. An emptied region goes too, since
 * it may keep a frame.
 */
export function messageFrames(): Element[] {
  const emptied = sinceLastQuestion.filter(
    (shown) => shown.region.isConnected && regions.get(shown.region)?.length === 0,
  );
  const hasOnlyText = ({ region }: Shown) =>
    textNodesIn(region).length === 0 && !region.querySelector('img, svg, canvas, input');
  return [
    ...copiedMessages,
    ...passingMessages().map(({ frame }) => frame),
    ...emptied.filter(hasOnlyText).map(({ region }) => region),
  ].filter(isLaidOut);
}
