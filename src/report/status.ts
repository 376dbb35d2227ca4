import { displayOf, type Settings } from '../config/settings.js';
import { releasesFirstHand } from '../config/workflow.js';
import { isRealVerdict, type Row, verdictOf } from '../core/entries.js';
import { describeVerdict } from '../core/question.js';
import { redactor } from '../core/redact.js';
import { titleOf } from '../core/scenario.js';
import { plural } from '../core/text.js';
import { comparableCodeState } from '../ledger/format-1-code.js';
import type { History } from '../ledger/history/history.js';
import { byFile, type Catalog } from '../scenarios/catalog.js';
import { plannedChecks } from '../scenarios/checklist.js';
import { readCodeState } from '../system/fingerprint.js';
import type { Terminal } from '../system/terminal.js';
import { allStandingIssues } from '../verdicts/check-verdicts.js';
import { currentScenarios } from '../verdicts/current-scenarios.js';
import { verdictsBeside } from '../verdicts/other-judges.js';
import {
  type CheckStatus,
  type Label,
  type ScenarioStatus,
  scenarioStatus,
} from '../verdicts/status.js';
import { type ReleaseChange, releaseChanges } from './release-changes.js';
import { clipLines, withoutSecrets } from './row-view.js';

const LABELS: Label[] = ['clean', 'has-issues', 'stale', 'unverdicted'];

export interface ProjectStatus {
  /** There are scenarios, all are clean, and no I stands elsewhere. */
  clean: boolean;
  scenarios: ScenarioStatus[];
  /** Standing I verdicts on checks that no walkthrough has any more. */
  orphanedIssues: Row[];
  /** What has changed since the last sign-off. */
  changes(): ReleaseChange[];
  /** What else every report of the project must say. */
  notices: string[];
}

export function projectStatus(
  settings: Settings,
  history: History,
  notices: string[],
  catalog?: Catalog,
): ProjectStatus {
  const { root } = settings.paths;
  const today = {
    history,
    code: comparableCodeState(history, root, readCodeState(root)),
    display: displayOf(settings),
    firstHand: releasesFirstHand(settings.config),
  };
  const scenarios = [...byFile(currentScenarios(root, history, catalog)).values()].flatMap(
    (siblings) =>
      siblings.map((scenario) =>
        scenarioStatus(scenario, plannedChecks(root, scenario), siblings, today),
      ),
  );
  const redact = redactor(settings.secrets);
  const fitToShow = (rows: Row[]) => rows.map((row) => withoutSecrets(row, redact));
  for (const check of scenarios.flatMap(({ checks }) => checks)) {
    const all = check.rows.flatMap((row) => [
      row,
      ...(isRealVerdict(row) ? verdictsBeside(history, row) : []),
    ]);
    check.rows = fitToShow([...new Map(all.map((row) => [row.id, row])).values()]);
  }
  const shown = new Set(
    scenarios.flatMap(({ checks }) => checks.flatMap(({ rows }) => rows.map((row) => row.id))),
  );
  const orphans = allStandingIssues(history).filter(
    (row) => row.topic === 'walkthrough' && !shown.has(row.id),
  );
  return {
    clean:
      scenarios.length > 0 &&
      orphans.length === 0 &&
      scenarios.every(({ status }) => status === 'clean'),
    scenarios,
    orphanedIssues: fitToShow(orphans),
    changes: () => releaseChanges(root, history, today.code.fingerprint),
    notices,
  };
}

export function retireCommand({ questionId, id }: Row): string {
  return `cabinet-verify answer ${questionId ?? `"${id}"`} retire "<why>"`;
}

export function countLabels({ scenarios }: ProjectStatus): Record<Label, number> {
  return Object.fromEntries(
    LABELS.map((label) => [label, scenarios.filter(({ status }) => status === label).length]),
  ) as Record<Label, number>;
}

function resultAsJson({
  verdict,
  by,
  reviewer,
  route,
  relayed,
  ts,
  notes,
  pins,
  runId,
  screenshotPath,
}: Row) {
  return { verdict, by, reviewer, route, relayed, at: ts, notes, pins, runId, screenshotPath };
}

export function statusAsJson(project: ProjectStatus) {
  return {
    clean: project.clean,
    counts: countLabels(project),
    scenarios: project.scenarios.map(
      ({ scenario: { file, line, name, example, tags }, status, detail, checks }) => ({
        ...{ file, line, name, example, tags, status, detail },
        checks: checks.map(({ rows, ...check }) => ({ ...check, results: rows.map(resultAsJson) })),
      }),
    ),
    orphanedIssues: project.orphanedIssues.map((row) => ({
      id: row.questionId ?? row.id,
      file: row.scenarioFile,
      checkId: row.checkId,
      ...resultAsJson(row),
    })),
  };
}

/** "passed · P by Ana on 2026-05-04". */
export function describeCheck({ detail, rows }: CheckStatus): string {
  const results = rows.map((row) =>
    isRealVerdict(row)
      ? describeVerdict(verdictOf(row))
      : clipLines(row.notes ?? '', 1).split('\n')[0],
  );
  return [detail, ...results].filter(Boolean).join(' · ');
}

/** A label stands only on its scenario's line, where scripts look for it. */
export function showStatus(terminal: Terminal, project: ProjectStatus): void {
  const { c } = terminal;
  const styles = {
    clean: { mark: '✓', color: c.green },
    'has-issues': { mark: '✗', color: c.red },
    stale: { mark: '~', color: c.yellow },
    unverdicted: { mark: '○', color: c.yellow },
  };
  let file = '';
  for (const { scenario, status, detail, checks } of project.scenarios) {
    if (scenario.file !== file) {
      if (file) terminal.line();
      file = scenario.file;
      terminal.text(file, { paint: c.dim });
    }
    terminal.text(`${titleOf(scenario)}${detail ? ` · ${detail}` : ''}`, {
      lead: `  ${status.padEnd(12)}`,
      paintLead: styles[status].color,
      paint: c.bold,
    });
    for (const check of checks) {
      const { mark, color } = styles[check.status];
      const paint = check.status === 'has-issues' ? String : c.dim;
      terminal.text(`${check.checkId} ${check.description} · ${describeCheck(check)}`, {
        lead: `    ${mark} `,
        paintLead: color,
        paint,
      });
    }
  }
  if (project.orphanedIssues.length > 0)
    terminal.text('\nI verdicts on checks that no walkthrough has any more:', { paint: c.yellow });
  for (const row of project.orphanedIssues) {
    terminal.text(`${row.scenarioFile} ${row.checkId} · ${describeVerdict(verdictOf(row))}`, {
      lead: '    ! ',
    });
    terminal.text(`To close it: ${retireCommand(row)}`, { lead: '      ', paint: c.dim });
  }
  for (const notice of project.notices) terminal.warn(notice);
  const counts = Object.entries(countLabels(project)).filter(([, count]) => count > 0);
  const summary = counts.map(([label, count]) => `${count} ${label}`).join(', ');
  terminal.text(
    summary
      ? `\n${plural(project.scenarios.length, 'scenario')}: ${summary}`
      : 'There are no scenarios in this project folder.',
    { paint: c.bold },
  );
}
