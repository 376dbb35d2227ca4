// A copy of a page holds all that is needed to draw it again, with no script and no network.
import * as z from 'zod';
import { contentHash } from './page-event.js';

/** A copy may come from anybody's branch, so it is refused beyond these. */
export const COPY_LIMITS = {
  pageBytes: 8 * 1024 * 1024,
  fileBytes: 16 * 1024 * 1024,
  files: 500,
  /** Of its JSON. */
  values: 400_000,
  depth: 500,
  pixels: 100_000_000,
} as const;

const index = z.int().min(0);
const length = z.number().min(0).max(1e7);

/** Takes the room of a text that must not be stored. */
const gapSchema = z.object({
  /** Its width on each line. */
  gap: z.array(length).max(1000),
  /** All that decides those widths, apart from the machine's fonts and the letters. */
  look: z.string(),
  isSecret: z.literal(true).optional(),
});

/** Left, top, and the width and height of the content. */
const scrollSchema = z.tuple([z.number(), z.number(), length, length]);

/** On one axis: how far the anchor starts from the element, its length, and the element's. */
const spanSchema = z.tuple([z.number(), length, length]);
const anchorSchema = z.object({ x: spanSchema, y: spanSchema });

const elementSchema = z.object({
  tag: z.string(),
  namespace: z.enum(['svg', 'math']).optional(),
  attributes: z.record(z.string(), z.string()).optional(),
  states: z
    .array(
      z.enum([
        ...['checked', 'indeterminate', 'selected', 'modal', 'popover', 'focus', 'focus-visible'],
        ...['hover', 'masked', 'message', 'subject', 'wheel'],
      ] as const),
    )
    .optional(),
  /** What a field shows. */
  value: z.string().optional(),
  /** The part of a field's value that is selected. */
  selection: z.tuple([index, index]).optional(),
  scroll: scrollSchema.optional(),
  /** For one that a script has placed: the elements that it may have been placed by. */
  anchors: z.array(anchorSchema).optional(),
  /** Its width and height, where it has lost the content that gave them. */
  size: z.tuple([length, length]).optional(),
  /** Which of the document's files it shows: an image's, or what a canvas or video has drawn. */
  file: index.optional(),
  /** Which of the page's documents a frame holds. */
  document: index.optional(),
  get children(): z.ZodOptional<z.ZodArray<z.ZodType<CopiedNode>>> {
    return z.array(nodeSchema).optional();
  },
  get shadow(): z.ZodOptional<z.ZodType<CopiedTree>> {
    return treeSchema.optional();
  },
});

const nodeSchema: z.ZodType<CopiedNode> = z.union([z.string(), gapSchema, elementSchema]);
const treeSchema = z.object({
  children: z.array(nodeSchema),
  /** Which of the document's style sheets apply in it. */
  sheets: z.array(index),
});

const documentSchema = treeSchema.extend({
  styles: z.array(z.string()),
  /** Null for one that the page could not load. */
  files: z.array(
    z.object({ hash: contentHash, type: z.string().regex(/^[\w.+-]+\/[\w.+-]+$/) }).nullable(),
  ),
  isQuirks: z.boolean(),
  /** It is of another origin than the page. */
  isForeign: z.boolean(),
  /** The content of its `viewport` and `color-scheme` tags. */
  meta: z.partialRecord(z.enum(['viewport', 'color-scheme']), z.string()),
});

const side = z.int().min(1).max(8192);
const size = z.object({ width: side, height: side });

/** As Playwright's context options. */
const deviceSchema = z.object({
  viewport: size,
  screen: size,
  deviceScaleFactor: z.number().min(0.25).max(5),
  isMobile: z.boolean(),
  hasTouch: z.boolean(),
  locale: z.string().regex(/^[\w-]{1,35}$/),
  colorScheme: z.enum(['light', 'dark']),
  reducedMotion: z.enum(['reduce', 'no-preference']),
  forcedColors: z.enum(['active', 'none']),
  media: z.enum(['screen', 'print']),
});

const pageSchema = z.object({
  device: deviceSchema,
  /** The main one comes first. */
  documents: z.array(documentSchema).min(1).max(100),
  /** Where the pointer rests in the window. */
  pointer: z.object({ x: z.number(), y: z.number() }).optional(),
});

/** The question's page, and then each tab that it opened. */
export const copySchema = z.array(pageSchema).min(1).max(6);

export type Anchor = z.infer<typeof anchorSchema>;
export type Gap = z.infer<typeof gapSchema>;
export type Scroll = z.infer<typeof scrollSchema>;
export type CopiedNode = string | Gap | CopiedElement;
export interface CopiedElement extends z.infer<typeof elementSchema> {}
export interface CopiedTree {
  children: CopiedNode[];
  sheets: number[];
}
export type CopiedDocument = z.infer<typeof documentSchema>;
export type Device = z.infer<typeof deviceSchema>;
export type CopiedPage = z.infer<typeof pageSchema>;
export type ElementState = NonNullable<CopiedElement['states']>[number];
