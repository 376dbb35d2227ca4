// Aligns two parts of pictures line by line, as a text diff aligns lines of text. A line is a row
// or a column.
import { diffArrays } from 'diff';
import type { Box } from '../../core/box.js';
import type { Runs } from './runs.js';

/** Fewer matching lines than this between two differences are taken for chance. */
const CHANCE_LINES = 12;
/** With more edits than this, nothing is worth aligning. */
const MOST_EDITS = 600;

/** `y` aligns rows, and `x` columns. */
export type Axis = 'x' | 'y';

export interface Span {
  start: number;
  length: number;
}

/** Lines of the earlier picture, and those that stand in their place today. */
export interface Stretch {
  before: Span;
  after: Span;
  isSame: boolean;
}

export function spanOf(box: Box, axis: Axis): Span {
  return axis === 'y' ? { start: box.y, length: box.height } : { start: box.x, length: box.width };
}

export function withSpan(box: Box, axis: Axis, { start, length }: Span): Box {
  return axis === 'y' ? { ...box, y: start, height: length } : { ...box, x: start, width: length };
}

function mix(one: number, other: number): number {
  const mixed = Math.imul(one ^ other, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function rowHashes({ pixels, lengths, width }: Runs, box: Box): Int32Array {
  const hashes = new Int32Array(box.height);
  for (let row = 0; row < box.height; row++) {
    const end = (box.y + row) * width + box.x + box.width;
    let hash = 0;
    for (let at = end - box.width; at < end; at += lengths[at] as number)
      hash = mix(hash + end - at, pixels[at] as number);
    hashes[row] = hash;
  }
  return hashes;
}

/**
 * A column's hash is a sum over its pixels, so a run only needs to note how it differs from the one
 * to its left.
 */
function columnHashes({ pixels, lengths, width }: Runs, box: Box): Int32Array {
  const hashes = new Int32Array(box.width);
  for (let row = 0; row < box.height; row++) {
    const start = (box.y + row) * width + box.x;
    const salt = mix(row, -1);
    for (
      let column = 0, left = 0;
      column < box.width;
      column += lengths[start + column] as number
    ) {
      const share = mix(mix(salt, pixels[start + column] as number), row);
      hashes[column] = (hashes[column] as number) + share - left;
      left = share;
    }
  }
  for (let column = 1; column < box.width; column++)
    hashes[column] = (hashes[column] as number) + (hashes[column - 1] as number);
  return hashes;
}

/** Equal hashes only propose a match. The caller compares the pixels. */
export function lineHashes(picture: Runs, box: Box, axis: Axis): Int32Array {
  return axis === 'y' ? rowHashes(picture, box) : columnHashes(picture, box);
}

/** A run of equal lines is one token, so that blank space cannot be matched piecemeal. */
function repeatsOf(hashes: Int32Array): { hash: number; length: number }[] {
  const runs: { hash: number; length: number }[] = [];
  for (const hash of hashes) {
    const last = runs.at(-1);
    if (last?.hash === hash) last.length++;
    else runs.push({ hash, length: 1 });
  }
  return runs;
}

type Step = [before: number, after: number, isSame: boolean];

function stepsBetween(before: Int32Array, after: Int32Array): Step[] {
  const [old, now] = [repeatsOf(before), repeatsOf(after)];
  const parts = diffArrays(old, now, {
    comparator: (a, b) => a.hash === b.hash,
    maxEditLength: MOST_EDITS,
  });
  if (!parts) return [[before.length, after.length, false]];
  let [oldAt, nowAt] = [0, 0];
  return parts.flatMap((part) =>
    part.value.flatMap((): Step[] => {
      const was = part.added ? 0 : (old[oldAt++]?.length ?? 0);
      const is = part.removed ? 0 : (now[nowAt++]?.length ?? 0);
      const kept = Math.min(was, is);
      return [
        [kept, kept, true],
        [was - kept, is - kept, false],
      ];
    }),
  );
}

/** How many lines are equal at the start, and then at the end. */
export function commonEnds(before: Int32Array, after: Int32Array): [head: number, tail: number] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}

/**
 * How many lines at the end of each are the same, but for one blank line more or less. What has
 * moved by a fraction of a pixel rounds differently, and would otherwise look changed.
 */
export function roundedTails(
  before: Int32Array,
  after: Int32Array,
): [before: number, after: number] {
  const [head, tail] = commonEnds(before, after);
  const [old, now] = [before, after].map((lines) => lines.subarray(head, lines.length - tail)) as [
    Int32Array,
    Int32Array,
  ];
  const beyond = (longer: Int32Array, other: Int32Array) =>
    longer.at(-1) === before[before.length - tail]
      ? commonEnds(longer.subarray(0, -1).toReversed(), other.toReversed())[0]
      : 0;
  const [inOld, inNow] = [beyond(old, now), beyond(now, old)];
  if (Math.max(inOld, inNow) === 0) return [tail, tail];
  return inOld > inNow ? [tail + inOld + 1, tail + inOld] : [tail + inNow, tail + inNow + 1];
}

/**
 * Stretches that are the same and stretches that differ, in turn. They cover both lists of lines.
 */
export function alignLines(before: Int32Array, after: Int32Array): Stretch[] {
  const [head, tail] = commonEnds(before, after);
  const middle = stepsBetween(
    before.subarray(head, before.length - tail),
    after.subarray(head, after.length - tail),
  );
  const steps: Step[] = [[head, head, true], ...middle, [tail, tail, true]];
  const stretches: Stretch[] = [];
  let [oldAt, nowAt] = [0, 0];
  for (const [was, is, isSame] of steps.filter(([was, is]) => was + is > 0)) {
    const last = stretches.at(-1);
    if (!isSame && last?.isSame && last.after.length < CHANCE_LINES && stretches.length > 1)
      stretches.pop();
    const open = stretches.at(-1);
    const stretch =
      open?.isSame === isSame
        ? open
        : { before: { start: oldAt, length: 0 }, after: { start: nowAt, length: 0 }, isSame };
    if (stretch !== open) stretches.push(stretch);
    [oldAt, nowAt] = [oldAt + was, nowAt + is];
    stretch.before.length = oldAt - stretch.before.start;
    stretch.after.length = nowAt - stretch.after.start;
  }
  return stretches;
}
