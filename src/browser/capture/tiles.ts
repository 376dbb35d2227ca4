import { blankBitmap, boundsOf, decodePng, encodePng, paste } from '../../core/bitmap.js';
import { type Box, moved } from '../../core/box.js';
import { evidenceHash } from '../../ledger/evidence-store.js';
import type { Picture, Tile } from './camera.js';

export interface PlacedTile extends Tile {
  /** The part of the region that it shows. */
  place: Box;
}

/** One picture of a region. The tiles are decoded only when its `png` is read. */
export function joinTiles(
  tiles: readonly PlacedTile[],
  width: number,
  height: number,
): Picture | undefined {
  if (tiles.length === 0 || width * height === 0) return undefined;
  const joined = () => {
    const whole = blankBitmap(width, height);
    for (const { png, place, cut } of tiles)
      paste(decodePng(png), cut ?? boundsOf(place), whole, place.x, place.y);
    return encodePng(whole);
  };
  let png: Buffer | undefined;
  const parts = tiles.map((tile) => [evidenceHash(tile.png), tile.place, tile.cut]);
  const boxes = tiles.flatMap(({ place, masks }) =>
    masks.map((box) => moved(box, place.x, place.y)),
  );
  return {
    get png() {
      png ??= joined();
      return png;
    },
    tiles: evidenceHash(JSON.stringify([width, height, parts])),
    masks: [...new Map(boxes.map((box) => [JSON.stringify(box), box])).values()],
  };
}
