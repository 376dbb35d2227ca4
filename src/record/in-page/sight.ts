// What the page showed at one moment, to tell later what a key or the focus has brought up.
import { contains, isLaidOut } from '../../browser/capture/in-page/dom.js';
import { allIn, tidy } from '../../browser/naming/in-page/matching.js';

export class Sight {
  private readonly shown = new Set(allIn(document).filter(isLaidOut));
  private readonly text = document.body?.textContent;

  had(element: Element): boolean {
    return this.shown.has(element);
  }

  hasChanged(): boolean {
    const now = new Sight();
    return (
      now.text !== this.text || now.shown.size !== this.shown.size || now.newSince(this).length > 0
    );
  }

  /** The first entry of a list that has opened over the page, as suggestions do. */
  suggestionFor(field: Element): Element | undefined {
    const added = new Sight().newSince(this).filter((element) => tidy(element.textContent));
    const floats = (element: Element | null): boolean =>
      element !== null &&
      !contains(element, field) &&
      (/absolute|fixed/.test(getComputedStyle(element).position) || floats(element.parentElement));
    return (
      added.find((element) => element.matches('[role=option]')) ??
      added.find((element) => element.matches('li')) ??
      added.find((element) => element.childElementCount === 0 && floats(element))
    );
  }

  private newSince(earlier: Sight): Element[] {
    return [...this.shown].filter((element) => !earlier.had(element));
  }
}
