import { z } from 'zod';
import type { View } from './view.js';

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
  /** What drew it: `Linux`, and `chromium 140.0.1 (headless)`. */
  renderer: z.object({ os: z.string(), browser: z.string() }).optional(),
});

export type Evidence = z.infer<typeof evidenceSchema>;

/** Each operating system draws text its own way, so each has its own latest verdict. Empty when it is not known. */
export function systemOf({ evidence }: { evidence?: Evidence | null }): string {
  return evidence?.renderer?.os ?? '';
}

/** The evidence's pictures, labelled. `pathOf` gives the file of a picture's hash. */
export function viewsOf(evidence: Evidence | null | undefined, pathOf: (hash: string) => string): View[] {
  return (evidence?.pictures ?? []).map((hash, index) => ({
    kind: 'page',
    label: index === 0 ? 'Page' : `Page, part ${index + 1}`,
    path: pathOf(hash),
  }));
}

export const STORED_KINDS = ['png', 'aria.txt'] as const;

/** A file in the evidence store. Its name is `<hash>.<kind>`. */
export interface StoredFile {
  hash: string;
  kind: (typeof STORED_KINDS)[number];
}

/** Every file that this evidence needs, main picture first. Sign-offs copy these, and pruning keeps them. */
export function storedFilesOf(evidence: Evidence | null | undefined): StoredFile[] {
  const pictures = (evidence?.pictures ?? []).map((hash): StoredFile => ({ hash, kind: 'png' }));
  return evidence?.aria ? [...pictures, { hash: evidence.aria, kind: 'aria.txt' }] : pictures;
}

/** Undefined for a name that the evidence store did not give. */
export function storedFileNamed(name: string): StoredFile | undefined {
  const [, hash, extension] = /^([0-9a-f]{24})\.(.+)$/.exec(name) ?? [];
  const kind = STORED_KINDS.find((known) => known === extension);
  return hash && kind ? { hash, kind } : undefined;
}
