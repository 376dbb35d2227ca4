// Hides masked elements and secrets while pictures are taken.
import { areaOf, type Box, snapped } from '../../../core/box.js';
import type { MaskStyle, MaskUser } from '../page-protocol.js';
import {
  allRoots,
  boxOf,
  elementsIn,
  isCss,
  isLaidOut,
  parentOf,
  selfAndAncestors,
  shadowOf,
  textNodesIn,
  windowBox,
} from './dom.js';
import { type Places, placesOf, textOfField } from './secrets.js';
import { adoptIn, HIGHLIGHT, mark, markedAs, restyle, unmark } from './styles.js';

export const MASK_ATTRIBUTE = '[data-verify-mask]';
/**
 * As a share of the window. A larger floating element is a part of the layout, and gets its pink
 * box.
 */
const LARGEST_BADGE = 0.1;
/** A shorter text would be found in many places by chance. */
const SHORTEST_TEXT = 4;

interface UserState {
  /** The page has changed since this user last looked through it for masks and secrets. */
  isStale: boolean;
  /** Something has been found that its pictures so far have not hidden. */
  hasGained: boolean;
}

/** What one style hides. */
interface MaskSet {
  /** Each element with the selector that matched it. */
  elements: Map<Element, string>;
  secrets: Set<string>;
  selectors: readonly string[];
  /** The captures, pictures and clips that need it now, by their ids. */
  users: Map<string, UserState>;
}

const emptySet = (): MaskSet => ({
  elements: new Map(),
  secrets: new Set(),
  selectors: [],
  users: new Map(),
});
const sets: Record<MaskStyle, MaskSet> = { painted: emptySet(), blank: emptySet() };
let secretPlaces: Places = { ranges: [], elements: [] };

/** A question's pictures show what only another question masks, so its set outranks the other. */
function activeStyle(): MaskStyle | undefined {
  return (['painted', 'blank'] as const).find((style) => sets[style].users.size > 0);
}

function noteGain({ users }: MaskSet): void {
  for (const user of users.values()) user.hasGained = true;
}

/** What matched the selector earlier, as a part that was still loading, is masked no longer. */
export function setMasks(found: readonly Element[], selector: string, style: MaskStyle): number {
  const set = sets[style];
  if (found.some((element) => !set.elements.has(element))) noteGain(set);
  for (const [element, matched] of set.elements)
    if (matched === selector) set.elements.delete(element);
  for (const element of found) set.elements.set(element, selector);
  return found.length;
}

/** Gives whether the mask attribute is in use. */
export function findMaskAttribute(style: MaskStyle): boolean {
  const found = allRoots().flatMap((root) => [...root.querySelectorAll(MASK_ATTRIBUTE)]);
  return setMasks(found, MASK_ATTRIBUTE, style) > 0;
}

export function maskedElements(style: MaskStyle = 'painted'): Element[] {
  return [...sets[style].elements.keys()].filter((element) => element.isConnected);
}

export const placesOfSecrets = () => secretPlaces;

export function isMasked(node: Node): boolean {
  const { elements } = sets.painted;
  return elements.size > 0 && selfAndAncestors(node).some((element) => elements.has(element));
}

function onlyChildOf(element: Element): Element | undefined {
  const [only, ...others] = [...element.children].filter(isLaidOut);
  const hasOwnText = [...element.childNodes].some(
    (node) => node instanceof Text && textNodesIn(node).length > 0,
  );
  return others.length > 0 || hasOwnText ? undefined : only;
}

/**
 * A badge floats over other content, and may come and go. So it is left out, and the picture shows
 * what is under it.
 */
function isBadge(element: Element): boolean {
  if (areaOf(boxOf(element)) > areaOf(windowBox()) * LARGEST_BADGE) return false;
  const parent = parentOf(element);
  const floats = /fixed|absolute/.test(getComputedStyle(element).position);
  return (
    floats ||
    (parent !== null &&
      parent.childElementCount === 1 &&
      onlyChildOf(parent) === element &&
      isBadge(parent))
  );
}

/** Whether it is, or holds nothing but, a masked badge. */
export function isLifted(element: Element): boolean {
  const only = markedAs('lifted').size > 0 && onlyChildOf(element);
  return markedAs('lifted').has(element) || (only ? isLifted(only) : false);
}

/** Hides what the active set holds, with what has come to match its CSS selectors meanwhile. */
export function paintMasks(): void {
  const style = activeStyle();
  if (style !== 'blank') unmark('blank');
  if (!style) return void CSS.highlights?.delete(HIGHLIGHT);
  const { elements, selectors, secrets } = sets[style];
  const roots = allRoots();
  for (const selector of [MASK_ATTRIBUTE, ...selectors.filter(isCss)])
    for (const root of roots)
      for (const one of root.querySelectorAll(selector))
        elements.set(one, elements.get(one) ?? selector);
  secretPlaces = placesOf(secrets);
  const masked = maskedElements(style);
  // A rule outside a shadow root does not reach into it, and a closed list draws its chosen option
  // itself.
  const hidden = [...masked, ...secretPlaces.elements].flatMap((element) => [
    element.matches('option:checked') ? (element.closest('select') ?? element) : element,
    ...(shadowOf(element)?.children ?? []),
  ]);
  if (style === 'blank') mark('blank', hidden);
  else {
    restyle(
      'lifted',
      masked.filter((element) => !markedAs('painted').has(element) && isBadge(element)),
    );
    restyle('painted', hidden);
  }
  if (secretPlaces.ranges.length === 0) return;
  for (const root of roots) adoptIn(root);
  CSS.highlights.set(HIGHLIGHT, new Highlight(...secretPlaces.ranges));
}

/**
 * Call it at each change to the page. It runs before the browser draws, so a replaced element is
 * never seen.
 */
export function keepMasksUp(): void {
  for (const { users } of Object.values(sets))
    for (const user of users.values()) user.isStale = true;
  if (activeStyle()) paintMasks();
}

interface Hiding extends MaskUser {
  selectors: readonly string[];
  secrets: readonly string[];
}

/** Call it before a search for masks and secrets. They stay hidden until `stopHiding`. */
export function startSearch({ style, id }: MaskUser): void {
  const { users, elements } = sets[style];
  users.set(id, { isStale: false, hasGained: users.get(id)?.hasGained ?? elements.size > 0 });
}

/** Ends a search, and hides what it found. Gives whether any of that was not hidden before. */
export function hide({ style, id, selectors, secrets }: Hiding): boolean {
  const set = sets[style];
  if (secrets.some((secret) => !set.secrets.has(secret))) noteGain(set);
  for (const secret of secrets) set.secrets.add(secret);
  set.selectors = selectors;
  paintMasks();
  const user = set.users.get(id);
  // Capture takes this for a navigation, and starts again.
  if (!user) throw new Error('The page navigated while its masks were put up.');
  const { hasGained } = user;
  user.hasGained = false;
  return hasGained;
}

/** Without an id, for all who use the style. */
export function stopHiding({ style, id }: Pick<MaskUser, 'style'> & Partial<MaskUser>): void {
  if (id) sets[style].users.delete(id);
  if (!id || sets[style].users.size === 0) sets[style] = emptySet();
  paintMasks();
}

/**
 * Undefined if the page has changed since the user's last search, so that something may have
 * escaped its mask.
 */
export function maskBoxes({
  style,
  id,
  evenIfStale,
}: MaskUser & { evenIfStale?: boolean }): Box[] | undefined {
  const user = sets[style].users.get(id);
  if (!user || user.hasGained || (user.isStale && !evenIfStale)) return undefined;
  const painted = [...markedAs('painted')].filter(
    (element) => isLaidOut(element) && !markedAs('lifted').has(element),
  );
  const highlights = secretPlaces.ranges.flatMap((range) => [...range.getClientRects()]);
  return [...painted.map((element) => boxOf(element)), ...highlights].map(
    ({ x, y, width, height }) => snapped({ x, y, width, height }),
  );
}

/**
 * The texts that only masked elements draw. They are hidden wherever else they turn up, as in a
 * label or a download.
 */
export function maskedTexts(masked: readonly Element[]): string[] {
  if (masked.length === 0) return [];
  const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
  const nodes = new Set(masked.flatMap((element) => textNodesIn(element)));
  const fields = masked.flatMap((element) => [element, ...elementsIn(element)]).map(textOfField);
  const wholes = [...[...nodes].map(({ data }) => data), ...fields].map(oneLine);
  const numbers = wholes
    .flatMap((text) => text.match(/[\w.,-]*\d\w*/g) ?? [])
    .filter((word) => /(\d\D*){5}/.test(word));
  const isDrawn = (node: Text) =>
    !nodes.has(node) && node.parentElement?.checkVisibility() !== false;
  const elsewhere = oneLine(
    textNodesIn(document)
      .filter(isDrawn)
      .map(({ data }) => data)
      .join(' '),
  );
  return [...new Set([...wholes, ...numbers])].filter(
    (text) => text.length >= SHORTEST_TEXT && !elsewhere.includes(text),
  );
}

/** The selector of a mask that leaves nothing of this element to see. */
export function maskOverAllOf(subject: Element): string | undefined {
  const chain = selfAndAncestors(subject);
  for (let only = onlyChildOf(subject); only; only = onlyChildOf(only)) chain.push(only);
  return chain.map((element) => sets.painted.elements.get(element)).find(Boolean);
}
