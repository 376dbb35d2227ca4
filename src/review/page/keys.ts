// The answer line takes whatever is typed, so no key that writes anything has another job.
import { submit } from './answering.js';
import { heightInView, scrollStage } from './in-view.js';
import { lineOf } from './review-state.js';
import type { ReviewStore } from './review-store.js';

const LINE_STEP = 60;

/** Where the focus would raise a keyboard over the pictures, it waits until it is asked for. */
const isTouchScreen = () => matchMedia('(pointer: coarse)').matches;

export const answerLine = () => document.querySelector<HTMLTextAreaElement>('#line');

export function returnFocusToLine(): void {
  if (!isTouchScreen() && !document.querySelector('dialog[open]'))
    answerLine()?.focus({ preventScroll: true });
}

export function isPlainEnter({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
  return key === 'Enter' && !shiftKey && !isComposing;
}

function actionFor(event: KeyboardEvent, store: ReviewStore, flip: () => void) {
  const { key, altKey, repeat } = event;
  const target = event.target as HTMLElement;
  if (altKey) return { ArrowUp: () => store.step(-1), ArrowDown: () => store.step(1) }[key];
  const isOnLine = !target.closest('textarea:not(#line), input, button, a, summary');
  if (isOnLine && isPlainEnter(event)) return () => repeat || submit(store);
  if (target.matches('textarea:not(#line), [type=range]')) return undefined;
  const isEmpty = lineOf(store.state) === '';
  const hasOneRow = !lineOf(store.state).includes('\n') && lineOf(store.state).length < 80;
  const actions: Record<string, (() => void) | false> = {
    ' ': isOnLine && isEmpty && flip,
    ArrowLeft: isEmpty && (() => store.step(-1)),
    ArrowRight: isEmpty && (() => store.step(1)),
    ArrowUp: hasOneRow && (() => scrollStage(-LINE_STEP)),
    ArrowDown: hasOneRow && (() => scrollStage(LINE_STEP)),
    PageUp: () => scrollStage(LINE_STEP - heightInView()),
    PageDown: () => scrollStage(heightInView() - LINE_STEP),
    Escape: returnFocusToLine,
  };
  return actions[key];
}

/** Listens until the returned function is called. */
export function listenForKeys(store: ReviewStore, flip: () => void): () => void {
  const onKey = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    if (document.querySelector('dialog[open]')) return;
    const action = actionFor(event, store, flip);
    if (action) {
      event.preventDefault();
      return void action();
    }
    const target = event.target as HTMLElement;
    const pressesControl = event.key === ' ' && target.closest('input, button, summary');
    // The letter then lands in the line, wherever Tab or a click had left the focus.
    if ([...event.key].length === 1 && !pressesControl && !target.matches('textarea'))
      answerLine()?.focus({ preventScroll: true });
  };
  // A click that Enter or Space has made has no detail. Whoever tabbed there keeps their place.
  const onClick = ({ detail }: MouseEvent) => {
    const isBusy = document.activeElement?.matches('textarea') || String(getSelection());
    if (detail > 0 && !isBusy) returnFocusToLine();
  };
  const over = new AbortController();
  document.addEventListener('keydown', onKey, over);
  document.addEventListener('click', onClick, over);
  return () => over.abort();
}
