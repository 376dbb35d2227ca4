import fs from 'node:fs';
import { type Entry, isFailure, isRow } from '../core/entries.js';
import type { ProjectPaths } from '../core/project-paths.js';
import type { Question } from '../core/question.js';
import { mainView } from '../core/view.js';
import { writeAtomic, writeJson } from '../system/files.js';
import { classOf, countResults, countRows, type RunResults } from './summarize.js';

/** The progress file: one run's events, for whoever follows the run from outside. */
export class ProgressFile {
  constructor(private readonly file: string) {
    writeAtomic(file, '');
  }

  entry(entry: Entry): void {
    if (entry.kind === 'scenario-start')
      this.write('scenario-start', { name: entry.scenarioTitle, file: entry.scenarioFile });
    else if (entry.kind === 'scenario-end')
      this.write('scenario-end', { name: entry.scenarioTitle, status: entry.result });
    else if (isRow(entry)) {
      const check = {
        step: `${entry.checkId} ${entry.description}`,
        checkId: entry.checkId,
        verdict: entry.verdict,
        by: entry.by,
      };
      if (isFailure(entry))
        this.write('check-fail', { ...check, error: entry.notes ?? 'The verdict was I.' });
      else
        this.write(
          ['passed', 'judged', 'reused'].includes(classOf(entry)) ? 'check-pass' : 'check-skip',
          check,
        );
    }
  }

  question({ id, checkId, description, views }: Question): void {
    const screenshotPath = mainView(views)?.path ?? null;
    this.write('verdict-pending', { id, checkId, description, screenshotPath });
  }

  end(results: RunResults): void {
    const { passed, failed, total } = countRows(results, '');
    this.write('run-end', {
      passed,
      failed,
      total,
      outcome: results.outcome,
      exitCode: results.exitCode,
    });
  }

  private write(event: string, fields: object): void {
    fs.appendFileSync(
      this.file,
      `${JSON.stringify({ event, ts: new Date().toISOString(), ...fields })}\n`,
    );
  }
}

export function writeSummary(results: RunResults, ledgerPath: string): void {
  writeJson(ledgerPath.replace(/\.jsonl$/, '.summary.json'), {
    ...countRows(results, ledgerPath),
    rows: results.rows,
  });
}

export function writeLastRun(
  paths: ProjectPaths,
  { start, scenarios, outcome, exitCode }: RunResults,
): void {
  writeJson(paths.lastRun, {
    runId: start.runId,
    startedAt: start.runStartedAt,
    endedAt: new Date().toISOString(),
    outcome,
    exitCode,
    scenarios: {
      passed: countResults(scenarios, 'passed'),
      failed: countResults(scenarios, 'failed'),
      skipped: countResults(scenarios, 'skipped', 'incomplete', 'not-run'),
    },
  });
}
