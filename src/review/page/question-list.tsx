import { Component } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { distinctChanges, summarize } from '../../core/groups.js';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { byScenario, stopsOf } from './question-order.js';
import { capitalised, shownId, toneOf } from './wording.js';

interface EntryProps {
  /** For a group, its first member. */
  item: Item;
  lead: string;
  text: string;
  isCurrent: boolean;
  /** Only one entry is a tab stop; the arrow keys reach the rest. */
  isTabStop: boolean;
  onPick(id: string): void;
}

class Entry extends Component<EntryProps> {
  // The list can hold hundreds of questions, and a key changes two.
  override shouldComponentUpdate({ item, lead, text, isCurrent, isTabStop }: EntryProps): boolean {
    const { props } = this;
    return (
      item.answer?.choice !== props.item.answer?.choice ||
      lead + text !== props.lead + props.text ||
      isCurrent !== props.isCurrent ||
      isTabStop !== props.isTabStop
    );
  }

  override render({
    item: { id, choices, answer, live },
    lead,
    text,
    isCurrent,
    isTabStop,
    onPick,
  }: EntryProps) {
    const choice = choices.find(({ value }) => value === answer?.choice);
    const state = choice ? `Answered ${choice.label}:` : live ? 'A run is waiting:' : 'Open:';
    return (
      <li>
        <Button
          tabIndex={isTabStop ? 0 : -1}
          aria-current={isCurrent || undefined}
          onPress={() => onPick(id)}
        >
          <span
            role="img"
            class={`mark ${choice ? toneOf(choice.value) : live ? 'live' : ''}`}
            aria-label={state}
          >
            {choice?.key}
          </span>
          <span class="text">
            <b>{lead}</b> {text}
          </span>
        </Button>
      </li>
    );
  }
}

/** The groups, then the other questions by scenario. */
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
  const stops = stopsOf(items);
  const tabStop = (items.find(({ id }) => id === currentId) ?? stops[0]?.members[0])?.id;
  const entry = (item: Item, lead = shownId(item), text = item.text) => (
    <Entry
      key={item.id}
      {...{ item, lead, text, onPick }}
      isCurrent={item.id === currentId}
      isTabStop={item.id === tabStop}
    />
  );
  const groups = stops.filter(({ members }) => members.length > 1);
  const alone = stops.flatMap(({ members }) => (members.length === 1 ? members : []));
  return (
    <nav id="questions" ref={list} aria-label="Questions">
      {groups.length > 0 && (
        <div class="group">
          <h2>Shared changes</h2>
          <ul>
            {groups.map(({ members }) =>
              entry(
                members[0] as Item,
                `${members.length} screens:`,
                summarize(distinctChanges(members)).replaceAll('`', ''),
              ),
            )}
          </ul>
        </div>
      )}
      {byScenario(alone).map((group) => (
        <div class="group" key={group[0]?.id}>
          <h2>{group[0]?.scenario?.name || capitalised(group[0]?.kind ?? '')}</h2>
          <ul>{group.map((item) => entry(item))}</ul>
        </div>
      ))}
    </nav>
  );
}
