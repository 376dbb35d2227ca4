import { diffArrays } from 'diff';
import { countEach, surplus } from '../../core/collections.js';
import type { Finding } from '../../core/finding.js';
import { clipMiddle } from '../../core/text.js';
import { routeOf, type SameText, sameButForMasks } from './fresh-ids.js';

const MOST_LISTED = 200;
/** A list this short is read whole, and is clearest in the order of the page. */
const SHORT_LIST = 8;
const MOST_EDITS = 2000;
const LONGEST_LINE = 500;
const LINK_TARGET = /^(\s*- \/url: ?)"?(.*?)"?$/;
const NAME = /^\s*- '?([a-z]+) "/;
/**
 * ARIA names these by their content. The name of any other role is a tooltip or a label, which is
 * not drawn.
 */
const NAMED_BY_CONTENT =
  /^(button|.*cell|checkbox|.*header|heading|link|menuitem.*|option|radio|row|switch|tab|tooltip|treeitem)$/;

/** An ARIA snapshot as the lines to compare. */
export function pageLines(snapshot: string, basePath: string | undefined): string[] {
  return snapshot
    .split('\n')
    .map((line) =>
      line.replace(
        LINK_TARGET,
        (_, lead: string, url: string) => `${lead.trimEnd()} ${routeOf(url, basePath)}`,
      ),
    );
}

/**
 * A link's target, a tooltip or a label. No mask reaches these, so they may differ by fresh ids.
 */
function isUndrawn(line: string): boolean {
  const role = NAME.exec(line)?.[1];
  return LINK_TARGET.test(line) || (role !== undefined && !NAMED_BY_CONTENT.test(role));
}

export function undrawnLines(snapshot: string): string[] {
  return snapshot.split('\n').filter(isUndrawn);
}

/**
 * The test for two lines of the page's text. `isSameUndrawn` is that for a line which is not drawn.
 */
export function sameLine(isSameUndrawn: SameText): SameText {
  const isSame = sameButForMasks();
  return (baseline, current) =>
    isSame(baseline, current) || (isSameUndrawn(baseline, current) && isUndrawn(current));
}

/** One line that was removed, added, or replaced by another. */
export interface Edit {
  removed?: string;
  added?: string;
}

function paired(removed: readonly string[], added: readonly string[]): Edit[] {
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, at) => ({
    removed: removed[at],
    added: added[at],
  }));
}

export function editsBetween(
  before: string[],
  after: string[],
  comparator = sameButForMasks(),
): Edit[] {
  const parts = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS });
  if (!parts) {
    // The texts are too different to align.
    const edits = paired(surplus(before, after), surplus(after, before));
    return edits.length > 0 ? edits : [{ added: '(The same lines, in another order.)' }];
  }
  return parts.flatMap((part, at) => {
    if (part.removed)
      return paired(part.value, parts[at + 1]?.added ? (parts[at + 1]?.value ?? []) : []);
    return part.added && !parts[at - 1]?.removed ? paired([], part.value) : [];
  });
}

/**
 * What an edit did, less the start and the end that it left alone. Equal for one change made in
 * many lines.
 */
export function essenceOf({ removed = '', added = '' }: Edit): string {
  const shorter = Math.min(removed.length, added.length);
  let [start, end] = [0, 0];
  while (end < shorter && removed.at(-1 - end) === added.at(-1 - end)) end++;
  while (start < shorter - end && removed[start] === added[start]) start++;
  // Sorted, since an insertion reads as a rotation of itself when the text around it starts alike.
  return [removed, added]
    .map((text) => [...text.slice(start, text.length - end)].sort().join(''))
    .join('\n');
}

/** An edit as a judge reads it. A line of the page's text loses its bullet. */
export function editLines({ removed, added }: Edit, isInFile = false): string[] {
  const shown = (mark: string, line: string | undefined) =>
    line === undefined
      ? []
      : `${mark} ${clipMiddle(isInFile ? line : line.replace(/^\s*- /, ''), LONGEST_LINE).replaceAll('\n', ' ')}`;
  return [shown('-', removed), shown('+', added)].flat();
}

/** Rare edits come first, so that one changed price is not lost among a hundred changed links. */
export function textChange(edits: readonly Edit[], file?: string): Finding[] {
  if (edits.length === 0) return [];
  const essences = new Map(edits.map((edit) => [edit, essenceOf(edit)]));
  const counts = countEach(essences.values());
  const rank = (edit: Edit) =>
    (counts.get(essences.get(edit) ?? '') ?? 0) +
    (LINK_TARGET.test(edit.added ?? edit.removed ?? '') ? edits.length : 0);
  const sorted =
    edits.length * 2 > SHORT_LIST ? edits.toSorted((a, b) => rank(a) - rank(b)) : edits;
  const lines = sorted.flatMap((edit) => editLines(edit, file !== undefined));
  return [
    {
      kind: 'text-change',
      file,
      lines: lines.slice(0, MOST_LISTED),
      more: Math.max(0, lines.length - MOST_LISTED) || undefined,
    },
  ];
}
