import { usePage } from './page-context.js';
import type { ReviewState } from './review-state.js';

interface HeaderProps {
  state: ReviewState;
  isListOpen: boolean;
  onToggleList(): void;
  onHelp(): void;
}

export function Header({ state, isListOpen, onToggleList, onHelp }: HeaderProps) {
  const { project, reviewer, online } = state;
  const items = state.items.filter((item) => !item.isEarlier);
  const answered = items.filter((item) => !item.isOpen).length;
  return (
    <header>
      <button
        id="toggle-queue"
        type="button"
        aria-expanded={isListOpen}
        aria-controls="questions"
        onClick={onToggleList}
      >
        Questions
      </button>
      <p class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <rect width="24" height="24" rx="7" />
          <path d="m7 12.5 3.5 3.5 6.5-7.5" />
        </svg>
        <b>Review</b>
        <span id="project">{project}</span>
      </p>
      <span id="reviewer">{reviewer && `Judging as ${reviewer}`}</span>
      <span id="progress-text" aria-busy={state.isSaving}>
        {online !== undefined && `${answered} of ${items.length} answered`}
        {state.isSaving && ', saving…'}
      </span>
      <progress
        id="progress"
        value={answered}
        max={items.length || 1}
        aria-labelledby="progress-text"
      />
      {usePage().slots.inHeader?.(state)}
      <button id="show-help" type="button" onClick={onHelp}>
        Help
      </button>
    </header>
  );
}
