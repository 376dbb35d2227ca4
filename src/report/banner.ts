import { countResults, type RunDigest } from '../coordinator/digest.js';
import { isFailure } from '../core/entries.js';
import { titleOf } from '../core/scenario.js';
import { plural } from '../core/text.js';
import { isCritiqueRow } from '../freshness/critique-rows.js';
import type { Terminal } from '../system/terminal.js';
import { headline, showHeadline } from './headline.js';

/** "7: 5 passed, 2 failed". The parts always add up to the total. */
function breakdown(parts: [count: number, name: string][]): string {
  const total = parts.reduce((sum, [count]) => sum + count, 0);
  const named = parts.filter(([count]) => count > 0).map(([count, name]) => `${count} ${name}`);
  return total > 0 ? `${total}: ${named.join(', ')}` : '0';
}

export function countsOf({ scenarios, checks }: RunDigest): { scenarios: string; checks: string } {
  return {
    scenarios: breakdown(
      (['passed', 'failed', 'incomplete', 'skipped', 'not-run'] as const).map((result) => [
        countResults(scenarios, result),
        result.replace('-', ' '),
      ]),
    ),
    checks: breakdown([
      [checks.passed, 'passed automatically'],
      [checks.judged, 'passed by a judge'],
      [checks.reused, 'reused'],
      [checks.failed, 'failed'],
      [checks.issues, 'with issues'],
      [checks.skipped, 'skipped'],
      [checks.smoke, 'not judged'],
      [checks.unanswered, 'unanswered'],
      [checks.notReached, 'not reached'],
    ]),
  };
}

/** The outcome in a word, and what a reader must know beside it. */
export function headlineOf({ outcome, checks, rows, scenarios, start, stop }: RunDigest): string {
  const open = rows.filter((row) => row.open).length;
  const skippedPhases = rows.filter((row) => isCritiqueRow(row, 'skip')).length;
  const unanswered = checks.unanswered - open - skippedPhases;
  const byAgent = rows.filter((row) => row.by === 'agent').length;
  const standing = new Set(rows.filter((row) => !isFailure(row)).flatMap((row) => row.leavesOpen ?? [])).size;
  const flaky = scenarios.filter((scenario) => scenario.result === 'passed' && scenario.attempts > 1).length;
  const isEmpty = outcome === 'incomplete' && !stop && countResults(scenarios, 'skipped') === scenarios.length;
  const remarks = [
    stop?.message,
    isEmpty && 'Nothing was checked.',
    start.shard && scenarios.length === 0 && 'This shard is empty: the others hold every scenario.',
    checks.smoke > 0 && `Smoke run: nobody judged ${plural(checks.smoke, 'check')}.`,
    open > 0 && `${plural(open, 'question is', 'questions are')} open: \`cabinet-verify review\` shows them.`,
    unanswered > 0 && `${plural(unanswered, 'question')} got no answer.`,
    skippedPhases > 0 && 'A self-critique was skipped.',
    byAgent > 0 && `An agent judged ${plural(byAgent, 'check')}.`,
    standing > 0 && `${plural(standing, 'earlier I still stands', 'earlier I verdicts still stand')}.`,
    flaky > 0 && `${plural(flaky, 'scenario')} passed only on a retry.`,
  ];
  return headline(outcome, remarks);
}

export function showBanner(
  terminal: Terminal,
  digest: RunDigest,
  ledgerFile: string,
  { listFailures = true } = {},
): void {
  const { c } = terminal;
  const failed = digest.scenarios.filter((scenario) => listFailures && scenario.result === 'failed');
  if (failed.length > 0) terminal.line();
  for (const scenario of failed) {
    const row = scenario.rows.find(isFailure);
    const place = [scenario.file, row?.line ?? scenario.line].filter(Boolean).join(':');
    const reason = row?.notes?.trim().split('\n')[0]?.slice(0, 160) ?? 'judged I';
    terminal.text(`${titleOf(scenario)} · ${place} · ${reason}`, {
      lead: '✗ ',
      paintLead: c.red,
    });
  }
  const counts = countsOf(digest);
  terminal.line();
  terminal.text(counts.scenarios, { lead: 'Scenarios  ', paintLead: c.dim });
  terminal.text(counts.checks, { lead: 'Checks     ', paintLead: c.dim });
  terminal.text(ledgerFile, { lead: 'Ledger     ', paintLead: c.dim });
  terminal.line();
  showHeadline(terminal, digest.outcome, headlineOf(digest));
}
