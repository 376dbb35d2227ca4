import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../config/settings.js';
import { redactor } from '../../core/redact.js';
import { plural } from '../../core/text.js';
import { EvidenceStore } from '../../ledger/evidence-store.js';
import type { History } from '../../ledger/history/history.js';
import { describeDamage } from '../../ledger/reader.js';
import { countResults, type RunResults, type ScenarioResult } from '../../run/summarize.js';
import { PACKAGE_ROOT, packageVersion } from '../../system/package-info.js';
import { allStandingIssues } from '../../verdicts/check-verdicts.js';
import { countsOf, remarksOnRun } from '../banner.js';
import { releaseChanges } from '../release-changes.js';
import { describeSource, type StoredRun } from '../stored-run.js';
import { capitalised, projectName } from '../wording.js';
import { changesSection } from './changes.js';
import { Gallery } from './gallery.js';
import { html, Markup, timeOf } from './markup.js';
import {
  checkItem,
  type Sources,
  scenarioSection,
  type Tone,
  verdictBehind,
  WORST_FIRST,
} from './scenario.js';
import { TodaysSteps } from './todays-steps.js';

const SECTIONS: [heading: string, results: ScenarioResult[]][] = [
  ['Failed', ['failed']],
  ['Incomplete', ['incomplete', 'not-run']],
  ['Passed', ['passed']],
  ['Skipped', ['skipped']],
];

function styleSheet(name: string): Markup {
  return new Markup(fs.readFileSync(path.join(PACKAGE_ROOT, 'assets', name), 'utf8'));
}

function remarksOn(run: StoredRun, steps: TodaysSteps): string[] {
  const { scenarios } = run.results;
  const failed = countResults(scenarios, 'failed');
  const others = steps.countOthers(scenarios);
  return [
    failed > 0 && `${failed} of ${plural(countResults(scenarios), 'scenario')} failed.`,
    ...remarksOnRun(run.results),
    ...describeSource(run),
    // A run of a few scenarios must not pass for a run of them all.
    others > 0 && `This run left out ${plural(others, 'scenario')} of the project.`,
    ...run.damage.map(describeDamage),
  ].filter((remark): remark is string => Boolean(remark));
}

function figures(results: RunResults, history: History): Markup {
  const { scenarios, checks, rows } = results;
  const judges = rows.map((row) => verdictBehind(row, history)?.by);
  const byAgent = judges.filter((by) => by === 'agent').length;
  const relayed = rows.filter((row) => verdictBehind(row, history)?.relayed).length;
  const tile = (count: number | string, label: string, tone: Tone | '' = '') =>
    html`<div class="tile ${count === 0 ? '' : tone}"><dt>${label}</dt><dd>${count}</dd></div>`;
  return html`<dl class="tiles">${[
    tile(`${countResults(scenarios, 'passed')} of ${countResults(scenarios)}`, 'Scenarios passed'),
    tile(checks.failed + checks.issues, 'Checks failed', 'bad'),
    tile(checks.unanswered + checks.smoke + checks.notReached, 'Not checked', 'open'),
    tile(checks.passed, 'Passed automatically'),
    tile(
      checks.judged + checks.issues + checks.skipped + checks.reused - byAgent - relayed,
      'Judged by a person',
    ),
    relayed > 0 && tile(relayed, 'Relayed by an agent'),
    byAgent > 0 && tile(byAgent, 'Judged by an agent'),
  ]}</dl>`;
}

/** I verdicts that stand today, though no row of this run is one. */
function otherIssues({ rows }: RunResults, sources: Sources): Markup | false {
  const shown = new Set(rows.map((row) => row.id));
  const items = allStandingIssues(sources.history)
    .filter((row) => row.topic === 'walkthrough' && !shown.has(row.id))
    .map((row) => checkItem(row, sources, row.scenarioFile));
  return (
    items.length > 0 &&
    html`<h2>Issues that still stand <span>${items.length}</span></h2><div class="scenario"><ul>${items}</ul></div>`
  );
}

/** The parts of one file that needs no network, no script and no other file. */
export function* htmlReport(
  settings: Settings,
  run: StoredRun,
  history: History,
): Generator<string> {
  const { root } = settings.paths;
  const { results } = run;
  const { start, outcome } = results;
  const store = new EvidenceStore(settings.paths);
  const gallery = new Gallery(store);
  const sources = {
    history,
    gallery,
    steps: new TodaysSteps(root),
    redact: redactor(settings.secrets),
  };
  const project = projectName(root);
  const word = capitalised(outcome.replaceAll('-', ' '));
  const tone: Tone =
    outcome === 'passed' && results.checks.smoke === 0
      ? 'good'
      : outcome === 'failed'
        ? 'bad'
        : 'open';
  const remarks = sources.redact(remarksOn(run, sources.steps).join(' '));
  const renderers = new Set(
    results.rows.flatMap(({ evidence }) =>
      evidence?.renderer ? `${evidence.renderer.browser} on ${evidence.renderer.os}` : [],
    ),
  );
  const sorted = WORST_FIRST.flatMap((result) =>
    results.scenarios.filter((scenario) => scenario.result === result),
  );
  const [failed, ...rest] = SECTIONS.map(([heading, results]) => {
    const members = sorted.filter(({ result }) => results.includes(result));
    return (
      members.length > 0 &&
      html`<h2>${heading} <span>${members.length}</span></h2>${members.map((scenario) => scenarioSection(scenario, sources))}`
    );
  });
  const code = results.rows.find((row) => row.code)?.code;
  const changes = code ? releaseChanges(root, history, code) : [];
  const counts = countsOf(results);

  yield html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${word} · ${project} · Verification report</title><link rel="icon" href="data:,">
<style>${styleSheet('theme.css')}${styleSheet('report.css')}</style></head>
<body><header><p class="eyebrow">Verification report</p><h1>${project}</h1>
<p class="facts">${timeOf(start.runStartedAt)}${start.gitSha !== 'unknown' && html` · commit <code>${start.gitSha.slice(0, 8)}</code>`}${[...renderers].map((name) => ` · ${name}`)}</p></header>
<main><div class="outcome ${tone}"><p class="word">${word}</p>${remarks && html`<p>${remarks}</p>`}</div>
${figures(results, history)}
${changesSection(changes, { gallery, store })}${failed}${otherIssues(results, sources)}${rest}</main>
<footer><p>Scenarios ${counts.scenarios}. Checks ${counts.checks}.</p><p>${start.runId} · cabinet-verify ${packageVersion()}</p></footer>
<style>`.source;
  yield* gallery.styleRules();
  yield '</style></body></html>\n';
}
