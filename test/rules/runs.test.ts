import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  blankBitmap,
  boundsOf,
  crop,
  decodePng,
  encodePng,
  pixelsOf,
} from '../../src/core/bitmap.js';
import { contains } from '../../src/core/box.js';
import { lineHashes } from '../../src/verdicts/changes/lines.js';
import { runsOf } from '../../src/verdicts/changes/runs.js';
import { spotsIn } from '../../src/verdicts/changes/spots.js';
import { holds } from '../support/property.js';

// Wider than the longest run that is noted.
const [WIDTH, HEIGHT] = [700, 12];
const box = fc
  .record({
    x: fc.nat(WIDTH - 1),
    y: fc.nat(HEIGHT - 1),
    width: fc.nat(WIDTH),
    height: fc.nat(HEIGHT),
  })
  .map(({ x, y, width, height }) => ({
    x,
    y,
    width: Math.min(width + 1, WIDTH - x),
    height: Math.min(height + 1, HEIGHT - y),
  }));
const blocks = fc.array(fc.tuple(box, fc.constantFrom(0, 0xff000000, 0xffffffff, 0xff2255aa)), {
  maxLength: 5,
});

function draw(painted) {
  const picture = blankBitmap(WIDTH, HEIGHT);
  for (const [{ x, y, width, height }, colour] of painted)
    for (let row = y; row < y + height; row++)
      pixelsOf(picture).fill(colour, row * WIDTH + x, row * WIDTH + x + width);
  return picture;
}

test.each(['x', 'y'])(
  'lines along %s have one hash exactly when they have the same pixels, wherever they are',
  (axis) => {
    holds(fc.tuple(blocks, box), ([painted, part]) => {
      const picture = draw(painted);
      const alone = crop(picture, part);
      const hashes = [...lineHashes(runsOf(picture), part, axis)];
      expect([...lineHashes(runsOf(alone), boundsOf(alone), axis)]).toEqual(hashes);
      const lineAt = (at) => ({
        ...boundsOf(alone),
        ...(axis === 'y' ? { y: at, height: 1 } : { x: at, width: 1 }),
      });
      const lines = hashes.map((_, at) => crop(alone, lineAt(at)).data.join());
      expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual(
        lines.map((line) => lines.indexOf(line)),
      );
    });
  },
);

test('every pixel that differs is in a spot, and every spot holds one', () => {
  holds(fc.tuple(blocks, blocks), ([kept, added]) => {
    const [before, after] = [draw(kept), draw([...kept, ...added])];
    const spots = spotsIn(runsOf(after), boundsOf(after), runsOf(before), boundsOf(before));
    const was = pixelsOf(before);
    const changed = [...pixelsOf(after)].flatMap((pixel, at) =>
      pixel === was[at] ? [] : { x: at % WIDTH, y: Math.floor(at / WIDTH), width: 1, height: 1 },
    );
    expect(changed.find((pixel) => !spots.some((spot) => contains(spot, pixel)))).toBeUndefined();
    expect(spots.find((spot) => !changed.some((pixel) => contains(spot, pixel)))).toBeUndefined();
  });
});

test('a picture reads back as it was written', () => {
  holds(blocks, (painted) => {
    const picture = draw(painted);
    expect(Buffer.from(decodePng(encodePng(picture)).data).equals(picture.data)).toBe(true);
  });
});
