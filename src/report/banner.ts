import { isFailure } from '../core/entries.js';
import { titleOf } from '../core/scenario.js';
import { oneLine, plural, shellWord } from '../core/text.js';
import {
  countResults,
  type RunResults,
  type ScenarioResults,
  settlesNothing,
} from '../run/summarize.js';
import { codedScenarioOf } from '../scenarios/coded.js';
import { playwrightLine } from '../scenarios/playwright-suite.js';
import type { Terminal } from '../system/terminal.js';
import { headline, showHeadline } from './headline.js';

/** "7: 5 passed, 2 failed". The parts always add up to the total. */
function breakdown(parts: [count: number, name: string][]): string {
  const total = parts.reduce((sum, [count]) => sum + count, 0);
  const named = parts.filter(([count]) => count > 0).map(([count, name]) => `${count} ${name}`);
  return total > 0 ? `${total}: ${named.join(', ')}` : '0';
}

export function countsOf({ scenarios, checks }: RunResults): { scenarios: string; checks: string } {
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

/**
 * What a reader must know beside the outcome. `howToReview` follows the count of open questions.
 */
export function remarksOnRun(
  { outcome, checks, rows, scenarios, start, stop }: RunResults,
  howToReview = '',
): string[] {
  const open = rows.filter((row) => row.open).length;
  const withdrawals = rows.flatMap((row) => row.policy?.withdraws ?? []);
  const unanswered = checks.unanswered - open - withdrawals.length;
  const byAgent = rows.filter((row) => row.by === 'agent').length;
  const skippedByAgent = rows.filter((row) => settlesNothing(row) && !row.leavesOpen).length;
  const unchecked = scenarios.filter(
    (scenario) => scenario.result === 'passed' && scenario.rows.length === 0,
  ).length;
  const adopted = rows.filter((row) => row.route === 'snapshot').length;
  const relayed = rows.filter((row) => row.relayed).length;
  const standing = new Set(
    rows.filter((row) => !isFailure(row)).flatMap((row) => row.leavesOpen ?? []),
  ).size;
  const flaky = scenarios.filter(
    (scenario) => scenario.result === 'passed' && scenario.attempts > 1,
  ).length;
  const isEmpty =
    outcome === 'incomplete' &&
    !stop &&
    countResults(scenarios, 'skipped') === countResults(scenarios);
  const outside = scenarios
    .filter(({ isOutside }) => isOutside)
    .flatMap((part) => part.rows.filter(isFailure)).length;
  return [
    stop?.message,
    outside > 0 && `${plural(outside, 'failure')} came from outside the scenarios.`,
    isEmpty && 'Nothing was checked.',
    start.shard && scenarios.length === 0 && 'This shard is empty: the others hold every scenario.',
    checks.smoke > 0 && `Smoke run: nobody judged ${plural(checks.smoke, 'check')}.`,
    open > 0 && `${plural(open, 'question is', 'questions are')} open${howToReview}.`,
    unanswered > 0 && `${plural(unanswered, 'question')} got no answer.`,
    ...new Set(withdrawals),
    adopted > 0 &&
      `${plural(adopted, 'screen')} matched a committed snapshot, and needed no question.`,
    byAgent > 0 && `An agent judged ${plural(byAgent, 'check')}.`,
    skippedByAgent > 0 && `Only a person can skip a check, and an agent skipped ${skippedByAgent}.`,
    unchecked > 0 &&
      `${plural(unchecked, 'scenario has', 'scenarios have')} no check: only the steps ran.`,
    relayed > 0 && `An agent relayed ${plural(relayed, 'verdict')} in a person's name.`,
    standing > 0 &&
      `${plural(standing, 'earlier I still stands', 'earlier I verdicts still stand')}.`,
    flaky > 0 && `${plural(flaky, 'scenario')} passed only on a retry.`,
  ].filter((remark) => typeof remark === 'string');
}

/** The outcome in a word, and the remarks on it. */
export function headlineOf(results: RunResults): string {
  return headline(results.outcome, remarksOnRun(results, ': `cabinet-verify review` shows them'));
}

function rerunCommand({ file, line, variant, rows: [row] }: ScenarioResults): string {
  if (row && codedScenarioOf(row))
    return playwrightLine([
      `${file}:${line}`,
      ...(variant ? [`--project=${variant}`] : []),
      '--trace=on',
    ]);
  const words = ['run', `${file}:${line}`, ...(variant ? ['--variant', variant] : []), '--trace'];
  return `npx --no-install cabinet-verify ${words.map(shellWord).join(' ')}`;
}

export function showBanner(
  terminal: Terminal,
  results: RunResults,
  ledgerFile: string,
  { listFailures = true } = {},
): void {
  const { c } = terminal;
  const failed = results.scenarios.filter(
    (scenario) => listFailures && scenario.result === 'failed',
  );
  if (failed.length > 0) terminal.line();
  for (const scenario of failed) {
    const row = scenario.rows.find(isFailure);
    const place = [scenario.file, row?.line ?? scenario.line].filter(Boolean).join(':');
    const reason = row?.notes?.trim().split('\n')[0]?.slice(0, 160) ?? 'judged I';
    terminal.text([titleOf(scenario), place, reason].filter(Boolean).join(' · '), {
      lead: '✗ ',
      paintLead: c.red,
    });
    // On one line, however long, so that it can be copied.
    if (results.start.command === 'run' && row?.by === 'auto' && scenario.line)
      terminal.line(c.dim(`  Rerun with a trace: ${oneLine(rerunCommand(scenario))}`));
  }
  const counts = countsOf(results);
  terminal.line();
  terminal.text(counts.scenarios, { lead: 'Scenarios  ', paintLead: c.dim });
  terminal.text(counts.checks, { lead: 'Checks     ', paintLead: c.dim });
  terminal.text(ledgerFile, { lead: 'Ledger     ', paintLead: c.dim });
  terminal.line();
  showHeadline(terminal, results.outcome, headlineOf(results));
}
