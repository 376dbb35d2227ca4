import path from 'node:path';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { html, type Markup } from './markup.js';

/** Keeps the file within what a browser opens. */
const MOST_BYTES = 200 * 1024 * 1024;

/** The report's pictures. Each is embedded once, as a style rule, however many checks show it. */
export class Gallery {
  private readonly hashes = new Set<string>();
  private readonly clips = new Set<string>();
  private bytes = 0;

  constructor(private readonly store: EvidenceStore) {}

  /** `file` is a picture's hash, or a path that ends in it. */
  has(file: string): boolean {
    const hash = path.win32.basename(file, '.png');
    return this.hashes.has(hash) || (/^[0-9a-f]+$/.test(hash) && !!this.store.read(hash, 'png'));
  }

  figure(file: string, caption: string, subject: string): Markup {
    const picture = this.embed(file);
    if (!picture)
      return this.has(file)
        ? html`<p class="gone">${caption}: left out, because the report has reached its limit of 200 MB of pictures.</p>`
        : html`<p class="gone">${caption}: the picture is no longer there.</p>`;
    // A box that is ticked enlarges the picture, so the report needs no script.
    return html`<label class="shot"><input type="checkbox" aria-label="Enlarge: ${caption}, ${subject}"><span class="frame"><span class="picture ${picture}" role="img" aria-label="${caption}, ${subject}"></span></span><span class="caption">${caption}</span></label>`;
  }

  /** The class that draws a picture. Undefined if it is gone, or there is no room for it. */
  embed(file: string): string | undefined {
    const hash = path.win32.basename(file, '.png');
    if (!this.hashes.has(hash)) {
      const size = (/^[0-9a-f]+$/.test(hash) && this.store.read(hash, 'png')?.length) || 0;
      if (size < 24 || this.bytes + size > MOST_BYTES) return undefined;
      this.bytes += size;
      this.hashes.add(hash);
    }
    return `p${hash}`;
  }

  /** It plays only while it is unfolded. */
  clip(hash: string, subject: string): Markup {
    if (!this.clips.has(hash)) {
      const size = this.store.read(hash, 'clip.svg')?.length;
      if (!size || this.bytes + size > MOST_BYTES)
        return html`<p class="gone">The clip ${size ? 'is left out, for its size' : 'is no longer there'}.</p>`;
      this.bytes += size;
      this.clips.add(hash);
    }
    return html`<details class="clip"><summary>Play the clip of the steps</summary><span class="c${hash}" role="img" aria-label="Clip of the steps, ${subject}"></span></details>`;
  }

  /** One picture at a time, since together they can be hundreds of megabytes. */
  *styleRules(): Generator<string> {
    for (const hash of this.clips)
      yield `.c${hash}{background-image:url(data:image/svg+xml;base64,${this.store.read(hash, 'clip.svg')?.toString('base64')})}\n`;
    for (const hash of this.hashes) {
      const png = this.store.read(hash, 'png');
      if (!png) continue;
      const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
      yield `.p${hash}{max-width:${width}px;aspect-ratio:${width}/${height};background-image:url(data:image/png;base64,${png.toString('base64')})}\n`;
    }
  }
}
