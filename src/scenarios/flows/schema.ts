// The keys of a flow, and those that any step may have. Each verb's own are in verbs/.
import * as z from 'zod';
import { httpUrl } from '../../config/values.js';
import { filled, fitting, namedValues, names, prose, role, text, timeout } from './field-types.js';

/** Carried into the description. */
export const NOTE_KEYS = {
  note: 'Note',
  expectedResult: 'Expected result',
  relatedStory: 'Related story',
  created: 'Created',
};
const notes = {
  description: prose.describe('For readers. It is in no pathHash.'),
  note: prose,
  expectedResult: prose,
  relatedStory: prose,
  created: prose,
};

/** The keys that any step may have. */
export const stepKeys = {
  id: fitting(
    /^[^\s"'\\<>$\p{C}]*[^\s"'\\<>$:\p{C}]$/u,
    'one word with no quotes, such as 1.04 or cart-total',
  )
    .optional()
    .describe('The check id in the ledger.'),
  timeout: timeout.optional().describe('How long to wait: milliseconds, or a time such as 10s.'),
  ...notes,
};

export type Notes = z.output<z.ZodObject<typeof notes>>;

/** A flow's keys, less `steps`. */
export const headerSchema = z.strictObject({
  $schema: z.string().optional(),
  name: filled.optional().describe("Default: the file's name."),
  tags: names
    .transform((tags) => tags.flatMap((tag) => tag.trim().split(/\s+(?=[#@])/)))
    .refine(
      (tags) => tags.every((tag) => /^[#@]?[^\s@#\p{C}][^\s@\p{C}]*$/u.test(tag)),
      'expected each tag to be one word',
    )
    .describe('With or without @ or #. A flow with no cost tag is @free.'),
  role: role.optional().describe('Gives the tag @as-<role>, and the role of a bare signIn.'),
  baseUrl: text
    .refine(
      (url) => url.includes('${') || httpUrl.safeParse(url).success,
      'expected a URL such as http://localhost:3000',
    )
    .optional()
    .describe('Used only when no base URL is configured.'),
  examples: z
    .array(namedValues, { error: 'expected a list of rows, such as [{ email: ana@example.com }]' })
    .min(1, 'expected at least one row')
    .optional()
    .describe('Runs the flow once for each row. Refer to a column as ${name} or <name>.'),
  variants: names
    .refine(
      (list) => list.every((name) => /^[\p{L}\p{N}_-]+$/u.test(name)),
      'expected names such as [phone, dark]',
    )
    .describe('The variants of the config file that it runs in. Default: all.'),
  components: names.describe('The components that it covers, for the gates to suggest it.'),
  relatedTasks: names.describe('The ids of the tasks that it covers.'),
  ...notes,
});

export type Header = z.output<typeof headerSchema>;
