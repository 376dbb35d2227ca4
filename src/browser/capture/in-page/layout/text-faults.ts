// Text that is cut off, and text that runs into other text.
import { areaOf, type Box, intersection, union } from '../../../../core/box.js';
import { listensToWheel } from '../activity.js';
import { pageScroller, selfAndAncestors, windowBox } from '../dom.js';
import { innerBox, isWindowScroller } from '../geometry.js';
import { scrolls } from '../survey.js';
import {
  alphaOf,
  barOf,
  floatsOver,
  isTurned,
  type Line,
  type Scene,
  type Suspect,
} from './scene.js';

/** Less than this is lost to rounding, or is the space beside a letter. */
const SLACK = 3;
const ENDLESS = 1e7;
const MOST_PAIRS = 200;
/** Fainter text is a watermark, through which other text can be read. */
const FAINTEST = 0.2;

/** The frame beyond which a clipper shows nothing, however it is scrolled. */
function frameOf(clipper: Element): { frame: Box; scrollsX: boolean; scrollsY: boolean } {
  const isPage = clipper === pageScroller();
  const source = isPage && isWindowScroller(document.body) ? document.body : clipper;
  const { overflowX, overflowY } = getComputedStyle(source);
  const cuts = (overflow: string) => /hidden|clip/.test(overflow);
  const [scrollsX, scrollsY] = [scrolls(overflowX), scrolls(overflowY)];
  const frame = { ...innerBox(clipper) };
  if (!cuts(overflowX)) Object.assign(frame, { x: -ENDLESS, width: 2 * ENDLESS });
  // A dialog locks the page's scrolling for as long as it is open.
  if (!cuts(overflowY) || isPage) Object.assign(frame, { y: -ENDLESS, height: 2 * ENDLESS });
  // No scrolling reaches what lies before the page's start.
  if (isPage && !cuts(overflowX) && getComputedStyle(source).direction === 'ltr')
    frame.x = -scrollX;
  return { frame, scrollsX, scrollsY };
}

/** An ellipsis, a fade, a slider or a "show more" tells the reader that there is more. */
function isCutOnPurpose(holder: Element, clipper: Element, isSideways: boolean): boolean {
  const chain = selfAndAncestors(holder);
  const between = chain.slice(0, chain.indexOf(clipper) + 1);
  const isMarked = between.some((one) => {
    const { textOverflow, overflowX, webkitLineClamp, maskImage, display } = getComputedStyle(one);
    // A flex or grid container draws no ellipsis, whatever it is told.
    const hasEllipsis =
      textOverflow !== 'clip' && overflowX !== 'visible' && !/flex|grid/.test(display);
    return (
      (isSideways && hasEllipsis) ||
      webkitLineClamp !== 'none' ||
      maskImage.includes('gradient') ||
      /carousel|slider|swiper|slick|marquee|ticker/i.test(one.getAttribute('class') ?? '') ||
      one.getAnimations().length > 0
    );
  });
  if (isMarked || clipper === pageScroller()) return isMarked;
  const fades = ['::before', '::after'].some((part) =>
    getComputedStyle(clipper, part).backgroundImage.includes('gradient'),
  );
  const next = clipper.nextElementSibling;
  const unfolds =
    !isSideways &&
    (next?.matches('[aria-expanded=false]') ||
      /^\W*(\w+ )?(more|all)\W*$/i.test(next?.textContent ?? ''));
  const isScrolledByScript =
    clipper.scrollLeft !== 0 || clipper.scrollTop !== 0 || listensToWheel(clipper);
  return fades || unfolds || isScrolledByScript;
}

function cutOff(scene: Scene, lines: readonly Line[]): Suspect | undefined {
  const { holder, node } = lines[0] as Line;
  let [movesX, movesY] = [false, false];
  const clippers = scene.clippersIn(holder);
  const frames = clippers.map((clipper) => ({ clipper, ...frameOf(clipper) }));
  // What is fixed in the window is cut by its sides.
  if (!clippers.includes(pageScroller())) {
    const frame = { ...windowBox(), y: -ENDLESS, height: 2 * ENDLESS };
    frames.push({ clipper: pageScroller(), frame, scrollsX: false, scrollsY: false });
  }
  for (const { clipper, frame, scrollsX, scrollsY } of frames) {
    const parts = lines.map((line) => ({ line, part: intersection(line.ink, frame) }));
    const shown = parts.filter(({ part }) => part.width >= SLACK && part.height >= 1);
    if (shown.length === 0 && !movesX && !movesY) return undefined;
    const short = shown.find(({ line, part }) => line.ink.width - part.width >= SLACK);
    const isLow = ({ line, part }: (typeof parts)[number]) =>
      part.width > 0 && line.ink.height - part.height >= 1.5;
    const low = parts.some(isLow) ? (shown.find(isLow) ?? shown.at(-1)) : undefined;
    const cut = (!movesX && short) || (!movesY && low);
    if (cut) {
      if (isCutOnPurpose(holder, clipper, cut === short) || isTurned(holder)) return undefined;
      if (!scene.showsTextIn(scene.stackOn(holder, cut.part), holder, cut.part)) return undefined;
      const box = intersection(cut.line.box, frame);
      return { fault: 'cut-off', element: holder, words: [node.data], box, ink: [box] };
    }
    // Inside a scroll area, the text can be moved away from the edges of all that lies around it.
    movesX ||= scrollsX;
    movesY ||= scrollsY;
  }
  return undefined;
}

export function cutOffTexts(scene: Scene): Suspect[] {
  return [...scene.texts.values()].flatMap((lines) => cutOff(scene, lines) ?? []);
}

function isFaint({ holder }: Line): boolean {
  const opacities = selfAndAncestors(holder).map((one) => Number(getComputedStyle(one).opacity));
  // Text that is cut from its background has no colour of its own.
  const alpha = alphaOf(getComputedStyle(holder).color) || 1;
  return opacities.reduce((product, one) => product * one, alpha) < FAINTEST;
}

function overlapOf(scene: Scene, a: Line, b: Line): Suspect | undefined {
  const shared = intersection(
    scene.clipped(a.holder, a.ink, b.holder),
    scene.clipped(b.holder, b.ink, a.holder),
  );
  if (shared.width < SLACK || shared.height < 1.5) return undefined;
  // The same words twice in one place are a shadow, or a measure for a bold face.
  const isTwice = a.node !== b.node && a.node.data.trim() === b.node.data.trim();
  if (isTwice && areaOf(shared) > 0.5 * areaOf(a.ink)) return undefined;
  if (isFaint(a) || isFaint(b)) return undefined;
  if (barOf(a.holder) !== barOf(b.holder) || isTurned(a.holder) || isTurned(b.holder))
    return undefined;
  if (floatsOver(a.holder, b.holder) && floatsOver(b.holder, a.holder)) return undefined;
  const stack = scene.stackOn(a.holder, shared);
  if ([a, b].some(({ holder }) => !scene.showsTextIn(stack, holder, shared))) return undefined;
  return {
    fault: 'overlap',
    element: a.holder,
    words: a.node === b.node ? [a.node.data] : [a.node.data, b.node.data],
    box: scene.clipped(a.holder, union(a.box, b.box), b.holder),
    ink: [shared],
  };
}

export function overlappingTexts(scene: Scene): Suspect[] {
  const lines = scene.lines.toSorted((a, b) => a.ink.y - b.ink.y);
  const found = new Map<Text, { suspect: Suspect; other: Text }>();
  let pairs = 0;
  for (const [at, a] of lines.entries())
    for (let next = at + 1; !found.has(a.node) && pairs < MOST_PAIRS; next++) {
      const b = lines[next];
      if (!b || b.ink.y >= a.ink.y + a.ink.height) break;
      if (intersection(a.ink, b.ink).width < SLACK) continue;
      // A browser lists a line that ends in an ellipsis twice.
      if (a.node === b.node && Math.abs(a.ink.y - b.ink.y) < 1) continue;
      if (found.get(b.node)?.other === a.node) continue;
      const suspect = overlapOf(scene, a, b);
      if (suspect) found.set(a.node, { suspect, other: b.node });
      if (suspect) pairs++;
    }
  return [...found.values()].map(({ suspect }) => suspect);
}
