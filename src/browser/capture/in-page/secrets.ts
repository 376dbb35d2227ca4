// Finds where the page draws a text. The page is told only of secrets that it already holds.
import { elementsIn, parentOf, textNodesIn } from './dom.js';
import { MARKS } from './styles.js';

/** Where a text is drawn: as part of running text, or by an element that must be hidden whole. */
export interface Places {
  ranges: Range[];
  elements: Element[];
}

function drawnTextNodes(root: Node): Text[] {
  return textNodesIn(root).filter(
    (node) => !/^(script|style|noscript)$/.test(node.parentElement?.localName ?? ''),
  );
}

/** What a field shows. A password field shows only dots. */
export function textOfField(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return [...element.options].map(({ label }) => label).join('\n');
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return isField && !/^(password|hidden|checkbox|radio)$/.test(element.type)
    ? element.value || element.placeholder
    : '';
}

/**
 * Text that an element draws from one of its attributes: a CSS tooltip, or a broken image's
 * description.
 */
function textOfAttributes(element: Element): string {
  if (element instanceof HTMLImageElement) return element.naturalWidth === 0 ? element.alt : '';
  if (
    !element
      .getAttributeNames()
      .some((name) => name !== MARKS && /^(data-|title$|aria-label$|href$)/.test(name))
  )
    return '';
  const contents = ['::before', '::after'].map((part) => getComputedStyle(element, part).content);
  return contents.filter((content) => content.includes('"')).join('\n');
}

const ownTextOf = (element: Element) => textOfField(element) || textOfAttributes(element);

/** Text nodes are joined as they are, since a secret may run across several. */
export function drawnText(root: Node = document): string {
  const fields = root instanceof Element || root instanceof Document ? elementsIn(root) : [];
  const texts = [root instanceof Element ? root : [], fields].flat().map(ownTextOf).filter(Boolean);
  return [
    drawnTextNodes(root)
      .map(({ data }) => data)
      .join(''),
    ...texts,
  ].join('\n');
}

/** A highlight does not cover SVG text, the selection, or text with a fill of its own. */
function takesHighlight(node: Text, holder: Element): boolean {
  const { color, webkitTextFillColor } = getComputedStyle(holder);
  const isSelected =
    getSelection()?.isCollapsed === false && getSelection()?.containsNode(node, true);
  return (
    'highlights' in CSS &&
    holder instanceof HTMLElement &&
    color === webkitTextFillColor &&
    !isSelected
  );
}

export function placesOf(texts: ReadonlySet<string>): Places {
  const places: Places = { ranges: [], elements: [] };
  if (texts.size === 0) return places;
  const holdsOne = (own: string) => own !== '' && [...texts].some((text) => own.includes(text));
  places.elements = elementsIn(document).filter((element) => holdsOne(ownTextOf(element)));
  const nodes = drawnTextNodes(document);
  const whole = nodes.map(({ data }) => data).join('');
  const spans: [start: number, end: number][] = [];
  for (const text of texts)
    for (let at = whole.indexOf(text); at >= 0; at = whole.indexOf(text, at + 1))
      spans.push([at, at + text.length]);
  let start = 0;
  for (const node of nodes) {
    const holder = parentOf(node);
    for (const [from, to] of spans) {
      if (!holder || to <= start || from >= start + node.length) continue;
      const range = new Range();
      range.setStart(node, Math.max(0, from - start));
      range.setEnd(node, Math.min(node.length, to - start));
      if (takesHighlight(node, holder)) places.ranges.push(range);
      else places.elements.push(holder);
    }
    start += node.length;
  }
  return places;
}
