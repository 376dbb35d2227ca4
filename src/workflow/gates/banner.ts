import path from 'node:path';
import { deferredQuestion, type Row } from '../../core/entries.js';
import { factLines } from '../../core/fact.js';
import { findingLines } from '../../core/finding.js';
import type { Question } from '../../core/question.js';
import { oneLine, plural } from '../../core/text.js';
import { headline, showHeadline } from '../../report/headline.js';
import type { Ending } from '../../run/execute-run.js';
import type { Terminal } from '../../system/terminal.js';
import { isCritiqueRow } from '../critique/skips.js';
import type { CheckResult } from './check.js';

const HOW_TO_ANSWER = `Run this command again with \`--answers -\`, and give it JSON on stdin: {"<id>": "P what you checked", ...}
P is fine, I is an issue, S does not apply, N is fine with an observation. Each needs a note of its own, and a pass of a HIGH or CRITICAL item must name a changed file.`;

const MOST_QUESTIONS_SHOWN = 6;
const MOST_DETAILS_SHOWN = 6;

function namesOf(results: readonly CheckResult[]): string {
  return [...new Set(results.map(({ name }) => name))].join(', ');
}

/** Enough to put each question to the person, so that a small task needs no `pending`. */
function showOpenQuestions(terminal: Terminal, questions: Question[], projectDir: string): void {
  terminal.line();
  terminal.text(
    `${plural(questions.length, 'question is', 'questions are')} open, for the person:`,
    {
      paint: terminal.c.bold,
    },
  );
  const isFew = questions.length <= MOST_QUESTIONS_SHOWN;
  for (const question of isFew ? questions : []) {
    const { id, description, views, files, facts, findings } = question;
    const details = [
      ...facts.flatMap(factLines),
      ...findings.flatMap((found) => (found.kind === 'text-change' ? [] : findingLines(found))),
    ];
    terminal.text(`${id} ${oneLine(description)}`, { lead: '  ' });
    const lines = [
      ...(question.rules?.firstHand
        ? ['The person must answer this one: a relayed pass is refused.']
        : []),
      ...views.map((view) => `${view.label}: ${path.resolve(projectDir, view.path)}`),
      ...files.map((file) => `${file.name}: ${path.resolve(projectDir, file.path)}`),
      ...details.slice(0, MOST_DETAILS_SHOWN),
    ];
    if (details.length > MOST_DETAILS_SHOWN)
      lines.push('(`cabinet-verify pending --for person` has more.)');
    for (const line of lines)
      terminal.text(oneLine(line), { lead: '      ', paint: terminal.c.dim });
  }
  const list = isFew ? '' : '`cabinet-verify pending --for person` lists them. ';
  terminal.text(
    `${list}They answer in \`cabinet-verify review\`, or with \`cabinet-verify answer <id> <P|I|S|N> [notes]\`. Then run this again.`,
  );
}

/**
 * The outcome in a word, and what a reader must know beside it. `remarks` are the command's own.
 */
export function showOutcome(
  terminal: Terminal,
  { outcome, stop, results: run }: Ending,
  results: readonly CheckResult[],
  remarks: (string | false | undefined)[],
  { openRows = [], projectDir = '' }: { openRows?: readonly Row[]; projectDir?: string } = {},
): void {
  const failed = results.filter(({ status }) => status === 'fail');
  const unanswered = results.filter(({ status, required }) => required && status === 'unanswered');
  // Beside a failure the critique's questions are only counted, since the fix would void their
  // answers.
  const toAnswer = (failed.length > 0 ? [] : unanswered).flatMap((result) => result.toAnswer ?? []);
  const awaited = new Set(
    unanswered.flatMap((result) =>
      toAnswer.length > 0 && result.toAnswer ? [] : (result.waitsOn ?? []),
    ),
  );
  const open = openRows
    .filter(({ id }) => awaited.has(id))
    .flatMap((row) => deferredQuestion(row) ?? []);
  const warned = results.filter(
    ({ status, required, warnings }) =>
      status === 'warn' || (status === 'unanswered' && !required) || warnings?.length,
  );
  const inWalkthroughs = results.flatMap(({ verdicts = [] }) => verdicts);
  const byAgent = new Set([
    ...results.filter((result) => result.byAgent && !result.verdicts).map(({ name }) => name),
    ...inWalkthroughs.flatMap((verdict) => (verdict.byAgent ? verdict.checkId : [])),
    ...(run?.rows ?? []).filter((row) => row.by === 'agent').map((row) => row.checkId),
  ]).size;
  const relayed =
    results.filter((result) => result.relayed && !result.verdicts).length +
    new Set(inWalkthroughs.flatMap((verdict) => (verdict.byAgent ? [] : verdict.id))).size;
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
    terminal.text('The self-critique is yours. Read your change against each item:', {
      paint: terminal.c.bold,
    });
    for (const line of toAnswer) terminal.text(line, { lead: '  ' });
    terminal.text(HOW_TO_ANSWER);
  }
  if (open.length > 0) showOpenQuestions(terminal, open, projectDir);
}
