// What a message holds beside its words. It is noted when the message appears, since no picture of
// it may ever be taken.
import { areaOf } from '../../../core/box.js';
import { checksum } from '../../../core/checksum.js';
import {
  boxOf,
  contains,
  elementsIn,
  matchesAny,
  parentOf,
  selfAndAncestors,
  textNodesIn,
  windowBox,
} from './dom.js';

const CONTROL = 'a[href], button, [role=button]';
const SHAPE = 'path, circle, ellipse, rect, line, polyline, polygon, use';
const GEOMETRY = ['d', 'points', 'r', 'href'];
const MOST_LEVELS = 5;
const MOST_DETAILS = 20;

/**
 * The outermost element around a message's text that holds no other text but that of controls: one
 * toast of a stack.
 */
function itemAround(nodes: readonly Text[], frame: Element): Element | undefined {
  const isOwn = (node: Text) => nodes.includes(node) || node.parentElement?.closest(CONTROL);
  const around = selfAndAncestors(nodes[0] as Text).filter((one) =>
    nodes.every((node) => contains(one, node)),
  );
  let item = around[0];
  for (const outer of around.slice(1, MOST_LEVELS)) {
    if (item === frame || !textNodesIn(outer).every(isOwn)) break;
    item = outer;
  }
  return item;
}

function iconOf(svg: Element): string {
  const shapes = [...svg.querySelectorAll(SHAPE)].map((shape) => {
    const { fill, stroke } = getComputedStyle(shape);
    // A gradient's id may be made anew each time.
    return [shape.localName, ...GEOMETRY.map((name) => shape.getAttribute(name)), fill, stroke]
      .join()
      .replace(/url\(.*?\)/g, '');
  });
  return `- icon ${checksum(shapes.join()).toString(16)}`;
}

/**
 * The edges that a floating frame keeps to. Its offsets leave out a transform, and so an entrance.
 */
function placeOf(frame: Element): string[] {
  const whole = windowBox();
  if (
    !(frame instanceof HTMLElement) ||
    getComputedStyle(frame).position !== 'fixed' ||
    areaOf(boxOf(frame)) > areaOf(whole) / 2
  )
    return [];
  const side = (start: number, length: number, room: number, [near, far]: string[]) =>
    start < (room - length) / 4 ? near : start > ((room - length) * 3) / 4 ? far : undefined;
  const down = side(frame.offsetTop, frame.offsetHeight, whole.height, ['top', 'bottom']);
  // A centred toast is often placed at the middle, and then moved back by half its width.
  const isCentred = Math.abs(frame.offsetLeft - whole.width / 2) < 2;
  const across = isCentred
    ? undefined
    : side(frame.offsetLeft, frame.offsetWidth, whole.width, ['left', 'right']);
  return [`- place: ${[down ?? 'middle', across ?? 'centre'].join(' ')}`];
}

/** As lines like those of the page's text. */
export function detailsOf(
  nodes: readonly Text[],
  frame: Element,
  masks: readonly string[],
): string[] {
  const [item, holder] = [itemAround(nodes, frame), parentOf(nodes[0] as Text)];
  if (!item || !holder) return [];
  const parts = [item, ...elementsIn(item)].filter(
    (part) =>
      part.matches(`${CONTROL}, svg, img`) &&
      !selfAndAncestors(part).some((one) => matchesAny(one, masks)),
  );
  const described = parts.flatMap((part) => {
    if (part.matches('svg')) return iconOf(part);
    if (part.matches('img')) return '- image';
    return part.matches('a') ? `- /url: ${part.getAttribute('href')}` : '- button';
  });
  return [
    `- text size: ${getComputedStyle(holder).fontSize}`,
    ...placeOf(frame),
    ...described,
  ].slice(0, MOST_DETAILS);
}
