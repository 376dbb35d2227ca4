/** Selectors for the parts of an app's page that the changes work on. */
export interface Parts {
  text: string;
  button: string;
  icon: string;
  box: string;
  /** The last thing in the app's own longest list. */
  last: string;
}

/**
 * Changes of one family. No app has every kind of content, so `prepare` adds what they need, on the
 * judged page too. All code runs in the page, where `$` finds an element.
 */
export interface Fixture {
  prepare: string;
  changes(parts: Parts): Record<string, string>;
  /** What the user does after the change. */
  act?: string;
}

export const append = (html: string) =>
  `document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(html)})`;

export const style = (selector: string, css: string) =>
  `$('${selector}').style.cssText += ';${css.replaceAll(';', ' !important;')} !important'`;
