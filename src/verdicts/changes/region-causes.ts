// Picks, among all that has happened to a page's elements, what made one region change.
import { areaOf, type Box, contains, grown, overlaps, union } from '../../core/box.js';
import type { Cause, Twins } from './causes.js';
import { type Element, isWithin } from './elements.js';
import type { Region } from './regions.js';
import { hasMoved } from './shifts.js';
import type { SidePair } from './sides.js';

/** How far a shadow or an outline may reach beyond its element. */
const REACH = 8;
/** How far from blank space the element may be whose margin it is. */
const REACH_OF_SPACE = 64;
const WHENS = ['before', 'after'] as const;
type When = (typeof WHENS)[number];

/** What is known of two captures' elements. */
export interface PageCauses {
  causes: readonly Cause[];
  twins: Twins;
}

export interface RegionCauses {
  /** The most telling first. */
  causes: Cause[];
  /** They account for all of the region. */
  isExplained: boolean;
  /** It holds only things that a cause somewhere else has pushed. */
  isPushed: boolean;
}

const sizeOf = ({ before, after }: Cause) => areaOf((after ?? before)?.box as Box);

export function causesOf(region: Region, page: PageCauses, sides: SidePair): RegionCauses {
  const reach = region.isSpace ? REACH_OF_SPACE : REACH;
  const boxesOf = (element: Element | undefined, when: When, by = reach) => {
    const box = sides[when].boxOf(element);
    return box && areaOf(box) > 0 ? [grown(box, by)] : [];
  };
  // A region has no height on the side where something was inserted.
  const touches = (cause: Cause, by: number) =>
    WHENS.some((when) => boxesOf(cause[when], when, by).some((box) => overlaps(box, region[when])));
  const near = page.causes.filter((cause) => touches(cause, reach));
  const pushing = near.filter(({ takesRoom }) => takesRoom).sort((a, b) => sizeOf(a) - sizeOf(b));
  if (region.isSpace) return { causes: pushing, isExplained: pushing.length > 0, isPushed: false };

  const isCoveredBy = (boxesAt: (when: When) => Box[]) =>
    WHENS.every((when) => {
      const boxes = boxesAt(when);
      if (areaOf(region[when]) === 0) return true;
      if (sides[when].hasOpaqueContent(region[when])) return false;
      return boxes.length > 0 && contains(boxes.reduce(union), region[when]);
    });
  const boxesOfAll = (causes: readonly Cause[]) => (when: When) =>
    causes.flatMap((cause) => boxesOf(cause[when], when));
  const drawn = near.filter(({ kind }) => kind !== 'layout');
  const rank = (cause: Cause) => Number(!touches(cause, 0));
  drawn.sort((a, b) => rank(a) - rank(b) || sizeOf(b) - sizeOf(a));
  const layout = pushing.filter(({ kind }) => kind === 'layout');
  // A box whose layout has changed holds much that has not. It is a cause only of what it moved.
  const holds = (cause: Cause, when: When) =>
    !cause[when] || boxesOf(cause[when], when, 2).some((box) => contains(box, region[when]));
  const moving = layout.filter((cause) => !WHENS.every((when) => holds(cause, when)));
  if (isCoveredBy(boxesOfAll(drawn)))
    return { causes: [...drawn, ...moving], isExplained: true, isPushed: false };

  // A picture that has only been moved keeps its pixels. Text is drawn afresh at each fraction of one.
  const [holder, oldHolder] = [
    sides.after.holderOf(region.after),
    sides.before.holderOf(region.before),
  ];
  const isStill = (element: Element) => {
    const old = page.twins.get(element);
    return old !== undefined && !hasMoved(element, old);
  };
  const isRepaintedInPlace =
    region.growth === 0 &&
    holder !== undefined &&
    page.twins.get(holder) === oldHolder &&
    sides.after
      .elementsAt(region.after)
      .every((one) => isStill(one) || !isWithin(one, holder.index));
  const hasPusher = page.causes.some(({ takesRoom }) => takesRoom);
  const isOpaque = WHENS.some((when) => sides[when].hasOpaqueContent(region[when]));
  if (isRepaintedInPlace || isOpaque || !hasPusher || !holder)
    return { causes: [...drawn, ...moving], isExplained: false, isPushed: false };
  const causes = [...drawn, ...layout];
  return { causes, isExplained: true, isPushed: causes.length === 0 };
}
