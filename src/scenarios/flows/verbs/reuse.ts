// Verbs that run steps which are written elsewhere.
import * as z from 'zod';
import { filled, namedValues } from '../field-types.js';
import { stepKeys } from '../schema.js';
import { Mismatch, verb } from './define.js';

export const step = verb({
  about: "Runs one of the project's own steps, as a feature file would.",
  short: 'text',
  example: 'step: the order is archived',
  keys: { text: filled.describe('The step, with no Given, When or Then before it.') },
  steps: { projectStep: '{words}' },
  toStep({ text, timeout }) {
    if (timeout) throw new Mismatch("takes its timeout from the step's definition, not from here");
    return { form: 'projectStep', values: [text.trim()] };
  },
});

/** It has no step of its own: the compiler puts the other flow's in its place. */
export const include = {
  about: 'Runs the steps of another flow.',
  short: 'flow',
  example: 'include: { flow: _sign-in.yaml, with: { email: ana@example.com } }',
  schema: z.strictObject({
    flow: filled.describe('A path from this file.'),
    with: namedValues.optional().describe('Values for its ${name} references.'),
    ...stepKeys,
  }),
};
