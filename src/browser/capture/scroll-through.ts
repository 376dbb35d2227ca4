// Scrolls through a region as a person would, and joins what the window shows at each stop into one picture.
import type { Frame } from 'playwright';
import { blankBitmap, decodePng, encodePng, paste } from '../../core/bitmap.js';
import type { Box } from '../../core/box.js';
import { areaOf, intersection, moved, overlaps } from '../../core/box.js';
import type { Picture } from './camera.js';
import { type Camera, MOST_PARTS, PART_HEIGHT } from './camera.js';
import { inEachFrame, inPage } from './kit.js';
import { NetworkWatch } from './network-watch.js';
import type { Aim, RegionId } from './page-protocol.js';
import { waitForQuiet } from './settle.js';

/** An endless or virtual list is followed for this many times the height of the window. */
export const MOST_SCREENS = 20;
/** Tiles for one region, so that a small area with much in it cannot take minutes. */
const MOST_TILES = 60;
const MOST_ACROSS = 8;
/** How long the page must be quiet at a stop, once it has reacted. */
const QUIET_AT_STOP_MS = 120;
const PATIENCE_AT_STOP_MS = 3000;

export interface Target {
  frame: Frame;
  id: RegionId;
}

export interface Stitched {
  picture: Picture | undefined;
  /** How much is shown, where that is not all. */
  cutAt?: { width: number; height: number };
}

interface Tile {
  png: Buffer;
  /** The part of the window that shows the region, and where that is in the region. */
  visible: Box;
  at: { x: number; y: number };
  masks: Box[];
}

function join(tiles: readonly Tile[], width: number, height: number): Picture | undefined {
  if (tiles.length === 0 || width * height === 0) return undefined;
  const whole = blankBitmap(width, height);
  for (const { png, visible, at } of tiles) paste(decodePng(png), visible, whole, at.x, at.y);
  const masks = tiles.flatMap(({ masks, visible, at }) =>
    masks.filter((box) => overlaps(box, visible)).map((box) => moved(box, at.x - visible.x, at.y - visible.y)),
  );
  return { png: encodePng(whole), masks: [...new Map(masks.map((box) => [JSON.stringify(box), box])).values()] };
}

export class Scroller {
  /** The page drew or loaded something because it was scrolled. */
  reacted = false;
  private isRestless = false;

  constructor(private readonly camera: Camera) {}

  /** Goes down the document with no pictures, so that it loads all that it can. Gives the height that it is cut at. */
  async visitDocument(frame: Frame, windowHeight: number): Promise<number | undefined> {
    const target = { frame, id: 'document' } as const;
    let height = (await inPage(frame, 'locate', 'document')).extent.height;
    for (let y = 0; y < PART_HEIGHT * MOST_PARTS; y += windowHeight) {
      const isLast = y + windowHeight >= height;
      await this.stopAt(target, 0, y, { patient: isLast, bare: false });
      await inPage(frame, 'noteWhatShows');
      const before = height;
      height = (await inPage(frame, 'locate', 'document')).extent.height;
      if (!isLast) continue;
      if (height <= before) break;
      if (height > MOST_SCREENS * windowHeight) return MOST_SCREENS * windowHeight;
      y = Math.min(y, before - windowHeight);
    }
    return undefined;
  }

  /** All of a region, up to `mostHeight`. It is shot again if it changed its size on the way, as a virtual list does. */
  async stitch(target: Target, mostHeight: number, mostTiles = MOST_TILES): Promise<Stitched> {
    const first = await this.stitchOnce(target, mostHeight, mostTiles);
    return first.resized && !first.cutAt ? this.stitchOnce(target, mostHeight, mostTiles) : first;
  }

  /** Puts every scroll position back, and lets the page draw what it had there. */
  async back(): Promise<void> {
    const { page } = this.camera;
    for (let tries = 0; tries < 3; tries++) {
      if (!(await inEachFrame(page, (frame) => inPage(frame, 'scrollBack'))).includes(true)) return;
      await this.rest();
    }
  }

  private async stitchOnce(
    target: Target,
    mostHeight: number,
    mostTiles: number,
  ): Promise<Stitched & { resized: boolean }> {
    const tiles: Tile[] = [];
    const sizes = new Set<string>();
    let extent = { width: 1, height: 1 };
    let [y, shownWidth] = [0, Number.POSITIVE_INFINITY];
    let isStuck = false;
    while (y < Math.min(extent.height, mostHeight) && tiles.length < mostTiles && !isStuck) {
      let [x, bottom] = [0, Number.POSITIVE_INFINITY];
      for (let across = 0; x < extent.width && across < MOST_ACROSS; across++) {
        // The first stop shows whether the page reacts at all, and the last whether it has more to load.
        const tileHeight = tiles[0]?.visible.height ?? 0;
        const patient =
          x === 0 && (tiles.length <= 1 || sizes.size > 1 || this.reacted || y + tileHeight >= extent.height);
        const aim = await this.stopAt(target, x, y, { patient, bare: true });
        extent = aim.extent;
        sizes.add(`${extent.width} ${extent.height}`);
        const at = { x: aim.visible.x - aim.extent.x, y: aim.visible.y - aim.extent.y };
        if (areaOf(aim.visible) === 0 || at.x + aim.visible.width <= x || at.y + aim.visible.height <= y) break;
        tiles.push({ ...(await this.camera.window()), visible: aim.visible, at });
        x = at.x + aim.visible.width;
        bottom = Math.min(bottom, at.y + aim.visible.height);
      }
      // What is left is clipped by something that nobody can scroll.
      isStuck = x === 0;
      if (!isStuck) [y, shownWidth] = [bottom, Math.min(shownWidth, x)];
    }
    const [width, height] = [Math.min(shownWidth, extent.width), Math.min(y, extent.height, mostHeight)];
    const isCut =
      (!isStuck && height < extent.height) ||
      (width < extent.width && width >= MOST_ACROSS * (tiles[0]?.visible.width ?? 0));
    return {
      picture: join(tiles, width, height),
      cutAt: isCut ? { width, height } : undefined,
      resized: sizes.size > 1,
    };
  }

  /** Scrolls to a point of the region, in its frame and in each frame around it. Gives the page's coordinates. */
  private async stopAt(
    { frame, id }: Target,
    x: number,
    y: number,
    how: { patient: boolean; bare: boolean },
  ): Promise<Aim> {
    const { page, masks } = this.camera;
    const network = NetworkWatch.of(page.context()).follow(page);
    const frames = page.frames().length;
    const changed =
      (await inPage(frame, 'scrollTo', { id, x, y, ...how })) ||
      network.hasNewRequests() ||
      page.frames().length > frames;
    network.stop();
    if (changed) {
      this.reacted = true;
      await this.rest();
      await inEachFrame(page, (one) => masks.find(one));
    }
    const aim = how.bare ? await inPage(frame, 'prepareTile', { id, changed }) : await inPage(frame, 'locate', id);
    const parent = frame.parentFrame();
    if (!parent) return aim;

    await inPage(parent, 'name', (await frame.frameElement()) as never);
    const corner = { x: Math.max(aim.extent.x + x, aim.visible.x), y: Math.max(aim.extent.y + y, aim.visible.y) };
    const outer = await this.stopAt({ frame: parent, id: 'named' }, corner.x, corner.y, { ...how, patient: false });
    const inset = await inPage(parent, 'namedInset');
    const [dx, dy] = [outer.extent.x + inset.x, outer.extent.y + inset.y];
    return { extent: moved(aim.extent, dx, dy), visible: intersection(moved(aim.visible, dx, dy), outer.visible) };
  }

  /** A page that never rests is not waited for at every stop. */
  private async rest(): Promise<void> {
    const { page, masks } = this.camera;
    const patienceMs = this.isRestless ? 0 : PATIENCE_AT_STOP_MS;
    this.isRestless = !(await waitForQuiet(page, masks, { quietMs: QUIET_AT_STOP_MS, patienceMs }));
  }
}
