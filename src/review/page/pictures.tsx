import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Box } from '../../core/box.js';
import { type Marked, Marks, type Outline, Outlines } from './outlines.js';
import { usePage } from './page-context.js';

export const MODES = ['Now', 'Before', 'Diff', 'Side by side', 'Slider'] as const;
export type Mode = (typeof MODES)[number];

interface PictureProps {
  path: string;
  alt: string;
  /** The part of the view that it shows; by default, all of it. */
  frame?: Box;
  outlines?: readonly Outline[];
  /** Given for a picture that a pass needs. */
  marked?: readonly Marked[];
  isCovered?: boolean;
}

function LoadedPicture({ path, alt, frame, outlines = [], marked, isCovered }: PictureProps) {
  const { client, store } = usePage();
  const image = useRef<HTMLImageElement>(null);
  const [size, setSize] = useState<Box | 'failed'>();
  const measure = () => {
    const { naturalWidth: width = 0, naturalHeight: height = 0, complete } = image.current ?? {};
    if (complete && width > 0) setSize((known) => known ?? { x: 0, y: 0, width, height });
  };
  useLayoutEffect(measure, []);
  useLayoutEffect(() => store.countUnviewedSoon(), [size]);
  const covered = isCovered ? ' covered' : '';
  if (size === 'failed')
    return (
      <p class={`gone${marked ? ' needed' : ''}${covered}`}>
        {alt}: the picture is missing or damaged.
      </p>
    );
  return (
    <div
      class={`picture${covered}`}
      data-state={size ? 'ready' : 'loading'}
      style={size && { '--natural': `${size.width}px` }}
    >
      <img
        ref={image}
        src={client.pictureUrl(path)}
        alt={alt}
        draggable={false}
        onLoad={measure}
        onError={() => setSize('failed')}
      />
      {size && <Outlines outlines={outlines} frame={frame ?? size} />}
      {size && marked && <Marks regions={marked} frame={frame ?? size} />}
    </div>
  );
}

/** Each address gets its own element. A reused one would show the last picture while loading. */
export function Picture(props: PictureProps) {
  return <LoadedPicture key={props.path} {...props} />;
}

export function Figure({ caption, children }: { caption?: string; children: ComponentChildren }) {
  return (
    <figure>
      {caption && <figcaption>{caption}</figcaption>}
      {children}
    </figure>
  );
}

interface ComparisonProps {
  now: PictureProps;
  before?: PictureProps;
  diff?: PictureProps;
  /** Says which view it is, where a screen has several. */
  label?: string;
  mode: Mode;
}

/** One view, by itself or against the picture that was judged. */
export function Comparison({ now, before, diff, label, mode }: ComparisonProps) {
  const caption = (text: string) => (label ? `${label}: ${text.toLowerCase()}` : text);
  if (!before)
    return (
      <Figure caption={label}>
        <Picture {...now} />
      </Figure>
    );
  if (mode === 'Side by side')
    return (
      <div class="pair">
        <Figure caption={caption('Before')}>
          <Picture {...before} />
        </Figure>
        <Figure caption={caption('Now')}>
          <Picture {...now} />
        </Figure>
      </div>
    );
  if (mode === 'Slider')
    return (
      <Figure caption={caption('Before on the left, now on the right')}>
        <div class="stack slider">
          <Picture {...now} outlines={[]} />
          <div class="over">
            <Picture {...before} outlines={[]} />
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
      </Figure>
    );
  const top = (mode === 'Before' && before) || (mode === 'Diff' && diff) || now;
  // All lie in one place, so that a flip moves nothing but what has changed.
  return (
    <Figure caption={caption(top === diff ? 'Changed pixels are red' : top.alt)}>
      <div class="stack">
        <Picture {...now} isCovered={top !== now} />
        <Picture {...before} isCovered={top !== before} />
        {top === diff && <Picture {...diff} />}
      </div>
    </Figure>
  );
}
