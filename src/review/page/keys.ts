import { type ReviewStore, TYPING } from './review-store.js';

/** Keys that follow each other within this time are one piece of typing. */
const TYPING_PAUSE_MS = 700;

/**
 * Calls `handle` for each plain key, until the returned function is called. `handle` tells whether
 * it used the key.
 */
export function onKey(handle: (event: KeyboardEvent) => boolean): () => void {
  const listener = (event: KeyboardEvent) => {
    const isForOthers =
      event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented;
    if (!isForOthers && !document.querySelector('dialog[open]') && handle(event))
      event.preventDefault();
  };
  document.addEventListener('keydown', listener);
  return () => document.removeEventListener('keydown', listener);
}

interface Focus {
  toNote(): void;
  toStage(): void;
  toHelp(): void;
}

/**
 * The keys that answer and move between questions. Letters belong to the question's choices; all
 * else uses other keys.
 */
export function answerKeys(store: ReviewStore, focus: Focus): (event: KeyboardEvent) => boolean {
  const shortcuts: Record<string, () => void> = {
    ArrowRight: () => store.step(1),
    ArrowLeft: () => store.step(-1),
    Backspace: () => store.back(),
    Escape: () => store.state.picked && store.say(''),
    '/': focus.toNote,
    '?': focus.toHelp,
  };
  let last = { at: Number.NEGATIVE_INFINITY, isTyping: false };
  /** The letter that gave the last answer, and the letters that followed it without a pause. */
  let word = '';

  const inNote = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (key !== 'Escape' && (key !== 'Enter' || shiftKey)) return false;
    last.isTyping = false;
    word = '';
    focus.toStage();
    if (key === 'Enter') store.finishNote();
    else store.leaveNote();
    return true;
  };

  /**
   * "P looks fine" is a pass with its note, as at the terminal. "price is wrong" is a note whose
   * first letter answered.
   */
  const asRestOfNote = (key: string): boolean => {
    const isChoice = store.state.current?.choices.some(
      (choice) => choice.key === key.toUpperCase(),
    );
    if (isChoice) return false;
    const isNote = key === ' ' && word.length === 1;
    store.continueNote(isNote ? '' : word + key, isNote);
    word = '';
    focus.toNote();
    return true;
  };

  /** A note typed outside its field must not answer the next questions, and nor must a held key. */
  const asAnswer = ({ key, repeat, timeStamp }: KeyboardEvent): boolean => {
    const goesOn = timeStamp - last.at < TYPING_PAUSE_MS;
    const isLetter = /^\p{L}$/u.test(key);
    if (!isLetter && !(key === ' ' && goesOn)) return !repeat && store.chooseByKey(key, timeStamp);
    if (repeat) return true;
    if (goesOn && word && asRestOfNote(key)) {
      last = { at: timeStamp, isTyping: true };
      return true;
    }
    const { trail } = store.state;
    const isTyping =
      (goesOn && (last.isTyping || store.state.picked !== undefined)) ||
      !store.chooseByKey(key, timeStamp);
    word = store.state.trail !== trail ? key : goesOn && word ? word + key : '';
    last = { at: timeStamp, isTyping };
    if (isTyping) store.say(TYPING, 'open');
    return true;
  };

  return (event) => {
    const { key } = event;
    const target = event.target as HTMLElement;
    if (target.id === 'note') return inNote(event);
    if (target instanceof HTMLTextAreaElement || (key === ' ' && target.closest('.members')))
      return false;
    if (asAnswer(event)) return true;
    const isOnStage = target.id === 'stage';
    if (key === 'Enter' && !event.repeat && isOnStage && store.state.picked) {
      store.confirm(store.state.picked);
      return true;
    }
    const movesPicture =
      target.matches('[type=range]') || (isOnStage && target.scrollWidth > target.clientWidth);
    const shortcut = key.startsWith('Arrow') && movesPicture ? undefined : shortcuts[key];
    shortcut?.();
    return shortcut !== undefined;
  };
}
