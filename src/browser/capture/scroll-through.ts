// Scrolls through a region as a person would, and joins what the window shows at each stop into one
// picture.
import type { Frame } from 'playwright';
import { sizeOfPng } from '../../core/bitmap.js';
import { areaOf, type Box, intersection, snapped } from '../../core/box.js';
import { type Camera, MOST_PARTS, PART_HEIGHT, type Picture, type Tile } from './camera.js';
import { placed, placeInPage, visiblePartOf } from './frames.js';
import { inEachFrame, inPage } from './kit.js';
import { NetworkWatch } from './network-watch.js';
import type { Aim, RegionId, Stop } from './page-protocol.js';
import { waitForQuiet } from './settle.js';
import { joinTiles, type PlacedTile } from './tiles.js';

/** An endless or virtual list is followed for this many times the height of the window. */
export const MOST_SCREENS = 20;
/** Tiles for one region, so that a small area with much in it cannot take minutes. */
const MOST_TILES = 60;
const MOST_ACROSS = 8;
/** How far from a scroller's corner to try keeping a point, in turn. */
const MARGINS = [0, 2, 16, 40, 80, 160];
/** How long the page must be quiet at a stop, once it has reacted. */
const QUIET_AT_STOP_MS = 120;
const PATIENCE_AT_STOP_MS = 3000;

export interface Target {
  frame: Frame;
  id: RegionId;
}

export interface Stitched {
  picture: Picture | undefined;
  /** How much is shown, where a limit has ended it. */
  cutAt?: { width: number; height: number };
  /** Something that a person could scroll to is missing, and no limit is the reason. */
  hasGap: boolean;
}

interface Point {
  x: number;
  y: number;
}

type Manner = Pick<Stop, 'patient' | 'bare'> & Partial<Pick<Stop, 'margin'>>;

const CORNER: Point = { x: 0, y: 0 };

const cornerOf = ({ visible, extent }: Aim): Point => ({
  x: visible.x - extent.x,
  y: visible.y - extent.y,
});

/** How far past a point the part in sight begins. */
function missOf(aim: Aim, point: Point): number {
  const at = cornerOf(aim);
  return areaOf(aim.visible) === 0
    ? Infinity
    : Math.max(0, at.x - point.x) + Math.max(0, at.y - point.y);
}

export class Scroller {
  /** The page drew or loaded something because it was scrolled. */
  reacted = false;
  /** The frames that are drawn only while they are in sight. */
  readonly foreignFrames = new Set<Frame>();
  private isRestless = false;
  private hasScrolled = false;

  constructor(private readonly camera: Camera) {}

  /**
   * Goes down the document, so that it loads all that it can. Gives the height that it is cut at.
   */
  async visitDocument(
    frame: Frame,
    windowHeight: number,
    atStop: () => Promise<void>,
  ): Promise<number | undefined> {
    const target = { frame, id: 'document' } as const;
    let height = (await inPage(frame, 'locate', 'document')).extent.height;
    for (let y = 0; y < PART_HEIGHT * MOST_PARTS; y += windowHeight) {
      const isLast = y + windowHeight >= height;
      await this.stopAt(target, { x: 0, y }, { patient: isLast, bare: false });
      await inPage(frame, 'noteWhatShows');
      await atStop();
      const before = height;
      height = (await inPage(frame, 'locate', 'document')).extent.height;
      if (!isLast) continue;
      if (height <= before) break;
      if (height > MOST_SCREENS * windowHeight) return MOST_SCREENS * windowHeight;
      y = Math.min(y, before - windowHeight);
    }
    return undefined;
  }

  /**
   * All of a region, up to `mostHeight`. It is shot again if it changed its size on the way, as a
   * virtual list does.
   */
  async stitch(target: Target, mostHeight: number, mostTiles = MOST_TILES): Promise<Stitched> {
    await this.bringIntoSight(target.frame);
    const first = await this.stitchOnce(target, mostHeight, mostTiles);
    return first.resized && !first.cutAt ? this.stitchOnce(target, mostHeight, mostTiles) : first;
  }

  /** Puts every scroll position back, and lets the page draw what it had there. */
  async back(): Promise<void> {
    const { page } = this.camera;
    const scrollBack = (frame: Frame) => inPage(frame, 'scrollBack', this.reacted);
    for (let tries = 0; tries < 3 && this.hasScrolled; tries++) {
      this.hasScrolled = (await inEachFrame(page, scrollBack)).includes(true);
      if (this.hasScrolled) await this.rest();
    }
  }

  private async stitchOnce(
    target: Target,
    mostHeight: number,
    mostTiles: number,
  ): Promise<Stitched & { resized: boolean }> {
    const tiles: PlacedTile[] = [];
    const sizes = new Set<string>();
    let extent = { width: 1, height: 1 };
    let [y, shownWidth] = [0, Number.POSITIVE_INFINITY];
    let [isStuck, hasGap] = [false, false];
    while (y < Math.min(extent.height, mostHeight) && tiles.length < mostTiles && !isStuck) {
      let [x, bottom] = [0, Number.POSITIVE_INFINITY];
      for (let across = 0; x < extent.width && across < MOST_ACROSS; across++) {
        // The first stop shows whether the page reacts at all, and the last whether it has more to
        // load.
        const tileHeight = tiles[0]?.place.height ?? 0;
        const patient =
          x === 0 &&
          (tiles.length <= 1 || sizes.size > 1 || this.reacted || y + tileHeight >= extent.height);
        const swift = !patient && (await this.shootAtOnce(target, { x, y }));
        const aim = swift ? swift.aim : await this.show(target, { x, y }, patient);
        const [{ visible }, at] = [aim, cornerOf(aim)];
        extent = aim.extent;
        sizes.add(`${extent.width} ${extent.height}`);
        if (areaOf(visible) === 0 || at.x + visible.width <= x || at.y + visible.height <= y) {
          // The rest is clipped by something that nobody can scroll, unless it was the scrolling
          // that fell short.
          hasGap ||=
            tiles.length > 0 &&
            (await inPage(target.frame, 'shortfall', target.id))[x > 0 ? 'x' : 'y'];
          break;
        }
        const picture: Tile = swift ? swift.picture : await this.shootTile(visible);
        const isSkipped = (x > 0 && at.x > x) || (y > 0 && at.y > y);
        const { width, height } = picture.cut ?? sizeOfPng(picture.png);
        hasGap ||= isSkipped || width !== visible.width || height !== visible.height;
        tiles.push({ ...picture, place: { ...at, width, height } });
        x = at.x + visible.width;
        bottom = Math.min(bottom, at.y + visible.height);
      }
      isStuck = x === 0;
      if (!isStuck) [y, shownWidth] = [bottom, Math.min(shownWidth, x)];
    }
    const [width, height] = [
      Math.min(shownWidth, extent.width),
      Math.min(y, extent.height, mostHeight),
    ];
    const isCut =
      (!isStuck && height < extent.height) ||
      (width < extent.width && width >= MOST_ACROSS * ((tiles[0]?.place.width ?? 0) - 2));
    return {
      picture: joinTiles(tiles, width, height),
      cutAt: isCut && tiles.length > 0 ? { width, height } : undefined,
      hasGap,
      resized: sizes.size > 1,
    };
  }

  /**
   * Scrolls and shoots without waiting for the page to react, since a shot takes as long as that.
   * Undefined if the page did react, or if the stop needs more care.
   */
  private async shootAtOnce({ frame, id }: Target, point: Point) {
    const { camera } = this;
    if (this.reacted || frame.parentFrame()) return undefined;
    const network = NetworkWatch.of(camera.page.context()).follow(camera.page);
    try {
      const aim = await inPage(frame, 'stepTo', { id, ...point });
      if (aim && missOf(aim, point) === 0) {
        const picture = await (aim.isPlain ? camera.tile(aim.visible) : camera.window(aim.visible));
        const hasChanged = (await inPage(frame, 'hasReacted')) || network.hasNewRequests();
        if (!hasChanged) return { aim, picture };
        this.reacted = true;
        await this.rest();
        await inPage(frame, 'prepareTile', { id, changed: true });
      }
      return undefined;
    } finally {
      network.stop();
    }
  }

  /**
   * Brings a point of the region into sight. Where a scroller's corner is clipped, it keeps away
   * from the corners.
   */
  private async show(target: Target, point: Point, patient: boolean): Promise<Aim> {
    let best = { margin: 0, miss: Infinity };
    for (const margin of MARGINS) {
      const aim = await this.stopAt(target, point, {
        patient: patient && margin === 0,
        bare: true,
        margin,
      });
      const miss = missOf(aim, point);
      if (miss === 0) return aim;
      if (miss < best.miss) best = { margin, miss };
    }
    // What no scrolling uncovers is clipped for good.
    return this.stopAt(target, point, { patient: false, bare: true, margin: best.margin });
  }

  private async shootTile(visible: Box): Promise<Picture> {
    const { camera } = this;
    const inSight = await Promise.all(
      [...this.foreignFrames].map((frame) => this.waitUntilDrawn(frame, visible)),
    );
    if (!inSight.includes(true)) return camera.window(visible);
    // Another process may draw such a frame, and hand its pixels over a little later.
    const [picture] = await camera.untilStill(async () => [await camera.window(visible)]);
    return picture as Picture;
  }

  /** False if the frame is not in the tile. */
  private async waitUntilDrawn(frame: Frame, tile: Box): Promise<boolean> {
    const shown = frame.isDetached() ? undefined : await visiblePartOf(frame);
    if (!shown || areaOf(intersection(shown, tile)) === 0) return false;
    if ((await inPage(frame, 'isDrawn')) === false)
      this.camera.gaps.add(
        'The browser did not draw a frame of another origin, so it may be blank in the pictures.',
      );
    return true;
  }

  /**
   * A frame must be in sight before its own content is scrolled, or it may draw nothing at the
   * stops.
   */
  private async bringIntoSight(frame: Frame): Promise<void> {
    const parent = frame.parentFrame();
    if (!parent) return;
    await this.bringIntoSight(parent);
    await inPage(parent, 'nameOwner', (await frame.frameElement()) as never);
    await this.stopAt({ frame: parent, id: 'owner' }, CORNER, { patient: false, bare: true });
  }

  /**
   * Scrolls to a point of the region, in its frame and in each frame around it. It takes and gives
   * the page's pixels.
   */
  private async stopAt({ frame, id }: Target, point: Point, manner: Manner): Promise<Aim> {
    const { page } = this.camera;
    this.hasScrolled = true;
    const { scale } = await placeInPage(frame);
    const [x, y] = [point.x / scale, point.y / scale];
    const margin = (manner.margin ?? 0) / scale;
    const network = NetworkWatch.of(page.context()).follow(page);
    const frames = page.frames().length;
    const changed =
      (await inPage(frame, 'scrollTo', { id, x, y, ...manner, margin })) ||
      network.hasNewRequests() ||
      page.frames().length > frames;
    network.stop();
    if (changed) {
      this.reacted = true;
      await this.rest();
    }
    const aim = manner.bare
      ? await inPage(frame, 'prepareTile', { id, changed })
      : await inPage(frame, 'locate', id);
    const parent = frame.parentFrame();
    if (!parent) return aim;

    await inPage(parent, 'nameOwner', (await frame.frameElement()) as never);
    const corner = {
      x: Math.max(aim.extent.x + x, aim.visible.x),
      y: Math.max(aim.extent.y + y, aim.visible.y),
    };
    const inOwner = { x: corner.x * scale, y: corner.y * scale };
    const outer = await this.stopAt({ frame: parent, id: 'owner' }, inOwner, {
      ...manner,
      patient: false,
    });
    const place = await placeInPage(frame);
    const [extent, visible] = [
      snapped(placed(aim.extent, place)),
      snapped(placed(aim.visible, place)),
    ];
    return { extent, visible: intersection(visible, outer.visible) };
  }

  /** A page that never rests is not waited for at every stop. */
  private async rest(): Promise<void> {
    const { page, masks } = this.camera;
    const patienceMs = this.isRestless ? 0 : PATIENCE_AT_STOP_MS;
    this.isRestless = !(await waitForQuiet(page, masks, { quietMs: QUIET_AT_STOP_MS, patienceMs }));
  }
}
