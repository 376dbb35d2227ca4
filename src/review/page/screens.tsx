import { useState } from 'preact/hooks';
import type { Change } from '../../core/change.js';
import { groupBy } from '../../core/collections.js';
import { contextFor, type Exhibit, exhibitsOf } from '../../core/exhibits.js';
import { checkOf, faultsOf, titleWithoutVariant } from '../../core/groups.js';
import type { View } from '../../core/view.js';
import type { Item } from '../protocol.js';
import { Button } from './button.js';
import { CutOutCard, TextCard, WholeView } from './change-cards.js';
import { Clip } from './clip.js';
import { ScreenDetails } from './context.js';
import { usePage } from './page-context.js';
import type { Mode } from './pictures.js';
import { Sheets } from './sheets.js';
import { standingVerdicts, Verdicts } from './verdicts.js';
import { screenName, shownId } from './wording.js';

interface ScreenProps {
  exhibit: Exhibit<Item>;
  members: readonly Item[];
  ticked: readonly Item[];
  mode: Mode;
  /** The view that gives the cut-outs their place. It may be another screen's. */
  context?: View;
  screensWith(change: Change): Item[];
}

const isBare = ({ views, cutOuts, lines }: Exhibit<Item>) =>
  views.length + cutOuts.length + lines.length === 0;

function Screen({ exhibit, members, ticked, mode, context, screensWith }: ScreenProps) {
  const { store } = usePage();
  const [isUnfolded, setUnfolded] = useState(false);
  const { screen: item, views, cutOuts, lines } = exhibit;
  const [isInGroup, isTicked] = [members.length > 1, ticked.includes(item)];
  const shown = item.views.filter((view) => isUnfolded || views.includes(view) || view === context);
  const hidden = item.views.length - shown.length;
  const variant = item.scenario?.variant;
  const details = isInGroup && !item.mayJoinGroup && <ScreenDetails item={item} />;
  // The judge should know what to look for before they scroll past it.
  const isFlagged = faultsOf(item).length > 0;
  return (
    <section
      class={`screen${isTicked ? ' ticked' : ''}${shown.length > 0 ? '' : ' small'}`}
      aria-label={screenName(item)}
    >
      {isInGroup && (
        <p class="member">
          <label>
            <input
              type="checkbox"
              aria-label={`Include ${item.checkId}${variant ? ` (${variant})` : ''}`}
              checked={isTicked}
              disabled={isTicked && ticked.length === 1}
              onChange={() => store.toggle(item)}
            />
            {variant ?? 'Include'}
          </label>
          {!isTicked && <span class="badge open">Left out</span>}
          <Button onPress={() => store.visitAlone(item)}>Open alone</Button>
        </p>
      )}
      <Verdicts item={item} verdicts={standingVerdicts(item)} />
      {item.attachments.map(
        ({ kind, url }) => kind === 'clip' && url && <Clip key={url} url={url} />,
      )}
      {isFlagged && details}
      {cutOuts.map((change) => (
        <CutOutCard key={change.id} change={change} screens={screensWith(change)} />
      ))}
      {shown.map((view) => (
        <div class="view" key={item.views.indexOf(view)}>
          <WholeView {...{ item, view, mode }} isNeeded={views.includes(view)} />
        </div>
      ))}
      {lines.length > 0 && <TextCard changes={lines} screensWith={screensWith} />}
      {isInGroup && isBare(exhibit) && (
        <p class="same">Its changes are shown above, to the pixel.</p>
      )}
      {hidden > 0 && (
        <Button class="unfold" onPress={() => setUnfolded(true)}>
          {shown.length > 0 ? 'Show its other views' : 'Show the whole screen'}
        </Button>
      )}
      {!isFlagged && details}
      <Sheets item={item} />
    </section>
  );
}

/** The screens of the stop in view, with each check's variants side by side. */
export function Screens(props: { members: readonly Item[]; ticked: readonly Item[]; mode: Mode }) {
  const { members, ticked, mode } = props;
  // A screen that is left out must not be the only one to show a change.
  const exhibits = exhibitsOf([...ticked, ...members.filter((item) => !ticked.includes(item))]);
  const inOrder = exhibits.toSorted(
    (a, b) => members.indexOf(a.screen) - members.indexOf(b.screen),
  );
  const checks = [...groupBy(inOrder, ({ screen }) => checkOf(screen))];
  const holders = groupBy(
    members.flatMap((item) =>
      [...new Set(item.changes?.map(({ id }) => id))].map((id) => ({ id, item })),
    ),
    ({ id }) => id,
  );
  const screensWith = ({ id }: Change) => holders.get(id)?.map(({ item }) => item) ?? [];
  const context = contextFor(exhibits);
  return checks.map(([key, variants]) => {
    const { screen: first } = variants[0] as Exhibit<Item>;
    const isWide = variants.some(
      ({ screen, views }) => views.length > 0 || screen.views.some((view) => view === context),
    );
    const isTile = checks.length > 1 && variants.length === 1 && first.reason === 'never-judged';
    const width = isTile ? ' tile' : isWide ? ' wide' : '';
    return (
      <div class={`check${width}${members.length > 1 ? ' framed' : ''}`} key={key}>
        {checks.length > 1 && (
          <h2>
            <span class="id">{shownId(first)}</span> {first.text}
            <small>{first.scenario && titleWithoutVariant(first.scenario)}</small>
          </h2>
        )}
        <div class="variants">
          {variants.map((exhibit) => (
            <Screen
              key={exhibit.screen.id}
              {...{ exhibit, members, ticked, mode, screensWith, context }}
            />
          ))}
        </div>
      </div>
    );
  });
}
