import { byId, focusQuietly } from './dom.js';
import type { Viewer } from './viewer.js';

/** Keys that follow each other within this time are one piece of typing. */
const TYPING_PAUSE_MS = 700;

export interface Actions {
  /** False when the key picks none of the question's choices. */
  choose(key: string): boolean;
  /** A key has picked a choice that waits for Enter. */
  awaitsEnter(): boolean;
  confirm(): void;
  cancel(): void;
  /** Words were typed outside the note. */
  typedAstray(): void;
  step(direction: 1 | -1): void;
  back(): void;
  /** Enter was pressed in the note. */
  finishNote(): void;
}

/** Letters belong to the question's choices, which can be any. All else uses other keys. */
export function listenToKeys(actions: Actions, viewer: Viewer): void {
  const note = byId<HTMLTextAreaElement>('note');
  const help = byId<HTMLDialogElement>('help');
  const stage = byId('stage');
  const shortcuts: Record<string, () => void> = {
    ArrowRight: () => actions.step(1),
    ArrowLeft: () => actions.step(-1),
    Backspace: actions.back,
    Escape: actions.cancel,
    '/': () => note.focus(),
    '?': () => help.showModal(),
    '+': () => viewer.zoomBy(1),
    '=': () => viewer.zoomBy(1),
    '-': () => viewer.zoomBy(-1),
    '0': () => viewer.zoomTo(undefined),
    ...Object.fromEntries([0, 1, 2, 3].map((index) => [index + 1, () => viewer.pick(index)])),
  };

  let last = { at: Number.NEGATIVE_INFINITY, astray: false };
  const inNote = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (key !== 'Escape' && (key !== 'Enter' || shiftKey)) return false;
    last.astray = false;
    focusQuietly('stage');
    if (key === 'Enter') actions.finishNote();
    return true;
  };
  /** A note typed outside its field ("I logo is cut off") must not answer the next questions, and nor must a held key. */
  const asAnswer = ({ key, repeat, timeStamp }: KeyboardEvent): boolean => {
    const goesOn = timeStamp - last.at < TYPING_PAUSE_MS;
    const isLetter = /^\p{L}$/u.test(key);
    if (!isLetter && !(key === ' ' && goesOn)) return !repeat && actions.choose(key);
    if (repeat) return true;
    last = { at: timeStamp, astray: (goesOn && (last.astray || actions.awaitsEnter())) || !actions.choose(key) };
    if (last.astray) actions.typedAstray();
    return true;
  };
  const onPage = (event: KeyboardEvent): boolean => {
    if (asAnswer(event)) return true;
    const { key, target } = event;
    if (key === 'Enter' && target === stage && actions.awaitsEnter()) {
      actions.confirm();
      return true;
    }
    const movesPicture =
      target instanceof HTMLInputElement || (target === stage && stage.scrollWidth > stage.clientWidth);
    const shortcut = key.startsWith('Arrow') && movesPicture ? undefined : shortcuts[key];
    shortcut?.();
    return shortcut !== undefined;
  };

  document.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || help.open) return;
    if (event.target === note ? inNote(event) : onPage(event)) event.preventDefault();
  });
  byId('show-help').addEventListener('click', () => help.showModal());
  byId('close-help').addEventListener('click', () => help.close());
}
