import { diffArrays } from 'diff';
import type { Evidence } from '../../core/evidence.js';
import { viewsOf } from '../../core/evidence.js';
import type { Question } from '../../core/question.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { diffPicture, samePixels } from './pixels.js';

const MOST_CHANGED_LINES = 200;

/** The first of the judged pictures that differs from today's, with today's. */
function firstDifference(store: EvidenceStore, judged: Evidence, current: Evidence) {
  for (const [index, hash] of judged.pictures.entries()) {
    const earlier = store.read(hash, 'png');
    const now = store.read(current.pictures[index] ?? hash, 'png');
    if (earlier && now && !samePixels(earlier, now)) return { index, hash, earlier, now };
  }
  return undefined;
}

/** Always against the picture that was judged, so that small drifts cannot add up. */
export function compareEvidence(store: EvidenceStore, judged: Evidence, current: Evidence) {
  const flaw = current.flaw ?? judged.flaw;
  if (flaw) return flaw;
  if (judged.pictures.length === 0 || !judged.pictures.every((hash) => store.read(hash, 'png')))
    return 'picture-missing';
  if (judged.aria !== current.aria || judged.pictures.length !== current.pictures.length) return 'changed';
  if (!current.pictures.every((hash) => store.read(hash, 'png'))) return 'picture-missing';
  return firstDifference(store, judged, current) ? 'changed' : 'same';
}

function changedText(store: EvidenceStore, judged: Evidence, current: Evidence): string[] {
  const [before, after] = [judged, current].map(({ aria }) =>
    aria ? store.read(aria, 'aria.txt')?.toString().split('\n') : undefined,
  );
  if (!before || !after) return [];
  const parts = diffArrays(before, after, { maxEditLength: 2000 });
  if (!parts) return ['Most of the text has changed.'];
  return parts
    .filter((part) => part.added || part.removed)
    .flatMap((part) => part.value.map((line) => `${part.added ? '+' : '-'} ${line.replace(/^\s*- /, '')}`))
    .slice(0, MOST_CHANGED_LINES);
}

/** What a judge needs to see a change: each view with its earlier picture and a diff, and the text that differs. */
export function describeChange(
  store: EvidenceStore,
  judged: Evidence,
  current: Evidence,
): Pick<Question, 'views' | 'findings'> {
  const views = viewsOf(current, (hash) => store.pathOf(hash));
  const difference = firstDifference(store, judged, current);
  const earlier = difference?.hash ?? judged.pictures[0];
  const changed = views[difference?.index ?? 0];
  if (!changed || !earlier || !store.read(earlier, 'png')) return { views, findings: [] };
  changed.earlierPath = store.pathOf(earlier);
  if (difference) changed.diffPath = store.pathOf(store.put(diffPicture(difference.earlier, difference.now), 'png'));
  const lines = changedText(store, judged, current);
  return { views, findings: lines.length > 0 ? [{ kind: 'text-change', lines }] : [] };
}
