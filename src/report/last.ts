import { isFailure } from '../core/entries.js';
import { titleOf } from '../core/scenario.js';
import { countRows } from '../run/summarize.js';
import type { Terminal } from '../system/terminal.js';
import { showBanner } from './banner.js';
import { showRow } from './row-view.js';
import { describeSource, type StoredRun } from './stored-run.js';

export function runAsJson({ file, results }: StoredRun) {
  const { stop, checks, rows } = results;
  const scenarios = results.scenarios.map(({ key, rows: own, ...scenario }) => ({
    ...scenario,
    checks: own.map((row) => row.checkId),
  }));
  return {
    ...countRows(results, file),
    gitSha: results.start.gitSha,
    stop,
    checks,
    scenarios,
    rows,
  };
}

/** I verdicts and failures first, then everything else by scenario. */
export function showRun(terminal: Terminal, run: StoredRun): void {
  const { file, results } = run;
  const { c } = terminal;
  const { start } = results;
  terminal.text(`${start.runId} · commit ${start.gitSha.slice(0, 8)}`, { paint: c.bold });
  for (const remark of describeSource(run)) terminal.text(remark, { paint: c.dim });
  for (const isTrouble of [true, false]) {
    for (const scenario of results.scenarios) {
      const rows = scenario.rows.filter((row) => isFailure(row) === isTrouble);
      const notReached = isTrouble ? [] : scenario.notReached;
      if (rows.length + notReached.length === 0 && (isTrouble || scenario.rows.length > 0))
        continue;
      terminal.line();
      terminal.text(
        [titleOf(scenario), scenario.file, scenario.result.replace('-', ' ')]
          .filter(Boolean)
          .join(' · '),
        {
          paint: isTrouble ? (line) => c.bold(c.red(line)) : c.bold,
        },
      );
      for (const row of rows) showRow(terminal, row);
      if (notReached.length > 0)
        terminal.text(`not reached: ${notReached.join(', ')}`, { lead: '  - ', paint: c.dim });
    }
  }
  showBanner(terminal, results, file, { listFailures: false });
}
