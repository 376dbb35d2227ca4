import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';

const ZOOMS = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4];

type Pointer = Pick<MouseEvent, 'clientX' | 'clientY'>;

/**
 * Zooms the pictures in `canvas`, which scrolls inside `stage`. An undefined level fits the width.
 */
export function useZoom(
  stage: RefObject<HTMLElement | null>,
  canvas: RefObject<HTMLElement | null>,
) {
  const [level, setLevel] = useState<number>();
  // Keys can come faster than the page is drawn.
  const latest = useRef(level);

  const scale = () => {
    const image = canvas.current?.querySelector('img');
    return latest.current ?? (image?.naturalWidth ? image.width / image.naturalWidth : 1);
  };

  /** Keeps the point under the pointer, or else the middle of the view, where it is. */
  const to = (zoom: number | undefined, pointer?: Pointer) => {
    if (!stage.current || !canvas.current) return;
    const [view, before] = [
      stage.current.getBoundingClientRect(),
      canvas.current.getBoundingClientRect(),
    ];
    const x = pointer?.clientX ?? view.left + view.width / 2;
    const y = pointer?.clientY ?? view.top + view.height / 2;
    latest.current = zoom;
    setLevel(zoom);
    canvas.current.classList.toggle('zoomed', zoom !== undefined);
    canvas.current.style.setProperty('--zoom', String(zoom ?? 1));
    if (!zoom) return;
    const after = canvas.current.getBoundingClientRect();
    stage.current.scrollBy(
      after.left + ((x - before.left) * after.width) / before.width - x,
      after.top + ((y - before.top) * after.height) / before.height - y,
    );
  };

  const by = (direction: 1 | -1) => {
    const now = scale();
    const next =
      direction > 0
        ? ZOOMS.find((zoom) => zoom > now + 0.01)
        : ZOOMS.findLast((zoom) => zoom < now - 0.01);
    if (next) to(next);
  };

  const toggleAt = (pointer: Pointer) =>
    to(latest.current ? undefined : scale() < 1 ? 1 : 2, pointer);
  return { level, to, by, toggleAt };
}
