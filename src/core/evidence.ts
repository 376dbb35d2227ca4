import * as z from 'zod';
import type { Finding } from './finding.js';
import { layoutFaultSchema, layoutFindings } from './layout-fault.js';
import { contentHash, describeEvent, type PageEvent, pageEventSchema } from './page-event.js';
import { mainView, type View, viewKindSchema } from './view.js';

const boxesSchema = z.array(z.tuple([z.number(), z.number(), z.number(), z.number()]));

const storedViewSchema = z.object({
  kind: viewKindSchema,
  label: z.string(),
  picture: contentHash,
  /** The same view with the passing messages taken out. */
  plain: contentHash.optional(),
  /** For a picture that was joined from tiles: a hash of those, and of their places. */
  tiles: contentHash.optional(),
  /** Where masks are painted: x, y, width and height. */
  masks: boxesSchema.optional(),
  /** For the screen of a page that scrolls: its place in the page. */
  at: z.object({ x: z.number(), y: z.number() }).optional(),
});

export type StoredView = z.infer<typeof storedViewSchema>;

/** What was on the screen, as content hashes of files in the evidence store. */
export const evidenceSchema = z.object({
  /** The ARIA snapshot. */
  aria: contentHash.nullable(),
  /** The page's title, unless it is masked or the question is about one element. */
  title: z.string().optional(),
  /** Every picture, the user's own view first. */
  views: z.array(storedViewSchema),
  /** The record of the page's elements, as JSON. */
  elements: contentHash.optional(),
  /** The steps since the scenario's last question, as a clip. It is never compared. */
  clip: contentHash.optional(),
  /** What happened since the scenario's last question. */
  events: z.array(pageEventSchema).optional(),
  /** The messages on the screen that a timer may remove, and the ARIA snapshot without them. */
  passingMessages: z.array(z.string()).optional(),
  plainAria: contentHash.optional(),
  /**
   * Those of the passing messages that did not go by themselves. Absent where nobody waited to see.
   */
  stayingMessages: z.array(z.string()).optional(),
  /**
   * Ids and times in its links and events that are known to be new in each run. Absent where nobody
   * looked for any.
   */
  freshIds: z.array(z.string()).optional(),
  /** What looks broken. It is never compared. */
  layout: z.array(layoutFaultSchema).optional(),
  /** What the pictures leave out, in words. */
  omitted: z.array(z.string()).optional(),
  /** The path of the base URL, such as `/pr-7`. Links are compared without it. */
  basePath: z.string().optional(),
  /** Why this cannot stand for the screen in a comparison. */
  flaw: z.enum(['never-still', 'too-tall', 'gap', 'quick', 'older-capture']).optional(),
  /** The selectors that masked something. */
  masked: z.array(z.string()).optional(),
  /** The one element that is shown. */
  selector: z.string().optional(),
  /** The fonts that its text asks for, each as its weight, size and list of families. */
  fonts: z.array(z.string()).optional(),
  /**
   * What drew it: `Linux`, and `chromium 140.0.1 (headless)`. The machine's fonts are looked up only
   * for a screen that differs or is asked about.
   */
  renderer: z
    .object({ os: z.string(), browser: z.string(), fonts: z.string().optional() })
    .optional(),
  /**
   * The copy of the page, which gave these pictures when it was redrawn, and its images and fonts.
   * `shape` is the same for one version of the page on any machine.
   */
  copy: z.object({ hash: contentHash, files: z.array(contentHash), shape: z.string() }).optional(),
  /** Why it has no copy, in words. */
  noCopy: z.string().optional(),
});

export type Evidence = z.infer<typeof evidenceSchema>;

type Drawn = Pick<Evidence, 'renderer'> | null | undefined;

/**
 * Whether two captures come from one kind of machine, as far as is known. A browser is upgraded too
 * often for its version to count, unless `exactly` is set.
 */
export function isSameRenderer(a: Drawn, b: Drawn, { exactly = false } = {}): boolean {
  return (['os', 'fonts', ...(exactly ? (['browser'] as const) : [])] as const).every((key) => {
    const [one, other] = [a?.renderer?.[key], b?.renderer?.[key]];
    return !one || !other || one === other;
  });
}

export function describeRenderer({
  browser,
  os,
  fonts,
}: NonNullable<Evidence['renderer']>): string {
  return `${browser} on ${os}${fonts ? ` with ${fonts}` : ''}`;
}

/** The operating system that drew a row's screen. Empty when it is not known. */
export function systemOf({ evidence }: { evidence?: Evidence | null }): string {
  return evidence?.renderer?.os ?? '';
}

export const UNDER_BARS = 'Under the fixed bars';

export function pageLabel(part: number): string {
  return part === 0 ? 'Page' : `Page, part ${part + 1}`;
}

export function messageLabel(message: PageEvent): string {
  return describeEvent(message).slice(0, 70);
}

/** The hash of the picture that stands for the whole screen. */
export function mainPictureOf(evidence: Evidence | null | undefined): string | undefined {
  return mainView(evidence?.views ?? [])?.picture;
}

/**
 * The evidence's pictures, labelled, with those of its messages last. `pathOf` gives the file of a
 * picture's hash.
 */
export function viewsOf(
  evidence: Evidence | null | undefined,
  pathOf: (hash: string) => string,
): View[] {
  if (!evidence) return [];
  const messages = (evidence.events ?? []).flatMap((event) =>
    event.kind === 'message' && event.picture
      ? { kind: 'message' as const, label: messageLabel(event), picture: event.picture }
      : [],
  );
  return [...evidence.views, ...messages].map(({ kind, label, picture }) => ({
    kind,
    label,
    path: pathOf(picture),
  }));
}

/** What a judge is told beside the pictures, when there is nothing to compare with. */
export function findingsOf(evidence: Evidence | null | undefined): Finding[] {
  return [
    ...layoutFindings(evidence?.layout),
    ...(evidence?.events ?? []).map(
      (event): Finding => ({ kind: 'event', event: event.kind, text: describeEvent(event) }),
    ),
    ...(evidence?.omitted ?? []).map((text): Finding => ({ kind: 'omission', text })),
  ];
}

export const STORED_KINDS = ['png', 'aria.txt', 'txt', 'clip.svg', 'copy.json', 'bin'] as const;

/** A file in the evidence store. Its name is `<hash>.<kind>`. */
export interface StoredFile {
  hash: string;
  kind: (typeof STORED_KINDS)[number];
}

/**
 * Every file that this evidence needs, main picture first. Sign-offs copy these, and pruning keeps
 * them.
 */
export function storedFilesOf(evidence: Evidence | null | undefined): StoredFile[] {
  if (!evidence) return [];
  const { views, events = [], aria, plainAria, elements, clip, copy } = evidence;
  const named = (kind: StoredFile['kind'], hashes: (string | null | undefined)[]) =>
    [...new Set(hashes)].flatMap((hash) => (hash ? { hash, kind } : []));
  return [
    ...named('png', [
      mainPictureOf(evidence),
      ...views.flatMap((view) => [view.picture, view.plain]),
      ...events.map((event) => (event.kind === 'message' ? event.picture : undefined)),
    ]),
    ...named('aria.txt', [aria, plainAria]),
    ...named('clip.svg', [clip]),
    ...named('copy.json', [copy?.hash]),
    ...named('bin', copy?.files ?? []),
    ...named('txt', [
      elements,
      ...events.map((event) => (event.kind === 'download' ? event.textFile : undefined)),
    ]),
  ];
}

/** The same without the copy of the page, which a verdict can do without. */
export function filesShownIn(evidence: Evidence | null | undefined): StoredFile[] {
  return storedFilesOf(evidence && { ...evidence, copy: undefined });
}

/** Undefined for a name that the evidence store did not give. */
export function storedFileNamed(name: string): StoredFile | undefined {
  const [, hash, extension] = /^([0-9a-f]{24})\.(.+)$/.exec(name) ?? [];
  const kind = STORED_KINDS.find((known) => known === extension);
  return hash && kind ? { hash, kind } : undefined;
}
