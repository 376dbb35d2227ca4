// Messages in live regions: toasts, alerts and status lines. Each is noted the moment that it
// shows, however briefly.
import type { Message, MessageReport } from '../page-protocol.js';
import { onChange, state } from './activity.js';
import { elementsIn, matchesAny, now, parentOf, selfAndAncestors } from './dom.js';
import { isMasked, MASK_ATTRIBUTE } from './masks.js';
import { detailsOf } from './message-details.js';
import { watchFit } from './message-fit.js';
import { frameOf, LIVE, type Part, partsIn, toneOf, URGENT } from './message-parts.js';

export interface Shown {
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

export const regions = new Map<Element, Shown[]>();
export let sinceLastQuestion: Shown[] = [];
let count = 0;
const documentId = Math.random().toString(36).slice(2);

export function isStillShown(shown: Shown): boolean {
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
