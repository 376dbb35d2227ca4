import { Component } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { byScenario } from './question-order.js';
import { capitalised, toneOf } from './wording.js';

interface EntryProps {
  item: Item;
  isCurrent: boolean;
  /** Only one entry is a tab stop; the arrow keys reach the rest. */
  isTabStop: boolean;
  onPick(id: string): void;
}

class Entry extends Component<EntryProps> {
  // The list can hold hundreds of questions, and a key changes two.
  override shouldComponentUpdate({ item, isCurrent, isTabStop }: EntryProps): boolean {
    const { props } = this;
    return (
      item.answer?.choice !== props.item.answer?.choice ||
      isCurrent !== props.isCurrent ||
      isTabStop !== props.isTabStop
    );
  }

  override render({ item: { id, checkId, text, choices, answer, live }, isCurrent, isTabStop, onPick }: EntryProps) {
    const choice = choices.find(({ value }) => value === answer?.choice);
    const state = choice ? `Answered ${choice.label}:` : live ? 'A run is waiting:' : 'Open:';
    return (
      <li>
        <Button tabIndex={isTabStop ? 0 : -1} aria-current={isCurrent || undefined} onPress={() => onPick(id)}>
          <span role="img" class={`mark ${choice ? toneOf(choice.value) : live ? 'live' : ''}`} aria-label={state}>
            {choice?.key}
          </span>
          <span class="text">
            <b>{checkId}</b> {text}
          </span>
        </Button>
      </li>
    );
  }
}

/** The questions, by scenario. */
export function QuestionList({
  items,
  currentId,
  onPick,
}: {
  items: Item[];
  currentId?: string;
  onPick(id: string): void;
}) {
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const selected = list.current?.querySelector<HTMLElement>('[aria-current]');
    selected?.scrollIntoView({ block: 'nearest' });
    if (list.current?.contains(document.activeElement)) selected?.focus();
  }, [currentId]);
  const tabStop = (items.find(({ id }) => id === currentId) ?? items[0])?.id;
  return (
    <nav id="questions" ref={list} aria-label="Questions">
      {byScenario(items).map((group) => (
        <div class="group" key={group[0]?.id}>
          <h2>{group[0]?.scenario?.name || capitalised(group[0]?.kind ?? '')}</h2>
          <ul>
            {group.map((item) => (
              <Entry
                key={item.id}
                item={item}
                isCurrent={item.id === currentId}
                isTabStop={item.id === tabStop}
                onPick={onPick}
              />
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
