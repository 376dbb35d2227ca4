import { z } from 'zod';

/** Something that the program noticed on a screen, and that its judge must be shown. */
export const findingSchema = z.discriminatedUnion('kind', [
  /** The page's text against the judged text. Each line starts with + or -. */
  z.object({ kind: z.literal('text-change'), lines: z.array(z.string()) }),
]);

export type Finding = z.infer<typeof findingSchema>;
