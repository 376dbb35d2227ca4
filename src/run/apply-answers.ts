import { type Entry, isRow, type Row, type ScenarioEnd } from '../core/entries.js';
import type { History } from '../ledger/history/history.js';
import { resultOf } from './summarize.js';

/**
 * Two people can answer one question in two copies of a folder. An I that neither has replaced then
 * decides.
 */
function answerFor(row: Row, history: History): Row {
  const isStandingIssue = (answer: Row) =>
    answer.verdict === 'human:I' && !history.verdicts.isReplaced(answer.id);
  const answers = history.verdicts.answersTo(row.id);
  // A reuse is worth what its pass is worth, and that may have been corrected since.
  const corrections = history.verdicts.answersTo(
    history.verdicts.correctionOf(row.reuses)?.answers ?? '',
  );
  const answer =
    answers.find(isStandingIssue) ??
    answers.at(-1) ??
    corrections.find(({ verdict }) => verdict === 'human:I');
  // The answer may be its copy in signoffs/, which leaves out how the screen had changed, or be
  // filed under newer names.
  const { changes, comparison, scenario, scenarioFile, scenarioTitle, line } = row;
  return answer
    ? { ...answer, changes, comparison, scenario, scenarioFile, scenarioTitle, line }
    : row;
}

/**
 * A run's lines as they would be, had its deferred questions and corrected answers been settled on
 * the spot.
 */
export function withAnswersApplied(entries: readonly Entry[], history: History): Entry[] {
  const [start] = entries;
  const smokePasses = (start?.kind === 'run-start' && start.smokePasses) || false;
  const attempts = new Map<string, Row[]>();
  return entries.map((entry): Entry => {
    if (entry.kind === 'scenario-start') attempts.set(entry.scenario, []);
    if (isRow(entry)) {
      const row = answerFor(entry, history);
      attempts.get(entry.scenario)?.push(row);
      return row;
    }
    if (entry.kind !== 'scenario-end') return entry;
    const rows = attempts.get(entry.scenario) ?? [];
    if (!rows.some((row) => row.answers)) return entry;
    const result: ScenarioEnd['result'] = resultOf(rows, { ranToEnd: entry.ranToEnd, smokePasses });
    return { ...entry, result };
  });
}
