import * as z from 'zod';

const LOOP_TRIGGERS = [
  'run until done',
  "do all it's needed",
  "do all that's needed",
  'do whatever it takes',
  'keep going',
  'keep working until',
  'keep trying until',
  'keep at it',
  'carry on until',
  'continue until',
  'iterate until',
  'loop until',
  "don't stop",
  'until complete',
  'until done',
  'until finished',
  "until it's done",
  'without stopping',
];

const phrases = z.array(
  z.string().regex(/[\p{L}\p{N}]/u, 'expected a phrase such as "keep going"'),
);
const weight = (value: number, description: string) =>
  z.number().min(0).max(1).default(value).describe(description);

export const workflowSection = z
  .strictObject({
    enforcement: z
      .enum(['hard', 'soft', 'off'])
      .default('hard')
      .describe('Whether the agent hooks block, only remind, or do nothing.'),
    sourceNeedsDone: z
      .boolean()
      .default(true)
      .describe('A turn that changed source needs `done`, however its request was worded.'),
    refuseRelayed: z
      .array(z.enum(['review', 'docs', 'noNewFeatures', 'criteria', 'reductions', 'release']))
      .default(['reductions'])
      .describe(
        'The questions whose pass must come from a person directly, and not through an agent.',
      ),
    loopTriggers: phrases
      .default(LOOP_TRIGGERS)
      .describe('The phrases that start LOOP mode, in place of the built-in ones.'),
    extraLoopTriggers: phrases.default([]).describe('More such phrases.'),
    weights: z
      .strictObject({
        largeAction: weight(0.5, 'Refactor, implement, migrate, fix all and the like.'),
        action: weight(0.3, 'Any other change.'),
        smallEdit: weight(0.1, 'A typo, a comment, a label.'),
        behaviour: weight(0.2, 'The change is to a defect or a working part.'),
        breadth: weight(0.2, 'Many files, or several steps.'),
        sensitiveArea: weight(0.3, 'Sign-in, payments, stored data, security.'),
      })
      .prefault({}),
    threshold: z.number().min(0).max(1).default(0.5).describe('TASK mode starts at this score.'),
  })
  .prefault({});

export type WorkflowConfig = z.infer<typeof workflowSection>;

/** Whether runs and `report status --check` take only the verdicts that a person gave directly. */
export function releasesFirstHand({ workflow }: { workflow: WorkflowConfig }): boolean {
  return workflow.refuseRelayed.includes('release');
}
