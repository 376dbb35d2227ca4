// What a copy may hold. Freezing keeps to it, and rebuilding enforces it.

/** These could run code, load something or move by themselves. A copy has an empty box for each. */
const ACTIVE_TAG =
  /^(script|style|link|meta|base|title|desc|metadata|noscript|template|object|embed|applet|frame|frameset|fencedframe|portal|source|track|param|set|animate.*|discard|handler)$/i;

const HTML_ATTRIBUTES = new Set(
  `align alt bgcolor border cellpadding cellspacing class clear color cols colspan contenteditable
  controls dir disabled exportparts face for frame frameborder height high hspace id inert label lang
  low marginheight marginwidth max min multiple name noshade nowrap open optimum part placeholder
  popover readonly reversed role rows rowspan rules scrolling size slot span start step style text
  title type valign value vspace width wrap aria-label`.split(/\s+/),
);

export const GAP = 'cabinet-verify-gap';
export const SUBJECT_ATTRIBUTE = 'data-cabinet-verify-subject';

export function isAllowedTag(tag: string): boolean {
  return /^[a-z][\w.-]*$/i.test(tag) && !ACTIVE_TAG.test(tag);
}

/** An address can only be a place in the same document, or one of the copy's files. */
export function isAllowedAttribute(name: string, value: string, isHtml: boolean): boolean {
  if (name === 'href') return /^(file\/\d+)?(#[\w.:-]*)?$/.test(value);
  if (/^data-[\w-]+$/.test(name)) return !/^data-(cabinet-)?verify/.test(name);
  return isHtml ? HTML_ATTRIBUTES.has(name) : /^(?!on|src)[a-z][\w-]*$/i.test(name);
}
