// Finds open menus and tooltips. They often close when anything scrolls, so the page must not hear
// of that.
import { type Box, overlaps } from '../../../core/box.js';
import { onChange } from './activity.js';
import { boxOf, contains, isVisible, selfAndAncestors, textNodesIn, windowBox } from './dom.js';
import type { Layout } from './survey.js';

const POPUP = '[role=menu], [role=listbox], [role=tooltip], [popover]';
const MESSAGE = '[role=alert], [role=status], [aria-live], :has([role=alert], [role=status])';
/** A popup opens within this many pixels of what opened it. */
const NEAR = 60;

/** What has appeared or changed since the user last pressed or pointed at something. */
let changed = new WeakSet<Node>();
/** What a listener for the pointer's arrival has changed. */
let shownByHover: Element[] = [];
let inputTarget: Element | undefined;

export function watchForPopups(): void {
  const onInput = (event: Event) => {
    // The browser also sends a pointerover when a popup opens under a pointer at rest.
    if (event.type !== 'pointerover') changed = new WeakSet();
    shownByHover = shownByHover.filter(
      (element) => event.type === 'pointerover' && element.matches(':hover, :hover > *'),
    );
    inputTarget = event.composedPath().find((target) => target instanceof Element);
  };
  for (const type of ['pointerover', 'pointerdown', 'keydown'])
    addEventListener(type, onInput, true);
  onChange((records) => {
    // An observer is called as soon as a listener returns, while its event is still the window's.
    const isByHover = /^(mouse|pointer)(over|enter)$/.test(window.event?.type ?? '');
    for (const { type, target, addedNodes } of records) {
      for (const node of type === 'attributes' ? [target] : addedNodes) {
        changed.add(node);
        if (isByHover && node instanceof Element && inputTarget && !contains(node, inputTarget))
          shownByHover.push(node);
      }
    }
  });
}

function isNearInput({ x, y, width, height }: Box): boolean {
  const around = { x: x - NEAR, y: y - NEAR, width: width + 2 * NEAR, height: height + 2 * NEAR };
  return (
    inputTarget !== undefined &&
    !inputTarget.matches('html, body') &&
    overlaps(around, boxOf(inputTarget))
  );
}

export function openPopups({ elements, fixed, absolute }: Layout): Element[] {
  const floating = new Set([...fixed, ...absolute]);
  const floats = (element: Element) =>
    selfAndAncestors(element)
      .slice(0, 4)
      .some((one) => floating.has(one));
  const looksLikeOne = (element: Element) => {
    const box = boxOf(element);
    const isSmall = box.width < innerWidth * 0.6 && box.height < innerHeight * 0.9;
    return (
      isSmall &&
      Number(getComputedStyle(element).zIndex) > 0 &&
      isNearInput(box) &&
      !element.matches(MESSAGE)
    );
  };
  return [
    ...elements.filter((element) => element.matches(POPUP) && floats(element)),
    ...[...floating].filter((element) => changed.has(element) && looksLikeOne(element)),
    ...shownByHover,
  ].filter(
    (popup) =>
      isVisible(popup) && overlaps(boxOf(popup), windowBox()) && textNodesIn(popup).length > 0,
  );
}
