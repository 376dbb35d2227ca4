import * as z from 'zod';

export const contentHash = z.string().regex(/^[0-9a-f]{16,64}$/);

export const PLAIN_FORMAT = 'UTF-8, no BOM, LF line ends';

/** Something that happened on the way to a question. */
export const pageEventSchema = z.discriminatedUnion('kind', [
  z.object({
    /** Text in a live region: a toast, an alert or a status line. */
    kind: z.literal('message'),
    lines: z.array(z.string()),
    /** Its text and background colours. */
    tone: z.string(),
    /** Its text size, place, icons, links and buttons, as lines. Absent where nobody noted them. */
    details: z.array(z.string()).optional(),
    picture: contentHash.optional(),
    isOnScreen: z.boolean(),
    /** Absent if it was not seen at rest. */
    isCutOff: z.boolean().optional(),
    /** It spoke of work under way while a request was, so a quicker run may lack it. */
    isProgress: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('dialog'), type: z.string(), text: z.string() }),
  z.object({ kind: z.literal('error'), text: z.string() }),
  z.object({ kind: z.literal('status'), status: z.number(), url: z.string() }),
  /** A request to the app that failed. `outcome` is its status, as `HTTP 500`, or `no reply`. */
  z.object({
    kind: z.literal('request'),
    method: z.string(),
    url: z.string(),
    outcome: z.string(),
  }),
  z.object({ kind: z.literal('tab'), url: z.string() }),
  z.object({
    kind: z.literal('download'),
    name: z.string(),
    /** The hash of what it holds. Null when the question leaves it out of the comparison. */
    content: z.string().nullable(),
    textFile: contentHash.optional(),
    /** Its encoding, BOM and line ends, unless they are `PLAIN_FORMAT`. */
    format: z.string().optional(),
  }),
]);

export type PageEvent = z.infer<typeof pageEventSchema>;

export function describeEvent(event: PageEvent): string {
  switch (event.kind) {
    case 'message':
      return `Message${event.isCutOff ? ' (cut off)' : ''}: ${event.lines.join(' ')}`;
    case 'dialog':
      return `Dialog (${event.type}): ${event.text}`;
    case 'error':
      return `Uncaught error: ${event.text}`;
    case 'status':
      return `HTTP ${event.status}: ${event.url}`;
    case 'request':
      return `Request failed: ${event.method} ${event.url} (${event.outcome})`;
    case 'tab':
      return `New tab: ${event.url}`;
    case 'download':
      return `Download: ${event.name}${event.content === null ? ' (not compared)' : ''}`;
  }
}
