// What one element needs in a copy, apart from its children and its styles.
import type { CopiedElement, ElementState } from '../../../../core/page-copy.js';
import { listensToWheel } from '../activity.js';
import { isUnderPointer } from '../pointer.js';
import { isPasswordField } from '../text.js';
import { isAllowedAttribute } from './allowed.js';
import type { Files } from './files.js';
import { withoutComments } from './sources.js';

/** Most of these say nothing about the look of most elements, so they are kept only on these. */
const ONLY_ON: Record<string, string> = {
  alt: 'img',
  for: 'label',
  label: 'option, optgroup',
  name: 'slot',
  placeholder: ':placeholder-shown',
  role: '[role*=dialog]',
  text: 'body',
  type: 'input, ol, ul, li',
  value: 'li, progress, meter',
};
/** These are text, which a masked or unseen element must not give away. */
const TEXTS = /^(alt|label|placeholder|value)$/;
/** A mask paints over what these properties draw. */
const UNDER_MASK = /^(--|background|content|fill|stroke|mask)|color$/;
const SET_ELSEWHERE = /^(class|id|style|title|href|aria-|data-)/;
const SVG_WITHOUT_PROPERTY = /^(d|points|in|stdDeviation|baseFrequency|orient|order|radius)$/;

function drawsAttribute(element: Element, name: string): boolean {
  if (element instanceof HTMLElement) return !ONLY_ON[name] || element.matches(ONLY_ON[name]);
  if (!(element instanceof SVGElement)) return true;
  const isAnimatable = String(Reflect.get(element, name)).startsWith('[object SVGAnimated');
  return isAnimatable || SVG_WITHOUT_PROPERTY.test(name) || CSS.supports(name, 'inherit');
}

export function attributesOf(element: Element, isShown: boolean, files: Files) {
  const attributes: Record<string, string> = {};
  const isHtml = element instanceof HTMLElement;
  for (const { name, value } of element.attributes) {
    if (SET_ELSEWHERE.test(name) || (TEXTS.test(name) && !isShown)) continue;
    if (name === 'alt' && (element as HTMLImageElement).naturalWidth > 0) continue;
    if (!isAllowedAttribute(name, value, isHtml) || !drawsAttribute(element, name)) continue;
    if (name === 'for') attributes.for = files.addressFor(`#${value}`, '').slice(1);
    else attributes[name] = isHtml ? value : files.rewrite(value, document.baseURI);
  }
  // The browser gives these a look of their own, whatever they point to.
  if (element.matches(':any-link')) attributes.href = '#a';
  else if (element instanceof SVGElement && 'href' in element) {
    const { baseVal } = element.href as SVGAnimatedString;
    if (baseVal) attributes.href = files.addressFor(baseVal, document.baseURI, isShown);
  }
  if (element.matches('abbr[title]')) attributes.title = '';
  return attributes;
}

export function statesOf(element: Element, isShown: boolean): ElementState[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const hasFocus = root.activeElement === element && element !== document.body;
  const states: Partial<Record<ElementState, boolean>> = {
    checked: isShown && element.matches('input:checked'),
    indeterminate: isShown && element instanceof HTMLInputElement && element.indeterminate,
    selected: element.matches('option:checked'),
    modal: element.matches('dialog:modal'),
    popover: element.matches(':popover-open'),
    hover: isUnderPointer(element),
    focus: hasFocus,
    'focus-visible': hasFocus && element.matches(':focus-visible'),
    wheel: listensToWheel(element),
  };
  return Object.entries(states).flatMap(([state, is]) => (is ? (state as ElementState) : []));
}

export function inlineStyleOf(element: Element, isMasked: boolean): string {
  const { style } = element as HTMLElement;
  // A Content Security Policy may have kept the attribute from being applied.
  if (!style?.length) return '';
  if (!isMasked) return withoutComments(element.getAttribute('style') ?? '');
  return [...style]
    .filter((name) => !UNDER_MASK.test(name))
    .map((name) => `${name}:${style.getPropertyValue(name)}`)
    .join(';');
}

/** What a field shows, and which part of that is selected. */
export function fieldOf(element: Element): Pick<CopiedElement, 'value' | 'selection'> {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return {};
  const { type, value, selectionStart: start, selectionEnd: end } = element;
  if (/^(checkbox|radio|hidden|image)$/.test(type)) return {};
  const names = [...((element as HTMLInputElement).files ?? [])].map(({ name }) => name);
  const text = type === 'file' ? names.join('\n') : value;
  const shown = isPasswordField(element) ? '*'.repeat(value.length) : text;
  const isSelected = element.matches(':focus') && start !== null && end !== null && start !== end;
  return { value: shown || undefined, selection: isSelected ? [start, end] : undefined };
}

/** Undefined where the page may not read the pixels. */
function pixelsOf(source: CanvasImageSource, width: number, height: number): string | undefined {
  try {
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    canvas.getContext('2d')?.drawImage(source, 0, 0, width, height);
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}

/** The address of the picture that an element shows. */
export function pictureOf(element: Element): string | undefined {
  if (element instanceof HTMLCanvasElement) return pixelsOf(element, element.width, element.height);
  if (element instanceof HTMLVideoElement)
    return element.poster && element.played.length === 0
      ? element.poster
      : pixelsOf(element, element.videoWidth, element.videoHeight);
  if (element instanceof HTMLInputElement && element.type === 'image') return element.src;
  if (!(element instanceof HTMLImageElement)) return undefined;
  return element.currentSrc.startsWith('blob:')
    ? pixelsOf(element, element.naturalWidth, element.naturalHeight)
    : element.currentSrc || undefined;
}

/** The size to keep an element at, and any style that this needs. */
export function sizeOf(element: Element): { size: [number, number]; style: string } {
  const [width = Number.NaN, height = Number.NaN] = ['width', 'height'].map((side) =>
    Number.parseFloat(getComputedStyle(element).getPropertyValue(side)),
  );
  if (width >= 0 && height >= 0) return { size: [width, height], style: '' };
  const box = element.getBoundingClientRect();
  const style = 'display:inline-block!important;box-sizing:border-box!important';
  return { size: [box.width, box.height], style };
}

/** The values at which a script's animations have come to rest. */
export function animatedStyles(): Map<Element, string> {
  const styles = new Map<Element, string>();
  for (const animation of document.getAnimations()) {
    const effect = animation.effect as KeyframeEffect | null;
    const isFromCss = animation instanceof CSSAnimation || animation instanceof CSSTransition;
    if (isFromCss || animation.playState === 'running' || !effect?.target) continue;
    const style = getComputedStyle(effect.target);
    const declarations = Object.keys(Object.assign({}, ...effect.getKeyframes()))
      .map((name) => name.replace(/[A-Z]/g, '-$&').toLowerCase())
      .filter((name) => name !== 'offset' && style.getPropertyValue(name))
      .map((name) => `${name}:${style.getPropertyValue(name)}`);
    styles.set(effect.target, [styles.get(effect.target) ?? [], declarations].flat().join(';'));
  }
  return styles;
}
