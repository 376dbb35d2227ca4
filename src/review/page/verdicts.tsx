import type { Item, ShownVerdict } from '../protocol.js';
import { isIssue, isPass } from './stops.js';
import { toneOf, withCode } from './wording.js';

function Verdict({ verdict, item }: { verdict: ShownVerdict & { at?: string }; item: Item }) {
  const { choice, judge, at, notes, pins } = verdict;
  const key = item.choices.find(({ value }) => value === choice)?.key ?? choice;
  return (
    <div class={`verdict ${toneOf(choice)}`}>
      <span class="mark">{key}</span>
      <div>
        <p>
          {isIssue(verdict) ? 'An issue from' : 'By'} {judge}
          {at && (
            <time dateTime={at}>
              , {new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}
            </time>
          )}
        </p>
        {notes && <blockquote>{notes}</blockquote>}
        {pins.map(({ changeId, note, summary }) => (
          <blockquote key={changeId}>
            {note} <small>Pinned to: {withCode(summary)}</small>
          </blockquote>
        ))}
      </div>
    </div>
  );
}

export function Verdicts({ item, verdicts }: { item: Item; verdicts: readonly ShownVerdict[] }) {
  return verdicts.map((verdict) => <Verdict verdict={verdict} item={item} />);
}

/** A pass replaces the issues that its judge was shown, so these stand above the pictures. */
export function standingVerdicts(item: Item): ShownVerdict[] {
  const isReplaced = item.verdicts.some(isPass);
  return [...(isReplaced ? [] : item.earlier.filter(isIssue)), ...item.verdicts];
}
