// Makes the copy of this frame's document.
import type { CopiedDocument, CopiedElement, Device } from '../../../../core/page-copy.js';
import { current, isForeign } from '../current-capture.js';
import { POINTER_COVER, withoutEndlessAnimations } from '../dom.js';
import { animatedStyles } from './element.js';
import { Files } from './files.js';
import { Names } from './selectors.js';
import { type Root, SheetCopier } from './sheets.js';
import { STRING } from './sources.js';
import { type Kept, TreeCopier } from './tree.js';

const VARIABLE = new RegExp(
  String.raw`${STRING}|(?<=^|[{;])\s*(--[\w-]+)\s*:(?:${STRING}|[^;{}"'])*(?:;|(?=\})|$)`,
  'g',
);

export interface Frozen extends Omit<CopiedDocument, 'files'> {
  /** Where each of its files came from. */
  addresses: string[];
  /** Which of the frames' owners are shown, in the order of their documents. */
  shownOwners: number[];
}

/** A variable that nothing reads could hold anything. */
function withoutUnusedVariables(texts: string[], alsoReadIn: string): string[] {
  const read = new Set([...texts, alsoReadIn].join().match(/(?<=(?:var|style)\(\s*)--[\w-]+/g));
  const kept = texts.map((text) =>
    text.replace(VARIABLE, (whole, name) => (!name || read.has(name) ? whole : '')),
  );
  return kept.join() === texts.join() ? kept : withoutUnusedVariables(kept, alsoReadIn);
}

function setAttribute(copy: CopiedElement, name: string, value: string | undefined): void {
  if (value) copy.attributes = { ...copy.attributes, [name]: value };
}

/** Gives each element the numbered names that its rules and references use. */
function applyNames(kept: ReadonlyMap<Element, Kept>, names: Names, roots: Root[]): void {
  const matched = new Map<Element, string[]>();
  for (const [simple, name] of names.classes) {
    if (simple.startsWith('.') || !CSS.supports(`selector(${simple})`)) continue;
    for (const element of roots.flatMap((root) => [...root.querySelectorAll(simple)]))
      matched.set(element, [...(matched.get(element) ?? []), name]);
  }
  for (const [element, { copy }] of kept) {
    const own = [...element.classList].flatMap(
      (name) => names.classes.get(`.${CSS.escape(name)}`) ?? [],
    );
    setAttribute(copy, 'class', [...own, ...(matched.get(element) ?? [])].join(' '));
    setAttribute(copy, 'id', names.ids.get(CSS.escape(element.getAttribute('id') ?? '')));
  }
}

/** Keeps the attributes whose text a `::before` or `::after` draws. */
function keepDrawnAttributes(kept: ReadonlyMap<Element, Kept>, css: string): void {
  for (const name of new Set(css.match(/(?<=attr\(\s*)[\w-]+/g))) {
    for (const [element, { copy, isShown }] of kept) {
      const value = isShown ? element.getAttribute(name) : null;
      const draws = (part: string) => {
        const { content, display, opacity, visibility } = getComputedStyle(element, part);
        const isSeen = display !== 'none' && opacity !== '0' && visibility === 'visible';
        return isSeen && (content.includes(value ?? '') || content.includes(`attr(${name}`));
      };
      if (value && ['::before', '::after'].some(draws)) setAttribute(copy, name, value);
    }
  }
}

function metaTags(): Frozen['meta'] {
  const contentOf = (name: string) =>
    [...document.querySelectorAll<HTMLMetaElement>(`meta[name=${name} i]`)].at(-1)?.content;
  return { viewport: contentOf('viewport'), 'color-scheme': contentOf('color-scheme') };
}

export interface Freezing {
  /** The text of each style sheet that the page has loaded, by its address. */
  sheets: Record<string, string>;
  /** The elements that hold frames. */
  owners: Element[];
  /** The number for the document of the first frame that is shown. */
  firstDocument: number;
}

/** Call it during a capture, with the masks up. It gives JSON, which leaves a page the fastest. */
export const freeze = (freezing: Freezing) =>
  withoutEndlessAnimations(() => copyDocument(freezing));

function copyDocument({ sheets, owners, firstDocument }: Freezing): string {
  const names = new Names();
  const files = new Files(names);
  const tree = new TreeCopier(files, current().subject);
  const children = tree.childrenOf(document);
  const { kept, shadows } = tree;
  const shown = [...kept].filter(([element, { isShown }]) => isShown && owners.includes(element));
  for (const [at, [, { copy }]] of shown.entries()) copy.document = firstDocument + at;
  const roots = [document, ...shadows.keys()];
  const copied = new SheetCopier(kept, names, files, sheets).copy(roots);
  for (const [root, shadow] of shadows) shadow.sheets = copied.sheetsOf(root);

  const animated = animatedStyles();
  const inline = [...kept].map(([element, { ownStyle, style }]) =>
    files.rewrite(
      [ownStyle, animated.get(element), style].filter(Boolean).join(';'),
      document.baseURI,
    ),
  );
  const attributes = JSON.stringify([...kept.values()].map(({ copy }) => copy.attributes));
  const texts = withoutUnusedVariables([...inline, ...copied.styles], attributes);
  for (const [at, { copy }] of [...kept.values()].entries()) setAttribute(copy, 'style', texts[at]);
  const styles = texts.slice(inline.length);
  applyNames(kept, names, roots);
  keepDrawnAttributes(kept, styles.join());

  const frozen: Frozen = {
    children,
    sheets: copied.sheetsOf(document),
    styles,
    addresses: files.addresses,
    shownOwners: shown.map(([owner]) => owners.indexOf(owner)),
    isQuirks: document.compatMode === 'BackCompat',
    isForeign: isForeign(),
    meta: metaTags(),
  };
  const isEmpty = (value: object) => Object.keys(value).length === 0;
  return JSON.stringify(frozen, function (key, value) {
    if (key === 'children')
      value = value?.filter((one: CopiedElement) => one.tag !== POINTER_COVER);
    return 'tag' in this && value && typeof value === 'object' && isEmpty(value)
      ? undefined
      : value;
  });
}

/** What a browser context must emulate for the page to be laid out as it is here. */
export function describeDevice(): Device {
  const is = (feature: string) => matchMedia(feature).matches;
  return {
    viewport: { width: innerWidth, height: innerHeight },
    screen: { width: screen.width, height: screen.height },
    deviceScaleFactor: devicePixelRatio,
    isMobile: 'orientation' in window,
    hasTouch: navigator.maxTouchPoints > 0 && is('(pointer: coarse)'),
    locale: navigator.language.replace(/[^\w-].*/, ''),
    colorScheme: is('(prefers-color-scheme: dark)') ? 'dark' : 'light',
    reducedMotion: is('(prefers-reduced-motion: reduce)') ? 'reduce' : 'no-preference',
    forcedColors: is('(forced-colors: active)') ? 'active' : 'none',
    media: is('print') ? 'print' : 'screen',
  };
}
