import * as z from 'zod';
import { leadingChoice } from '../../core/answer-line.js';
import type { Origin } from '../../core/origin.js';
import { type Answer, type Choice, type Question, VERDICT_CHOICES } from '../../core/question.js';
import { oneLine } from '../../core/text.js';
import { brokenRule } from './answer-rules.js';

export type Refusal = { refused: string };

const optionalText = z.string().nullish();

/** What a responder sends: the response file, the `answer` command and the review page alike. */
const responseSchema = z.object({
  verdict: z.string(),
  notes: optionalText,
  id: optionalText,
  checkId: optionalText,
  by: z.enum(['person', 'agent']).nullish(),
  source: optionalText,
  reviewer: optionalText,
});

export type Response = z.infer<typeof responseSchema>;

/**
 * A `source` that does not plainly name a person, such as "claude", makes the verdict an agent's.
 */
function judgeIn({ by, source }: Response): Answer['by'] {
  return source && !/^(human|person|user)$/i.test(source.trim()) ? 'agent' : (by ?? 'person');
}

function listChoices(choices: readonly Choice[]): string {
  const names = choices.map(
    ({ key, value, label }) => `${key} (${value.length > 1 ? value : label})`,
  );
  return new Intl.ListFormat('en', { type: 'disjunction' }).format(names);
}

/** Reads an answer by its whole first word. Anything that is not clearly a choice is refused. */
export function readChoice(
  text: string,
  choices: readonly Choice[],
): { choice: Choice; notes: string } | Refusal {
  const read = leadingChoice(text, choices);
  if (read) return read;
  const shown = oneLine(text.trim()).slice(0, 60);
  return {
    refused: `${shown ? `"${shown}" is not an answer.` : 'The answer is empty.'} Start with ${listChoices(choices)}.`,
  };
}

/** Like `readChoice`, and says why when the text picks a verdict that this question bars. */
export function readChoiceFor(
  text: string,
  { choices, rules }: Question,
): ReturnType<typeof readChoice> {
  const asVerdict = readChoice(text, VERDICT_CHOICES);
  const refused = 'choice' in asVerdict && rules?.barred?.[asVerdict.choice.value];
  return refused ? { refused } : readChoice(text, choices);
}

/** Checks a response against the open question. Every way of answering goes through here. */
export function readResponse(
  value: unknown,
  question: Question,
  origin: Origin = {},
): Answer | Refusal {
  const parsed = responseSchema.safeParse(value);
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path[0] ?? 'verdict';
    const expected =
      field === 'by'
        ? '"person" or "agent"'
        : field === 'verdict'
          ? listChoices(question.choices)
          : 'text';
    return {
      refused: `"${String(field)}" must be ${expected}, as in {"id":"${question.id}","verdict":"${question.choices[0]?.value}","notes":"..."}.`,
    };
  }
  const response = parsed.data;
  const isOtherCheck =
    response.checkId && ![question.checkId, `${question.checkId}:`].includes(response.checkId);
  if ((response.id && response.id !== question.id) || isOtherCheck) {
    const named = isOtherCheck ? `check ${response.checkId}` : `question ${response.id}`;
    return {
      refused: `The answer is for ${named}, but the open question is ${question.id} (check ${question.checkId}).`,
    };
  }
  const read = readChoiceFor(response.verdict, question);
  if ('refused' in read) return read;
  const notes = [read.notes, response.notes?.trim()].filter(Boolean).join(' ') || null;
  if (read.choice.needsNote && !notes) return { refused: read.choice.needsNote };
  const by = judgeIn(response);
  const relayed = by === 'person' ? origin.relayed : undefined;
  const answer = { choice: read.choice.value, notes, by, route: origin.route, relayed };
  const refused = question.rules && brokenRule(question.rules, answer);
  return refused ? { refused } : { ...answer, reviewer: response.reviewer?.trim() || null };
}
