import { isHumanPass, type Row } from '../../core/entries.js';
import { judgeOf } from '../../core/question.js';
import { plural } from '../../core/text.js';
import { describeOutcomes, type ReleaseChange, releaseChanges } from '../release-changes.js';
import { capitalised } from '../wording.js';
import { html, type Markup } from './markup.js';
import { badge, type Sources, verdictBehind } from './scenario.js';

/** The others are folded away, so that the failures below stay within reach. */
const MOST_UNFOLDED = 8;

function changeItem(change: ReleaseChange, { gallery }: Sources): Markup {
  const { example, rows, pins } = change;
  const tone = rows.every(isHumanPass)
    ? 'good'
    : rows.some(({ verdict }) => verdict === 'human:I')
      ? 'bad'
      : 'open';
  const name = example.summary
    .split('`')
    .map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
  const figures = [
    example.before && gallery.figure(example.before.path, 'Before', example.summary),
    example.after && gallery.figure(example.after.path, 'Now', example.summary),
  ];
  return html`<li class="check">${badge(plural(rows.length, 'screen'), tone)}<div>
<p class="cause">${name}</p><p class="how">${capitalised(describeOutcomes(change))}</p>
${pins.map(({ note, row }) => html`<blockquote>${note} <span class="how">${judgeOf(row)}, on ${row.checkId}</span></blockquote>`)}
${figures.some(Boolean) && html`<div class="shots">${figures}</div>`}</div></li>`;
}

/**
 * A reused pass brings its changes along if it was given on this very code, and so for this
 * release.
 */
export function changesSection(rows: readonly Row[], sources: Sources): Markup | false {
  const judged = rows.flatMap((row) => {
    const verdict = row.by === 'reuse' ? verdictBehind(row, sources.history) : row;
    return verdict && verdict.code === row.code ? verdict : [];
  });
  const items = releaseChanges(judged).map((change) => changeItem(change, sources));
  const folded = items.slice(MOST_UNFOLDED);
  return (
    items.length > 0 &&
    html`<h2>What has changed <span>${items.length}</span></h2><div class="scenario"><ul>${items.slice(0, MOST_UNFOLDED)}</ul></div>
${folded.length > 0 && html`<details class="scenario"><summary><h3>${plural(folded.length, 'more change')}</h3></summary><ul>${folded}</ul></details>`}`
  );
}
