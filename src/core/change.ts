import * as z from 'zod';

const boxSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

/** A cut-out of a view: what has changed, with a little of its surroundings. */
const cutOutSchema = z.object({
  path: z.string(),
  /** Where it was cut from the view. */
  frame: boxSchema,
  /**
   * The changed part, in the view's coordinates. It has no height where something was inserted or
   * removed.
   */
  box: boxSchema,
});

/** One difference between a screen and the one that was judged. */
export const changeSchema = z.object({
  /** Equal for two changes with the very same before and after, wherever they are. */
  id: z.string(),
  /** One for each of its causes. Changes of the same cause share its key. */
  keys: z.array(z.string()),
  /** Each key's cause in words. Without them, the summary stands for all. */
  names: z.array(z.string()).optional(),
  /** For a large region: where each key's element is now, if it is in the view. */
  spots: z.array(boxSchema.nullable()).optional(),
  /** Its main causes, in words. */
  summary: z.string(),
  /**
   * For pixels: the label of the view, and the cut-outs. A view that is new or gone has only one.
   */
  view: z.string().optional(),
  before: cutOutSchema.optional(),
  after: cutOutSchema.optional(),
  /** For text and events. Each starts with + or -. */
  lines: z.array(z.string()).optional(),
  /** All of its causes have been passed on other screens. */
  seen: z.boolean().optional(),
  /** The keys that have been passed, where only some have. */
  seenKeys: z.array(z.string()).optional(),
});

/** A judge's note on one change. */
export const pinSchema = z.object({
  changeId: z.string(),
  summary: z.string(),
  note: z.string(),
  /** For pixels: the label of the view, and the region of it that the note is about. */
  view: z.string().optional(),
  box: boxSchema.optional(),
});

export type Change = z.infer<typeof changeSchema>;
export type CutOut = z.infer<typeof cutOutSchema>;
export type Pin = z.infer<typeof pinSchema>;

export function withChangePaths(change: Change, convert: (path: string) => string): Change {
  const converted = (cutOut: CutOut | undefined) =>
    cutOut && { ...cutOut, path: convert(cutOut.path) };
  return { ...change, before: converted(change.before), after: converted(change.after) };
}

export function pinOn({ id, summary, view, after }: Change, note: string): Pin {
  return { changeId: id, summary, note, view, box: after?.box };
}

/** "too pale (pinned to: Go → Run; Page, at 120, 40)". */
export function describePin({ note, summary, view, box }: Pin): string {
  const place = box ? `; ${view}, at ${box.x}, ${box.y}` : '';
  return `${note} (pinned to: ${summary.replaceAll('`', '')}${place})`;
}
