import { plural } from '../../core/text.js';
import { headline, showHeadline } from '../../report/headline.js';
import type { Ending } from '../../run/execute-run.js';
import type { Terminal } from '../../system/terminal.js';
import { isCritiqueRow } from '../critique/skips.js';
import type { CheckResult } from './check.js';

const HOW_TO_ANSWER = `Run this command again with \`--answers -\`, and give it JSON on stdin: {"<id>": "P what you checked", ...}
P is fine, I is an issue, S does not apply, N is fine with an observation. Each needs a note of its own, and a pass of a HIGH or CRITICAL item must name a changed file.`;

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
  // Beside a failure the critique's questions are only counted, since the fix would void their answers.
  const toAnswer = (failed.length > 0 ? [] : unanswered).flatMap((result) => result.toAnswer ?? []);
  const open = unanswered.flatMap((result) =>
    toAnswer.length > 0 && result.toAnswer ? [] : (result.waitsOn ?? []),
  ).length;
  const warned = results.filter(
    ({ status, required, warnings }) => status === 'warn' || (status === 'unanswered' && !required) || warnings?.length,
  );
  const byAgent = new Set([
    ...results.filter((result) => result.byAgent).map(({ name }) => name),
    ...(run?.rows ?? []).filter((row) => row.by === 'agent').map((row) => row.checkId),
  ]).size;
  const relayed = results.filter((result) => result.relayed).length;
  const sentences = [
    stop?.message,
    failed.length > 0 && `Failed: ${namesOf(failed)}.`,
    unanswered.length > 0 && `Not answered: ${namesOf(unanswered)}.`,
    outcome === 'incomplete' && !stop && unanswered.length === 0 && 'Nothing was checked.',
    warned.length > 0 && `Warnings from: ${namesOf(warned)}.`,
    byAgent > 0 && `An agent judged ${plural(byAgent, 'check')}.`,
    relayed > 0 && `An agent relayed ${plural(relayed, 'verdict')} in a person's name.`,
    run?.rows.some((row) => isCritiqueRow(row, 'skip')) && 'The self-critique was skipped.',
    ...remarks,
  ];
  terminal.line();
  showHeadline(terminal, outcome, headline(outcome, sentences));
  if (toAnswer.length > 0) {
    terminal.line();
    terminal.text('The self-critique is yours. Read your change against each item:', { paint: terminal.c.bold });
    for (const line of toAnswer) terminal.text(line, { lead: '  ' });
    terminal.text(HOW_TO_ANSWER);
  }
  if (open > 0) {
    terminal.text(
      `${plural(open, 'question is', 'questions are')} open. \`cabinet-verify pending\` lists what to answer with \`cabinet-verify answer\` or \`cabinet-verify review\`. Then run this again.`,
    );
  }
}
