import type { RefObject } from 'preact';
import type { Item } from '../protocol.js';
import { Button, KeyHint } from './button.js';
import { findItem, noteOn } from './review-state.js';
import type { ReviewStore } from './review-store.js';
import { capitalised, toneOf } from './wording.js';

export function AnswerBar({
  store,
  item,
  note,
}: {
  store: ReviewStore;
  item: Item;
  note: RefObject<HTMLTextAreaElement | null>;
}) {
  const areVerdicts = item.choices.every(({ value }) => /^[PISN]$/.test(value));
  return (
    <div class="answer">
      <textarea
        id="note"
        ref={note}
        rows={1}
        aria-label="Note"
        aria-keyshortcuts="/"
        placeholder={
          store.state.awaitingNote ? 'Type the note, then press Enter' : 'Add a note (press /)'
        }
        value={noteOn(store.state, item)}
        onInput={({ currentTarget }) => store.typeNote(currentTarget.value)}
      />
      <fieldset id="choices" class={areVerdicts ? 'verdicts' : ''} aria-label="Your answer">
        {findItem(store.state, item.id) ? (
          item.choices.map((choice) => (
            <Button
              key={choice.value}
              class={toneOf(choice.value)}
              aria-keyshortcuts={choice.key}
              aria-pressed={
                choice.value === (store.state.awaitingNote?.value ?? item.answer?.choice)
              }
              onPress={() => store.chooseByButton(choice)}
            >
              <KeyHint>{choice.key}</KeyHint>
              <span>
                <b>{capitalised(choice.label)}</b>
                <small>{choice.meaning}</small>
              </span>
            </Button>
          ))
        ) : (
          <Button class="quiet" onPress={() => store.goOn()}>
            <b>Go on</b>
          </Button>
        )}
      </fieldset>
    </div>
  );
}
