import { findingsBeyond, textChangesIn } from '../../core/causes.js';
import type { Pin } from '../../core/change.js';
import { isFailure, isRealVerdict, type Row } from '../../core/entries.js';
import { findingsOf, viewsOf } from '../../core/evidence.js';
import { findingLines } from '../../core/finding.js';
import { describeVerdict, judgeOf } from '../../core/question.js';
import type { Redact } from '../../core/redact.js';
import { titleOf } from '../../core/scenario.js';
import { duration, plural } from '../../core/text.js';
import type { History } from '../../ledger/history/history.js';
import {
  classOf,
  type RowClass,
  type ScenarioResult,
  type ScenarioResults,
} from '../../run/summarize.js';
import { remarkOn } from '../row-view.js';
import { capitalised, splitSlug } from '../wording.js';
import { attachmentItem } from './attachment.js';
import type { Gallery } from './gallery.js';
import { html, type Markup, timeOf } from './markup.js';
import type { TodaysSteps } from './todays-steps.js';

export type Tone = 'good' | 'bad' | 'open' | 'quiet';

const ROW_LABELS: Record<RowClass, [label: string, tone: Tone]> = {
  passed: ['Passed', 'good'],
  judged: ['Passed', 'good'],
  reused: ['Passed', 'good'],
  failed: ['Failed', 'bad'],
  issues: ['Issues', 'bad'],
  skipped: ['Skipped', 'quiet'],
  smoke: ['Not judged', 'open'],
  unanswered: ['Open', 'open'],
};

const RESULT_LABELS: Record<ScenarioResult, [label: string, tone: Tone]> = {
  failed: ['Failed', 'bad'],
  incomplete: ['Incomplete', 'open'],
  'not-run': ['Not run', 'open'],
  passed: ['Passed', 'good'],
  skipped: ['Skipped', 'quiet'],
};

export const WORST_FIRST = Object.keys(RESULT_LABELS) as ScenarioResult[];

export interface Sources {
  history: History;
  gallery: Gallery;
  steps: TodaysSteps;
  redact: Redact;
}

export function badge(label: string, tone: Tone): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

function judgedBy(row: Row): Markup {
  return html`Judged by <strong>${judgeOf(row)}</strong> on ${timeOf(row.ts)}`;
}

/** The verdict that a row rests on: its own, or the one that it reuses. */
export function verdictBehind(row: Row, history: History): Row | undefined {
  if (isRealVerdict(row)) return row;
  const verdicts = history.verdicts.on(row)?.verdicts.values() ?? [];
  return [...verdicts].find(({ id }) => id === row.reuses);
}

function provenance(row: Row, verdict: Row | undefined): Markup {
  if (row.by === 'auto') return html`Checked automatically in ${duration(row.durationMs)}`;
  if (!verdict) return html`${capitalised(remarkOn(row))}`;
  if (verdict !== row) return html`${judgedBy(verdict)}, and unchanged since`;
  return html`${judgedBy(row)}${row.corrects && ', as a correction'}`;
}

function evidenceOf(row: Row, gallery: Gallery): Markup | false {
  const { views, findings } = row.comparison ?? {
    views: viewsOf(row.evidence, String),
    findings: findingsOf(row.evidence),
  };
  const figure = (file: string, caption: string) =>
    gallery.figure(file, caption, `check ${row.checkId}`);
  const figures = views.map(({ label, path, earlierPath, diffPath }) => {
    const caption = (word: string) => (views.length > 1 ? `${word}: ${label}` : word);
    return [
      earlierPath && figure(earlierPath, caption('Before')),
      figure(path, row.comparison ? caption('Now') : views.length > 1 ? label : 'Screen'),
      diffPath && figure(diffPath, caption('What changed')),
    ];
  });
  const clip = row.evidence?.clip;
  const diffLine = (line: string) =>
    html`<span class="${line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : ''}">${line}</span>`;
  const said = textChangesIn(row.changes).map(
    ({ summary }) => html`<p class="finding">${summary}</p>`,
  );
  const diffs = findingsBeyond(findings, row.changes).map((finding) =>
    finding.kind === 'text-change'
      ? html`<pre class="diff">${findingLines(finding).map(diffLine)}</pre>`
      : html`<p class="finding">${findingLines(finding)}</p>`,
  );
  return (
    views.length > 0 &&
    html`<div class="shots">${figures}</div>${clip && gallery.clip(clip, `check ${row.checkId}`)}${said}${diffs}`
  );
}

function pinQuote({ note, summary }: Pin): Markup {
  return html`<blockquote>${note} <span class="how">Pinned to: ${summary.replaceAll('`', '')}</span></blockquote>`;
}

function heading(checkId: string, description: string): Markup {
  const { slug, text } = splitSlug(description);
  return html`<p class="what"><span class="id">${checkId}</span> ${text} ${slug && html`<code>${slug}</code>`}</p>`;
}

/** `place` is for a check that is shown apart from its scenario. */
export function checkItem(
  row: Row,
  { history, gallery, steps, redact }: Sources,
  place?: string,
): Markup {
  const verdict = verdictBehind(row, history);
  const isReusedSkip = row.reusedVerdict === 'human:S';
  const [label, tone] = ROW_LABELS[isReusedSkip ? 'skipped' : classOf(row)];
  const notes = redact((row.by === 'auto' ? row : verdict)?.notes ?? '');
  const note =
    row.by === 'auto'
      ? html`<pre class="error">${notes}</pre>`
      : html`<blockquote>${notes}</blockquote>`;
  return html`<li class="check">${badge(label, tone)}<div>
${heading(row.checkId, redact(steps.describe(row)))}
<p class="how">${place && `${place} · `}${provenance(row, verdict)}${row.acItemId && ` · criterion ${row.acItemId}`}</p>
${notes && note}${row.pageProblems?.map((problem) => html`<p class="finding">${redact(problem)}</p>`)}${verdict?.pins?.map(pinQuote)}${row.beside?.map((other) => html`<blockquote>Also ${redact(describeVerdict(other))}</blockquote>`)}${evidenceOf(row, gallery)}</div></li>`;
}

export function scenarioSection(scenario: ScenarioResults, sources: Sources): Markup {
  const { result, rows, notReached, file, line, attempts, durationMs } = scenario;
  const facts = [
    line ? `${file}:${line}` : file,
    durationMs > 0 && duration(durationMs),
    attempts > 1 && plural(attempts, 'attempt'),
  ];
  const items = [
    [...rows.filter(isFailure), ...rows.filter((row) => !isFailure(row))].map((row) =>
      checkItem(row, sources),
    ),
    notReached.map((checkId) => {
      const words = sources.redact(sources.steps.describeUnreached(scenario, checkId));
      return html`<li class="check">${badge('Not reached', 'quiet')}${heading(checkId, words)}</li>`;
    }),
    (scenario.attachments ?? []).map(
      (attachment) =>
        html`<li class="check">${badge('Attached', 'quiet')}<div>${attachmentItem(attachment, sources.gallery, sources.redact)}</div></li>`,
    ),
  ].flat();
  return html`<details class="scenario" open><summary><h3>${titleOf(scenario)}</h3><span class="facts">${facts.filter(Boolean).join(' · ')}</span>${badge(...RESULT_LABELS[result])}</summary>
${items.length > 0 && html`<ul>${items}</ul>`}</details>\n`;
}
