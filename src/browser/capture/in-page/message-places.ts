// Where the noted messages are on the screen, so that one can be shot, or taken out of a shot.
import { areaOf, type Box, intersection, overlaps, union } from '../../../core/box.js';
import { state } from './activity.js';
import {
  boxOf,
  drawn,
  isLaidOut,
  isVisible,
  selfAndAncestors,
  sleep,
  textNodesIn,
  windowBox,
} from './dom.js';
import { isMasked } from './masks.js';
import { frameOf, isFixed, isForScreenReaders, textOf } from './message-parts.js';
import { isStillShown, regions, type Shown, sinceLastQuestion } from './messages.js';

const LONGEST_ENTRANCE_MS = 600;

export interface PassingMessage {
  frame: Element;
  text: string;
  shownAt: number;
  floats: boolean;
  isThere(): boolean;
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
