import { Fragment, type RefObject } from 'preact';

const KEYS: [keys: string[], meaning: string][] = [
  [['p', 'Enter'], 'Pass. If a change has not been in view yet, Enter goes to it first.'],
  [['i logo is cut off', 'Enter'], 'Report an issue. Whatever follows the first word is the note.'],
  [['n a bit tight', 'Enter'], 'Pass with an observation.'],
  [['s', 'Enter'], 'Skip. Other kinds of question show their own letters.'],
  [['Space'], 'Flip between before and now, while the line is empty.'],
  [['←', '→'], 'Previous or next question, while the line is empty. Alt with ↑ or ↓ always works.'],
  [['↑', '↓', 'Page Up', 'Page Down'], 'Scroll the pictures.'],
];

export function Help({ dialog }: { dialog: RefObject<HTMLDialogElement | null> }) {
  return (
    <dialog id="help" ref={dialog} aria-labelledby="help-title">
      <h2 id="help-title">How to answer</h2>
      <dl>
        {KEYS.map(([keys, meaning]) => (
          <Fragment key={meaning}>
            <dt>{keys.map((key) => [<kbd key={key}>{key}</kbd>, ' '])}</dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <p>
        Press an outline to pin a note to it. Untick a screen to answer it by itself. Only Enter or
        an answer's button records anything; all else is kept as a draft.
      </p>
      <button id="close-help" type="button" onClick={() => dialog.current?.close()}>
        Close
      </button>
    </dialog>
  );
}
