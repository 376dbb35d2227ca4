import { useEffect, useState } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Facts } from './facts.js';
import { usePage } from './page-context.js';
import { TextBlock } from './text-block.js';

function readable(text: string | undefined): string {
  if (text === undefined) return 'This file could not be loaded.';
  return text.replace(/\n$/, '') || 'This file is empty.';
}

function TextFile({ url }: { url: string }) {
  const { client } = usePage();
  const [text, setText] = useState('Loading…');
  useEffect(() => void client.readText(url).then(readable).then(setText), [url]);
  return <TextBlock text={text} />;
}

/**
 * The files that can be shown in place. With no picture, the facts are the main thing, and are
 * shown here too.
 */
export function Sheets({ item: { views, facts, attachments } }: { item: Item }) {
  const { client } = usePage();
  return (
    <div class="sheets">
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
              {kind === 'picture' ? (
                <img src={client.pictureUrl(url)} alt={name} />
              ) : (
                <TextFile url={url} />
              )}
            </section>
          ),
      )}
    </div>
  );
}
