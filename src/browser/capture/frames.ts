// Where a frame's window lies in the page's.
import type { Frame } from 'playwright';
import { areaOf, type Box, intersection } from '../../core/box.js';
import { inPage } from './kit.js';

export interface Place {
  x: number;
  y: number;
  scale: number;
}

/** A box of an inner window, in the coordinates of the one around it. */
export function placed({ x, y, width, height }: Box, place: Place): Box {
  const { scale } = place;
  return {
    x: place.x + x * scale,
    y: place.y + y * scale,
    width: width * scale,
    height: height * scale,
  };
}

async function placeInParent(frame: Frame, parent: Frame): Promise<Place> {
  return inPage(parent, 'placeOfFrame', (await frame.frameElement()) as never);
}

export async function placeInPage(frame: Frame): Promise<Place> {
  const parent = frame.parentFrame();
  if (!parent) return { x: 0, y: 0, scale: 1 };
  const [own, outer] = await Promise.all([placeInParent(frame, parent), placeInPage(parent)]);
  return {
    x: outer.x + own.x * outer.scale,
    y: outer.y + own.y * outer.scale,
    scale: own.scale * outer.scale,
  };
}

/** The part of the page's window that shows a frame now. Undefined for the main frame. */
export async function visiblePartOf(frame: Frame): Promise<Box | undefined> {
  const parent = frame.parentFrame();
  const outer = parent && (await visiblePartOf(parent));
  // A frame that is out of sight might not answer.
  if (!parent || (outer && areaOf(outer) === 0)) return outer ?? undefined;
  const own = await inPage(parent, 'visiblePartOf', (await frame.frameElement()) as never);
  return outer ? intersection(placed(own, await placeInPage(parent)), outer) : own;
}

/**
 * The place of the page's window in a picture of the screen. They differ on a phone, if the page is
 * too wide for it.
 */
export async function placeOnScreen(main: Frame): Promise<Place> {
  const { x, y, scale } = await inPage(main, 'screenPlace');
  return { x: -x * scale, y: -y * scale, scale };
}
