// Builds a document from its copy. The copy is not trusted, so only what is allowed gets in.
import type {
  CopiedDocument,
  CopiedElement,
  CopiedNode,
  CopiedTree,
  Gap,
} from '../../../../core/page-copy.js';
import { finishAnimations } from '../dom.js';
import { MASK_ATTRIBUTE } from '../masks.js';
import { copiedMessages } from '../message-places.js';
import { adoptIn, COPIED_HIGHLIGHT } from '../styles.js';
import { GAP, isAllowedAttribute, isAllowedTag, SUBJECT_ATTRIBUTE } from './allowed.js';
import { parseSheet } from './sources.js';

const NAMESPACES = {
  html: 'http://www.w3.org/1999/xhtml',
  svg: 'http://www.w3.org/2000/svg',
  math: 'http://www.w3.org/1998/Math/MathML',
};

const BLANK_PICTURE = 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"/>';

const built = new Map<Element, CopiedElement>();
const secrets = new Set<StaticRange>();
const loading: Promise<unknown>[] = [];

function gapElement(style: string): HTMLElement {
  const element = document.createElement(GAP);
  element.style.cssText = `all:unset;${style};`.replaceAll(';', '!important;');
  return element;
}

/** A secret is covered by a highlight, which needs a text. So this is one digit, spaced out. */
function secretPart(length: number): Element {
  const part = gapElement(`letter-spacing:calc(${length}px - 1ch);color:transparent`);
  const digit = part.appendChild(new Text('0'));
  secrets.add(
    new StaticRange({ startContainer: digit, startOffset: 0, endContainer: digit, endOffset: 1 }),
  );
  return part;
}

function buildGap({ gap, isSecret }: Gap): Element {
  const whole = gapElement('display:inline');
  whole.toggleAttribute('secret', isSecret === true);
  for (const length of gap) {
    if (isSecret && whole.firstChild) whole.append(document.createElement('wbr'));
    whole.append(
      isSecret ? secretPart(length) : gapElement(`display:inline-block;inline-size:${length}px`),
    );
  }
  return whole;
}

function showPicture(element: Element, address: string): void {
  if (element instanceof HTMLImageElement || element instanceof HTMLInputElement)
    element.src = address;
  else if (element instanceof HTMLVideoElement) element.poster = address;
  const image = Object.assign(new Image(), { src: address });
  const draw = () =>
    element instanceof HTMLCanvasElement && element.getContext('2d')?.drawImage(image, 0, 0);
  loading.push(image.decode().then(draw, () => {}));
}

function fillField(field: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  if (field instanceof HTMLInputElement && field.type === 'file') {
    const chosen = new DataTransfer();
    for (const name of value.split('\n')) chosen.items.add(new File([], name));
    field.files = chosen.files;
  } else field.value = value;
}

class Builder {
  private readonly sheets: CSSStyleSheet[];

  constructor(
    styles: string[],
    private readonly frameAddresses: (string | null)[],
  ) {
    this.sheets = styles.map(parseSheet);
  }

  fill(root: Document | ShadowRoot, { children, sheets }: CopiedTree): void {
    root.adoptedStyleSheets = sheets.flatMap((number) => this.sheets[number] ?? []);
    adoptIn(root);
    root.replaceChildren(...children.map((child) => this.node(child)));
  }

  private node(node: CopiedNode): Node {
    if (typeof node === 'string') return new Text(node);
    return 'gap' in node ? buildGap(node) : this.element(node);
  }

  private element(copy: CopiedElement): Element {
    const { tag, namespace = 'html', attributes = {}, states = [], value, file, shadow } = copy;
    const element = document.createElementNS(
      NAMESPACES[namespace],
      isAllowedTag(tag) ? tag : 'span',
    );
    built.set(element, copy);
    for (const [name, text] of Object.entries(attributes))
      if (isAllowedAttribute(name, text, namespace === 'html')) element.setAttribute(name, text);
    if (copy.size) {
      const [width, height] = copy.size;
      const fixed = `;width:${width}px!important;height:${height}px!important;flex:none!important`;
      element.setAttribute('style', (attributes.style ?? '') + fixed);
    }
    if (shadow) this.fill(element.attachShadow({ mode: 'open' }), shadow);
    for (const child of copy.children ?? []) element.append(this.node(child));
    if (file !== undefined) showPicture(element, `file/${file}`);
    // With no picture at all, the browser would draw a frame around it.
    else if (copy.size && element instanceof HTMLImageElement) showPicture(element, BLANK_PICTURE);
    if (value !== undefined && element.matches('input, textarea'))
      fillField(element as HTMLInputElement, value);
    const frameAddress = this.frameAddresses[copy.document ?? -1];
    if (element instanceof HTMLIFrameElement && frameAddress) {
      this.frameAddresses[copy.document ?? -1] = null;
      element.src = frameAddress;
      loading.push(new Promise((resolve) => element.addEventListener('load', resolve)));
    }
    for (const state of ['checked', 'indeterminate'] as const)
      if (states.includes(state)) Object.assign(element, { [state]: true });
    if (element instanceof HTMLSelectElement) {
      element.selectedIndex = -1;
      for (const option of element.options)
        if (built.get(option)?.states?.includes('selected')) option.selected = true;
    }
    if (states.includes('masked')) element.setAttribute(MASK_ATTRIBUTE.slice(1, -1), '');
    if (states.includes('subject')) element.setAttribute(SUBJECT_ATTRIBUTE, '');
    if (states.includes('message')) copiedMessages.push(element);
    if (states.includes('wheel')) element.addEventListener('wheel', () => {}, { passive: true });
    return element;
  }
}

interface Rebuilding {
  /** A `CopiedDocument` as JSON, which enters a page the fastest. */
  json: string;
  /** By the numbers of their documents. Null for one that this document may not hold. */
  frameAddresses: (string | null)[];
}

export async function rebuild({ json, frameAddresses }: Rebuilding): Promise<void> {
  const copy: CopiedDocument = JSON.parse(json);
  document.documentElement.remove();
  new Builder(copy.styles, frameAddresses).fill(document, copy);
  if (secrets.size > 0) CSS.highlights.set(COPIED_HIGHLIGHT, new Highlight(...secrets));
  for (const [name, content] of Object.entries(copy.meta))
    document.head?.append(Object.assign(document.createElement('meta'), { name, content }));
  for (const [element, { states }] of built) {
    if (states?.includes('popover')) (element as HTMLElement).showPopover();
    if (states?.includes('modal') && element instanceof HTMLDialogElement) {
      element.removeAttribute('open');
      element.showModal();
    }
  }
  (document.activeElement as HTMLElement | null)?.blur();
  // Fonts begin to load only once the page is laid out.
  document.documentElement.getBoundingClientRect();
  await Promise.all([...loading, document.fonts.ready]);
}

/** Puts back the focus and the scroll positions. Call it once all has loaded. */
export function restoreView(): void {
  finishAnimations();
  for (const [element, { states, selection }] of built) {
    if (!states?.includes('focus')) continue;
    const field = element as HTMLInputElement;
    const options = { preventScroll: true, focusVisible: states.includes('focus-visible') };
    if (field.tabIndex < 0) field.tabIndex = -1;
    if (!element.shadowRoot?.activeElement && !element.matches('iframe')) field.focus(options);
    if (selection) field.setSelectionRange?.(...selection);
  }
  for (const [element, { scroll: [left, top] = [0, 0] }] of built)
    if (left || top || element.matches(':focus'))
      element.scrollTo({ left, top, behavior: 'instant' });
}
