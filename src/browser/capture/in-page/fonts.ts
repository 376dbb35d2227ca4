// The fonts that the page asks for. Another machine may have one that this one lacks, so a change
// to them counts even where no pixel shows it.
import { GAP } from './copy/allowed.js';
import { isRendered, Sight } from './copy/sight.js';
import { current } from './current-capture.js';
import { boxOf, contains, parentOf, textNodesIn, withoutEndlessAnimations } from './dom.js';
import { isMasked, placesOfSecrets } from './masks.js';
import { messageFrames } from './message-places.js';

/** These draw text that is in no text node. In a copy, a gap stands for the text of a secret. */
const TEXT_BOXES = `textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color]), ${GAP}[secret]`;

export const fontsInUse = () => withoutEndlessAnimations(findFonts);

function findFonts(): string[] {
  const { layout, subject } = current();
  const [sight, messages] = [new Sight(subject), messageFrames()];
  const fonts = new Set<string>();
  const note = (node: Text | Element) => {
    const holder = node instanceof Element ? node : parentOf(node);
    if (!holder) return;
    const { fontWeight, fontStyle, fontSize, fontFamily } = getComputedStyle(holder);
    const font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`.replace('normal ', '');
    if (fonts.has(font) || !isRendered(holder) || isMasked(holder)) return;
    if (placesOfSecrets().elements.includes(holder)) return;
    if (subject && !contains(subject, holder)) return;
    if (messages.some((frame) => contains(frame, holder))) return;
    const range = new Range();
    range.selectNode(node);
    if (node instanceof Element ? sight.shows(node) : sight.showsText(holder, boxOf(range)))
      fonts.add(font);
  };
  textNodesIn(document.body ?? document).forEach(note);
  layout.elements.filter((element) => element.matches(TEXT_BOXES)).forEach(note);
  return [...fonts, ...new Set([...document.styleSheets].flatMap(localFontsIn))];
}

/** The installed fonts that a sheet's `@font-face` rules name. */
function localFontsIn(sheet: CSSStyleSheet | null): string[] {
  try {
    return [...((document.fonts.size > 0 && sheet?.cssRules) || [])].flatMap((rule) => {
      if (rule instanceof CSSImportRule) return localFontsIn(rule.styleSheet);
      return (rule instanceof CSSFontFaceRule && rule.cssText.match(/local\([^)]*\)/g)) || [];
    });
  } catch {
    // A sheet of another origin cannot be read, and is not the app's own.
    return [];
  }
}
