import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Change } from '../../core/change.js';
import type { View } from '../../core/view.js';
import { Outlined } from './outlines.js';

export const MODES = ['Side by side', 'Slider', 'Diff', 'Now', 'Changes'] as const;
export type Mode = (typeof MODES)[number];

function measure(image: HTMLImageElement | null): void {
  if (image?.naturalWidth) image.style.setProperty('--natural', `${image.naturalWidth}px`);
}

export function Picture({ url, alt }: { url: string; alt: string }) {
  const [failedUrl, setFailedUrl] = useState('');
  if (failedUrl === url) return <p class="gone">{alt}: the picture is missing or damaged.</p>;
  // The key gives each address its own element. A reused one would show the last question's picture
  // while loading.
  return (
    <img
      key={url}
      ref={measure}
      src={url}
      alt={alt}
      draggable={false}
      onLoad={({ currentTarget }) => measure(currentTarget)}
      onError={() => setFailedUrl(url)}
    />
  );
}

function Figure({ caption, children }: { caption?: string; children: ComponentChildren }) {
  return (
    <figure>
      {caption && <figcaption>{caption}</figcaption>}
      {children}
    </figure>
  );
}

function Slider({ before, after }: { before: string; after: string }) {
  return (
    <div class="stack">
      <Picture url={after} alt="Now" />
      <div class="over">
        <Picture url={before} alt="Before" />
      </div>
      <input
        type="range"
        defaultValue="50"
        step="2"
        aria-label="How much of the earlier picture shows"
        onInput={({ currentTarget }) =>
          currentTarget.parentElement?.style.setProperty('--split', `${currentTarget.value}%`)
        }
      />
    </div>
  );
}

/**
 * One view, as it is now or against the picture that was judged. `named` is for a question with
 * several.
 */
export function ViewFigures(props: {
  view: View;
  changes: readonly Change[];
  mode: Mode;
  named: boolean;
}) {
  const { view, changes, mode, named } = props;
  const { label, path, earlierPath, diffPath } = view;
  const regions = changes.flatMap((one) =>
    one.view === label && one.after ? { box: one.after.box, title: one.summary } : [],
  );
  const outlined = (url: string, alt: string) => (
    <Outlined key={url} regions={regions}>
      <Picture url={url} alt={alt} />
    </Outlined>
  );
  const caption = (text: string) => (named ? `${label}: ${text.toLowerCase()}` : text);
  if (!earlierPath || mode === 'Now' || mode === 'Changes')
    return (
      <Figure
        caption={
          named
            ? `${label}${view.isNew ? ' (new)' : ''}`
            : mode === 'Changes'
              ? 'The whole screen'
              : undefined
        }
      >
        {outlined(path, named ? label : 'The screen')}
      </Figure>
    );
  if (mode === 'Slider')
    return (
      <Figure caption={caption('Before on the left, now on the right')}>
        <Slider before={earlierPath} after={path} />
      </Figure>
    );
  if (mode === 'Diff' && diffPath)
    return (
      <Figure caption={caption('Changed pixels are red')}>
        {outlined(diffPath, 'What changed')}
      </Figure>
    );
  return (
    <>
      <Figure caption={caption('Before')}>
        <Picture url={earlierPath} alt="Before" />
      </Figure>
      <Figure caption={caption('Now')}>{outlined(path, 'Now')}</Figure>
    </>
  );
}
