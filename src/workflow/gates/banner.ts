import { plural } from '../../core/text.js';
import { headline, showHeadline } from '../../report/headline.js';
import type { Ending } from '../../run/execute-run.js';
import type { Terminal } from '../../system/terminal.js';
import { isCritiqueRow } from '../critique/skips.js';
import type { CheckResult } from './check.js';

function namesOf(results: readonly CheckResult[]): string {
  return [...new Set(results.map(({ name }) => name))].join(', ');
}

/** The outcome in a word, and what a reader must know beside it. `remarks` are the command's own. */
export function showOutcome(
  terminal: Terminal,
  { outcome, stop, results: run }: Ending,
  results: readonly CheckResult[],
  remarks: (string | false | undefined)[],
): void {
  const failed = results.filter(({ status }) => status === 'fail');
  const unanswered = results.filter(({ status, required }) => required && status === 'unanswered');
  const open = unanswered.flatMap((result) => result.waitsOn ?? []).length;
  const warned = results.filter(
    ({ status, required, warnings }) => status === 'warn' || (status === 'unanswered' && !required) || warnings?.length,
  );
  const byAgent = new Set([
    ...results.filter((result) => result.byAgent).map(({ name }) => name),
    ...(run?.rows ?? []).filter((row) => row.by === 'agent').map((row) => row.checkId),
  ]).size;
  const sentences = [
    stop?.message,
    failed.length > 0 && `Failed: ${namesOf(failed)}.`,
    unanswered.length > 0 && `Not answered: ${namesOf(unanswered)}.`,
    outcome === 'incomplete' && !stop && unanswered.length === 0 && 'Nothing was checked.',
    warned.length > 0 && `Warnings from: ${namesOf(warned)}.`,
    byAgent > 0 && `An agent judged ${plural(byAgent, 'check')}.`,
    run?.rows.some((row) => isCritiqueRow(row, 'skip')) && 'The self-critique was skipped.',
    ...remarks,
  ];
  terminal.line();
  showHeadline(terminal, outcome, headline(outcome, sentences));
  if (open > 0) {
    terminal.text(
      `${plural(open, 'question is', 'questions are')} open. \`cabinet-verify pending\` lists what to answer with \`cabinet-verify answer\` or \`cabinet-verify review\`. Then run this again.`,
    );
  }
}
