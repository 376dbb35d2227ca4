// A page that scrolls sideways, a control that is covered, and a missing image.
import { areaOf, type Box, grown, intersection, moved } from '../../../../core/box.js';
import { boxOf, contains, pageScroller, selectorOf, selfAndAncestors, sleep } from '../dom.js';
import { isWindowScroller } from '../geometry.js';
import {
  alphaOf,
  barOf,
  CONTROLS,
  floatsOver,
  isOpaque,
  type Scene,
  type Suspect,
} from './scene.js';

const SLACK = 3;
const SMALLEST = 8;
const MOST_CONTROLS = 1500;
const DECODE_MS = 1000;

function paints(element: Element): boolean {
  const { backgroundColor, backgroundImage, borderTopWidth, borderBottomWidth } =
    getComputedStyle(element);
  return (
    alphaOf(backgroundColor) > 0 ||
    backgroundImage !== 'none' ||
    borderTopWidth + borderBottomWidth !== '0px0px' ||
    element.matches('img, svg, video, canvas, iframe, input, select, textarea')
  );
}

/** `screenWidth` is the device's. A phone lays a page that is too wide out in a wider window. */
export function sidewaysScrolling(scene: Scene, screenWidth: number | undefined): Suspect[] {
  const [page, { body, documentElement: root }] = [pageScroller(), document];
  if (!body || scene.subject) return [];
  const { overflowX, direction } = getComputedStyle(isWindowScroller(body) ? body : root);
  const isResponsive = document.querySelector('meta[name=viewport][content*=device-width]');
  const width = Math.min(page.clientWidth, (isResponsive && screenWidth) || page.clientWidth);
  const excess = page.scrollWidth - width;
  if (excess < SLACK || /hidden|clip/.test(overflowX)) return [];
  const x = (direction === 'rtl' ? -excess : width) - scrollX;
  const beyond = { x, y: -scrollY, width: excess, height: page.scrollHeight };
  const parts = [
    ...scene.lines.map(({ holder, box }) => ({ element: holder, box })),
    ...scene.elements.filter(paints).map((element) => ({ element, box: boxOf(element) })),
  ]
    .filter(({ box }) => intersection(box, beyond).width >= SLACK)
    .filter(({ element }) => scene.clippersIn(element).includes(page))
    .map(({ element, box }) => ({
      element,
      box: intersection(scene.clipped(element, box), beyond),
    }))
    .filter(({ box }) => box.width >= SLACK && box.height > 0);
  const [widest] = parts.sort((a, b) => b.box.width - a.box.width || b.box.height - a.box.height);
  if (!widest) return [];
  const { element, box } = widest;
  const ink = parts.slice(0, 20).map((part) => grown(part.box, 2));
  return [{ fault: 'sideways', element, words: [selectorOf(element)], box, ink }];
}

function labelOf(control: Element): string {
  const { labels, type, value } = control as HTMLInputElement;
  const names = [
    control.getAttribute('aria-label'),
    labels?.[0]?.textContent,
    control.matches('select, textarea') ? '' : control.textContent,
    /^(submit|button|reset)$/.test(type) ? value : control.getAttribute('placeholder'),
    control.getAttribute('title'),
  ];
  return names.find((name) => name?.trim()) ?? selectorOf(control);
}

/** Fields of these types are often drawn by an element that lies over the real one. */
const RESTYLED = '[type=checkbox], [type=radio], [type=file], [type=range], [type=color]';

interface Cover {
  cover: Element;
  whole: Box;
  isFixed: boolean;
}

/** How far the page scrolls to bring a box as near to the middle of the window as it can get. */
function scrollToMiddle({ y, height }: Box): number {
  const { scrollTop, scrollHeight, clientHeight } = pageScroller();
  const wanted = y + (height - clientHeight) / 2;
  return Math.max(-scrollTop, Math.min(wanted, scrollHeight - clientHeight - scrollTop));
}

function coverOf(scene: Scene, control: Element, box: Box, covers: readonly Cover[]) {
  const down = scene.clippersIn(control).includes(pageScroller()) ? scrollToMiddle(box) : 0;
  for (const { cover, whole, isFixed } of covers) {
    const part = intersection(isFixed ? moved(whole, 0, down) : whole, box);
    if (areaOf(part) < 0.5 * areaOf(box) || contains(cover, control) || contains(control, cover))
      continue;
    const { labels = [] } = control as HTMLInputElement;
    if (floatsOver(cover, control) || [...(labels ?? [])].some((label) => contains(label, cover)))
      continue;
    // Content is meant to scroll under a bar, and under nothing else.
    const stack = scene.stackOn(control, part, { staysIfInView: !barOf(cover) });
    // Under a dialog's backdrop, nothing is meant to be used.
    if (stack.slice(0, stack.indexOf(control)).some((one) => floatsOver(one, control)))
      return undefined;
    if (stack.includes(cover) && stack.indexOf(cover) < stack.indexOf(control))
      return { cover, part };
  }
  return undefined;
}

export function coveredControls(scene: Scene): Suspect[] {
  const covers = scene.elements.filter(isOpaque).map((cover) => ({
    cover,
    whole: boxOf(cover),
    isFixed: !scene.clippersIn(cover).includes(pageScroller()),
  }));
  const controls = scene.elements.filter((one) => one.matches(CONTROLS) && !one.matches(RESTYLED));
  return controls.slice(0, MOST_CONTROLS).flatMap((control): Suspect[] => {
    const [first] = control.getClientRects();
    if (!first || first.width < SMALLEST || first.height < SMALLEST) return [];
    const box = { x: first.x, y: first.y, width: first.width, height: first.height };
    const found = coverOf(scene, control, box, covers);
    const isSetAside = (one: Element) => one.matches('[inert], [aria-hidden=true]');
    if (!found || selfAndAncestors(control).some(isSetAside)) return [];
    const words = [labelOf(control), selectorOf(found.cover)];
    return [{ fault: 'covered', element: control, words, box, ink: [] }];
  });
}

export async function missingImages(scene: Scene): Promise<Suspect[]> {
  const empty = scene.elements.filter(
    (one): one is HTMLImageElement =>
      one instanceof HTMLImageElement &&
      one.complete &&
      one.naturalWidth === 0 &&
      Boolean(one.getAttribute('src') || one.srcset) &&
      Math.min(one.width, one.height) >= SMALLEST,
  );
  // A drawing with no size of its own has no natural width either.
  const fails = (image: HTMLImageElement) =>
    Promise.race([image.decode().catch(() => true), sleep(DECODE_MS)]);
  const failures = await Promise.all(empty.map(fails));
  return empty
    .filter((_, at) => failures[at])
    .map((image) => {
      const source = image.getAttribute('src') || image.currentSrc;
      const name = source.startsWith('data:')
        ? ''
        : source
            .replace(/[?#].*/s, '')
            .split('/')
            .at(-1);
      const words = [image.alt || name || selectorOf(image)];
      return { fault: 'missing-image', element: image, words, box: boxOf(image), ink: [] };
    });
}
