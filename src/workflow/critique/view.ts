import type { Tally } from '../../run/outcome.js';
import type { Terminal } from '../../system/terminal.js';
import type { PhaseResult } from './ask-phase.js';
import { titleOf } from './phases.js';

export function hasFailed({ status }: PhaseResult): boolean {
  return status === 'failed' || status === 'halted';
}

export function tallyOf(results: readonly PhaseResult[]): Tally {
  const failures = results.filter(hasFailed).length;
  const finished = results.filter(({ status }) => status === 'passed').length;
  return { failures, finished, unfinished: results.length - failures - finished };
}

/** The issues that are still to fix, a line each. */
export function openIssues({ issues }: PhaseResult): string[] {
  return issues.filter(({ fixed }) => !fixed).map(({ row }) => `${row.checkId}: ${row.notes}`);
}

export function showResult(terminal: Terminal, result: PhaseResult): void {
  const { c } = terminal;
  const { phase, status, detail } = result;
  const [mark, paint] =
    status === 'passed' ? ['✓', c.green] : hasFailed(result) ? ['✗', c.red] : ['○', c.yellow];
  terminal.line();
  terminal.text(`${titleOf(phase)}: ${status.replace('-', ' ').toUpperCase()}. ${detail}`, {
    lead: `${mark} `,
    paint,
  });
  if (status !== 'passed')
    for (const issue of openIssues(result)) terminal.text(issue, { lead: '    ' });
}
