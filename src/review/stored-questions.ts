import type { Row } from '../core/entries.js';
import { viewsOf } from '../core/evidence.js';
import { OUTPUTS } from '../core/project-paths.js';
import { type Question, VERDICT_CHOICES } from '../core/question.js';
import { titleOf } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import type { Inbox } from '../run/inbox.js';
import { newQuestion } from '../verdicts/questions/port.js';

export interface StoredQuestion {
  question: Question;
  /** The row of the run that asked. */
  row: Row;
}

/**
 * A question that a run asked on the spot is not kept, but its answer's row tells enough to show it
 * again.
 */
function askedAgain(row: Row): Question {
  const { questionId, checkId, description, reason, why, evidence } = row;
  return newQuestion({
    ...{
      kind: evidence ? 'check' : 'checklist',
      id: questionId,
      checkId,
      description,
      reason,
      why,
    },
    choices: VERDICT_CHOICES,
    views: viewsOf(evidence, (hash) => `${OUTPUTS.screenshots}/${hash}.png`),
    scenario: {
      name: titleOf({ name: row.scenarioTitle, example: row.example }),
      file: row.scenarioFile,
      steps: [],
    },
  });
}

/**
 * By id: the open questions, and those of each scenario's latest run that were answered later or on
 * the page.
 */
export function storedQuestions(inbox: Inbox): Map<string, StoredQuestion> {
  const { history } = inbox;
  const open = new Set(history.openQuestions());
  const deferred = history
    .deferredQuestions()
    .filter((row) => open.has(row) || row.topic === 'walkthrough');
  const onPage = history.attempts.answers().filter((row) => row.route === 'page' && row.questionId);
  return new Map(
    [...deferred, ...onPage].sort(byOrder).map((row) => {
      const question = inbox.questionOf(row.open ? row : { ...row, open: askedAgain(row) });
      return [question.id, { question, row }];
    }),
  );
}

/** By question id. */
export function latestAnswers(history: History): Map<string, Row> {
  const standing = history.verdicts.uncorrected().sort(byOrder);
  return new Map(standing.map((row) => [row.questionId ?? '', row]));
}

/**
 * The order of the line that began the latest run. Answers have ledger files of their own, which
 * are no runs.
 */
export function latestRunAt({ runs }: History): number {
  return [...runs.values()].reduce(
    (at, { start }) => (start.command === 'answer' ? at : Math.max(at, start.order)),
    0,
  );
}
