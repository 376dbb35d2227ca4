// How a judge's answers leave the file.
import { useRef, useState } from 'preact/hooks';
import { MOST_COMMENT_CHARACTERS } from '../../../answers/text.js';
import { Button } from '../../page/button.js';
import type { ReviewState } from '../../page/review-state.js';
import type { FileClient } from './file-client.js';

const FILE_NAME = 'answers.txt';

export const openHandIn = () => document.querySelector<HTMLDialogElement>('#hand-in')?.showModal();

const counted = (count: number, one: string, many: string) =>
  `${count} ${count === 1 ? one : many}`;

function warningsOn({ items, drafts }: ReviewState, client: FileClient, text: string): string[] {
  const open = items.filter(({ isOpen }) => isOpen).length;
  const unsaved = Object.values(drafts).filter(
    (draft) => 'text' in draft && draft.text.trim(),
  ).length;
  return [
    open > 0 &&
      `${counted(open, 'question is', 'questions are')} still open. You can hand in those later.`,
    unsaved > 0 &&
      `${counted(unsaved, 'note or pin has', 'notes or pins have')} no answer to go with, and will be left out.`,
    text.length > MOST_COMMENT_CHARACTERS &&
      'This is too long for one comment on GitHub. Save it, and send the file to a developer.',
    client.isForgetful &&
      'This browser keeps nothing for this page. Hand in your answers before you close it.',
  ].filter((warning) => warning !== false);
}

function save(text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/plain; charset=utf-8' }));
  Object.assign(document.createElement('a'), { href, download: FILE_NAME }).click();
}

/** False where the page may not use the clipboard. */
async function copy(field: HTMLTextAreaElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.select();
    return document.execCommand('copy');
  }
}

export function HandIn({ state, client }: { state: ReviewState; client: FileClient }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const name = useRef<HTMLInputElement>(null);
  const answers = useRef<HTMLTextAreaElement>(null);
  const [said, say] = useState('');
  const count = state.items.filter(({ isOpen }) => !isOpen).length;
  const text = count > 0 && state.reviewer ? client.answersText() : '';

  const ifNamed =
    (handIn: (field: HTMLTextAreaElement) => Promise<string> | string) => async () => {
      if (text && answers.current) return say(await handIn(answers.current));
      say('Give your name first.');
      name.current?.focus();
    };
  const onCopy = ifNamed(async (field) =>
    (await copy(field))
      ? 'Copied. Paste them as a new comment on the pull request, or send them to whoever asked you.'
      : 'This page may not copy. The answers are selected above: copy them yourself.',
  );
  const onSave = ifNamed(({ value }) => {
    save(value);
    return `Saved as ${FILE_NAME}, among your downloads. Send it to whoever asked you.`;
  });

  return (
    <>
      <button id="open-hand-in" type="button" disabled={count === 0} onClick={openHandIn}>
        Hand in
      </button>
      <dialog id="hand-in" ref={dialog} aria-labelledby="hand-in-title" onClose={() => say('')}>
        <h2 id="hand-in-title">Hand in {counted(count, 'answer', 'answers')}</h2>
        <p>Nothing is recorded until you pass them on.</p>
        {warningsOn(state, client, text).map((warning) => (
          <p key={warning} class="notice">
            {warning}
          </p>
        ))}
        <label>
          Your name
          <input
            ref={name}
            autocomplete="name"
            maxLength={100}
            value={client.reviewer}
            onInput={({ currentTarget }) => {
              client.reviewer = currentTarget.value;
              say('');
            }}
          />
        </label>
        <textarea
          ref={answers}
          aria-label="Your answers"
          readOnly
          rows={7}
          hidden={!text}
          value={text}
        />
        <div class="actions">
          <Button class="main" onPress={onCopy}>
            Copy answers
          </Button>
          <Button onPress={onSave}>Save answers</Button>
          <Button onPress={() => dialog.current?.close()}>Close</Button>
        </div>
        <p role="status">{said}</p>
      </dialog>
    </>
  );
}
