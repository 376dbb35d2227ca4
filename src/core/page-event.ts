import { z } from 'zod';

export const contentHash = z.string().regex(/^[0-9a-f]{16,64}$/);

/** Something that happened on the way to a question. */
export const pageEventSchema = z.discriminatedUnion('kind', [
  z.object({
    /** Text in a live region: a toast, an alert or a status line. */
    kind: z.literal('message'),
    lines: z.array(z.string()),
    /** Its text and background colours. */
    tone: z.string(),
    picture: contentHash.optional(),
    isOnScreen: z.boolean(),
  }),
  z.object({ kind: z.literal('dialog'), type: z.string(), text: z.string() }),
  z.object({ kind: z.literal('error'), text: z.string() }),
  z.object({ kind: z.literal('status'), status: z.number(), url: z.string() }),
  z.object({ kind: z.literal('tab'), url: z.string() }),
  z.object({
    kind: z.literal('download'),
    name: z.string(),
    /** The hash of what it holds. Null when the question leaves it out of the comparison. */
    content: z.string().nullable(),
    textFile: contentHash.optional(),
  }),
]);

export type PageEvent = z.infer<typeof pageEventSchema>;

export function describeEvent(event: PageEvent): string {
  switch (event.kind) {
    case 'message':
      return `Message: ${event.lines.join(' ')}`;
    case 'dialog':
      return `Dialog (${event.type}): ${event.text}`;
    case 'error':
      return `Uncaught error: ${event.text}`;
    case 'status':
      return `HTTP ${event.status}: ${event.url}`;
    case 'tab':
      return `New tab: ${event.url}`;
    case 'download':
      return `Download: ${event.name}${event.content === null ? ' (not compared)' : ''}`;
  }
}
