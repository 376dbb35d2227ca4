import * as z from 'zod';

/**
 * `screen` is the window as the user has it. `page` is the whole document, or one part of a very
 * tall one. `area` is what a scroll area or a frame holds, or what fixed bars hide. `element` is
 * the one element that is asked about.
 */
export const viewKindSchema = z.enum(['screen', 'page', 'area', 'element', 'tab', 'message']);

/** One labelled picture of what is judged. */
export const viewSchema = z.object({
  kind: viewKindSchema,
  label: z.string(),
  path: z.string(),
  /** The same view as it was last judged. Set only when the screen has changed. */
  earlierPath: z.string().optional(),
  /** Marks the pixels that differ from the earlier picture. Not set when none do. */
  diffPath: z.string().optional(),
  /** The screen has changed, and the judged one had no such view. */
  isNew: z.boolean().optional(),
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

/** The picture to show where there is room for one: the whole page, or else the first. */
export function mainView<T extends Pick<View, 'kind'>>(views: readonly T[]): T | undefined {
  return views.find((view) => view.kind === 'page') ?? views[0];
}
