import { useEffect, useState } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Facts } from './facts.js';
import { TextBlock } from './text-block.js';

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) return 'This file could not be loaded.';
  return (await response.text()).replace(/\n$/, '') || 'This file is empty.';
}

function TextFile({ url }: { url: string }) {
  const [text, setText] = useState('Loading…');
  useEffect(() => void fetchText(url).then(setText), [url]);
  return <TextBlock text={text} />;
}

/**
 * The files that can be shown in place. With no picture, the facts are the main thing, and are
 * shown here too.
 */
export function Sheets({ item: { views, facts, attachments } }: { item: Item }) {
  return (
    <div id="sheets">
      {views.length === 0 && facts.length > 0 && (
        <section class="sheet details">
          <Facts facts={facts} />
        </section>
      )}
      {attachments.map(
        ({ name, kind, url }) =>
          url &&
          (kind === 'text' || kind === 'picture') && (
            <section class="sheet" key={url}>
              <h2>{name}</h2>
              {kind === 'picture' ? <img src={url} alt={name} /> : <TextFile url={url} />}
            </section>
          ),
      )}
    </div>
  );
}
