import { sleep } from './dom.js';
import { mark } from './styles.js';

const MEDIA_EVENTS = [
  'pause',
  'play',
  'playing',
  'seeking',
  'seeked',
  'timeupdate',
  'waiting',
  'canplay',
  'canplaythrough',
];
const LONGEST_SEEK_MS = 3000;
const LONGEST_FRAME_WAIT_MS = 1000;
const FIRST_FRAME_S = 0.01;

const held = new Map<HTMLVideoElement, { time: number; wasPlaying: boolean }>();
const onSeeked = new Map<EventTarget | null, () => void>();

/**
 * Must run before the page's scripts, so that a player does not hear that its video is being held.
 */
export function guardMedia(): void {
  const stop = (event: Event) => {
    if (!held.has(event.target as HTMLVideoElement)) return;
    event.stopImmediatePropagation();
    if (event.type === 'seeked') onSeeked.get(event.target)?.();
  };
  for (const type of MEDIA_EVENTS) addEventListener(type, stop, true);
}

function seek(video: HTMLVideoElement, time: number): Promise<unknown> {
  const seeked = new Promise<void>((resolve) => {
    onSeeked.set(video, resolve);
    video.addEventListener('seeked', () => resolve(), { once: true });
  });
  video.currentTime = time;
  return Promise.race([seeked, sleep(LONGEST_SEEK_MS)]).finally(() => onSeeked.delete(video));
}

/** A seek ends before its frame is on the screen. A video that is not drawn never tells. */
function firstFrameShown(video: HTMLVideoElement): Promise<unknown> {
  return new Promise<void>((resolve) => {
    const look = () =>
      video.requestVideoFrameCallback?.((_now, { mediaTime }) =>
        mediaTime < FIRST_FRAME_S ? resolve() : look(),
      );
    look();
  });
}

/** Holds each video that has played on its first frame. A live stream has none, and plays on. */
export async function holdVideos(elements: readonly Element[]): Promise<void> {
  const videos = elements.filter(
    (element): element is HTMLVideoElement =>
      element instanceof HTMLVideoElement &&
      !held.has(element) &&
      !element.srcObject &&
      (!element.paused || element.played.length > 0),
  );
  // The controls fade in and out by themselves.
  mark('held', videos);
  await Promise.all(
    videos.map((video) => {
      held.set(video, { time: video.currentTime, wasPlaying: !video.paused });
      video.pause();
      const shown = firstFrameShown(video);
      return seek(video, 0).then(() => Promise.race([shown, sleep(LONGEST_FRAME_WAIT_MS)]));
    }),
  );
}

export async function releaseVideos(): Promise<void> {
  await Promise.all(
    [...held].map(async ([video, { time, wasPlaying }]) => {
      await seek(video, time);
      if (wasPlaying) await Promise.race([video.play().catch(() => {}), sleep(LONGEST_SEEK_MS)]);
    }),
  );
  held.clear();
}
