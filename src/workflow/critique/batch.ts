import * as z from 'zod';
import { type Row, verdictOf } from '../../core/entries.js';
import { throwProblems, UserError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { originIn } from '../../core/origin.js';
import type { Answer, Question } from '../../core/question.js';
import { listSome } from '../../core/text.js';
import { recordAnswer } from '../../verdicts/judge.js';
import { readResponse } from '../../verdicts/questions/answer.js';
import { newQuestion, pendingForm } from '../../verdicts/questions/port.js';
import type { ChangeUnderReview } from './change-under-review.js';
import type { Critique } from './critique.js';
import { observationsFor } from './observations.js';
import type { Item, Phase } from './phases.js';
import { itemRequest } from './questions.js';
import type { CritiqueRow } from './skips.js';
import type { PhaseStatus } from './status.js';

const optionalText = z.string().nullish();
/** Checked when the answer is read, where a refusal can name its item and field. */
const checkedLater = z.unknown().optional();
const judgeFields = { by: checkedLater, reviewer: checkedLater };
const answerFields = { verdict: checkedLater, notes: checkedLater, ...judgeFields };
const answerList = z.array(z.object({ id: optionalText, checkId: optionalText, ...answerFields }));
const answerMap = z
  .record(
    z.string(),
    z.union([z.string().transform((verdict) => ({ verdict })), z.object(answerFields)]),
  )
  .transform((byId) =>
    Object.entries(byId).map(([id, answer]): z.infer<typeof answerList>[number] => ({
      id,
      ...answer,
    })),
  );
const answers = z.union([answerList, answerMap]);

export const answersFileSchema = z.union(
  [
    z.object({ code: optionalText, answers, ...judgeFields }),
    answers.transform((given) => ({ answers: given, code: null, by: null, reviewer: null })),
  ],
  { error: 'expected {"answers": [{"id": "SC-5.5.1", "verdict": "P", "notes": "..."}]}' },
);

export type AnswersFile = z.infer<typeof answersFileSchema>;

/**
 * The same for as long as the code is, so that an answer to an earlier printout names no question.
 */
function questionId({ subject, code }: Critique, item: Item): string {
  return `q-${shortHash([subject.taskId, item.id, code].join('\n'), 10)}`;
}

function standingIssues({ issues }: PhaseStatus, item: Item): Row[] {
  return issues.filter(({ row, fixed }) => row.checkId === item.id && !fixed).map(({ row }) => row);
}

function asked(
  critique: Critique,
  item: Item,
  standing: PhaseStatus,
  evidence: ChangeUnderReview,
  rows = critique.rows,
) {
  const { row, question: parts } = itemRequest(critique.subject, item, {
    standing,
    evidence,
    rows,
    code: critique.code,
  });
  const { checkId, description, pathHash } = row;
  const earlier = standingIssues(standing, item).map(verdictOf);
  const question: Question = newQuestion({
    choices: [],
    ...parts,
    id: questionId(critique, item),
    checkId,
    description,
    pathHash,
    earlier,
  });
  return { row, question };
}

/** The phase's open questions with their evidence, for `--json`. */
export function openQuestions(critique: Critique, phase: Phase, evidence: ChangeUnderReview) {
  const standing = critique.standing[phase];
  const questions = standing.open.map((item) => {
    const { id, ...fields } = item;
    const { expiresAt, ...question } = pendingForm(
      asked(critique, item, standing, evidence).question,
    );
    return { ...question, ...fields, findings: observationsFor(item, evidence.observations) };
  });
  return { changedFiles: evidence.files, diff: evidence.diff, questions };
}

function matchItems(critique: Critique, phase: Phase, file: AnswersFile, name: string) {
  const { checklist } = critique.subject;
  const items = checklist.items[phase];
  const ids = items.map(({ id }) => id);
  const known = `In ${checklist.file ?? 'the built-in checklist'} it has ${listSome(ids, 12)}. Check the id, --phase and --checklist.`;
  const stale =
    'The code has changed since the questions were printed. Print them again with --json.';
  if (file.code && file.code !== critique.code) throw new UserError(`${name}: ${stale}`);
  if (file.answers.length === 0) throw new UserError(`${name}: it holds no answers.`);
  const problems: string[] = [];
  const matched = new Map<Item, AnswersFile['answers'][number]>();
  for (const [index, given] of file.answers.entries()) {
    const names = [given.id, given.checkId].filter((id) => typeof id === 'string');
    const item = items.find(
      (item) =>
        names.length > 0 &&
        names.every((id) => id === item.id || id === questionId(critique, item)),
    );
    const [first] = names;
    if (item && !matched.has(item)) matched.set(item, given);
    else if (item) problems.push(`${name}: ${item.id} is answered twice.`);
    else if (!first) problems.push(`${name}: answer ${index + 1} has no "id".`);
    else {
      const hint = first.startsWith('q-') ? stale : known;
      problems.push(`${name}: ${phase} has no question ${names.join(', ')}. ${hint}`);
    }
  }
  throwProblems(problems);
  return matched;
}

/**
 * The part of a file that is for one phase. An answer that names no item goes to post-code, which
 * refuses it.
 */
export function answersFor(critique: Critique, phase: Phase, file: AnswersFile): AnswersFile {
  const ids = critique.subject.checklist.items['post-test'].flatMap((item) => [
    item.id,
    questionId(critique, item),
  ]);
  const isPostTest = ({ id, checkId }: AnswersFile['answers'][number]) =>
    ids.includes(id ?? checkId ?? '');
  return {
    ...file,
    answers: file.answers.filter((answer) => isPostTest(answer) === (phase === 'post-test')),
  };
}

/**
 * Records a file's answers under the rules that hold for any other. If one is refused, none is
 * recorded.
 */
export function submitAnswers(
  critique: Critique,
  phase: Phase,
  evidence: ChangeUnderReview,
  file: AnswersFile,
  name: string,
): void {
  const { run } = critique;
  const matched = matchItems(critique, phase, file, name);
  const isReplaced = (checkId: string) => [...matched.keys()].some(({ id }) => id === checkId);
  const before = critique.standing[phase];
  // The answers so far stand in as rows, so that each is checked against those before it.
  const standing = {
    ...before,
    answers: new Map([...before.answers].filter(([id]) => !isReplaced(id))),
  };
  const rows = critique.rows.filter((row) => !isReplaced(row.checkId));
  const accepted: { row: ReturnType<typeof asked>['row']; answer: Answer; item: Item }[] = [];
  const refusals: string[] = [];
  for (const [item, { verdict, notes, by, reviewer }] of matched) {
    const { row, question } = asked(critique, item, standing, evidence, rows);
    const answer = readResponse(
      { verdict, notes, by: by ?? file.by ?? 'agent', reviewer: reviewer ?? file.reviewer },
      question,
      originIn(run.host, 'command'),
    );
    if ('refused' in answer) {
      refusals.push(`${name}: ${item.id}: ${answer.refused}`);
      continue;
    }
    const standIn = {
      ...row,
      ...answer,
      verdict: `human:${answer.choice}`,
      code: critique.code,
    } as unknown as CritiqueRow;
    rows.push(standIn);
    standing.answers.set(item.id, standIn);
    accepted.push({ row, answer, item });
  }
  throwProblems(
    refusals.length > 0
      ? [...refusals, 'Nothing was recorded. Mend these answers, and submit the file again.']
      : [],
  );
  for (const { row, answer, item } of accepted) {
    const stepText = `human-verdict: ${row.description}`;
    recordAnswer(run.ledger, { ...row, stepText }, answer, standingIssues(before, item));
  }
}
