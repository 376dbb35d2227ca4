// A row's topic says which part of the product wrote it, and so what its `data` holds. Only the
// shapes are here: each topic's rules are with the code that writes it.
import * as z from 'zod';

/** An answer that is not P, I, S or N. */
const choice = z.string().optional();

const gateData = z.looseObject({
  choice,
  taskId: z.string().nullish(),
  stage: z.string().optional(),
  required: z.boolean().optional(),
  /** The earlier task whose criterion was checked again. */
  regressedTaskId: z.string().optional(),
  /** The keys of the weakened checks that the question showed. */
  reductions: z.array(z.string()).optional(),
  /** Hashes of the changed dependencies that no audit saw, and that the question asked about. */
  unaudited: z.string().optional(),
  /**
   * On the row that closes a `done`: the task's type, and the required checks that have not passed.
   */
  type: z.string().optional(),
  task: z.object({ title: z.string(), type: z.string(), criteria: z.array(z.string()) }).optional(),
  /** The commit that `--base` named, where that left commits of the work out of the comparison. */
  laterBase: z.string().optional(),
  unmet: z
    .array(
      z.object({
        name: z.string(),
        status: z.string(),
        detail: z.string(),
        waitsOn: z.array(z.string()).optional(),
      }),
    )
    .optional(),
});

const taskData = z.looseObject({
  choice,
  /** `checked` has `errors`; `decided` has `action`, and may be an `override`. */
  event: z.string(),
  snapshot: z.string(),
  attempt: z.number(),
  startedAt: z.string(),
  errors: z.array(z.object({ source: z.string(), message: z.string() })).optional(),
  action: z.string().nullish(),
  override: z.boolean().optional(),
});

const critiqueData = z.looseObject({
  choice,
  kind: z.enum(['item', 'halt', 'tests', 'passed', 'skip']),
  /** Empty only until the reader has upgraded an older row. */
  phase: z.string().default(''),
  taskId: z.string(),
  /** The project's own checklist. */
  file: z.string().optional(),
  category: z.string().optional(),
  severity: z.string().optional(),
  /** The commit or tree that the change was compared with. */
  at: z.string().optional(),
  /**
   * A hash for each kind of file that could affect the answer. It holds while these stay the same.
   */
  covers: z.record(z.string(), z.string()).optional(),
  /** A skip that also holds for a later `done` on the same code. */
  lasting: z.boolean().optional(),
});

const hookData = z.looseObject({ choice, action: z.string(), sessionId: z.string() });

/** A row schema for each topic, as one union. */
export function withTopics<Shared extends z.ZodRawShape>(shared: Shared) {
  return z.discriminatedUnion('topic', [
    z.object({
      ...shared,
      topic: z.literal('walkthrough'),
      data: z.looseObject({ choice }).optional(),
    }),
    z.object({ ...shared, topic: z.literal('gate'), data: gateData }),
    z.object({ ...shared, topic: z.literal('task'), data: taskData }),
    z.object({ ...shared, topic: z.literal('critique'), data: critiqueData }),
    z.object({ ...shared, topic: z.literal('hook'), data: hookData }),
  ]);
}

export type TopicFields = z.infer<ReturnType<typeof withTopics<Record<never, never>>>>;
export type Topic = TopicFields['topic'];
export type DataOf<T extends Topic> = Extract<TopicFields, { topic: T }>['data'];

/**
 * Where an asker's rows depart from the usual rules. It is data, so that the ledger needs to know
 * no asker.
 */
export const policySchema = z.object({
  /** An agent's pass can replace this row's I, even if a person gave it. */
  agentMayClear: z.boolean().optional(),
  /** This row's I cannot be corrected. The text says why. */
  issueIsFinal: z.string().optional(),
  /**
   * This row closes the earlier open questions that have its file and context. The text is for the
   * run's headline.
   */
  withdraws: z.string().optional(),
});
