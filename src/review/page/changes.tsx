import type { Change, CutOut } from '../../core/change.js';
import { distinctChanges } from '../../core/groups.js';
import type { Item } from '../protocol.js';
import { focusQuietly, KeyHint } from './button.js';
import { pinsOn, shownItems } from './group-state.js';
import { Outlined } from './outlines.js';
import { Picture } from './pictures.js';
import type { ReviewStore } from './review-store.js';
import { Diff } from './text-block.js';
import { withCode } from './wording.js';

/** A cut-out is enlarged up to this width, in whole steps, so that its pixels stay sharp. */
const ENLARGED_WIDTH = 400;
const MOST_ENLARGED = 2;

function CutOutFigure({
  cutOut: { path, frame, box },
  caption,
  scale,
}: {
  cutOut: CutOut;
  caption: string;
  scale: number;
}) {
  return (
    <figure style={{ '--scale': scale }} class={scale > 1 ? 'enlarged' : undefined}>
      <figcaption>{caption}</figcaption>
      <Outlined frame={frame} regions={[{ box }]}>
        <Picture url={path} alt={caption} />
      </Outlined>
    </figure>
  );
}

function Pin({ store, item, change }: { store: ReviewStore; item: Item; change: Change }) {
  const note = pinsOn(store.state, item)[change.id];
  const open = ({ currentTarget }: Event) => {
    const card = (currentTarget as HTMLElement).parentElement;
    store.typePin(change.id, '');
    card?.querySelector('textarea')?.focus();
  };
  if (note === undefined)
    return (
      <button type="button" class="pin" aria-keyshortcuts="!" onClick={open}>
        Pin a note <KeyHint>!</KeyHint>
      </button>
    );
  return (
    <textarea
      class="pin"
      rows={1}
      aria-label={`Note on ${change.summary}`}
      placeholder="Type the note, then press Enter"
      value={note}
      onInput={({ currentTarget }) => store.typePin(change.id, currentTarget.value)}
      onKeyDown={(event) => {
        if (
          event.isComposing ||
          (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey))
        )
          return;
        event.preventDefault();
        focusQuietly(document.getElementById('stage'));
        store.finishPin();
      }}
    />
  );
}

function Region({ store, item, change }: { store: ReviewStore; item: Item; change: Change }) {
  const { before, after, summary, view } = change;
  const width = Math.max(before?.frame.width ?? 1, after?.frame.width ?? 1);
  const scale = Math.max(1, Math.min(MOST_ENLARGED, Math.floor(ENLARGED_WIDTH / width)));
  return (
    <article class="change" data-region>
      <h3>
        {withCode(summary)} {item.views.length > 1 && <small>{view}</small>}
      </h3>
      <div class="pair">
        {before && <CutOutFigure cutOut={before} caption="Before" scale={scale} />}
        {after && <CutOutFigure cutOut={after} caption="Now" scale={scale} />}
      </div>
      <Pin store={store} item={item} change={change} />
    </article>
  );
}

/** Sorts the changes in view by whether other screens have them too. */
function sections(
  store: ReviewStore,
  item: Item,
): [title: string, tone: string, changes: Change[]][] {
  const changes = distinctChanges(shownItems(store.state));
  const others = store.state.items.filter((other) => other.id !== item.id && !other.isEarlier);
  const keysElsewhere = new Set(
    others.flatMap((other) => other.changes?.flatMap(({ keys }) => keys) ?? []),
  );
  const isShared = ({ keys }: Change) =>
    store.state.group !== undefined || keys.every((key) => keysElsewhere.has(key));
  const unseen = changes.filter(({ seen }) => !seen);
  return [
    ['Only on this screen', 'bad', unseen.filter((change) => !isShared(change))],
    [
      store.state.group ? 'On these screens' : 'Also on other screens',
      'open',
      unseen.filter(isShared),
    ],
    ['Passed already', 'good', changes.filter(({ seen }) => seen)],
  ];
}

/** Every distinct before and after of the screen or group in view. */
export function Changes({ store, item }: { store: ReviewStore; item: Item }) {
  return sections(store, item).map(([title, tone, changes]) => {
    const lines = changes.flatMap((change) => change.lines ?? []);
    return (
      changes.length > 0 && (
        <section key={title} class={`changes ${tone}`} aria-label={title}>
          <h2 class="badge">{title}</h2>
          {changes.map(
            (change) =>
              !change.lines && <Region key={change.id} store={store} item={item} change={change} />,
          )}
          {lines.length > 0 && (
            <article class="change lines" data-region>
              <h3>Text and events</h3>
              <Diff lines={lines} />
            </article>
          )}
        </section>
      )
    );
  });
}
