// The ways round the checks that no hook sees. Each leaves a row of its own in the ledger.
import { isHumanPass, type Row } from '../../core/entries.js';
import { judgeOf } from '../../core/question.js';
import type { History } from '../../ledger/history/history.js';
import { isCritiqueRow } from '../critique/skips.js';
import { CLOSING_ID, REDUCTIONS_ID } from '../gates/done-status.js';

function bypass(row: Row, rule: string, action: string, summary: string) {
  return { at: row.ts, rule, action, effect: 'bypassed', sessionId: '', summary };
}

/**
 * `--type` and `--base` have honest uses, but each lets `done` pass on less than it would have
 * checked.
 */
function passesOnOtherTerms(history: History) {
  const passes = history
    .rowsOf('gate')
    .filter((row) => row.checkId === CLOSING_ID && row.verdict === 'auto:pass');
  return passes.flatMap((row) => {
    const { taskId, type, task, laterBase } = row.data;
    const summaries = [
      task &&
        type &&
        type.toLowerCase() !== task.type.toLowerCase() &&
        `${taskId} is a ${task.type}, and passed the gates of a ${type}.`,
      laterBase &&
        `"${row.scenarioTitle}" was compared with ${laterBase.slice(0, 8)}, which leaves out earlier commits of the work.`,
    ];
    return summaries.flatMap((summary) =>
      summary ? bypass(row, CLOSING_ID, 'narrowed', summary) : [],
    );
  });
}

/**
 * Skipped critiques, tasks that were accepted against their checks, and checks that were weakened.
 */
export function bypassesIn(history: History) {
  const skips = history.rowsOf('critique').filter((row) => isCritiqueRow(row, 'skip'));
  const overrides = history.rowsOf('task').filter((row) => row.data.override);
  const reductions = history
    .rowsOf('gate')
    .filter((row) => row.checkId === REDUCTIONS_ID && isHumanPass(row));
  return [
    // One skip writes a row for each phase.
    ...[...new Map(skips.map((row) => [`${row.runId} ${row.scenarioFile}`, row])).values()].map(
      (row) =>
        bypass(row, 'critique', 'skipped', `The self-critique of ${row.data.taskId} was skipped.`),
    ),
    ...passesOnOtherTerms(history),
    ...overrides.map((row) =>
      bypass(
        row,
        'task',
        'overridden',
        `${row.checkId} was accepted although a check had not passed: ${row.notes}`,
      ),
    ),
    ...reductions.map((row) =>
      bypass(
        row,
        REDUCTIONS_ID,
        'passed',
        `Weakened checks in "${row.scenarioTitle}" were passed by ${judgeOf(row)}.`,
      ),
    ),
  ];
}
