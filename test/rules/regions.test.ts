import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankBitmap, crop, paste, pixelsOf } from '../../src/core/bitmap.js';
import { explain } from '../../src/verdicts/changes/regions.js';
import { holds } from '../support/property.js';

const WIDTH = 160;
const SIDEBAR = 50;
const WHITE = 0xffffffff;

function fill(picture, { x, y, width, height }, colourAt) {
  const pixels = pixelsOf(picture);
  for (let row = y; row < Math.min(y + height, picture.height); row++)
    for (let column = x; column < Math.min(x + width, picture.width); column++)
      pixels[row * picture.width + column] = colourAt(column - x, row - y);
}

/** Like a line of text: a pattern of its own, in shades that are far apart. */
const ink = (seed) => (x, y) =>
  (Math.imul(seed + 1, 7919) + x * (seed + 3) + y * y) % 5 < 2 ? 0xff000000 + seed * 8 : WHITE;

/** Blocks one below the other beside a sidebar that stays put, and specks drawn over both. */
function draw({ blocks, sidebar, specks = [], width = WIDTH, fillsWindow }) {
  const height = fillsWindow
    ? 150
    : blocks.reduce((sum, block) => sum + block.gap + block.height, 4);
  const picture = blankBitmap(width, height);
  fill(picture, { x: 0, y: 0, width, height }, () => WHITE);
  if (sidebar) {
    fill(picture, { x: 0, y: 0, width: SIDEBAR, height }, () => 0xffd0d0d0);
    fill(picture, { x: 4, y: 6, width: SIDEBAR - 8, height: 70 }, ink(31));
  }
  let y = 0;
  for (const block of blocks) {
    y += block.gap;
    fill(
      picture,
      { x: SIDEBAR + block.indent, y, width: block.width, height: block.height },
      ink(block.seed),
    );
    y += block.height;
  }
  for (const speck of specks) fill(picture, { ...speck, width: 1, height: 1 }, () => 0xff0000ff);
  return picture;
}

/** What a judge who was shown only the regions would take today's screen to be. */
function rebuilt(before, after, { moves, regions, slack }) {
  const picture = blankBitmap(after.width, after.height);
  const source = pixelsOf(before);
  for (const { from, to } of moves)
    fill(
      picture,
      to,
      (x, y) =>
        source[
          (from.y + (from.height > 1 ? y : 0)) * before.width + from.x + (from.width > 1 ? x : 0)
        ],
    );
  // Slack is not shown, so it may hold nothing but a line of the judged picture, drawn out.
  expect(slack.every(({ isSpace }) => isSpace)).toBe(true);
  for (const region of regions) paste(after, region.after, picture, region.after.x, region.after.y);
  return picture;
}

/** The judged picture with only what no move carries over and no region shows. */
function lostFrom(before, { moves, regions }) {
  const lost = crop(before, { x: 0, y: 0, width: before.width, height: before.height });
  for (const box of [...moves.map(({ from }) => from), ...regions.map((region) => region.before)])
    fill(lost, box, () => WHITE);
  return lost;
}

const block = fc.record({
  seed: fc.nat(30),
  gap: fc.nat(20),
  height: fc.integer({ min: 1, max: 24 }),
  indent: fc.nat(30),
  width: fc.integer({ min: 1, max: 90 }),
});
const edit = fc.record({
  at: fc.nat(8),
  removed: fc.nat(1),
  added: fc.array(block, { maxLength: 1 }),
});
const release = fc.record({
  blocks: fc.array(block, { minLength: 1, maxLength: 8 }),
  edits: fc.array(edit, { maxLength: 3 }),
  specks: fc.array(fc.record({ x: fc.nat(WIDTH), y: fc.nat(150) }), { maxLength: 2 }),
  width: fc.constantFrom(WIDTH, WIDTH, WIDTH, WIDTH - 9, WIDTH + 9),
  sidebar: fc.boolean(),
  fillsWindow: fc.boolean(),
});

function picturesOf({ blocks, edits, specks, width, ...layout }) {
  const edited = edits.reduce(
    (list, { at, removed, added }) => list.toSpliced(at, removed, ...added),
    blocks,
  );
  return [draw({ ...layout, blocks }), draw({ ...layout, blocks: edited, specks, width })];
}

test("the judged picture, with the shown changes and the moves applied, is today's picture", () => {
  holds(release, (given) => {
    const [before, after] = picturesOf(given);
    const explanation = explain(before, after, { hadRoom: given.fillsWindow });
    expect(Buffer.from(rebuilt(before, after, explanation).data).equals(after.data)).toBe(true);
    if (explanation.regions.length === 0)
      expect(Buffer.from(before.data).equals(after.data)).toBe(true);
  });
});

test('nothing that was drawn in the judged picture goes without being shown', () => {
  holds(release, (given) => {
    const [before, after] = picturesOf(given);
    const explanation = explain(before, after, { hadRoom: given.fillsWindow });
    const pixelAt = (x, y) => pixelsOf(before)[y * before.width + x];
    // Space that has shrunk held nothing but repeats of a line that is still there.
    const isRepeat = (x, y) =>
      explanation.moves.some(
        ({ from }) =>
          (from.height === 1 && pixelAt(x, from.y) === pixelAt(x, y)) ||
          (from.width === 1 && pixelAt(from.x, y) === pixelAt(x, y)),
      );
    const isLost = (pixel, at) =>
      pixel !== WHITE && !isRepeat(at % before.width, Math.floor(at / before.width));
    expect(pixelsOf(lostFrom(before, explanation)).findIndex(isLost)).toBe(-1);
  });
});

test('a block that is inserted beside a sidebar is the one change, and what it pushes down is none', () => {
  const blocks = [1, 2, 3, 4].map((seed) => ({ seed, gap: 10, height: 14, indent: 5, width: 80 }));
  const layout = { sidebar: true, fillsWindow: true };
  const inserted = [{ seed: 9, gap: 10, height: 20, indent: 5, width: 60 }, ...blocks];
  const { regions } = explain(draw({ ...layout, blocks }), draw({ ...layout, blocks: inserted }), {
    hadRoom: true,
  });
  expect(regions).toMatchObject([{ growth: 30, after: { x: SIDEBAR + 5, y: 10, height: 20 } }]);
});
