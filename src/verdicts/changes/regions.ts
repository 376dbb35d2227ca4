// Explains today's picture by the baseline: as moves, and regions that have changed. Only pixels
// count here. Content keeps its order in a move, so whatever has moved was pushed by a region that
// the judge is shown.
import { type Bitmap, boundsOf } from '../../core/bitmap.js';
import { areaOf, type Box, moved, union } from '../../core/box.js';
import {
  type Axis,
  alignLines,
  commonEnds,
  lineHashes,
  roundedTails,
  type Span,
  spanOf,
  withSpan,
} from './lines.js';
import { areEqual, type Runs, runsOf } from './runs.js';
import { spotsIn } from './spots.js';

/** A page is split into at most this many columns, less one. */
const MOST_SPLITS = 2;
const MOST_CUTS_TRIED = 4;
/**
 * A second explanation is taken only if it leaves this share of the first one's changed area, or
 * less.
 */
const CLEARLY_BETTER = 0.6;
/**
 * What a region costs beside its area, so that many small ones do not beat one that is a little
 * larger.
 */
const REGION_COST = 300;

/**
 * `from` is in the baseline and `to` in today's. A `from` that is one line thick is repeated to
 * fill `to`.
 */
export interface Move {
  from: Box;
  to: Box;
}

export interface Region {
  before: Box;
  after: Box;
  /** How many pixels it pushes what follows it, and in which direction. */
  growth: number;
  axis: Axis;
  /** Nothing but blank space was added or removed. */
  isSpace: boolean;
}

export interface Explanation {
  moves: Move[];
  regions: Region[];
  /**
   * Blank space that only makes up for a region: at the end of a column, or before something that
   * stays put.
   */
  slack: Region[];
}

const joined = (parts: readonly Explanation[]): Explanation => ({
  moves: parts.flatMap(({ moves }) => moves),
  regions: parts.flatMap(({ regions }) => regions),
  slack: parts.flatMap(({ slack }) => slack),
});

export function costOf({ regions }: Explanation): number {
  const area = ({ before, after, isSpace }: Region) =>
    isSpace ? 0 : Math.max(areaOf(before), areaOf(after));
  return regions.reduce((sum, region) => sum + REGION_COST + area(region), 0);
}

const better = (first: Explanation, other: Explanation) =>
  costOf(other) <= costOf(first) * CLEARLY_BETTER ? other : first;

function withRoundingAsSlack({ moves, regions, slack }: Explanation): Explanation {
  const isRounding = ({ isSpace, growth }: Region) => isSpace && Math.abs(growth) === 1;
  return {
    moves,
    regions: regions.filter((one) => !isRounding(one)),
    slack: [...slack, ...regions.filter(isRounding)],
  };
}

class Explainer {
  constructor(
    private readonly before: Runs,
    private readonly after: Runs,
    /** The judged picture is of the window, which may have had room to spare. */
    private readonly hadRoom: boolean,
  ) {}

  /**
   * Row by row, unless side-by-side columns explain it better, as beside a sidebar. The boxes are
   * equally wide.
   */
  columns(old: Box, now: Box, splits = MOST_SPLITS): Explanation {
    const hashes = this.hashes(old, now, 'y');
    const whole = this.aligned(old, now, 'y', hashes);
    const isWorthSplitting =
      whole.regions.length > 1 || whole.regions.some(({ before }) => before.height > 0);
    if (splits === 0 || !isWorthSplitting || !this.mayHaveMoved(old, now, whole)) return whole;
    const [head, tail] = commonEnds(...hashes);
    const [oldTail, nowTail] =
      Math.abs(now.height - old.height) > 1 ? roundedTails(...hashes) : [tail, tail];
    const rows = (box: Box, start: number, length: number) =>
      withSpan(box, 'y', { start: box.y + start, length });
    const [was, is] = [
      rows(old, head, old.height - head - oldTail),
      rows(now, head, now.height - head - nowTail),
    ];
    if (was.height === 0 || is.height === 0) return whole;
    const ends = [
      this.inPlace(rows(old, 0, head), rows(now, 0, head)),
      withRoundingAsSlack(
        this.aligned(
          rows(old, old.height - oldTail, oldTail),
          rows(now, now.height - nowTail, nowTail),
          'y',
        ),
      ),
    ];
    const options = this.cutsIn(was, is).map((cut) => {
      const sides = [
        { start: was.x, length: cut - was.x },
        { start: cut, length: was.x + was.width - cut },
      ];
      const explain = (side: Span) =>
        this.columns(withSpan(was, 'x', side), withSpan(is, 'x', side), splits - 1);
      return joined([...ends, ...sides.map(explain)]);
    });
    const [best] = options.sort((a, b) => costOf(a) - costOf(b));
    // One large insertion costs much in either, and hides how much simpler the columns are.
    const isSimpler =
      best && costOf(best) < costOf(whole) && best.regions.length * 2 < whole.regions.length;
    return isSimpler ? best : better(whole, best ?? whole);
  }

  private mayHaveMoved(old: Box, now: Box, explanation: Explanation): boolean {
    return old.height !== now.height || costOf(explanation) > areaOf(now) / 100;
  }

  private hashes(old: Box, now: Box, axis: Axis): [Int32Array, Int32Array] {
    return [lineHashes(this.before, old, axis), lineHashes(this.after, now, axis)];
  }

  /**
   * Where the differences begin and end from left to right, and the edges that run from top to
   * bottom.
   */
  private cutsIn(old: Box, now: Box): number[] {
    const height = Math.min(old.height, now.height);
    const [left, right] = commonEnds(...this.hashes({ ...old, height }, { ...now, height }, 'x'));
    const { pixels } = this.after;
    const sampled = Array.from(
      { length: 16 },
      (_, at) => now.y + Math.floor(((at + 0.5) * now.height) / 16),
    );
    const isEdge = (x: number) =>
      sampled.filter(
        (y) => pixels[y * this.after.width + x] !== pixels[y * this.after.width + x - 1],
      ).length >= 14;
    const edges = Array.from({ length: now.width }, (_, at) => now.x + at).filter(
      (x) => isEdge(x) && !isEdge(x + 1),
    );
    const isInside = (x: number) => x > now.x + 40 && x < now.x + now.width - 40;
    const cuts = [...new Set([now.x + left, now.x + now.width - right, ...edges])].filter(isInside);
    const ends = [now.x, now.x + now.width];
    const isNew = (cut: number, at: number) =>
      ![...ends, ...cuts.slice(0, at)].some((other) => this.isPlainBetween(cut, other, old, now));
    return cuts.slice(0, MOST_CUTS_TRIED).filter(isNew);
  }

  /**
   * Every row is the same there, in both pictures. Rows then align alike, on whichever side of it
   * the cut is.
   */
  private isPlainBetween(x: number, otherX: number, old: Box, now: Box): boolean {
    const strip = { start: Math.min(x, otherX), length: Math.abs(x - otherX) };
    const [was, is] = [withSpan(old, 'x', strip), withSpan(now, 'x', strip)];
    const first = was.y * this.before.width + was.x;
    const isPlain = (picture: Runs, box: Box) => {
      for (let y = box.y; y < box.y + box.height; y++)
        if (!areEqual(picture, y * picture.width + box.x, this.before, first, box.width))
          return false;
      return true;
    };
    return isPlain(this.before, was) && isPlain(this.after, is);
  }

  private aligned(
    old: Box,
    now: Box,
    axis: Axis,
    hashes = this.hashes(old, now, axis),
  ): Explanation {
    const stretches = alignLines(...hashes);
    const growth = spanOf(now, axis).length - spanOf(old, axis).length;
    const part = (box: Box, { start, length }: Span) =>
      withSpan(box, axis, { start: spanOf(box, axis).start + start, length });
    const parts = stretches.map(({ before, after, isSame }, at) => {
      const [was, is] = [part(old, before), part(now, after)];
      if (before.length === after.length) return this.sameSize(was, is, !isSame && axis === 'y');
      const resized = this.resized(was, is, axis);
      const pushed = after.start - before.start;
      const pushes = pushed + after.length - before.length;
      const isAbsorbed =
        pushes === 0 || (this.hadRoom && pushes === growth && Math.abs(pushes) < Math.abs(pushed));
      // After a move by a fraction of a pixel, lines of text round to whole pixels differently.
      const isRounding = Math.abs(pushes - pushed) === 1 && Math.abs(pushed) > 1;
      const isSlack =
        resized.regions[0]?.isSpace && (at === stretches.length - 1 || isAbsorbed || isRounding);
      return isSlack ? { ...resized, regions: [], slack: resized.regions } : resized;
    });
    const explanation = joined(parts);
    const hasShifted =
      old.width === now.width &&
      old.height === now.height &&
      stretches.some(({ before, after }) => before.length !== after.length);
    // Similar lines of text can match by chance, and suggest moves where nothing has moved.
    return hasShifted ? better(this.inPlace(old, now), explanation) : explanation;
  }

  private sameSize(old: Box, now: Box, triesColumns: boolean): Explanation {
    const inPlace = this.inPlace(old, now);
    return triesColumns && inPlace.regions.length > 1
      ? better(inPlace, this.aligned(old, now, 'x'))
      : inPlace;
  }

  private inPlace(old: Box, now: Box): Explanation {
    const regions = spotsIn(this.after, now, this.before, old).map(
      (spot): Region => ({
        before: moved(spot, old.x - now.x, old.y - now.y),
        after: spot,
        growth: 0,
        axis: 'y',
        isSpace: false,
      }),
    );
    return { moves: [{ from: old, to: now }], regions, slack: [] };
  }

  /**
   * The line next to it is drawn out over the gap, and the region is what differs from that on
   * either side.
   */
  private resized(old: Box, now: Box, axis: Axis): Explanation {
    const { start, length } = spanOf(old, axis);
    const growth = spanOf(now, axis).length - length;
    const neighbours = [start + length, start - 1].filter(
      (line) => line >= 0 && line < spanOf(boundsOf(this.before), axis).length,
    );
    const options = neighbours.map((line): Explanation => {
      const from = withSpan(old, axis, { start: line, length: 1 });
      const [was, is] = [
        spotsIn(this.before, old, this.before, from),
        spotsIn(this.after, now, this.before, from),
      ];
      const across = axis === 'y' ? 'x' : 'y';
      const [first, ...others] = [...was, ...is];
      const width = spanOf(first ? others.reduce(union, first) : now, across);
      const around = (spots: Box[], box: Box) =>
        withSpan(
          spots.length > 0
            ? spots.reduce(union)
            : first
              ? withSpan(box, axis, { ...spanOf(box, axis), length: 0 })
              : box,
          across,
          width,
        );
      const region = {
        before: around(was, old),
        after: around(is, now),
        growth,
        axis,
        isSpace: !first,
      };
      return { moves: [{ from, to: now }], regions: [region], slack: [] };
    });
    const [best] = options.sort((a, b) => costOf(a) - costOf(b));
    return (
      best ?? {
        moves: [],
        regions: [{ before: old, after: now, growth, axis, isSpace: false }],
        slack: [],
      }
    );
  }
}

export function explain(before: Bitmap, after: Bitmap, { hadRoom = false } = {}): Explanation {
  const [old, now] = [boundsOf(before), boundsOf(after)];
  const width = Math.min(old.width, now.width);
  const explainer = new Explainer(runsOf(before), runsOf(after), hadRoom);
  const explanation = explainer.columns({ ...old, width }, { ...now, width });
  const beyond = (box: Box) => ({ ...box, x: width, width: box.width - width });
  if (old.width !== now.width)
    explanation.regions.push({
      before: beyond(old),
      after: beyond(now),
      growth: now.width - old.width,
      axis: 'x',
      isSpace: false,
    });
  // Where nothing else has changed, the slack is the change.
  return explanation.regions.length > 0
    ? explanation
    : { ...explanation, regions: explanation.slack, slack: [] };
}
