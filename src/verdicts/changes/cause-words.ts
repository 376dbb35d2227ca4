// Says what has happened to an element as a person would.
import type { Element } from './elements.js';

const LONGEST_VALUE = 40;

/** One style of an element, as it was and as it is. */
export interface Restyle {
  property: string;
  was: string;
  now: string;
}

const NOUNS: [tags: RegExp, plural: string][] = [
  [/^a$/, 'links'],
  [/^button$/, 'buttons'],
  [/^h[1-6]$/, 'headings'],
  [/^p$/, 'paragraphs'],
  [/^li$/, 'list items'],
  [/^td$/, 'table cells'],
  [/^th$/, 'table headings'],
  [/^tr$/, 'table rows'],
  [/^(input|select|textarea)$/, 'fields'],
  [/^(label|legend)$/, 'labels'],
  [/^(img|svg|path)$/, 'pictures'],
];

const PROPERTY_NAMES: Record<string, string> = {
  color: 'text colour',
  'background-color': 'background',
  'background-image': 'background picture',
  'border-radius': 'corner radius',
  'border-top': 'top border',
  'border-bottom': 'bottom border',
  'box-shadow': 'shadow',
  'font-family': 'font',
  'text-decoration-line': 'text decoration',
  'text-align': 'alignment',
};

/** By property and value: what an element with that value is. */
const STATES: Record<string, string> = {
  'text-decoration-line underline': 'underlined',
  'text-decoration-line line-through': 'struck through',
  'font-weight 700': 'bold',
  'font-style italic': 'italic',
  'text-transform uppercase': 'in capitals',
  'visibility hidden': 'hidden',
  'opacity 0': 'hidden',
  'clipping cut off': 'cut off',
};
const USUAL = /^(none|normal|400|visible|1|whole)$/;

const nounOf = ({ tag }: Element) => NOUNS.find(([tags]) => tags.test(tag))?.[1];

/** The nearest name that the app's authors chose. */
export function nameOf(element: Element): string {
  let named: Element | undefined = element;
  while (named && named.name === named.tag && !/^(header|footer|nav|main|table)$/.test(named.tag))
    named = named.parent;
  const isNear = named && named !== element && !/^(html|body)$/.test(named.tag);
  return `\`${isNear ? `${named?.name} ` : ''}${element.name}\``;
}

/** A style of the whole page needs no place. */
function placeOf(element: Element): string {
  return /^(html|body|main)$/.test(element.tag) ? '' : ` on ${nounOf(element) ?? nameOf(element)}`;
}

function shortValue(value: string): string {
  const hex = (_: string, ...channels: string[]) =>
    `#${channels
      .slice(0, 3)
      .map((channel) => Number(channel).toString(16).padStart(2, '0'))
      .join('')}`;
  const text = value
    .replaceAll('rgba(0, 0, 0, 0)', 'transparent')
    .replace(/rgb\((\d+), (\d+), (\d+)\)/g, hex)
    .replace(/\d+\.\d{3,}/g, (number) => String(Number(Number(number).toFixed(2))));
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text || 'mixed';
}

/** "15 → 17 px", "#2255aa → #2a66bb". */
function fromTo({ was, now }: Restyle): string {
  const values = [was, now].map(shortValue);
  const arePixels = values.every((value) => /^(-?[\d.]+px ?)+$/.test(value));
  return arePixels ? `${values.join(' → ').replaceAll('px', '')} px` : values.join(' → ');
}

const propertyName = ({ property }: Restyle) =>
  PROPERTY_NAMES[property] ?? property.replaceAll('-', ' ');

/** "links are now underlined", "font size 15 → 17 px". */
export function restyleInWords(element: Element, restyle: Restyle): string {
  const { property, was, now } = restyle;
  const [before, after] = [was, now].map((value) => STATES[`${property} ${value}`]);
  // What is hidden or cut off is one element, and its judge must be able to find it.
  const noun = !/hidden|cut off/.test(`${before} ${after}`) && nounOf(element);
  const subject = noun ? `${noun} are` : `${nameOf(element)} is`;
  if (after && USUAL.test(was)) return `${subject} now ${after}`;
  if (before && USUAL.test(now)) return `${subject} no longer ${before}`;
  if (/^picture /.test(was) || /^picture /.test(now))
    return `${now === 'none' ? 'no' : was === 'none' ? 'a new' : 'another'} ${propertyName(restyle)}${placeOf(element)}`;
  return `${propertyName(restyle)} ${fromTo(restyle)}${placeOf(element)}`;
}

/** The styles that place an element change together, and are one change to whoever looks. */
export function layoutInWords(element: Element, restyles: readonly Restyle[]): string {
  const [only, ...others] = restyles;
  if (restyles.some(({ property }) => property === 'display'))
    return `a new layout of ${nounOf(element) ?? nameOf(element)}`;
  if (only && others.length === 0) return restyleInWords(element, only);
  return `other spacing${placeOf(element) || ' on the page'}`;
}

/** "a new look on buttons: text colour, background, corner radius, font weight". */
export function lookInWords(element: Element, restyles: readonly Restyle[]): string {
  return `a new look${placeOf(element)}: ${restyles.map(propertyName).join(', ')}`;
}
