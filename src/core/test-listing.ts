import * as z from 'zod';

/** The tests that a runner found under one of its config files. */
export const listingSchema = z.object({
  /** From the project folder. */
  config: z.string(),
  /** The config's projects. One with no name is an empty string. */
  variants: z.array(z.string()),
  files: z.array(
    z.object({
      file: z.string(),
      /** A hash of the file, as it was when it was listed. */
      code: z.string(),
      tests: z.array(
        z.object({
          name: z.string(),
          line: z.number(),
          variant: z.string().optional(),
          isSkipped: z.literal(true).optional(),
        }),
      ),
    }),
  ),
});
