import { z } from 'zod';

/** One labelled picture of what is judged. */
export const viewSchema = z.object({
  /** `page` is the whole document, or one part of a very tall one. */
  kind: z.enum(['page']),
  label: z.string(),
  path: z.string(),
  /** The same view as it was last judged. Set only when the screen has changed. */
  earlierPath: z.string().optional(),
  /** Marks the pixels that differ from the earlier picture. Not set when none do. */
  diffPath: z.string().optional(),
});

export type View = z.infer<typeof viewSchema>;

export function withViewPaths(view: View, convert: (path: string) => string): View {
  const { path, earlierPath, diffPath } = view;
  return {
    ...view,
    path: convert(path),
    earlierPath: earlierPath && convert(earlierPath),
    diffPath: diffPath && convert(diffPath),
  };
}
