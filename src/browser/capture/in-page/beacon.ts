// A square of a known colour at a known place. A picture that misses it is not of the place that
// was asked for.
import { type Box, snapped } from '../../../core/box.js';
import { MASK_COLOR } from '../../../core/mask-color.js';
import { boxOf, POINTER_COVER, windowBox } from './dom.js';

const SIZE = 8;

let beacon: HTMLElement | undefined;

/** Puts it in the middle of the window, above all else. Gives the box that it fills for certain. */
export function showBeacon(): Box {
  beacon = Object.assign(document.createElement(POINTER_COVER), { popover: 'manual' });
  const { style } = beacon;
  style.cssText = `all: initial; position: absolute; left: 0; top: 0; width: ${SIZE}px; height: ${SIZE}px;
    background: ${MASK_COLOR}; forced-color-adjust: none; pointer-events: none`;
  document.documentElement.append(beacon);
  beacon.showPopover();
  const [start, { width, height }] = [boxOf(beacon), windowBox()];
  const zoom = start.width / SIZE;
  style.left = `${(Math.round(width / 2) - start.x) / zoom}px`;
  style.top = `${(Math.round(height / 2) - start.y) / zoom}px`;
  const { x, y, width: size } = snapped(boxOf(beacon));
  return { x: x + 1, y: y + 1, width: size - 2, height: size - 2 };
}

export function hideBeacon(): void {
  beacon?.remove();
}
