import path from 'node:path';
import * as z from 'zod';
import { type Evidence, evidenceSchema } from '../core/evidence.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { readJsonIfValid, writeJson } from '../system/files.js';

const drawingSchema = evidenceSchema.pick({
  views: true,
  fonts: true,
  elements: true,
  renderer: true,
});
const entrySchema = z.union([drawingSchema, z.object({ failure: z.string() })]);

/** The part of a capture that depends on the machine. */
export type Drawing = z.infer<typeof drawingSchema>;

export const redrawnFolder = ({ state }: ProjectPaths) => path.join(state, 'redrawn');

/**
 * How each copy was last drawn on this machine. Fonts may have been installed since, so an entry can
 * show that a screen is unchanged, but only a new one can show how it has changed.
 */
export class RedrawnCache {
  constructor(private readonly paths: ProjectPaths) {}

  set(copyHash: string, entry: z.infer<typeof entrySchema>): void {
    writeJson(this.fileOf(copyHash), entry);
  }

  /** The evidence as this machine draws it. */
  redrawn(evidence: Evidence): Evidence | undefined {
    const entry = this.entryOf(evidence);
    return entry && 'views' in entry ? { ...evidence, elements: undefined, ...entry } : undefined;
  }

  /** Why this machine could not draw it. */
  failure(evidence: Evidence): string | undefined {
    const entry = this.entryOf(evidence);
    return entry && 'failure' in entry ? entry.failure : undefined;
  }

  private entryOf({ copy }: Evidence) {
    return copy && entrySchema.safeParse(readJsonIfValid(this.fileOf(copy.hash))).data;
  }

  private fileOf(copyHash: string): string {
    return path.join(redrawnFolder(this.paths), `${copyHash}.json`);
  }
}
