// Turns the regions of one view into changes: each with its cut-outs, its cause in words, and its
// keys for grouping.
import { boundsOf, crop, encodePng } from '../../core/bitmap.js';
import { areaOf, type Box, grown } from '../../core/box.js';
import type { Change, CutOut } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import { shortHash } from '../../core/hash.js';
import { memoize } from '../../core/memoize.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { nameOf } from './cause-words.js';
import type { Cause } from './causes.js';
import { decodePair, looksSame } from './pixels.js';
import { causesOf, type PageCauses } from './region-causes.js';
import { costOf, explain, type Region } from './regions.js';
import { newColourIn, repaintsIn } from './repaints.js';
import type { Side, SidePair } from './sides.js';

/**
 * How much of its surroundings a cut-out shows. Blank space needs more, to show what it lies
 * between.
 */
const MARGIN = 32;
const MARGIN_OF_SPACE = 64;
const MOST_CAUSES_NAMED = 2;
const SEAM = { pixels: 16, levels: 40 };
/** A view with more regions is shown whole, and only the first region of each cause is cut out. */
const MOST_CUT_OUT = 8;
/** More outlines than this would hide the picture. */
const MOST_REGIONS = 100;
/** In square pixels. An outline this large no longer says where to look. */
const VAGUE_AREA = 40_000;
const LARGEST_ICON = 32;
const PUSHED = { key: 'pushed', words: 'content was pushed aside' };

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

function pixelsInWords(region: Region, { before, after }: SidePair): string {
  const holder = region.growth < 0 ? before.holderOf(region.before) : after.holderOf(region.after);
  const place = holder ? ` in ${nameOf(holder)}` : ` in the view "${after.view.label}"`;
  const verb = region.growth > 0 ? 'added' : 'removed';
  if (region.isSpace) return `${Math.abs(region.growth)} px of space was ${verb}${place}`;
  return areaOf(region.before) * areaOf(region.after) === 0
    ? `something was ${verb}${place}`
    : `pixels changed${place}`;
}

function summaryOf(names: readonly string[]): string {
  const named = [...new Set(names)];
  const more = named.length - MOST_CAUSES_NAMED;
  return named.slice(0, MOST_CAUSES_NAMED).join('; ') + (more > 0 ? `; and ${more} more` : '');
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

const marginOf = ({ isSpace }: Region) => (isSpace ? MARGIN_OF_SPACE : MARGIN);

function idOf(region: Region, sides: SidePair): string {
  // Blank space is alike everywhere, so it is known by what lies around it.
  const hashOf = (when: keyof SidePair) => {
    const box = region.isSpace
      ? sides[when].frameAround(region[when], marginOf(region))
      : region[when];
    return `${box.width} ${box.height} ${shortHash(sides[when].bytesOf(box))}`;
  };
  return shortHash(`${region.growth} ${hashOf('before')} ${hashOf('after')}`);
}

type Named = Pick<Cause, 'key' | 'words' | 'after'> & { box?: Box };

/** A style sheet's picture can change under its old address. It lies on many backgrounds. */
function iconIn({ after: box, growth }: Region, { after }: SidePair): Named | undefined {
  const holder = after.holderOf(box);
  const picture = holder?.styles.get('background-image');
  if (!holder || !picture?.startsWith('picture ') || growth !== 0) return undefined;
  if (Math.max(box.width, box.height) > LARGEST_ICON) return undefined;
  return {
    key: `${picture} ${box.width} ${box.height}`,
    words: `another icon on ${nameOf(holder)}`,
  };
}

interface Explained {
  region: Region;
  id: string;
  causes: Named[];
}

/** What the recorded causes leave unexplained is a cause of its own, known by its very pixels. */
function explained(regions: readonly Region[], sides: SidePair, page: PageCauses): Explained[] {
  const counts = new Map<string, number>();
  return regions.map((region) => {
    const id = idOf(region, sides);
    if (isSeam(region, sides)) return { region, id, causes: [] };
    const { causes, isExplained, isPushed } = causesOf(region, page, sides);
    const named: Named[] = isPushed ? [PUSHED] : causes;
    if (isExplained && !region.isSpace)
      named.push(
        ...repaintsIn(region.after, page, sides),
        ...newColourIn(region.after, page, sides),
      );
    if (!isExplained) {
      // Something that one screen has gained twice must not pass for what all have gained once.
      const nth = region.growth === 0 ? 0 : counts.set(id, (counts.get(id) ?? 0) + 1).get(id);
      const key = region.isSpace ? `space ${region.axis} ${region.growth}` : `${id} ${nth}`;
      named.push(iconIn(region, sides) ?? { key, words: pixelsInWords(region, sides) });
    }
    return { region, id, causes: named };
  });
}

function asOne(parts: readonly Explained[], sides: SidePair): Explained {
  const [before, after] = [boundsOf(sides.before.bitmap), boundsOf(sides.after.bitmap)];
  const region: Region = { before, after, growth: 0, axis: 'y', isSpace: false };
  const id = idOf(region, sides);
  const causes = parts.flatMap((part) => part.causes);
  return {
    region,
    id,
    causes: causes.length > 0 ? causes : [{ key: id, words: 'pixels changed' }],
  };
}

/** `regions` are those of one view. With none, the view differs in a way that no region shows. */
export function changesIn(
  store: EvidenceStore,
  regions: readonly Region[],
  sides: SidePair,
  page: PageCauses,
): Change[] {
  const parts = explained(regions, sides, page);
  const shown = parts.length === 0 || parts.length > MOST_REGIONS ? [asOne(parts, sides)] : parts;
  const whole = memoize((when: string) => cutOut(store, sides[when as keyof SidePair]));
  const cutOutKeys = new Set<string>();
  return shown.map(({ region, id, causes: all }) => {
    const causes = [...groupBy(all, ({ key }) => key).values()].map(([first]) => first as Named);
    const keys = causes.map(({ key }) => key);
    const isCutOut = shown.length <= MOST_CUT_OUT || keys.some((key) => !cutOutKeys.has(key));
    for (const key of keys) cutOutKeys.add(key);
    const pictureOf = (when: keyof SidePair) =>
      isCutOut
        ? cutOut(store, sides[when], region[when], marginOf(region))
        : { ...whole(when), box: region[when] };
    const names = causes.map(({ words }) => words);
    const isVague = areaOf(region.after) > VAGUE_AREA && causes.length > 1;
    return {
      id,
      keys: keys.map((key) => shortHash(key, 12)),
      names,
      spots: isVague
        ? causes.map(({ after, box }) => box ?? sides.after.boxOf(after) ?? null)
        : undefined,
      summary: summaryOf(names) || 'a speck of smoothing',
      view: sides.after.view.label,
      before: pictureOf('before'),
      after: pictureOf('after'),
    };
  });
}
