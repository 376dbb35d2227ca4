import { usePage } from './page-context.js';
import type { ReviewState } from './review-state.js';
import { isIssue } from './stops.js';

function wordsFor(state: ReviewState): [title: string, text: string] {
  const items = state.items.filter((item) => !item.isEarlier);
  if (state.running) return ['Waiting for the run', 'Its next question will appear here.'];
  if (items.length === 0)
    return ['Nothing to review', 'Questions appear here as soon as a run asks them.'];
  const issues = items.filter((item) => item.verdicts.some(isIssue)).length;
  const count = `${items.length} answered${issues > 0 ? `, ${issues} with issues` : ''}.`;
  return ['All answered', `${count} To correct an answer, pick it from the list.`];
}

/** Shown when no question is open. */
export function NothingOpen({ state }: { state: ReviewState }) {
  const { slots } = usePage();
  const [title, text] = wordsFor(state);
  return (
    <div id="rest">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M4 13h4l2 3h4l2-3h4M4 13l2.5-7h11L20 13v6H4z" />
      </svg>
      <h1>{title}</h1>
      <p>{text}</p>
      {!state.running && state.items.length > 0 && slots.whenDone?.(state)}
    </div>
  );
}
