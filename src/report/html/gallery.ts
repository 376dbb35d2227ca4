import path from 'node:path';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { html, Markup } from './markup.js';

/** Keeps the file within what a browser opens and Node can hold in one string. */
const MOST_BYTES = 200 * 1024 * 1024;

/** The report's pictures. Each is embedded once, as a style rule, however many checks show it. */
export class Gallery {
  private readonly pictures = new Map<string, Buffer>();
  private bytes = 0;

  constructor(private readonly store: EvidenceStore) {}

  /** `file` is a picture's hash, or a path that ends in it. */
  figure(file: string, caption: string, subject: string): Markup {
    const hash = path.win32.basename(file, '.png');
    const known = this.pictures.get(hash);
    const png = known ?? (/^[0-9a-f]+$/.test(hash) ? this.store.read(hash, 'png') : undefined);
    if (!png || png.length < 24) return html`<p class="gone">${caption}: the picture is no longer there.</p>`;
    if (!known && this.bytes + png.length > MOST_BYTES)
      return html`<p class="gone">${caption}: left out, because the report has reached its limit of 200 MB of pictures.</p>`;
    if (!known) this.bytes += png.length;
    this.pictures.set(hash, png);
    // A box that is ticked enlarges the picture, so the report needs no script.
    return html`<label class="shot"><input type="checkbox" aria-label="Enlarge: ${caption}, ${subject}"><span class="frame"><span class="picture p${hash}" role="img" aria-label="${caption}, ${subject}"></span></span><span class="caption">${caption}</span></label>`;
  }

  styles(): Markup {
    const rules = [...this.pictures].map(([hash, png]) => {
      const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
      return `.p${hash}{max-width:${width}px;aspect-ratio:${width}/${height};background-image:url(data:image/png;base64,${png.toString('base64')})}`;
    });
    return new Markup(rules.join('\n'));
  }
}
