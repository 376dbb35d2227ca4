import { useEffect, useState } from 'preact/hooks';
import { usePage } from './page-context.js';

/** How long the last frame stays before the clip starts again. */
const END_MS = 1500;
const SLOW = 4;

interface Frame {
  at: number;
  url: string;
}

function framesIn(text = ''): Frame[] {
  const svg = new DOMParser().parseFromString(text, 'text/html');
  return [...svg.querySelectorAll('image')]
    .map((image) => ({
      at: Number(image.getAttribute('data-at')),
      url: image.getAttribute('href') ?? '',
    }))
    .filter((frame) => frame.url.startsWith('data:image/jpeg;'));
}

/** Plays the steps that led to a question. */
export function Clip({ url }: { url: string }) {
  const { client } = usePage();
  const [frames, setFrames] = useState<Frame[]>();
  const [index, setIndex] = useState(0);
  const [isSlow, setSlow] = useState(false);
  const [isPlaying, setPlaying] = useState(!matchMedia('(prefers-reduced-motion: reduce)').matches);
  const frame = frames?.[index];

  useEffect(() => void client.readText(url).then(framesIn).then(setFrames), [url]);
  useEffect(() => {
    if (!frame || !isPlaying) return undefined;
    const next = frames[index + 1];
    const waitMs = next ? (next.at - frame.at) * (isSlow ? SLOW : 1) : END_MS;
    const timer = setTimeout(() => setIndex(next ? index + 1 : 0), waitMs);
    return () => clearTimeout(timer);
  }, [frame, isPlaying, isSlow]);

  if (!frame) return frames ? <p class="gone">The clip is missing or damaged.</p> : null;
  return (
    <section class="sheet clip" aria-label="Clip of the steps">
      <div class="tabs">
        <button type="button" onClick={() => setPlaying(!isPlaying)}>
          {isPlaying ? 'Pause' : 'Play'}
        </button>
        <button type="button" aria-pressed={isSlow} onClick={() => setSlow(!isSlow)}>
          Slow
        </button>
        <input
          type="range"
          aria-label="Frame"
          max={frames.length - 1}
          value={index}
          onInput={({ currentTarget }) => {
            setPlaying(false);
            setIndex(currentTarget.valueAsNumber);
          }}
        />
        <span>{(frame.at / 1000).toFixed(1)} s</span>
      </div>
      <img src={frame.url} alt="Clip of the steps" />
    </section>
  );
}
