import * as z from 'zod';
import { changeSchema, describePin, type Pin, pinSchema, withChangePaths } from './change.js';
import { factSchema } from './fact.js';
import { findingSchema } from './finding.js';
import type { Origin } from './origin.js';
import { reasonSchema } from './reason.js';
import { viewSchema, withViewPaths } from './view.js';

const choiceSchema = z.object({
  /** What is recorded, and what the pending file lists. */
  value: z.string(),
  /** The key that picks it, in upper case. */
  key: z.string(),
  /** Other whole words that pick it, in lower case. */
  words: z.array(z.string()),
  label: z.string(),
  meaning: z.string(),
  /** Makes a note compulsory: what to say when it is missing. */
  needsNote: z.string().optional(),
  /**
   * At the terminal only: what to ask when the choice is typed bare. An empty reply cancels the
   * choice if `required`.
   */
  followUp: z.object({ prompt: z.string(), required: z.boolean() }).optional(),
});

/** What an answer must satisfy. They are data, so that they hold wherever the question goes. */
const rulesSchema = z.object({
  /** Verdicts that are not on offer, each with the reason. */
  barred: z.record(z.string(), z.string()).optional(),
  /** The note of a P or N must name one of these. */
  passNamesFile: z.array(z.string()).optional(),
  /** The note must differ from each of these. */
  notesInUse: z.array(z.object({ checkId: z.string(), notes: z.string() })).optional(),
  personOnly: z.boolean().optional(),
  /** Any verdict but I must come from the person directly, and not through an agent. */
  firstHand: z.boolean().optional(),
  /**
   * The question takes the place of one that did not show an I. An answer must name it, to prove
   * which it is for.
   */
  needsId: z.boolean().optional(),
});

const fileSchema = z.object({ name: z.string(), path: z.string() });

const common = {
  /** Unique across runs. */
  id: z.string(),
  checkId: z.string(),
  description: z.string(),
  choices: z.array(choiceSchema),
  rules: rulesSchema.optional(),
  pathHash: z.string(),
  acItemId: z.string().nullable(),
  reason: reasonSchema,
  /** The reason in words. */
  why: z.string().optional(),
  views: z.array(viewSchema).default([]),
  findings: z.array(findingSchema).default([]),
  /** What sets the screen apart from the one that was judged. */
  changes: z.array(changeSchema).optional(),
  /** Its changes are all that sets it apart from a screen that was passed. */
  mayJoinGroup: z.boolean().optional(),
  facts: z.array(factSchema).default([]),
  /** Files to open, such as downloads and diffs. */
  files: z.array(fileSchema).default([]),
  /** The standing I verdicts that a pass would replace, then the last verdict. */
  earlier: z.array(
    z.object({
      verdict: z.string(),
      by: z.string(),
      reviewer: z.string().nullable(),
      relayed: z.literal(true).optional(),
      at: z.string(),
      notes: z.string().nullable(),
      pins: z.array(pinSchema).optional(),
    }),
  ),
  /** The scenario that asks, and the steps that led here. */
  scenario: z
    .object({
      name: z.string(),
      variant: z.string().optional(),
      file: z.string(),
      line: z.number().optional(),
      steps: z.array(z.string()),
    })
    .optional(),
};

export const questionSchema = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('check') }),
  z.object({ ...common, kind: z.literal('checklist') }),
  z.object({ ...common, kind: z.literal('pause') }),
  z.object({ ...common, kind: z.literal('gate'), taskId: z.string().optional() }),
  z.object({ ...common, kind: z.literal('task') }),
  z.object({
    ...common,
    kind: z.literal('critique'),
    taskId: z.string().optional(),
    phase: z.string().optional(),
  }),
]);

export type AnswerRules = z.infer<typeof rulesSchema>;
export type Choice = z.infer<typeof choiceSchema>;
export type Question = z.infer<typeof questionSchema>;
export type LinkedFile = z.infer<typeof fileSchema>;

/** A question's kind and that kind's own fields, with any of the common ones. */
export type QuestionDraft<Kinds = Question> = Kinds extends Question
  ? Pick<Kinds, 'kind'> & Partial<Kinds>
  : never;

export interface Answer extends Origin {
  /** The `value` of one of the question's choices. */
  choice: string;
  notes: string | null;
  by: 'person' | 'agent';
  reviewer: string | null;
  /** The id of the group that it was given for. */
  group?: string;
  pins?: Pin[];
  /** When its judge wrote the text of answers that it came in. */
  writtenAt?: string;
}

export interface NoAnswer {
  reason: 'smoke' | 'deferred' | 'timeout' | 'stopped';
  /** Goes into the ledger's notes. */
  why: string;
}

export type Reply = Answer | NoAnswer;

export function isAnswer(reply: Reply): reply is Answer {
  return 'choice' in reply;
}

export const VERDICT_CHOICES: Choice[] = [
  { value: 'P', key: 'P', words: ['pass'], label: 'pass', meaning: 'it is right' },
  {
    value: 'I',
    key: 'I',
    words: ['issue', 'issues', 'fail'],
    label: 'issues',
    meaning: 'something is wrong; fails the run',
  },
  { value: 'S', key: 'S', words: ['skip'], label: 'skip', meaning: 'does not apply this time' },
  {
    value: 'N',
    key: 'N',
    words: ['note'],
    label: 'note',
    meaning: 'passes, with an observation',
    followUp: {
      prompt: 'N passes the check; for "no", use I. Your observation (empty to go back)',
      required: true,
    },
  },
];

/**
 * A self-critique is the job of whoever made the change, until it halts. Every other question is
 * for a person.
 */
export function whoAnswers({ kind, rules }: Pick<Question, 'kind' | 'rules'>): 'person' | 'agent' {
  return kind === 'critique' && !rules?.personOnly ? 'agent' : 'person';
}

/** The same question with each of its file paths converted. */
export function withPaths(question: Question, convert: (path: string) => string): Question {
  return {
    ...question,
    views: question.views.map((view) => withViewPaths(view, convert)),
    changes: question.changes?.map((change) => withChangePaths(change, convert)),
    files: question.files.map((file) => ({ ...file, path: convert(file.path) })),
  };
}

/** Always says when an agent judged, or passed the verdict on. */
export function judgeOf({
  by,
  reviewer,
  relayed,
}: {
  by: string;
  reviewer: string | null;
  relayed?: true;
}): string {
  if (by === 'agent') return `an agent${reviewer ? ` (${reviewer})` : ''}`;
  return `${reviewer ?? 'a person'}${relayed ? ' (relayed by an agent)' : ''}`;
}

/** "I by Ana on 2026-05-04: logo is cut off". */
export function describeVerdict({
  verdict,
  at,
  notes,
  pins = [],
  ...judge
}: Question['earlier'][number]): string {
  const words = [notes, ...pins.map(describePin)].filter(Boolean).join('; ');
  return `${verdict} by ${judgeOf(judge)} on ${at.slice(0, 10)}${words && `: ${words}`}`;
}
