// The browser's own account of a rule rounds numbers, and loses a shorthand that holds `var()` once
// a part of it is set again. Such rules are taken from the text that the page gave.

export const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const COMMENT_OR_STRING = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|url\([^)"']*\))|\/\*.*?\*\//gs;
const INNERMOST_RULE = /(?<=^|[{};])([^{};]*)\{([^{}]*)\}/g;
const MAY_BE_LOSSY = /var\(|\d\.\d{4}/;

/** What scripts have put into each sheet. */
const scripted = new WeakMap<CSSStyleSheet, string[]>();

/** Must run before the page's scripts. */
export function watchScriptedRules(): void {
  for (const name of ['insertRule', 'replace', 'replaceSync'] as const) {
    const apply = (method: () => unknown, sheet: CSSStyleSheet, args: unknown[]) => {
      const result = Reflect.apply(method, sheet, args);
      if (name !== 'insertRule' || !scripted.has(sheet)) scripted.set(sheet, []);
      if (MAY_BE_LOSSY.test(String(args[0]))) scripted.get(sheet)?.push(String(args[0]));
      return result;
    };
    const method = new Proxy(CSSStyleSheet.prototype[name] as () => unknown, { apply });
    Object.assign(CSSStyleSheet.prototype, { [name]: method });
  }
}

export const withoutComments = (css: string) => css.replace(COMMENT_OR_STRING, '$1');

export function parseSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** Gives a function that finds the declarations of one of the sheet's rules as they were written. */
export function writtenIn(sheet: CSSStyleSheet, text = ''): (rule: CSSStyleRule) => string {
  const written = new Map<string, string>();
  const scratch = new CSSStyleSheet();
  const source = withoutComments([text, ...(scripted.get(sheet) ?? [])].join('\n'));
  for (const [rule, , declarations = ''] of source.matchAll(INNERMOST_RULE)) {
    // An address with no `url()` around it would be overlooked.
    if (!MAY_BE_LOSSY.test(declarations) || declarations.includes('image-set')) continue;
    scratch.replaceSync(rule);
    written.set(scratch.cssRules[0]?.cssText ?? '', declarations.trim().replace(/\n\s*/g, ' '));
  }
  return (rule) => written.get(rule.cssText) ?? rule.style.cssText;
}
