import path from 'node:path';
import * as z from 'zod';
import { shortHash } from '../core/hash.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { readJsonIfValid, writeJson } from '../system/files.js';
import type { DraftEdits, Drafts } from './protocol.js';

const places = z.array(z.string());
const draftSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('line'), places, text: z.string() }),
  z.object({ kind: z.literal('pin'), places, changeId: z.string(), text: z.string() }),
  z.object({ kind: z.literal('untick'), places }),
]);

export const draftEditsSchema = z.record(z.string(), draftSchema.nullable());
const fileSchema = z.record(z.string(), draftSchema.nullable().catch(null)).catch({});

function withoutRemoved(drafts: DraftEdits): Drafts {
  return Object.fromEntries(
    Object.entries(drafts).flatMap(([key, draft]) => (draft ? [[key, draft]] : [])),
  );
}

/**
 * One reviewer's drafts. They are kept on disk, because the page's address, and with it the
 * browser's storage, changes at each start.
 */
export class DraftFile {
  private readonly file: string;

  constructor(paths: ProjectPaths, reviewer: string | null) {
    this.file = path.join(paths.state, 'review-drafts', `${shortHash(reviewer ?? '')}.json`);
  }

  read(): Drafts {
    return withoutRemoved(fileSchema.parse(readJsonIfValid(this.file)));
  }

  edit(edits: DraftEdits): void {
    writeJson(this.file, withoutRemoved({ ...this.read(), ...edits }));
  }
}
