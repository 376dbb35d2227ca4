// A script places a menu, a tooltip or a tab's underline by measuring the element that it belongs
// to. The copy notes how they lie to each other, since other fonts move both.
import { grown, overlaps } from '../../../../core/box.js';
import type { Anchor } from '../../../../core/page-copy.js';
import { boxOf, contains, elementsIn, isVisible, selfAndAncestors } from '../dom.js';
import { pointedAt } from '../pointer.js';

const CHOSEN = '[aria-selected=true], [aria-expanded=true], [aria-current]';
/** In pixels. */
const NEAR = 100;
const MOST_ANCHORS = 12;

const rounded = (length: number) => Math.round(length * 100) / 100;

/** Gives a function that finds the anchors of an element, if a script has placed it. */
export function anchorFinder(): (element: Element) => Anchor[] | undefined {
  const chosen = elementsIn(document).filter((element) => element.matches(CHOSEN));
  // The pointer is often on a label or an icon inside the control.
  const pointed = pointedAt().flatMap((element) => selfAndAncestors(element).slice(0, 3));
  const candidates = [...new Set([...chosen, ...pointed])].filter(isVisible);
  return (element) => {
    const isPlaced = element.getAttribute('style')?.includes('px');
    if (!isPlaced || !/absolute|fixed/.test(getComputedStyle(element).position)) return undefined;
    const own = boxOf(element);
    const isAnchor = (one: Element) =>
      !contains(element, one) && overlaps(grown(own, NEAR), boxOf(one));
    return candidates
      .filter(isAnchor)
      .slice(0, MOST_ANCHORS)
      .map(boxOf)
      .map(({ x, y, width, height }) => ({
        x: [x - own.x, width, own.width].map(rounded) as Anchor['x'],
        y: [y - own.y, height, own.height].map(rounded) as Anchor['y'],
      }));
  };
}
