import { Component } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { causesIn, changesOf } from '../../core/causes.js';
import { describeFirstLooks, titleWithoutVariant } from '../../core/groups.js';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { pinnedPlaces } from './drafts.js';
import { isOneCheck, titleOfStop } from './heading.js';
import { type ReviewState, tickedOf } from './review-state.js';
import { decidingVerdict, indexOfStop, isOpenStop, type Stop } from './stops.js';
import { capitalised, toneOf } from './wording.js';

interface EntryText {
  /** Of its first question. */
  id: string;
  heading: string;
  lead: string;
  text: string;
  remark: string;
  mark?: string;
  markLabel: string;
  tone: string;
}

interface EntryProps extends EntryText {
  isUnsaved: boolean;
  isCurrent: boolean;
  /** Only one entry is a tab stop; the arrow keys reach the rest. */
  isTabStop: boolean;
  onPick(id: string): void;
}

function headingOf(stop: Stop): string {
  const { scenario, kind } = stop.members[0] as Item;
  if (!isOpenStop(stop)) return 'Answered';
  if (stop.isGallery) return describeFirstLooks(stop) ? 'First looks' : 'The rest';
  if (changesOf(stop.members).length > 0) return 'What is new';
  return scenario?.name ? titleWithoutVariant(scenario) : capitalised(kind);
}

/** Each stop counts only the causes that no open stop before it has. */
function entriesOf(stops: readonly Stop[]): EntryText[] {
  const counted = new Set<string>();
  return stops.map((stop) => {
    const first = stop.members[0] as Item;
    const { lead, text } = titleOfStop(stop);
    const choice = first.choices.find(({ value }) => value === decidingVerdict(first)?.choice);
    const fresh = causesIn(isOpenStop(stop) ? changesOf(stop.members) : []).filter(
      ({ words, seen }) => !seen && !counted.has(words) && counted.add(words),
    );
    const variants = isOneCheck(stop) ? stop.members.map(({ scenario }) => scenario?.variant) : [];
    return {
      ...{ id: first.id, heading: headingOf(stop), lead, text: text.replaceAll('`', '') },
      remark: [fresh.length > 0 && `${fresh.length} new`, ...variants].filter(Boolean).join(' · '),
      mark: choice?.key,
      markLabel: choice ? `Answered ${choice.label}:` : first.live ? 'A run is waiting:' : 'Open:',
      tone: choice ? toneOf(choice.value) : first.live ? 'live' : '',
    };
  });
}

class Entry extends Component<EntryProps> {
  // The list can hold hundreds of questions, and an answer changes few.
  override shouldComponentUpdate(next: EntryProps): boolean {
    return JSON.stringify(next) !== JSON.stringify(this.props);
  }

  override render(props: EntryProps) {
    const { id, lead, text, remark, mark, markLabel, tone, isUnsaved, isCurrent } = props;
    return (
      <li>
        <Button
          tabIndex={props.isTabStop ? 0 : -1}
          aria-current={isCurrent || undefined}
          onPress={() => props.onPick(id)}
        >
          <span role="img" class={`mark ${tone}`} aria-label={markLabel}>
            {mark}
          </span>
          <span>
            <span class="text">
              <b>{lead}</b> {text}
            </span>
            <small>{remark}</small> {isUnsaved && <span class="badge open">Unsaved</span>}
          </span>
        </Button>
      </li>
    );
  }
}

export function QuestionList({ state, onPick }: { state: ReviewState; onPick(id: string): void }) {
  const { stops, drafts, items } = state;
  const list = useRef<HTMLElement>(null);
  const entries = useMemo(() => entriesOf(stops), [stops]);
  const current = indexOfStop(stops, tickedOf(state)[0]?.id);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [entries[current]?.id]);
  const pinned = pinnedPlaces(drafts, items);
  const sections: { heading: string; rows: EntryProps[] }[] = [];
  for (const [at, entry] of entries.entries()) {
    const { lineKey, members } = stops[at] as Stop;
    if (sections.at(-1)?.heading !== entry.heading) sections.push({ ...entry, rows: [] });
    sections.at(-1)?.rows.push({
      ...{ ...entry, onPick, isCurrent: at === current, isTabStop: at === Math.max(0, current) },
      isUnsaved: lineKey !== undefined || members.some(({ place }) => pinned.has(place)),
    });
  }
  return (
    <nav id="questions" ref={list} aria-label="Questions">
      {sections.map(({ heading, rows }) => (
        <div class="group" key={heading === 'Answered' ? heading : rows.at(-1)?.id}>
          <h2>{heading}</h2>
          <ul>
            {rows.map((row) => (
              <Entry key={row.id} {...row} />
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
