import type { Change } from '../../core/change.js';
import type { Row } from '../../core/entries.js';
import { judgeOf } from '../../core/question.js';
import { listSome, plural } from '../../core/text.js';
import { describeOutcomes, type ReleaseChange, screenName } from '../release-changes.js';
import { capitalised } from '../wording.js';
import type { Gallery } from './gallery.js';
import { html, type Markup } from './markup.js';
import { badge, type Tone } from './scenario.js';

/** The others are folded away, so that the failures below stay within reach. */
const MOST_UNFOLDED = 8;
const MOST_SCREENS_NAMED = 4;

function hasPictures({ before, after }: Change, gallery: Gallery): boolean {
  const cutOuts = [before ?? [], after ?? []].flat();
  return cutOuts.length > 0 && cutOuts.every(({ path }) => gallery.has(path));
}

/** The first of the changes that can still be shown. A sign-off keeps no large one, but its screen. */
function picturesOf(changes: readonly Change[], rows: readonly Row[], gallery: Gallery) {
  const { before, after, summary = '' } = changes.find((one) => hasPictures(one, gallery)) ?? {};
  const [screen] = rows.flatMap(({ changes: own, evidence }) => {
    const { view } = own?.find((one) => one.view && changes.includes(one)) ?? {};
    return (
      evidence?.views.filter(({ label, picture }) => label === view && gallery.has(picture)) ?? []
    );
  });
  const figures =
    before || after
      ? [
          before && gallery.figure(before.path, 'Before', summary),
          after && gallery.figure(after.path, 'Now', summary),
        ]
      : screen && gallery.figure(screen.picture, 'Now', screen.label);
  return figures && html`<div class="shots">${figures}</div>`;
}

function toneOf({ screens }: ReleaseChange): Tone {
  const has = (wanted: string) => screens.some(({ state }) => state === wanted);
  if (has('issue')) return 'bad';
  return has('open') ? 'open' : has('passed') ? 'good' : 'quiet';
}

function changeItem(change: ReleaseChange, gallery: Gallery): Markup {
  const { words, examples, screens, pins } = change;
  const name = words
    .split('`')
    .map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
  const rows = screens.map(({ row }) => row);
  const names = rows.map(screenName);
  const areMany = names.length > MOST_SCREENS_NAMED;
  const pinned = pins.map(
    ({ note, row, change: region }) =>
      html`<blockquote>${note} <span class="how">${judgeOf(row)}, on ${screenName(row)}</span></blockquote>${region && picturesOf([region], [row], gallery)}`,
  );
  const isShownByPin = pins.some(({ change: region }) => region?.id === examples[0]?.id);
  return html`<li class="check">${badge(plural(rows.length, 'screen'), toneOf(change))}<div>
<p class="cause">${name}</p><p class="how">${capitalised(describeOutcomes(change))}</p>
${areMany ? html`<details class="how"><summary>${listSome(names, MOST_SCREENS_NAMED)}</summary>${names.join(', ')}</details>` : html`<p class="how">${names.join(', ')}</p>`}
${!isShownByPin && picturesOf(examples, rows, gallery)}${pinned}</div></li>`;
}

export function changesSection(
  changes: readonly ReleaseChange[],
  gallery: Gallery,
): Markup | false {
  const items = changes.map((change) => changeItem(change, gallery));
  const folded = items.slice(MOST_UNFOLDED);
  return (
    items.length > 0 &&
    html`<h2>What has changed <span>${items.length}</span></h2><div class="scenario"><ul>${items.slice(0, MOST_UNFOLDED)}</ul></div>
${folded.length > 0 && html`<details class="scenario"><summary><h3>${plural(folded.length, 'more change')}</h3></summary><ul>${folded}</ul></details>`}`
  );
}
