import type { Row } from '../core/entries.js';
import type { Origin } from '../core/origin.js';
import type { Answer, Choice } from '../core/question.js';
import { type Refusal, type Response, readResponse } from '../verdicts/questions/answer.js';
import { newQuestion } from '../verdicts/questions/port.js';

const RETIRE: Choice = {
  ...{
    value: 'retire',
    key: 'R',
    words: [],
    label: 'retire',
    meaning: 'close an I whose check is gone',
  },
  needsNote: 'Say in a note why this I no longer matters.',
};

/** The issues that `id` names among those whose check is gone, and the answer that closes them. */
export function readRetirement(
  id: string,
  orphans: readonly Row[],
  response: Response,
  origin?: Origin,
): Refusal | { issues: Row[]; answer: Answer; checkId: string } {
  const issues = orphans.filter((issue) =>
    [issue.id, issue.questionId, issue.checkId].includes(id),
  );
  const [first] = issues;
  if (!first)
    return {
      refused: `${id} is no I on a check that is gone; \`cabinet-verify report status\` lists those. On any other check, only a pass clears an I.`,
    };
  if (
    issues.some(
      (issue) => issue.scenarioFile !== first.scenarioFile || issue.scenario !== first.scenario,
    )
  )
    return {
      refused: `Several I verdicts have the check id ${id}. Use an id from \`cabinet-verify report status\`.`,
    };
  const { checkId, description } = first;
  const question = newQuestion({
    kind: 'check',
    checkId,
    description,
    choices: [RETIRE],
    rules: { personOnly: true },
  });
  const answer = readResponse(response, question, origin);
  return 'refused' in answer ? answer : { issues, answer, checkId };
}
