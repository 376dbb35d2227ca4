import { z } from 'zod';

const contentHash = z.string().regex(/^[0-9a-f]{16,64}$/);

/** What was on the screen, as content hashes of files in the evidence store. */
export const evidenceSchema = z.object({
  /** One picture; several, from the top down, for a very tall page. */
  pictures: z.array(contentHash),
  /** The ARIA snapshot. */
  aria: contentHash.nullable(),
  /** Why this cannot stand for the screen in a comparison. */
  flaw: z.enum(['never-still', 'too-tall', 'quick']).optional(),
  /** The selectors that masked something. */
  masked: z.array(z.string()).optional(),
  /** The one element that is shown. */
  selector: z.string().optional(),
});

export type Evidence = z.infer<typeof evidenceSchema>;
