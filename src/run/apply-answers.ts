import { type Entry, isRow, type Row, type ScenarioEnd, verdictOf } from '../core/entries.js';
import type { History } from '../ledger/history/history.js';
import { verdictsBeside } from '../verdicts/other-judges.js';
import { askingRowId } from '../verdicts/unseen-verdicts.js';
import { resultOf } from './summarize.js';

/**
 * Two people can answer one question in two copies of a folder. An I that neither has replaced then
 * decides.
 */
function answerFor(row: Row, history: History): Row {
  const answers = history.verdicts.answersTo(row.id);
  // A reuse is worth what its pass is worth, and that may have been corrected since.
  const reused = history.verdicts.on(row)?.verdicts.get(row.reuses ?? '');
  const corrections = history.verdicts.answersTo(reused ? askingRowId(reused) : '');
  const answer =
    answers.find((one) => history.verdicts.isStandingIssue(one)) ??
    answers.at(-1) ??
    corrections.find((one) => one.verdict === 'human:I' && one.order > row.order);
  // The answer may be its copy in signoffs/, which leaves out how the screen had changed, or be
  // filed under newer names.
  const { changes, comparison, scenario, scenarioFile, scenarioTitle, line } = row;
  const deciding = answer ?? reused;
  const others = deciding ? verdictsBeside(history, deciding).map(verdictOf) : [];
  const beside = others.length > 0 ? others : undefined;
  if (!answer) return beside ? { ...row, beside } : row;
  return { ...answer, changes, comparison, scenario, scenarioFile, scenarioTitle, line, beside };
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
