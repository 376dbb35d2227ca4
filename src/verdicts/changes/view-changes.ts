// Turns the regions of one view into changes: each with its cut-outs, its cause in words, and its
// keys for grouping.
import { boundsOf, crop, encodePng } from '../../core/bitmap.js';
import { areaOf, type Box, contains, grown, overlaps, union } from '../../core/box.js';
import type { Change, CutOut } from '../../core/change.js';
import { shortHash } from '../../core/hash.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import type { Cause } from './causes.js';
import { decodePair, looksSame } from './pixels.js';
import { costOf, explain, type Region } from './regions.js';
import type { Side } from './sides.js';

/**
 * How much of its surroundings a cut-out shows. Blank space needs more, to show what it lies
 * between.
 */
const MARGIN = 32;
const MARGIN_OF_SPACE = 64;
/** How far a shadow or an outline may reach beyond its element. */
const REACH = 8;
const MOST_CAUSES_NAMED = 2;
const SEAM = { pixels: 16, levels: 40 };
const TAKES_ROOM =
  /^(margin|padding|gap|font-size|line-height|display|offset|transform|border(-top|-bottom)?)$/;

export interface FoundChange extends Change {
  /** Something was added or removed whole. */
  isWhole: boolean;
}

export interface SidePair {
  before: Side;
  after: Side;
}

export function regionsOf({ before, after }: SidePair): Region[] {
  const options = { hadRoom: before.view.kind === 'screen' || after.view.kind === 'screen' };
  let explanation = explain(before.bitmap, after.bitmap, options);
  if (
    after.view.masks &&
    before.bitmap.height === after.bitmap.height &&
    before.bitmap.width === after.bitmap.width
  ) {
    const forgiven = decodePair(before.picture, after.picture);
    const withMasks = explain(forgiven.before, forgiven.after, options);
    if (costOf(withMasks) < costOf(explanation)) explanation = withMasks;
  }
  const isNoise = (region: Region) =>
    region.growth === 0 &&
    looksSame({
      before: crop(before.bitmap, grown(region.before, 2)),
      after: crop(after.bitmap, grown(region.after, 2)),
    });
  const regions = explanation.regions.filter((region) => !isNoise(region));
  return (regions.length > 0 ? regions : explanation.slack).sort(
    (a, b) => a.after.y - b.after.y || a.after.x - b.after.x,
  );
}

export function cutOut(
  store: EvidenceStore,
  side: Side,
  box = boundsOf(side.bitmap),
  margin = MARGIN,
): CutOut {
  const near = side.frameAround(box, margin);
  const frame = areaOf(near) > 0 ? near : boundsOf(side.bitmap);
  return { path: store.pathOf(store.put(encodePng(crop(side.bitmap, frame)), 'png')), frame, box };
}

function inWords(region: Region, causes: readonly Cause[], { before, after }: SidePair): string {
  const named = [...new Set(causes.map(({ words }) => words))];
  const more = named.length - MOST_CAUSES_NAMED;
  if (named.length > 0)
    return named.slice(0, MOST_CAUSES_NAMED).join('; ') + (more > 0 ? `; and ${more} more` : '');
  const holder = region.growth < 0 ? before.holderOf(region.before) : after.holderOf(region.after);
  const place = holder ? ` in \`${holder.name}\`` : '';
  const verb = region.growth > 0 ? 'added' : 'removed';
  if (region.isSpace) return `${Math.abs(region.growth)} px of space was ${verb}${place}`;
  return areaOf(region.before) * areaOf(region.after) === 0
    ? `something was ${verb}${place}`
    : `pixels changed${place}`;
}

/** The causes that touch a region, and whether they account for all of it. */
function causesOf(
  region: Region,
  all: readonly Cause[],
  sides: SidePair,
): { causes: Cause[]; isExplained: boolean } {
  const reach = region.isSpace ? MARGIN_OF_SPACE : REACH;
  const boxesOf = (cause: Cause, when: keyof SidePair) => {
    const box = sides[when].boxOf(cause[when]);
    return box && areaOf(box) > 0 ? [grown(box, reach)] : [];
  };
  const touches = (cause: Cause, when: keyof SidePair) =>
    boxesOf(cause, when).some((box) => overlaps(box, region[when]));
  const causes = all.filter(
    (cause) =>
      (touches(cause, 'before') || touches(cause, 'after')) &&
      (!region.isSpace || !cause.property || TAKES_ROOM.test(cause.property)),
  );
  const covers = (when: keyof SidePair) => {
    const boxes: Box[] = causes.flatMap((cause) => boxesOf(cause, when));
    const isCovered =
      areaOf(region[when]) === 0 ||
      (boxes.length > 0 && contains(boxes.reduce(union), region[when]));
    return isCovered && !sides[when].hasOpaqueContent(region[when]);
  };
  const hasKeys = causes.length > 0 && causes.every(({ key }) => key);
  return {
    causes,
    isExplained: hasKeys && (region.isSpace || (covers('before') && covers('after'))),
  };
}

/**
 * The browser draws a page in tiles, and smooths a curve a little differently where two meet. A few
 * pixels of something that has moved there are still shown, but they keep no screen out of its
 * group.
 */
function isSeam({ before, after, growth }: Region, sides: SidePair): boolean {
  const hasMoved = before.x !== after.x || before.y !== after.y;
  if (!hasMoved || growth !== 0 || areaOf(after) > SEAM.pixels || areaOf(before) !== areaOf(after))
    return false;
  const [was, is] = [sides.before.bytesOf(before), sides.after.bytesOf(after)];
  return was.every((level, at) => Math.abs(level - (is[at] ?? 0)) <= SEAM.levels);
}

export function changeOf(
  store: EvidenceStore,
  region: Region,
  sides: SidePair,
  allCauses: readonly Cause[],
): FoundChange {
  const margin = region.isSpace ? MARGIN_OF_SPACE : MARGIN;
  // Blank space is alike everywhere, so it is known by what lies around it.
  const hashOf = (when: keyof SidePair) => {
    const box = region.isSpace ? sides[when].frameAround(region[when], margin) : region[when];
    return `${box.width} ${box.height} ${shortHash(sides[when].bytesOf(box))}`;
  };
  const id = shortHash(`${region.growth} ${hashOf('before')} ${hashOf('after')}`);
  const { causes, isExplained } = causesOf(region, allCauses, sides);
  const byPixels = region.isSpace ? `space ${region.axis} ${region.growth}` : id;
  const keys = isSeam(region, sides)
    ? []
    : [...causes.flatMap(({ key }) => key ?? []), ...(isExplained ? [] : [byPixels])];
  return {
    id,
    keys: [...new Set(keys)].map((key) => shortHash(key, 12)),
    summary: inWords(region, causes, sides),
    view: sides.after.view.label,
    before: cutOut(store, sides.before, region.before, margin),
    after: cutOut(store, sides.after, region.after, margin),
    isWhole: !region.isSpace && (region.growth !== 0 || causes.some(({ key }) => !key)),
  };
}
