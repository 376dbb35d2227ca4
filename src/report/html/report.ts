import fs from 'node:fs';
import path from 'node:path';
import { readCatalog } from '../../catalog/catalog.js';
import type { Settings } from '../../config/settings.js';
import { countResults, type RunDigest, type ScenarioResult } from '../../coordinator/digest.js';
import { isUserError } from '../../core/errors.js';
import { redactor, redactValues } from '../../core/redact.js';
import { plural } from '../../core/text.js';
import { EvidenceStore } from '../../evidence/store.js';
import { allStandingIssues } from '../../freshness/standing.js';
import type { History } from '../../ledger/history.js';
import { describeDamage } from '../../ledger/reader.js';
import { NAME_FIELDS } from '../../ledger/writer.js';
import { repositoryRoot } from '../../system/git.js';
import { PACKAGE_ROOT, packageVersion } from '../../system/package-info.js';
import { countsOf, headlineOf } from '../banner.js';
import { describeSource, type StoredRun } from '../stored-run.js';
import { Gallery } from './gallery.js';
import { html, Markup, timeOf } from './markup.js';
import { badge, judgedBy, scenarioSection, type Tone, verdictBehind, WORST_FIRST } from './scenario.js';

const SECTIONS: [heading: string, results: ScenarioResult[]][] = [
  ['Failed', ['failed']],
  ['Incomplete', ['incomplete', 'not-run']],
  ['Passed', ['passed']],
  ['Skipped', ['skipped']],
];

function styleSheet(name: string): Markup {
  return new Markup(fs.readFileSync(path.join(PACKAGE_ROOT, 'assets', name), 'utf8'));
}

/** A run of a few scenarios must not pass for a run of them all. */
function remarkOnCoverage({ scenarios }: RunDigest, projectDir: string): string[] {
  try {
    const ran = new Set(scenarios.flatMap(({ key, file, name }) => [key, `${file}\0${name}`]));
    const left = readCatalog(projectDir).scenarios.filter(
      ({ key, file, name, example }) => !ran.has(key) && (example || !ran.has(`${file}\0${name}`)),
    );
    return left.length > 0
      ? [
          `${plural(left.length, 'other scenario')} of the project ${left.length > 1 ? 'were' : 'was'} not part of this run.`,
        ]
      : [];
  } catch (error) {
    if (isUserError(error)) return [];
    throw error;
  }
}

function figures(digest: RunDigest, history: History): Markup {
  const { scenarios, checks, rows } = digest;
  const judges = rows.map((row) => verdictBehind(row, history)?.by);
  const byAgent = judges.filter((by) => by === 'agent').length;
  const tile = (count: number | string, label: string, tone: Tone | '' = '') =>
    html`<div class="tile ${count === 0 ? '' : tone}"><dt>${label}</dt><dd>${count}</dd></div>`;
  return html`<dl class="tiles">${[
    tile(`${countResults(scenarios, 'passed')} of ${scenarios.length}`, 'Scenarios passed'),
    tile(checks.failed + checks.issues, 'Checks failed', 'bad'),
    tile(checks.unanswered + checks.smoke + checks.notReached, 'Not checked', 'open'),
    tile(checks.passed, 'Passed automatically'),
    tile(checks.judged + checks.issues + checks.skipped + checks.reused - byAgent, 'Judged by a person'),
    byAgent > 0 && tile(byAgent, 'Judged by an agent'),
  ]}</dl>`;
}

/** I verdicts that stand today, though no row of this run is one. */
function otherIssues({ rows }: RunDigest, history: History): Markup | false {
  const shown = new Set(rows.map((row) => row.id));
  const issues = allStandingIssues(history).filter((row) => row.topic === 'walkthrough' && !shown.has(row.id));
  const items = issues.map(
    (
      row,
    ) => html`<li class="check">${badge('Issues', 'bad')}<div><p class="what"><span class="id">${row.checkId}</span> ${row.description}</p>
<p class="how">${row.scenarioFile} · ${judgedBy(row)}</p>${row.notes && html`<blockquote>${row.notes}</blockquote>`}</div></li>`,
  );
  return (
    items.length > 0 &&
    html`<h2>Issues that still stand <span>${items.length}</span></h2><div class="scenario"><ul>${items}</ul></div>`
  );
}

/** One file that needs no network, no script and no other file. */
export function htmlReport(settings: Settings, run: StoredRun, history: History): string {
  const { root } = settings.paths;
  const { digest } = run;
  const { start, outcome } = digest;
  const gallery = new Gallery(new EvidenceStore(settings.paths));
  const project = path.basename(repositoryRoot(root) ?? root);
  const word = outcome.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
  const tone: Tone = outcome === 'passed' && digest.checks.smoke === 0 ? 'good' : outcome === 'failed' ? 'bad' : 'open';
  const remarks = [
    headlineOf(digest)
      .replace(/^[A-Z ]+\.\s*/, '')
      .replace(/: `.*?` shows them/, ''),
    ...describeSource(run),
    ...remarkOnCoverage(digest, root),
    ...run.damage.map(describeDamage),
  ].filter(Boolean);
  const renderers = new Set(
    digest.rows.flatMap(({ evidence }) =>
      evidence?.renderer ? `${evidence.renderer.browser} on ${evidence.renderer.os}` : [],
    ),
  );
  // 0.2 wrote its rows with secrets and all.
  const scenarios = redactValues(digest.scenarios, redactor(settings.secrets), NAME_FIELDS);
  const sorted = WORST_FIRST.flatMap((result) => scenarios.filter((scenario) => scenario.result === result));
  const [failed, ...rest] = SECTIONS.map(([heading, results]) => {
    const members = sorted.filter(({ result }) => results.includes(result));
    return (
      members.length > 0 &&
      html`<h2>${heading} <span>${members.length}</span></h2>${members.map((scenario) => scenarioSection(scenario, { history, gallery }))}`
    );
  });
  const counts = countsOf(digest);

  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${word} · ${project} · Verification report</title><link rel="icon" href="data:,">
<style>${styleSheet('theme.css')}${styleSheet('report.css')}</style></head>
<body><header><p class="eyebrow">Verification report</p><h1>${project}</h1>
<p class="facts">${timeOf(start.runStartedAt)}${start.gitSha !== 'unknown' && html` · commit <code>${start.gitSha.slice(0, 8)}</code>`}${[...renderers].map((name) => ` · ${name}`)}</p></header>
<main><div class="outcome ${tone}"><p class="word">${word}</p>${remarks.length > 0 && html`<p>${remarks.join(' ')}</p>`}</div>
${figures(digest, history)}
${failed}${otherIssues(digest, history)}${rest}</main>
<footer><p>Scenarios ${counts.scenarios}. Checks ${counts.checks}.</p><p>${start.runId} · cabinet-verify ${packageVersion()}</p></footer>
<style>${gallery.styles()}</style></body></html>
`.source;
}
