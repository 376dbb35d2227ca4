// A copy holds some measures that were taken with the fonts of its own machine: the room that
// masked and hidden text takes, how far things were scrolled, and where scripts have placed them.
// On another machine it takes today's instead, as far as other fonts can explain the difference.
import type {
  Anchor,
  CopiedElement,
  CopiedNode,
  CopiedPage,
  Scroll,
} from '../../core/page-copy.js';
import { evidenceHash } from '../../ledger/evidence-store.js';

/** The most by which a text in one font is wider or higher than in another. */
const MOST_RATIO = 1.4;
const ROUNDING = 2;

const PLACING = ['top', 'right', 'bottom', 'left', 'inset', 'transform', 'translate'];
const WIDTHS = ['width', 'min-width'];
const DECLARATION = /([\w-]+)\s*:[^;]*/g;

const withoutLengths = (css: string) => css.replace(/-?[\d.]+px/g, '');
const sum = (numbers: readonly number[]) => numbers.reduce((a, b) => a + b, 0);
const isNear = (a: number, b: number) => Math.max(a, b) <= Math.min(a, b) * MOST_RATIO;

/** A position may have moved by as much as the content has grown or shrunk. */
function fitScroll([left, top, width, height]: Scroll, today: Scroll): Scroll {
  const follow = (was: number, is: number, growth: number) =>
    Math.abs(is - was) <= Math.abs(growth) + ROUNDING ? is : was;
  return [
    follow(left, today[0], today[2] - width),
    follow(top, today[1], today[3] - height),
    width,
    height,
  ];
}

/**
 * Which of an element's edges, or its middle, lie to those of an anchor as they did. A script rounds
 * what it measures, by less than a pixel.
 */
function keptAlignments(was: Anchor['x'], is: Anchor['x']) {
  const distances = ([start, length, own]: Anchor['x']) => ({
    start: [start, start + length],
    end: [start - own, start + length - own],
    middle: [start + (length - own) / 2],
  });
  const [then, now] = [distances(was), distances(is)];
  const keeps = (edge: keyof typeof then) =>
    then[edge].some((distance, at) => Math.abs(distance - (now[edge][at] as number)) < 1);
  const stretches = keeps('start') && keeps('end');
  return { follows: keeps('start') || keeps('end') || keeps('middle'), stretches };
}

/** An element that has kept its place beside its anchor takes the numbers that put it there today. */
function fitStyle(judged: CopiedElement, today: CopiedElement): string | undefined {
  const [style, todays = ''] = [judged.attributes?.style, today.attributes?.style];
  const properties = (judged.anchors ?? []).flatMap((was, at) => {
    const is = today.anchors?.[at];
    const [x, y] = is ? [keptAlignments(was.x, is.x), keptAlignments(was.y, is.y)] : [];
    if (!x?.follows || !y?.follows) return [];
    return [...PLACING, ...(x.stretches ? WIDTHS : []), ...(y.stretches ? ['height'] : [])];
  });
  const declared = new Map([...todays.matchAll(DECLARATION)].map(([whole, name]) => [name, whole]));
  return style?.replace(DECLARATION, (whole, name) => {
    const other = properties.includes(name) ? declared.get(name) : undefined;
    return other && withoutLengths(other) === withoutLengths(whole) ? other : whole;
  });
}

function fitElement(
  judged: CopiedElement,
  today: CopiedElement,
  hasOtherFonts: boolean,
): CopiedElement {
  const { scroll, size, children, shadow } = judged;
  const style = fitStyle(judged, today);
  const isMaskNear =
    judged.states?.includes('masked') &&
    size?.every((side, at) => isNear(side, today.size?.[at] ?? 0));
  return {
    ...judged,
    ...(style && { attributes: { ...judged.attributes, style } }),
    scroll: scroll && today.scroll ? fitScroll(scroll, today.scroll) : scroll,
    size: hasOtherFonts && isMaskNear ? today.size : size,
    children: children && fitNodes(children, today.children, hasOtherFonts),
    shadow: shadow && {
      ...shadow,
      children: fitNodes(shadow.children, today.shadow?.children, hasOtherFonts),
    },
  };
}

function fitNodes(
  judged: CopiedNode[],
  today: readonly CopiedNode[] | undefined,
  hasOtherFonts: boolean,
): CopiedNode[] {
  const others = (today ?? []).filter((node) => typeof node !== 'string');
  const gaps = others.filter((node) => 'gap' in node);
  const elements = others.filter((node) => 'tag' in node);
  return judged.map((node) => {
    if (typeof node === 'string') return node;
    if ('gap' in node) {
      const other = gaps.shift();
      const fits =
        hasOtherFonts && other?.look === node.look && isNear(sum(node.gap), sum(other.gap));
      return fits ? other : node;
    }
    const at = elements.findIndex(({ tag }) => tag === node.tag);
    const [element] = at < 0 ? [] : elements.splice(at, 1);
    return element ? fitElement(node, element, hasOtherFonts) : node;
  });
}

/** The way down to the element under the pointer, as each element's place among its siblings. */
function pathToPointer(nodes: readonly CopiedNode[] = []): string | undefined {
  const elements = nodes.filter((node) => typeof node !== 'string' && 'tag' in node);
  for (const [at, { states, children, shadow }] of elements.entries()) {
    const rest = states?.includes('hover')
      ? ''
      : (pathToPointer(children) ?? pathToPointer(shadow?.children));
    if (rest !== undefined) return `${at} ${rest}`;
  }
  return undefined;
}

/** Steps put the pointer on the same element, or left it near the same place on an earlier page. */
function fitPointer(judged: CopiedPage, today: CopiedPage | undefined): CopiedPage['pointer'] {
  const [was, is] = [judged.pointer, today?.pointer];
  if (!was || !is) return was;
  const [then, now] = [judged, today].map((page) =>
    String(page?.documents.map(({ children }) => pathToPointer(children))),
  );
  return then === now || (isNear(was.x, is.x) && isNear(was.y, is.y)) ? is : was;
}

export function fitted(
  judged: CopiedPage,
  today: CopiedPage | undefined,
  { hasOtherFonts }: { hasOtherFonts: boolean },
): CopiedPage {
  const documents = judged.documents.map((document, at) => ({
    ...document,
    children: fitNodes(document.children, today?.documents[at]?.children, hasOtherFonts),
  }));
  return { ...judged, documents, pointer: fitPointer(judged, today) };
}

/**
 * A hash of the copy without any measure, and without what its scripts have drawn. Two machines that
 * show one version of a page give the same.
 */
export function shapeOf(pages: readonly CopiedPage[]): string {
  const json = JSON.stringify(pages, (key, value) => {
    if (['gap', 'anchors', 'scroll', 'size', 'files', 'device', 'pointer'].includes(key))
      return undefined;
    if (key === 'states')
      return value.filter((state: string) => state !== 'hover').join() || undefined;
    return key === 'style' ? withoutLengths(value) : value;
  });
  return evidenceHash(json);
}
