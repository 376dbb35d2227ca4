// A clip is one SVG file that shows its JPEG frames in turn. Any browser plays it, with no script
// and no video codec.

export interface ClipFrame {
  /** Milliseconds from the start of the clip. */
  at: number;
  jpeg: Buffer;
  width: number;
  height: number;
}

/** How long the last frame stays before the clip starts again. */
const END_MS = 1500;

/** The review page reads the frames back from each `image`'s `href` and `data-at`. */
export function clipAsSvg(frames: readonly ClipFrame[]): string {
  const length = (frames.at(-1)?.at ?? 0) + END_MS;
  const [width, height] = [
    Math.max(...frames.map((one) => one.width)),
    Math.max(...frames.map((one) => one.height)),
  ];
  const images = frames.map((frame, index) => {
    const times = [0, frame.at, frames[index + 1]?.at ?? length].map((ms) =>
      (ms / length).toFixed(5),
    );
    const showing = `<animate attributeName="visibility" values="hidden;visible;hidden" keyTimes="${times.join(';')}" calcMode="discrete" dur="${length}ms" repeatCount="indefinite"/>`;
    return `<image data-at="${frame.at}" width="${frame.width}" height="${frame.height}" href="data:image/jpeg;base64,${frame.jpeg.toString('base64')}">${showing}</image>\n`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">\n${images.join('')}</svg>\n`;
}
