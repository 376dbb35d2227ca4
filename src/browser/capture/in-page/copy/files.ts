// The images and fonts that a copy needs. Only those that are drawn get a number.
import type { Names } from './selectors.js';

const URL_OR_STRING =
  /url\(\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^)]*?))\s*\)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gi;
const PICTURES = [
  'background-image',
  'mask-image',
  'list-style-image',
  'border-image-source',
  'content',
];

function absolute(written: string, base: string): string {
  const address = written.replace(/\\([0-9a-f]{1,6}) ?|\\\n|\\(.)/gi, (_, code, letter = '') =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : letter,
  );
  return URL.canParse(address, base) ? new URL(address, base).href : '';
}

function mapUrls(css: string, change: (written: string) => string): string {
  return css.replace(URL_OR_STRING, (whole, double, single, bare) =>
    /^url/i.test(whole) ? `url(${change(double ?? single ?? bare)})` : whole,
  );
}

export class Files {
  /** By their numbers. */
  readonly addresses: string[] = [];
  private readonly drawn = new Set<string>();

  constructor(private readonly names: Names) {}

  numberOf(address: string): number {
    if (!this.addresses.includes(address)) this.addresses.push(address);
    return this.addresses.indexOf(address);
  }

  /** Notes the pictures that the styles of an element draw. */
  noteDrawnBy(element: Element): void {
    for (const part of [undefined, '::before', '::after']) {
      const style = getComputedStyle(element, part);
      if (part && /^(none|normal)$/.test(style.content)) continue;
      for (const value of PICTURES.map((property) => style.getPropertyValue(property)))
        if (value.includes('url('))
          mapUrls(value, (written) => String(this.drawn.add(absolute(written, document.baseURI))));
    }
  }

  /** An address in the copy: of an element's id, or of a file. */
  addressFor(written: string, base: string, isNeeded = false): string {
    if (written.startsWith('#')) return `#${this.names.idFor(CSS.escape(written.slice(1)))}`;
    const address = absolute(written, base);
    if (!address || !(isNeeded || this.drawn.has(address))) return 'none';
    const [, file = address, place = ''] = /^(https?:[^#]*)(#[\w.:-]*)?/.exec(address) ?? [];
    return `file/${this.numberOf(file)}${place}`;
  }

  rewrite(css: string, base: string, isNeeded = false): string {
    return mapUrls(css, (written) => this.addressFor(written, base, isNeeded));
  }
}
