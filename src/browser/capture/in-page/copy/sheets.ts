// Copies the rules that style something, and no others.
import { isOwnSheet } from '../styles.js';
import type { Files } from './files.js';
import { type Names, neededClasses, splitList, withoutPseudoElement } from './selectors.js';
import { parseSheet, STRING, withoutComments, writtenIn } from './sources.js';
import type { Kept } from './tree.js';

export type Root = Document | ShadowRoot;

const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?([^;]*);/g;
/** No query can tell whether these match. */
const UNTESTABLE = /:host|::slotted|:scope/;
/** No computed style tells what these parts draw. */
const BROWSER_PART = /::(?!before|after)/;

/** A `content` that has words in it. */
const CONTENT = new RegExp(
  String.raw`(?<![\w-])content\s*:\s*(?=["'][^"']{2})(?:${STRING}|[^;])*`,
  'g',
);

interface Source {
  base: string;
  roots: Root[];
  written(rule: CSSStyleRule): string;
}

const block = (head: string, body: string) => (body ? `${head}{${body}}` : '');
const familyOf = (name: string) => name.replace(/["']/g, '').toLowerCase();

export class SheetCopier {
  private readonly classes = new Set<string>();
  private readonly loadedFamilies = new Set(
    [...document.fonts].flatMap((face) => (face.status === 'loaded' ? familyOf(face.family) : [])),
  );

  /** `loaded` has the text of each style sheet that the page has loaded, by its address. */
  constructor(
    private readonly kept: ReadonlyMap<Element, Kept>,
    private readonly names: Names,
    private readonly files: Files,
    private readonly loaded: Record<string, string>,
  ) {
    for (const element of kept.keys())
      for (const name of element.classList) this.classes.add(`.${CSS.escape(name)}`);
  }

  /** Gives the text of each sheet, and for each root the numbers of its own. */
  copy(roots: Root[]): { styles: string[]; sheetsOf(root: Root): number[] } {
    const sheetsIn = (root: Root) =>
      [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !isOwnSheet(sheet));
    const users = new Map<CSSStyleSheet, Root[]>();
    for (const root of roots)
      for (const sheet of sheetsIn(root)) users.set(sheet, [...(users.get(sheet) ?? []), root]);
    const texts = new Map([...users].map(([sheet, own]) => [sheet, this.sheetText(sheet, own)]));
    const styles = [...new Set(texts.values())].filter(Boolean);
    const numberOf = (sheet: CSSStyleSheet) => styles.indexOf(texts.get(sheet) ?? '');
    return {
      styles,
      sheetsOf: (root) =>
        sheetsIn(root)
          .map(numberOf)
          .filter((number) => number >= 0),
    };
  }

  private sheetText(sheet: CSSStyleSheet, roots: Root[]): string {
    const { href, ownerNode, media, disabled } = sheet;
    if (disabled || !matchMedia(media.mediaText).matches) return '';
    if (ownerNode instanceof HTMLLinkElement && ownerNode.relList.contains('alternate')) return '';
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      return this.foreignSheetText(href ?? '', roots, []);
    }
    const written = writtenIn(sheet, href ? this.loaded[href] : (ownerNode?.textContent ?? ''));
    return this.rulesText(rules, { base: href ?? document.baseURI, roots, written });
  }

  /** A page may not read a sheet of another origin. */
  private foreignSheetText(href: string, roots: Root[], importers: string[]): string {
    const text = importers.includes(href) ? '' : withoutComments(this.loaded[href] ?? '');
    const imported = [...text.matchAll(IMPORT)].map(([, address = '', media = '']) =>
      matchMedia(media).matches && URL.canParse(address, href)
        ? this.foreignSheetText(new URL(address, href).href, roots, [...importers, href])
        : '',
    );
    const sheet = parseSheet(text.replace(IMPORT, ''));
    const source = { base: href, roots, written: writtenIn(sheet, text) };
    return imported.join('') + this.rulesText(sheet.cssRules, source);
  }

  /** `parent` is the selector of the rule that these are nested in. */
  private rulesText(rules: CSSRuleList, source: Source, parent?: string): string {
    return [...rules].map((rule) => this.ruleText(rule, source, parent)).join('');
  }

  private ruleText(rule: CSSRule, source: Source, parent: string | undefined): string {
    if (rule instanceof CSSStyleRule) return this.styleRuleText(rule, source, parent);
    if (rule instanceof CSSImportRule) {
      const text = rule.styleSheet ? this.sheetText(rule.styleSheet, source.roots) : '';
      return rule.layerName === null ? text : `@layer ${rule.layerName}{${text}}`;
    }
    if (rule instanceof CSSFontFaceRule) {
      const family = familyOf(rule.style.getPropertyValue('font-family'));
      if (!this.loadedFamilies.has(family)) return '';
      const declarations = this.files.rewrite(rule.style.cssText, source.base, true);
      return `@font-face{${declarations}font-display:block}`;
    }
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) return '';
    if (!(rule instanceof CSSGroupingRule))
      return /^@(namespace|view-transition)/.test(rule.cssText)
        ? ''
        : this.files.rewrite(rule.cssText, source.base);
    const head = rule.cssText.slice(0, rule.cssText.indexOf('{')).trim();
    if (/^@(page|starting-style)/.test(head)) return '';
    const isScope = head.startsWith('@scope');
    const body = this.rulesText(rule.cssRules, source, isScope ? ':scope' : parent);
    // Even an empty layer has its place in the order of layers.
    if (head.startsWith('@layer')) return `${head}{${body}}`;
    return body && block(isScope ? this.names.rewrite(head) : head, body);
  }

  private styleRuleText(rule: CSSStyleRule, source: Source, parent: string | undefined): string {
    const whole = (selector: string) => selector.replaceAll('&', `:is(${parent ?? ':root'})`);
    const used = splitList(rule.selectorText).filter((selector) =>
      this.isUsed(whole(selector), source.roots),
    );
    if (used.length === 0) return '';
    const list = used.join(',');
    const isSeen = () => used.some((one) => this.isUsed(whole(one), source.roots, true));
    const own = this.files
      .rewrite(source.written(rule), source.base, BROWSER_PART.test(list))
      .replace(CONTENT, (content) => (isSeen() ? content : 'content:"\\a0"'));
    const nested = this.rulesText(rule.cssRules ?? [], source, whole(list));
    // The specificity of a nested rule is that of the strongest selector around it.
    const head = nested ? rule.selectorText : list;
    return block(this.names.rewrite(head), own + nested);
  }

  /** The pointer may rest elsewhere on another machine, so `:hover` counts as either. */
  private isUsed(selector: string, roots: Root[], mustBeShown = false): boolean {
    if (UNTESTABLE.test(selector)) return true;
    if (!neededClasses(selector).every((name) => this.classes.has(name))) return false;
    const subject = withoutPseudoElement(selector);
    const queries = [':is(*)', ':not(*)'].map((state) =>
      subject.replace(/(?<!\\):hover(?![\w-])/g, state),
    );
    const counts = (one: Element) =>
      mustBeShown ? this.kept.get(one)?.isShown : this.kept.has(one);
    try {
      return [...new Set(queries)].some((query) =>
        roots.some((root) => [...root.querySelectorAll(query)].some(counts)),
      );
    } catch {
      return true;
    }
  }
}
