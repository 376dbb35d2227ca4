import type { ComponentProps } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { leadingChoice } from '../../core/answer-line.js';
import type { Item } from '../protocol.js';
import { choose } from './answering.js';
import { Button, KeyHint } from './button.js';
import { type PinDraft, pinsOn } from './drafts.js';
import { answerLine, isPlainEnter, returnFocusToLine } from './keys.js';
import { usePage } from './page-context.js';
import { isListed, lineOf, type ReviewState, tickedOf, type Visit } from './review-state.js';
import { isPass } from './stops.js';
import { capitalised, nameOf, toneOf, withCode } from './wording.js';

/** It grows with its text, so that a long note can be read back. */
function GrowingField(props: ComponentProps<'textarea'>) {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const { current } = field;
    if (!current) return;
    current.style.height = '';
    if (current.value) current.style.height = `${current.scrollHeight + 2}px`;
  }, [props.value]);
  return <textarea ref={field} rows={1} autocapitalize="off" {...props} />;
}

function PinField({ pin, number }: { pin: PinDraft; number: number }) {
  const { store } = usePage();
  const { key, change, screens, text } = pin;
  const finish = (event: KeyboardEvent) => {
    if (!isPlainEnter(event) && event.key !== 'Escape') return;
    event.preventDefault();
    if (!text.trim()) store.typePin(key, undefined);
    answerLine()?.focus();
  };
  return (
    <li>
      <span class="pin-number">{number}</span>
      <small>
        {withCode(change.summary)} · {nameOf(screens)}
      </small>
      <GrowingField
        data-pin={key}
        aria-label={`Note on ${change.summary}`}
        placeholder="What about this change?"
        enterkeyhint="done"
        value={text}
        onInput={({ currentTarget }) => store.typePin(key, currentTarget.value)}
        onKeyDown={finish}
      />
      <Button aria-label={`Remove pin ${number}`} onPress={() => store.typePin(key, undefined)}>
        ×
      </Button>
    </li>
  );
}

/** What Enter would do. */
function forecast(state: ReviewState, ticked: readonly Item[]): string {
  const line = lineOf(state);
  const read = leadingChoice(line, ticked[0]?.choices ?? []);
  if (!read) return line.trim() ? 'This is a note. It needs an answer to go with.' : '';
  if (isPass({ choice: read.choice.value }) && state.unviewed > 0)
    return `Enter goes to the next change that has not been in view${ticked.length > 1 ? `; screens left: ${state.unviewed}` : ''}.`;
  return `Enter records: ${read.choice.label} on ${nameOf(ticked)}.`;
}

export function AnswerBar({ state, visit }: { state: ReviewState; visit: Visit }) {
  const { store } = usePage();
  const { focus, drafts, status } = state;
  const ticked = tickedOf(state);
  const { choices = [] } = ticked[0] ?? {};
  const [line, pins] = [lineOf(state), pinsOn(drafts, visit.members)];
  const picked = leadingChoice(line, choices)?.choice;
  const areVerdicts = choices.every(({ value }) => /^[PISN]$/.test(value));

  useLayoutEffect(() => {
    const field = answerLine();
    field?.setSelectionRange(field.value.length, field.value.length);
    returnFocusToLine();
  }, [visit.number]);
  const lastFocus = useRef(focus);
  useLayoutEffect(() => {
    if (lastFocus.current === focus) return;
    lastFocus.current = focus;
    const fields = [...document.querySelectorAll<HTMLTextAreaElement>('[data-pin]')];
    const field = fields.find(({ dataset }) => dataset.pin === focus?.pin) ?? answerLine();
    const caret = focus?.caret === 'start' ? 0 : (field?.value.length ?? 0);
    if (focus?.caret !== 'all') field?.focus();
    field?.setSelectionRange(focus?.caret === 'all' ? 0 : caret, caret);
  }, [focus]);

  return (
    <div class="answer">
      {pins.length > 0 && (
        <ol class="pins" aria-label="Pins that are not saved yet">
          {pins.map((pin, at) => (
            <PinField key={pin.key} pin={pin} number={at + 1} />
          ))}
        </ol>
      )}
      <GrowingField
        id="line"
        aria-label="Your answer"
        aria-describedby="forecast"
        enterkeyhint="send"
        autocomplete="off"
        placeholder={areVerdicts ? 'p, or i and what is wrong, then Enter' : 'A letter, then Enter'}
        value={line}
        onInput={({ currentTarget }) => store.typeLine(currentTarget.value)}
      />
      <fieldset id="choices" class={areVerdicts ? 'verdicts' : ''} aria-label="Answers">
        {ticked.some((item) => isListed(state, item)) ? (
          choices.map((choice) => (
            <Button
              key={choice.value}
              class={toneOf(choice.value)}
              title={choice.meaning}
              aria-pressed={choice === picked}
              onPress={() => choose(store, choice)}
            >
              <KeyHint>{choice.key.toLowerCase()}</KeyHint>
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
      <p class="remarks">
        {(line.trim() || pins.length > 0) && <span class="badge open">Unsaved</span>}
        <span id="status" role="status" class={status.tone}>
          {status.text}
        </span>
        <span id="forecast">{status.tone !== 'open' && forecast(state, ticked)}</span>
      </p>
    </div>
  );
}
