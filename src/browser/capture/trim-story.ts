// A story is often one small component in an empty window. Its picture is cut by its pixels, not by
// an element's box, so that a shadow or a menu that is drawn elsewhere stays in it.
import type { Page } from 'playwright';
import { type Bitmap, boundsOf, crop, decodePng, encodePng, pixelsOf } from '../../core/bitmap.js';
import { type Box, grown, intersection, moved, union } from '../../core/box.js';
import type { Picture } from './camera.js';
import type { ShotView } from './shoot-views.js';

const MARGIN = 16;

/** The box around all that differs from the last pixel. Undefined for a picture of one colour. */
function paintedBox(bitmap: Bitmap): Box | undefined {
  const { width, height } = bitmap;
  const pixels = pixelsOf(bitmap);
  const background = pixels.at(-1);
  let box: Box | undefined;
  for (let y = 0; y < height; y++) {
    const row = pixels.subarray(y * width, (y + 1) * width);
    const x = row.findIndex((pixel) => pixel !== background);
    if (x < 0) continue;
    const line = {
      x,
      y,
      width: row.findLastIndex((pixel) => pixel !== background) + 1 - x,
      height: 1,
    };
    box = box ? union(box, line) : line;
  }
  return box;
}

/** The views of a Storybook's story with the empty window cut away. Any others stay as they are. */
export async function trimStory(page: Page, views: ShotView[]): Promise<ShotView[]> {
  const [screen, ...others] = views;
  if (screen?.kind !== 'screen' || screen.at || screen.plain) return views;
  const classes = await page.evaluate(() => [...(document.body?.classList ?? [])]);
  if (!classes.includes('sb-show-main')) return views;
  const bitmap = decodePng(screen.picture.png);
  const painted = paintedBox(bitmap);
  if (!painted) return views;
  // Where a story lies is a part of its look, unless Storybook has centred it.
  const kept = classes.includes('sb-main-centered')
    ? painted
    : union(painted, { x: 0, y: 0, width: 1, height: 1 });
  const box = intersection(grown(kept, MARGIN), boundsOf(bitmap));
  const picture: Picture = {
    png: encodePng(crop(bitmap, box)),
    masks: screen.picture.masks.map((mask) => moved(mask, -box.x, -box.y)),
  };
  return [{ ...screen, picture, cutAt: { x: box.x, y: box.y } }, ...others];
}
