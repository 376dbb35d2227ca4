// The pictures and lines that show one screen's changes.

import { isNew, unseenKeys } from '../../core/causes.js';
import type { Change, CutOut } from '../../core/change.js';
import { faultsOf } from '../../core/groups.js';
import type { View } from '../../core/view.js';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { pinsOn } from './drafts.js';
import { faultTag } from './findings.js';
import type { Outline } from './outlines.js';
import { usePage } from './page-context.js';
import { Comparison, Figure, type Mode, Picture } from './pictures.js';
import { Diff } from './text-block.js';
import { standingVerdicts } from './verdicts.js';
import { screenName, withCode } from './wording.js';

/** A cut-out is enlarged up to this width, in whole steps, so that its pixels stay sharp. */
const ENLARGED_WIDTH = 400;
const MOST_ENLARGED = 2;
const MOST_SCREENS_NAMED = 3;

const toneOfChange = (change: Change) => (isNew(change) ? 'new' : 'seen');

const isPointedAt = ({ keys }: Change, pointedAt: readonly string[] = []) =>
  keys.some((key) => pointedAt.includes(key));

/** A change's region. A large one also has an outline around each new cause that has a place in it. */
function outlinesOf(change: Change, when: 'before' | 'after', pointedAt: readonly string[] = []) {
  const { keys, names = [], summary } = change;
  const region = change[when]?.box;
  if (!region) return [];
  const plain = (words = '') => words.replaceAll('`', '');
  const spotOf = (key: string) =>
    (when === 'after' && change.spots?.[keys.indexOf(key)]) || undefined;
  const [fresh, pointed] = [unseenKeys(change), keys.filter((key) => pointedAt.includes(key))];
  const spots = [...new Set([...fresh, ...pointed])].flatMap((key): Outline | [] => {
    const box = spotOf(key);
    const tone = pointed.includes(key) ? 'pointed' : 'new';
    return box ? { box, tone, label: plain(names[keys.indexOf(key)]) } : [];
  });
  const tone = !pointed.every(spotOf)
    ? 'pointed'
    : fresh.length === 0 || (change.seenKeys && fresh.every(spotOf))
      ? 'seen'
      : 'new';
  return [{ box: region, tone, label: plain(summary) } satisfies Outline, ...spots];
}

/** A view whole, with an outline around each change and each pin. */
export function WholeView(props: { item: Item; view: View; mode: Mode; isNeeded: boolean }) {
  const { item, view, mode, isNeeded } = props;
  const { store } = usePage();
  const { drafts, visit, pointedAt } = store.state;
  const { label, path, earlierPath, diffPath } = view;
  const changes = (item.changes ?? []).filter((change) => change.view === label);
  const drafted = pinsOn(drafts, visit?.members ?? []);
  const outlinesAt = (when: 'before' | 'after') =>
    changes.flatMap((change): Outline[] => {
      const at = drafted.findIndex(
        (pin) => pin.change.id === change.id && pin.screens.includes(item),
      );
      const onPress = () => store.pin(change, [item]);
      const [region, ...spots] = outlinesOf(change, when, pointedAt);
      const pinned = at >= 0 && ({ tone: 'pinned', tag: String(at + 1) } as const);
      return region ? [{ ...region, ...pinned }, ...spots].map((one) => ({ ...one, onPress })) : [];
    });
  const saved = standingVerdicts(item).flatMap(({ pins, judge }) =>
    pins.flatMap(({ view: on, box, note }): Outline[] =>
      box && on === label ? [{ box, tone: 'pinned', tag: note, label: `${judge}: ${note}` }] : [],
    ),
  );
  const faults = faultsOf(item).flatMap(({ view: on, box, text }, at): Outline[] =>
    on === label ? [{ box, tone: 'fault', tag: faultTag(at), label: text }] : [],
  );
  const regions = changes.flatMap(({ after }) => (after ? { id: path, box: after.box } : []));
  // With several screens in one answer, even one with no changes must not lie out of sight.
  const isOneOfSeveral = (visit?.members.length ?? 0) > 1;
  if (isOneOfSeveral && regions.length === 0 && !item.mayJoinGroup)
    regions.push(
      { id: path, box: { x: 0, y: 0, width: 1, height: 0 } },
      ...faults.map(({ box }) => ({ id: path, box })),
    );
  const name = item.views.length > 1 ? `${label}${view.isNew ? ' (new)' : ''}` : undefined;
  return (
    <Comparison
      label={name}
      mode={mode}
      now={{
        path,
        alt: earlierPath ? 'Now' : name ? label : 'The screen',
        outlines: [...outlinesAt('after'), ...faults, ...saved],
        marked: isNeeded ? regions : undefined,
      }}
      before={
        earlierPath
          ? { path: earlierPath, alt: 'Before', outlines: outlinesAt('before') }
          : undefined
      }
      diff={diffPath ? { path: diffPath, alt: 'What changed' } : undefined}
    />
  );
}

function screensLine(screens: readonly Item[]): string {
  const more = screens.length - MOST_SCREENS_NAMED;
  const names = screens.slice(0, MOST_SCREENS_NAMED).map(screenName);
  return names.join('; ') + (more > 0 ? `; and ${more} more` : '');
}

/** `screens` are those in view that have this very change. */
interface CardProps {
  change: Change;
  screens: readonly Item[];
}

function PinButton({ change, screens }: CardProps) {
  const { store } = usePage();
  return (
    <Button
      class="pin"
      aria-label={`Pin a note to: ${change.summary.replaceAll('`', '')}`}
      onPress={() => store.pin(change, screens)}
    >
      Pin a note
    </Button>
  );
}

export function CutOutCard({ change, screens }: CardProps) {
  const { before, after, summary, view } = change;
  const width = Math.max(before?.frame.width ?? 1, after?.frame.width ?? 1);
  const scale = Math.max(1, Math.min(MOST_ENLARGED, Math.floor(ENLARGED_WIDTH / width)));
  const tone = toneOfChange(change);
  const isPointed = isPointedAt(change, usePage().store.state.pointedAt);
  const figure = ({ path, frame, box }: CutOut, caption: string) => (
    <Figure caption={caption}>
      <Picture
        {...{ path, frame, alt: caption }}
        outlines={[{ box, tone, label: summary }]}
        marked={caption === 'Now' || !after ? [{ id: path, box }] : undefined}
      />
    </Figure>
  );
  return (
    <article class={`change ${tone}${isPointed ? ' pointed' : ''}`}>
      <h3>
        {withCode(summary)} {change.seen && <span class="badge good">Seen</span>}
        <small>
          {screensLine(screens)}
          {(screens[0]?.views.length ?? 0) > 1 && ` · ${view}`}
        </small>
      </h3>
      <PinButton change={change} screens={screens} />
      <div class={`pair${scale > 1 ? ' enlarged' : ''}`} style={{ '--scale': scale }}>
        {before && figure(before, 'Before')}
        {after && figure(after, 'Now')}
      </div>
    </article>
  );
}

/** Where the words are shorter than what has changed, the lines themselves lie folded under them. */
function TextChange({ change, screens }: CardProps) {
  const { names, summary, lines = [] } = change;
  const isPointed = isPointedAt(change, usePage().store.state.pointedAt);
  return (
    <li class={isPointed ? 'pointed' : undefined}>
      {!names ? (
        <Diff lines={lines} />
      ) : lines.length > 2 || summary.includes('…') ? (
        <details>
          <summary>{summary}</summary>
          <Diff lines={lines} />
        </details>
      ) : (
        <p>{summary}</p>
      )}
      <PinButton change={change} screens={screens} />
      {isNew(change) && <span class="view-mark" data-mark={change.id} />}
    </li>
  );
}

/** Text and events. What has been passed elsewhere is folded away. */
export function TextCard(props: {
  changes: readonly Change[];
  screensWith(change: Change): Item[];
}) {
  const { changes, screensWith } = props;
  const list = (some: readonly Change[]) => (
    <ul>
      {some.map((change) => (
        <TextChange key={change.id} change={change} screens={screensWith(change)} />
      ))}
    </ul>
  );
  const [fresh, seen] = [changes.filter(isNew), changes.filter((change) => !isNew(change))];
  return (
    <article class={`change lines ${fresh.length > 0 ? 'new' : 'seen'}`}>
      {fresh.length > 0 && <h3>Text and events</h3>}
      {list(fresh)}
      {seen.length > 0 && (
        <details>
          <summary>Text that is not new: {seen.length}</summary>
          {list(seen)}
        </details>
      )}
    </article>
  );
}
