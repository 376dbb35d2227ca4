import * as z from 'zod';
import { changeSchema, pinSchema } from './change.js';
import { evidenceSchema } from './evidence.js';
import { findingSchema } from './finding.js';
import { routeSchema } from './origin.js';
import { type Question, questionSchema } from './question.js';
import { reasonSchema } from './reason.js';
import { listingSchema } from './test-listing.js';
import { policySchema, type Topic, withTopics } from './topics.js';
import { viewSchema } from './view.js';

export const LEDGER_VERSION = 2;
export const SMOKE_NOTE = 'AUTO_SKIP=1 (smoke run)';
export const REUSE_NOTE_PREFIX = 'SKIP_FRESH_PASSES=1;';
export const TIMEOUT_NOTE_PREFIX = 'IPC timeout';

export const verdictSchema = z.enum([
  'auto:pass',
  'auto:fail',
  'human:P',
  'human:I',
  'human:S',
  'human:N',
]);
const example = z.record(z.string(), z.string()).nullable();

const stamp = {
  v: z.number(),
  runId: z.string(),
  ts: z.string(),
  /**
   * Milliseconds since 1970, but always above every order that the writer had read. A clock set
   * back cannot reorder it.
   */
  order: z.number(),
};

/** The fields of a 0.2 row. The oldest rows lack some. */
export const row02Schema = z.object({
  runId: z.string(),
  runStartedAt: z.string(),
  gitSha: z.string().default('unknown'),
  scenarioFile: z.string(),
  scenarioTitle: z.string().default(''),
  stepText: z.string().default(''),
  checkId: z.string(),
  pathHash: z.string().default(''),
  acItemId: z.string().nullable().default(null),
  verdict: verdictSchema,
  source: z.enum(['auto', 'human']),
  screenshotPath: z.string().nullable().default(null),
  notes: z.string().nullable().default(null),
  durationMs: z.number().default(0),
  role: z.string().default('unknown'),
  costUsd: z.number().nullable().default(null),
});

const rowFields = {
  ...row02Schema.shape,
  ...stamp,
  id: z.string(),
  by: z.enum(['auto', 'person', 'agent', 'reuse', 'smoke', 'unanswered']),
  reviewer: z.string().nullable(),
  /** How a real verdict reached us. */
  route: routeSchema,
  /** A person's verdict that an agent's process passed on. */
  relayed: z.literal(true).optional(),
  /** For a verdict from a text of answers: when its judge wrote that, by their own clock. */
  writtenAt: z.string().optional(),
  /** The question, or what was checked. */
  description: z.string(),
  /** The scenario's key. Empty outside a scenario. */
  scenario: z.string(),
  line: z.number().nullable(),
  example,
  exampleKey: z.string(),
  attempt: z.number(),
  /** Hash of the Background steps, role, browser and viewport. */
  context: z.string(),
  /** The code fingerprint. */
  code: z.string(),
  evidence: evidenceSchema.nullable(),
  /** On a failure: the last errors and failed requests of the scenario's pages. */
  pageProblems: z.array(z.string()).optional(),
  /** Why it was asked: as a code, and in words. */
  reason: reasonSchema,
  why: z.string().optional(),
  /** The I rows that this pass replaces. Its judge was shown them. */
  replaces: z.array(z.string()).optional(),
  /** The I rows that were shown and still stand. */
  leavesOpen: z.array(z.string()).optional(),
  /** The verdict whose screen this one is, when the question was asked all the same. */
  sameAs: z.string().optional(),
  /**
   * The signed-off passes whose screen this one was compared with, and is not. An I here says
   * nothing against them.
   */
  differsFrom: z.array(z.string()).optional(),
  /**
   * Hashes of the actions just before the question. They find it again among others with the same
   * words.
   */
  anchor: z.string().optional(),
  /** This row closes the I in `replaces`, whose check no walkthrough has any more. */
  retires: z.literal(true).optional(),
  /** The row whose verdict this one reuses. */
  reuses: z.string().optional(),
  reusedVerdict: verdictSchema.optional(),
  /** The renderer that the reused verdict was given on, if its copy had to be redrawn here. */
  carriedFrom: z.string().optional(),
  /**
   * A deferred question, less what `comparison` and `changes` hold. Its paths are relative to the
   * project folder.
   */
  open: questionSchema.optional(),
  /** The question that was put. */
  questionId: z.string().optional(),
  /**
   * How the screen differed from the one judged before, with paths relative to the project folder.
   */
  comparison: z.object({ views: z.array(viewSchema), findings: z.array(findingSchema) }).optional(),
  /** Each difference by itself, with its cause. */
  changes: z.array(changeSchema).optional(),
  /** For a changed or disputed screen: equal in the rows of one release. */
  release: z.string().optional(),
  /** The id of the group of questions that this answer was given for. */
  group: z.string().optional(),
  /** The judge's notes on single changes. */
  pins: z.array(pinSchema).optional(),
  /**
   * The row of a run that this one stands in for: a deferred question, or an answer that was
   * corrected.
   */
  answers: z.string().optional(),
  /**
   * The answer or automatic pass that this one corrects. Any I that it replaced stands again,
   * unless this row replaces it too.
   */
  corrects: z.string().optional(),
  policy: policySchema.optional(),
};

export const rowSchema = withTopics(rowFields);

const plannedScenario = z.object({
  key: z.string(),
  file: z.string(),
  line: z.number(),
  name: z.string(),
  /** 2 for the second scenario of this title in its file, and so on. */
  namesake: z.number().optional(),
  variant: z.string().optional(),
  example,
});

const runStart = z.object({
  kind: z.literal('run-start'),
  ...stamp,
  runStartedAt: z.string(),
  gitSha: z.string(),
  /** `run`, `script`, `answer`, or another command's name. */
  command: z.string(),
  /** Whether questions that smoke mode skipped leave the run passed. */
  smokePasses: z.boolean().optional(),
  /** Whether it is a smoke run. */
  smoke: z.boolean().optional(),
  /** A hash of the base URL, so that a result on staging is not taken for one on the local app. */
  app: z.string().optional(),
  scenarios: z.array(plannedScenario).optional(),
  shard: z.object({ index: z.number(), total: z.number(), of: z.string() }).optional(),
  /** For a run of Playwright Test: its config file, and that nothing narrowed its choice of tests. */
  playwright: z.object({ config: z.string(), isWhole: z.boolean() }).optional(),
  /** For `merge`: the ledger files of the runs that make it up, and what they lack. */
  merged: z.object({ files: z.array(z.string()), gaps: z.array(z.string()) }).optional(),
});

const attempt = {
  ...stamp,
  scenario: z.string(),
  attempt: z.number(),
  scenarioFile: z.string(),
  scenarioTitle: z.string(),
};

const scenarioStart = z.object({
  kind: z.literal('scenario-start'),
  ...attempt,
  stepsHash: z.string(),
  code: z.string(),
  display: z.object({ browser: z.string(), viewport: z.string() }),
  /** The rest of the description of a scenario that is written as code. */
  coded: z
    .object({ line: z.number(), role: z.string(), variant: z.string().optional() })
    .optional(),
});

const scenarioEnd = z.object({
  kind: z.literal('scenario-end'),
  ...attempt,
  result: z.enum(['passed', 'failed', 'incomplete', 'skipped']),
  /** Every step ran, whatever the verdicts were. */
  ranToEnd: z.boolean(),
  /** Check ids. */
  notReached: z.array(z.string()),
  durationMs: z.number(),
});

/**
 * What a step gave to `this.attach`, `log` or `link`. It has one of `text`, `picture` and
 * `savedAs`.
 */
const attachment = z.object({
  kind: z.literal('attachment'),
  ...attempt,
  mediaType: z.string(),
  fileName: z.string().optional(),
  text: z.string().optional(),
  /** Its hash in the evidence store. */
  picture: z.string().optional(),
  /** From the project folder. */
  savedAs: z.string().optional(),
});

const listing = z.object({ kind: z.literal('listing'), ...stamp, ...listingSchema.shape });

const stopSchema = z.object({
  cause: z.enum(['SIGINT', 'SIGTERM', 'no-terminal', 'aborted', 'could-not-run', 'fault']),
  message: z.string(),
});

const runEnd = z.object({
  kind: z.literal('run-end'),
  ...stamp,
  outcome: z.string(),
  exitCode: z.number(),
  stop: stopSchema.optional(),
});

export const markerSchema = z.discriminatedUnion('kind', [
  runStart,
  scenarioStart,
  scenarioEnd,
  attachment,
  listing,
  runEnd,
]);
export const MARKER_KINDS: ReadonlySet<string> = new Set(
  markerSchema.options.map((option) => option.shape.kind.value),
);

export type Verdict = z.infer<typeof verdictSchema>;
/** A verdict row. Those that 0.2 wrote are read into this shape, with `v` 0. */
export type Row = z.infer<typeof rowSchema> & {
  kind?: undefined;
  /** Other judges' verdicts on its question. Reports add them; they are never stored. */
  beside?: Question['earlier'];
};
export type RowOf<T extends Topic> = Extract<Row, { topic: T }>;
/** The fields that rows of every topic have. */
export type RowFields = z.infer<z.ZodObject<typeof rowFields>>;
export type RunStart = z.infer<typeof runStart>;
export type PlannedScenario = z.infer<typeof plannedScenario>;
export type ScenarioStart = z.infer<typeof scenarioStart>;
export type ScenarioEnd = z.infer<typeof scenarioEnd>;
export type Attachment = z.infer<typeof attachment>;
export type Listing = z.infer<typeof listing>;
export type RunEnd = z.infer<typeof runEnd>;
/** Why a run ended before its work was done. */
export type Stop = z.infer<typeof stopSchema>;
export type Marker = z.infer<typeof markerSchema>;
export type Entry = Row | Marker;

/** The fields that place a row in a scenario, for a row that has none. */
export const OUTSIDE_SCENARIO = {
  scenario: '',
  line: null,
  example: null,
  exampleKey: '',
  attempt: 1,
  context: '',
};

export function isRow(entry: Entry): entry is Row {
  return entry.kind === undefined;
}

/** The whole question of a deferred row. */
export function deferredQuestion({ open, comparison, changes }: Row): Question | undefined {
  return open && { ...open, ...comparison, changes };
}

/** A person or an agent really gave it. */
export function isRealVerdict(row: Row): boolean {
  return row.by === 'person' || row.by === 'agent';
}

/** Its question was put, or would have been, and nobody answered. */
export function isUnjudged(row: Row): boolean {
  return row.by === 'smoke' || row.by === 'unanswered';
}

/**
 * Its notes are a failure's message or a judge's words, and not our own account of why nobody
 * judged.
 */
export function hasOwnNotes(row: Row): row is Row & { notes: string } {
  return Boolean(row.notes) && (row.by === 'auto' || isRealVerdict(row));
}

export function isHumanPass(row: Pick<Row, 'verdict'>): boolean {
  return row.verdict === 'human:P' || row.verdict === 'human:N';
}

export function isFailure(row: Pick<Row, 'verdict'>): boolean {
  return row.verdict === 'auto:fail' || row.verdict === 'human:I';
}

/** A real verdict in the form that questions and reports show. */
export function verdictOf(row: Row) {
  return {
    verdict: row.verdict.replace('human:', ''),
    by: row.by,
    reviewer: row.reviewer,
    relayed: row.relayed,
    at: row.ts,
    notes: row.notes,
    pins: row.pins,
  };
}
