import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Box } from '../../core/box.js';

export interface Outline {
  box: Box;
  /** With a title, the key for the next change stops at it. */
  title?: string;
}

/**
 * Draws boxes over a picture. `frame` is the part of the view that the picture shows; by default,
 * all of it.
 */
export function Outlined(props: {
  frame?: Box;
  regions: readonly Outline[];
  children: ComponentChildren;
}) {
  const [whole, setWhole] = useState<Box>();
  const frame = props.frame ?? whole;
  const measure = ({ target }: Event) => {
    const { naturalWidth: width, naturalHeight: height } = target as HTMLImageElement;
    setWhole({ x: 0, y: 0, width, height });
  };
  const share = (length: number, of: number) => `${(100 * length) / of}%`;
  return (
    <div class="outlined" onLoadCapture={props.frame ? undefined : measure}>
      {props.children}
      {frame &&
        props.regions.map(({ box, title }) => (
          <span
            key={JSON.stringify(box)}
            class="outline"
            data-region={title}
            style={{
              left: share(box.x - frame.x, frame.width),
              top: share(box.y - frame.y, frame.height),
              width: share(box.width, frame.width),
              height: share(box.height, frame.height),
            }}
          />
        ))}
    </div>
  );
}

/**
 * Brings the next or the previous change into view: its card if there are cards, and else its place
 * in the picture.
 */
export function stepThroughChanges(
  canvas: HTMLElement,
  direction: 1 | -1,
): HTMLElement | undefined {
  const cards = [...canvas.querySelectorAll<HTMLElement>('article[data-region]')];
  const stops =
    cards.length > 0 ? cards : [...canvas.querySelectorAll<HTMLElement>('[data-region]')];
  const at = stops.findIndex((stop) => stop.ariaCurrent);
  const next = stops.at(at < 0 ? Math.min(0, direction) : (at + direction) % stops.length);
  for (const stop of stops) stop.ariaCurrent = stop === next ? 'true' : null;
  const isTall = (next?.offsetHeight ?? 0) > window.innerHeight / 2;
  next?.scrollIntoView({ block: isTall ? 'start' : 'center', inline: 'nearest' });
  return next;
}
