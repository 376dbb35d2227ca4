import * as z from 'zod';
import { layoutFaultSchema } from './layout-fault.js';

/** Something that the program noticed on a screen, and that its judge must be shown. */
export const findingSchema = z.discriminatedUnion('kind', [
  /** Text against the judged text. Each line starts with + or -. */
  z.object({
    kind: z.literal('text-change'),
    /** The download whose text it is. Without one, it is the page's. */
    file: z.string().optional(),
    lines: z.array(z.string()),
    /** How many more lines have changed than are listed. */
    more: z.number().optional(),
  }),
  /**
   * Something that happened on the way. `change` compares it with what happened before the last
   * verdict.
   */
  z.object({
    kind: z.literal('event'),
    event: z.string(),
    text: z.string(),
    change: z.enum(['new', 'changed', 'gone']).optional(),
  }),
  /** Something that looks broken. `isNew` says that the baseline did not have it. */
  layoutFaultSchema.extend({ kind: z.literal('layout'), isNew: z.boolean().optional() }),
  /** Something that the pictures leave out. */
  z.object({ kind: z.literal('omission'), text: z.string() }),
]);

export type Finding = z.infer<typeof findingSchema>;

const CHANGES = { new: ' (new)', changed: ' (changed)', gone: ' (no longer happens)' };

/** A finding as plain text. A list that is cut says so. */
export function findingLines(finding: Finding, most = Number.POSITIVE_INFINITY): string[] {
  if (finding.kind === 'omission') return [finding.text];
  if (finding.kind === 'layout') return [finding.text + (finding.isNew ? CHANGES.new : '')];
  if (finding.kind === 'event')
    return [finding.text + (finding.change ? CHANGES[finding.change] : '')];
  const shown = finding.lines.slice(0, most);
  const more = finding.lines.length - shown.length + (finding.more ?? 0);
  return [
    ...(finding.file ? [`In ${finding.file}:`] : []),
    ...shown,
    ...(more > 0 ? [`and ${more} more lines`] : []),
  ];
}
