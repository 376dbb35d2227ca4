import { Fragment, type RefObject } from 'preact';

const KEYS: [keys: string[], meaning: string][] = [
  [['I', 'N'], 'Report an issue, or pass with an observation. Type the note, then press Enter.'],
  [
    ['P', 'S'],
    "Pass or skip, and go on. Other kinds of question show their own keys; a task's need Enter too.",
  ],
  [['/'], 'Write the note first. Enter leaves it; then answer.'],
  [['Backspace'], 'Go back to the last answer, to correct it.'],
  [['←', '→'], 'Previous or next question.'],
  [['↑', '↓'], 'Scroll the picture.'],
  [['.', ','], 'Next or previous change.'],
  [['!'], 'Pin a note to that change.'],
  [['1', '2', '3', '4', '5'], 'Side by side, slider, diff, only the screen now, or its changes.'],
  [['+', '−', '0'], 'Zoom in, zoom out, or fit.'],
];

export function Help({ dialog }: { dialog: RefObject<HTMLDialogElement | null> }) {
  return (
    <dialog id="help" ref={dialog} aria-labelledby="help-title">
      <h2 id="help-title">Keys</h2>
      <dl>
        {KEYS.map(([keys, meaning]) => (
          <Fragment key={meaning}>
            <dt>{keys.map((key) => [<kbd key={key}>{key}</kbd>, ' '])}</dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <button id="close-help" type="button" onClick={() => dialog.current?.close()}>
        Close
      </button>
    </dialog>
  );
}
