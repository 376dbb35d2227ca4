import type { Attachment, Item } from '../protocol.js';
import { detailBlocks, textBlock } from './details.js';
import { diffBlock } from './diff.js';
import { byId, capitalised, element, fill, toneOf } from './dom.js';

function section(title: string, ...content: HTMLElement[]): HTMLElement | false {
  return content.length > 0 && element('section', {}, element('h2', {}, title), content);
}

function earlierVerdict({ verdict, judge, at, notes }: Item['earlier'][number]): HTMLElement {
  const day = new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });
  return element(
    'div',
    { class: 'earlier' },
    element('span', { class: `mark ${toneOf(verdict)}` }, verdict),
    element(
      'div',
      {},
      element('p', {}, `By ${judge}, `, element('time', { datetime: at }, day)),
      notes && element('blockquote', {}, notes),
    ),
  );
}

function stepList(steps: readonly string[]): HTMLElement[] {
  const entries = steps.map((step) => {
    const [, keyword = '', rest = ''] = /^(\S*)(.*)$/s.exec(step) ?? [];
    return element('li', {}, element('b', {}, keyword), rest);
  });
  return entries.length > 0 ? [element('ol', { class: 'steps' }, entries)] : [];
}

function link({ name, kind, url }: Attachment): HTMLElement {
  if (!url) return element('p', {}, `${name} (not available here)`);
  return element('p', {}, element('a', { href: url, ...(kind === 'file' ? {} : { target: '_blank' }) }, name));
}

async function loadText(url: string, placeholder: HTMLElement): Promise<void> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) return void fill(placeholder, 'This file could not be loaded.');
  const text = (await response.text()).replace(/\n$/, '');
  placeholder.replaceWith(textBlock(text || 'This file is empty.'));
}

function sheet({ name, kind, url }: Attachment): HTMLElement | false {
  if (!url || kind === 'file') return false;
  const content = kind === 'picture' ? element('img', { src: url, alt: name }) : element('pre', {}, 'Loading…');
  if (kind === 'text') void loadText(url, content);
  return element('section', { class: 'sheet' }, element('h2', {}, name), content);
}

/** All that a question says beside its pictures. With no picture, its details are the main thing, and take their place. */
export function showContext(item: Item): void {
  const { scenario, why, earlier, change, attachments, slug } = item;
  const details = detailBlocks(item.details);
  const hasPicture = item.pictures.length > 0;
  fill(
    byId('sheets'),
    !hasPicture && details.length > 0 && element('section', { class: 'sheet details' }, details),
    attachments.map(sheet),
  );
  fill(
    byId('context'),
    section('Why you are asked', ...(why ? [element('p', {}, capitalised(why))] : []), ...(hasPicture ? details : [])),
    // A pass clears the I verdicts that its judge was shown, so a long diff must not push them out of view.
    section('Earlier verdicts', ...earlier.map(earlierVerdict)),
    section('Changed text', ...(change?.text.length ? [diffBlock(change.text)] : [])),
    section('Steps that led here', ...stepList(scenario?.steps ?? [])),
    section('Files', ...attachments.map(link)),
  );
  const place = scenario?.file && `${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`;
  fill(
    byId('where'),
    item.live && !item.answer && element('span', { class: 'badge open' }, 'A run is waiting'),
    item.kind !== 'check' && element('span', { class: 'badge quiet' }, capitalised(item.kind)),
    change && element('span', { class: 'badge open' }, 'Changed'),
    scenario?.name && element('span', {}, scenario.name),
    place && element('code', {}, place),
    slug && element('code', {}, slug),
  );
  fill(byId('question'), element('span', { class: 'id' }, item.checkId), ` ${item.text}`);
}
