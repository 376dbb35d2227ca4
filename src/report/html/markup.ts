import { escapeMarkup } from '../../core/text.js';

/** Text that is already HTML. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  return content || content === 0 ? escapeMarkup(String(content)) : '';
}

/** A template in which every value is escaped, unless it is itself markup. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(literals.map((literal, at) => literal + render(values[at])).join(''));
}

/** In UTC, so that the file reads the same for everyone. */
export function timeOf(iso: string): Markup {
  return html`<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC</time>`;
}
