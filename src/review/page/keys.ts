import { byId } from './dom.js';
import type { Viewer } from './viewer.js';

export interface Actions {
  /** False when the key picks none of the question's choices. */
  choose(key: string): boolean;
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
    '/': () => note.focus(),
    '?': () => help.showModal(),
    '+': () => viewer.zoomBy(1),
    '=': () => viewer.zoomBy(1),
    '-': () => viewer.zoomBy(-1),
    '0': () => viewer.zoomTo(undefined),
    ...Object.fromEntries([0, 1, 2, 3].map((index) => [index + 1, () => viewer.pick(index)])),
  };

  const inNote = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (key !== 'Escape' && (key !== 'Enter' || shiftKey)) return false;
    stage.focus({ preventScroll: true });
    if (key === 'Enter') actions.finishNote();
    return true;
  };
  const onPage = ({ key, repeat, target }: KeyboardEvent): boolean => {
    // A key that is held down must not answer question after question.
    if (!repeat && actions.choose(key)) return true;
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
