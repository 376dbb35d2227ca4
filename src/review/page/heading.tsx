import { changesOf, isNew, summarize } from '../../core/causes.js';
import { checkOf, describeFirstLooks, titleWithoutVariant } from '../../core/groups.js';
import type { Item } from '../protocol.js';
import { usePage } from './page-context.js';
import type { Stop } from './stops.js';
import { capitalised, shownId, withCode } from './wording.js';

export const isOneCheck = ({ members }: Stop) => new Set(members.map(checkOf)).size === 1;

/** What the heading and the list call a stop. */
export function titleOfStop(stop: Stop): { lead: string; text: string } {
  const { members, isGallery } = stop;
  const first = members[0] as Item;
  if (isOneCheck(stop)) return { lead: shownId(first), text: first.text };
  const lead = `${members.length} screens:`;
  if (!isGallery) return { lead, text: summarize(changesOf(members)) };
  const firstLooks = describeFirstLooks(stop);
  if (firstLooks) return { lead, text: firstLooks };
  const hasNew = changesOf(members).some(isNew);
  return { lead, text: hasNew ? 'only changes that earlier screens show' : 'nothing new' };
}

function Place({ members }: Stop) {
  const { scenario, kind, slug, live, isOpen } = members[0] as Item;
  const variants = members.flatMap((item) => item.scenario?.variant ?? []);
  const isChanged = members.some(({ views }) => views.some((view) => view.earlierPath));
  return (
    <>
      {live && isOpen && <span class="badge open">A run is waiting</span>}
      {kind !== 'check' && <span class="badge quiet">{capitalised(kind)}</span>}
      {isChanged && <span class="badge open">Changed</span>}
      {variants.length > 0 && <span class="badge quiet">{variants.join(' · ')}</span>}
      {scenario?.name && <span>{titleWithoutVariant(scenario)}</span>}
      {scenario?.file && (
        <code class="wide-only">{`${scenario.file}${scenario.line ? `:${scenario.line}` : ''}`}</code>
      )}
      {slug && <code>{slug}</code>}
    </>
  );
}

export function Heading({ stop }: { stop: Stop }) {
  const { store } = usePage();
  const { lead, text } = titleOfStop(stop);
  return (
    <div class="ask">
      <div aria-live="polite">
        <p id="where">
          {isOneCheck(stop) ? (
            <Place {...stop} />
          ) : stop.isGallery ? (
            'Look through them, and untick any that is wrong. They can be passed once all have been in view.'
          ) : (
            'These screens were passed before, and differ only as shown here. Are they still right?'
          )}
        </p>
        <h1 id="question">
          <span class="id">{lead}</span> {isOneCheck(stop) ? text : withCode(text)}
        </h1>
      </div>
      <div class="tabs">
        <button type="button" aria-label="Previous question" onClick={() => store.step(-1)}>
          ←
        </button>
        <button type="button" aria-label="Next question" onClick={() => store.step(1)}>
          →
        </button>
      </div>
    </div>
  );
}
