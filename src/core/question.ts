import { z } from 'zod';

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
  /** At the terminal only: what to ask when the choice is typed bare. An empty reply cancels the choice if `required`. */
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
});

export const questionSchema = z.object({
  /** Unique across runs. */
  id: z.string(),
  /** `check`, `checklist`, `pause`, `gate`, `task` or `critique`. */
  kind: z.string(),
  checkId: z.string(),
  description: z.string(),
  choices: z.array(choiceSchema),
  rules: rulesSchema.optional(),
  screenshotPath: z.string().nullable(),
  pathHash: z.string(),
  acItemId: z.string().nullable(),
  /** The scenario, or whatever else the question belongs to, and the steps that led here. */
  scenario: z
    .object({ name: z.string(), file: z.string(), line: z.number().optional(), steps: z.array(z.string()) })
    .optional(),
  why: z.string().optional(),
  /** Lines of context for the judge. */
  details: z.array(z.string()),
  /** Files to open: downloads, diffs, the rest of a tall page. */
  links: z.array(z.object({ name: z.string(), path: z.string() })),
  /** The standing I verdicts that a pass would replace, then the last verdict. */
  earlier: z.array(
    z.object({
      verdict: z.string(),
      by: z.string(),
      reviewer: z.string().nullable(),
      at: z.string(),
      notes: z.string().nullable(),
    }),
  ),
  /** How the screen differs from the one that was judged. */
  change: z
    .object({
      earlierScreenshotPath: z.string(),
      diffPath: z.string().nullable(),
      changedText: z.array(z.string()),
      /** On a very tall page, the part that the two pictures show, when it is not the first (0). */
      part: z.number().optional(),
    })
    .optional(),
});

export type AnswerRules = z.infer<typeof rulesSchema>;
export type Choice = z.infer<typeof choiceSchema>;
export type Question = z.infer<typeof questionSchema>;

export interface Answer {
  /** The `value` of one of the question's choices. */
  choice: string;
  notes: string | null;
  by: 'person' | 'agent';
  reviewer: string | null;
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
    followUp: { prompt: 'N passes the check; for "no", use I. Your observation (empty to go back)', required: true },
  },
];

/** The same question with each of its file paths converted. */
export function withPaths(question: Question, convert: (path: string) => string): Question {
  const { screenshotPath, links, change } = question;
  return {
    ...question,
    screenshotPath: screenshotPath && convert(screenshotPath),
    links: links.map((link) => ({ ...link, path: convert(link.path) })),
    change: change && {
      ...change,
      earlierScreenshotPath: convert(change.earlierScreenshotPath),
      diffPath: change.diffPath && convert(change.diffPath),
    },
  };
}

/** Always says when an agent judged. */
export function judgeOf({ by, reviewer }: { by: string; reviewer: string | null }): string {
  return by === 'agent' ? `an agent${reviewer ? ` (${reviewer})` : ''}` : (reviewer ?? 'a person');
}

/** "I by Ana on 2026-05-04: logo is cut off". */
export function describeVerdict({ verdict, at, notes, ...judge }: Question['earlier'][number]): string {
  return `${verdict} by ${judgeOf(judge)} on ${at.slice(0, 10)}${notes ? `: ${notes}` : ''}`;
}
