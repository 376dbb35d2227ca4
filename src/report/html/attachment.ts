import type { Attachment } from '../../core/entries.js';
import type { Redact } from '../../core/redact.js';
import type { Gallery } from './gallery.js';
import { html, type Markup } from './markup.js';

/**
 * What a step attached. Text stays text, whatever its media type, and only a web address becomes a
 * link.
 */
export function attachmentItem(
  { mediaType, fileName, text, picture, savedAs }: Attachment,
  gallery: Gallery,
  redact: Redact,
): Markup {
  if (picture)
    return html`<div class="shots">${gallery.figure(picture, fileName ?? 'Picture', 'attached by a step')}</div>`;
  if (text === undefined)
    return html`<p class="how">${fileName ?? mediaType} is saved as <code>${savedAs}</code></p>`;
  const shown = redact(text);
  if (mediaType !== 'text/uri-list')
    return html`${fileName && html`<p class="how">${fileName}</p>`}<pre class="diff">${shown}</pre>`;
  const linkTo = (url: string) =>
    /^https?:\/\//i.test(url) ? html`<a href="${url}" rel="noreferrer">${url}</a>` : url;
  return html`${shown.split(/\r?\n/).map((url) => html`<p class="what">${linkTo(url)}</p>`)}`;
}
