import { groupBy } from '../core/collections.js';
import type { Row } from '../core/entries.js';
import { viewsOf } from '../core/evidence.js';
import { OUTPUTS } from '../core/project-paths.js';
import { type Question, VERDICT_CHOICES } from '../core/question.js';
import { titleOf } from '../core/scenario.js';
import type { History } from '../ledger/history/history.js';
import { byOrder } from '../ledger/order.js';
import type { Inbox } from '../run/inbox.js';
import { newQuestion } from '../verdicts/questions/port.js';
import { reusedPassesOfRelease } from '../verdicts/seen-changes.js';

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
  const { questionId, checkId, description, reason, why, evidence, example } = row;
  return newQuestion({
    ...{
      kind: row.topic === 'gate' ? 'gate' : evidence ? 'check' : 'checklist',
      id: questionId,
      checkId,
      description,
      reason,
      why,
    },
    choices: VERDICT_CHOICES,
    views: viewsOf(evidence, (hash) => `${OUTPUTS.screenshots}/${hash}.png`),
    scenario: {
      name: titleOf({ name: row.scenarioTitle, example }),
      variant: example?.variant,
      file: row.scenarioFile,
      steps: [],
    },
  });
}

/** The answers that decide something today, and that the page therefore lets its judge correct. */
function answersInForce(history: History): Row[] {
  const gates = history.rowsOf('gate');
  const code = gates.at(-1)?.code;
  return [
    ...history.attempts.answers().filter((row) => row.route === 'page'),
    ...reusedPassesOfRelease(history),
    ...gates.filter((row) => row.by === 'person' && row.code === code),
  ].filter((row) => row.questionId);
}

/** By id: the open questions, and those whose answers can still be corrected. */
export function storedQuestions(inbox: Inbox): Map<string, StoredQuestion> {
  const { history } = inbox;
  const open = new Set(history.openQuestions());
  // Once its scenario has run again, an answer counts only if that run has reused it.
  const isOfLatestAttempt = (row: Row) =>
    row.topic === 'walkthrough' && !history.attempts.otherThanThatOf(row);
  const deferred = history
    .deferredQuestions()
    .filter((row) => open.has(row) || isOfLatestAttempt(row));
  const answered = answersInForce(history).map((row) => history.deferred.get(row.answers) ?? row);
  return new Map(
    [...deferred, ...answered].sort(byOrder).map((row) => {
      const question = inbox.questionOf(row.open ? row : { ...row, open: askedAgain(row) });
      return [question.id, { question, row }];
    }),
  );
}

/** By question id: the answers that nobody has corrected, oldest first. */
export function answersByQuestion(history: History): Map<string, Row[]> {
  return groupBy(history.verdicts.uncorrected().sort(byOrder), (row) => row.questionId ?? '');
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
