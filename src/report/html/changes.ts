import path from 'node:path';
import { boundsOf, crop, decodePng, encodePng } from '../../core/bitmap.js';
import { areaOf, type Box, grown, intersection } from '../../core/box.js';
import type { Change } from '../../core/change.js';
import type { Row } from '../../core/entries.js';
import { judgeOf } from '../../core/question.js';
import { listSome, plural } from '../../core/text.js';
import type { EvidenceStore } from '../../ledger/evidence-store.js';
import { isCutClose } from '../../verdicts/release.js';
import { describeOutcomes, type ReleaseChange, screenName } from '../release-changes.js';
import { capitalised } from '../wording.js';
import type { Gallery } from './gallery.js';
import { html, type Markup } from './markup.js';
import { badge, type Tone } from './scenario.js';

/** The others are folded away, so that the failures below stay within reach. */
const MOST_UNFOLDED = 8;
const MOST_SCREENS_NAMED = 4;

const MARGIN = 48;

interface Pictures {
  gallery: Gallery;
  store: EvidenceStore;
}

/** The hash of a picture of this region alone, cut from a whole view. */
function cutFrom(view: string, box: Box, { store }: Pictures): string {
  const png = store.read(path.win32.basename(view, '.png'), 'png');
  const bitmap = png && decodePng(png);
  const frame = bitmap && intersection(grown(box, MARGIN), boundsOf(bitmap));
  return frame && areaOf(frame) > 0 ? store.put(encodePng(crop(bitmap, frame)), 'png') : view;
}

/**
 * The first of the changes that can still be shown. A sign-off keeps no large cut-out, but it has
 * the screen, of which `box` is the part to show.
 */
function picturesOf(
  changes: readonly Change[],
  rows: readonly Row[],
  pictures: Pictures,
  box?: Box,
) {
  const { gallery } = pictures;
  const cutOutsOf = ({ before, after }: Change) =>
    Object.entries({ Before: before, Now: after }).flatMap(([caption, cutOut]) =>
      cutOut ? { caption, ...cutOut } : [],
    );
  const shown = changes.find((change) => {
    const cutOuts = cutOutsOf(change);
    return cutOuts.length > 0 && cutOuts.every((cutOut) => gallery.has(cutOut.path));
  });
  const [screen] = rows.flatMap(({ changes: own, evidence }) => {
    const { view } = own?.find((one) => one.view && changes.includes(one)) ?? {};
    return evidence?.views.filter(({ label }) => label === view) ?? [];
  });
  const figures = shown
    ? cutOutsOf(shown).map((one) =>
        gallery.figure(
          isCutClose(one) ? one.path : cutFrom(one.path, one.box, pictures),
          one.caption,
          shown.summary,
        ),
      )
    : screen &&
      gallery.has(screen.picture) &&
      gallery.figure(
        box ? cutFrom(screen.picture, box, pictures) : screen.picture,
        'Now',
        screen.label,
      );
  return figures && html`<div class="shots">${figures}</div>`;
}

function toneOf({ screens }: ReleaseChange): Tone {
  const has = (wanted: string) => screens.some(({ state }) => state === wanted);
  if (has('issue')) return 'bad';
  return has('open') ? 'open' : has('passed') ? 'good' : 'quiet';
}

function changeItem(change: ReleaseChange, pictures: Pictures): Markup {
  const { words, examples, screens, pins } = change;
  const name = words
    .split('`')
    .map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
  const rows = screens.map(({ row }) => row);
  const names = rows.map(screenName);
  const areMany = names.length > MOST_SCREENS_NAMED;
  const pinned = pins.map(
    ({ note, row, box, change: region }) =>
      html`<blockquote>${note} <span class="how">${judgeOf(row)}, on ${screenName(row)}</span></blockquote>${region && picturesOf([region], [row], pictures, box)}`,
  );
  const isShownByPin = pins.some(({ change: region }) => region?.id === examples[0]?.id);
  return html`<li class="check">${badge(plural(rows.length, 'screen'), toneOf(change))}<div>
<p class="cause">${name}</p><p class="how">${capitalised(describeOutcomes(change))}</p>
${areMany ? html`<details class="how"><summary>${listSome(names, MOST_SCREENS_NAMED)}</summary>${names.join(', ')}</details>` : html`<p class="how">${names.join(', ')}</p>`}
${!isShownByPin && picturesOf(examples, rows, pictures)}${pinned}</div></li>`;
}

export function changesSection(
  changes: readonly ReleaseChange[],
  pictures: Pictures,
): Markup | false {
  const items = changes.map((change) => changeItem(change, pictures));
  const folded = items.slice(MOST_UNFOLDED);
  return (
    items.length > 0 &&
    html`<h2>What has changed <span>${items.length}</span></h2><div class="scenario"><ul>${items.slice(0, MOST_UNFOLDED)}</ul></div>
${folded.length > 0 && html`<details class="scenario"><summary><h3>${plural(folded.length, 'more change')}</h3></summary><ul>${folded}</ul></details>`}`
  );
}
