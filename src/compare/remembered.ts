// The base's captures, kept so that the next comparison need not start its app.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Settings } from '../config/settings.js';
import { evidenceSchema, storedFilesOf } from '../core/evidence.js';
import { shortHash } from '../core/hash.js';
import type { EvidenceStore } from '../ledger/evidence-store.js';
import { stepFiles } from '../runner/step-files.js';
import { readJsonIfValid, writeJson } from '../system/files.js';
import { packageVersion } from '../system/package-info.js';
import { ENV_FILE } from './base-copy.js';
import type { Walked } from './side.js';

const keptSchema = z.object({
  failure: z.string().optional(),
  screens: z.array(
    z.object({ checkId: z.string(), description: z.string(), evidence: evidenceSchema }),
  ),
});

export type Kept = z.infer<typeof keptSchema>;

export class Remembered {
  private readonly conditions: unknown[];

  constructor(
    private readonly folder: string,
    private readonly store: EvidenceStore,
    { paths, config, context, variants, baseUrl }: Settings,
    commit: string,
  ) {
    const envFiles = fs
      .readdirSync(paths.root, { withFileTypes: true })
      .flatMap((entry) => (entry.isFile() && ENV_FILE.test(entry.name) ? entry.name : []));
    const code = [...stepFiles(paths.root), ...envFiles].map((file) =>
      shortHash(fs.readFileSync(path.resolve(paths.root, file))),
    );
    // A page may show today's date.
    const today = new Date().toDateString();
    this.conditions = [commit, packageVersion(), config, context, variants, baseUrl, code, today];
  }

  get(now: Walked): Kept | undefined {
    const { data } = keptSchema.safeParse(readJsonIfValid(this.fileOf(now)));
    const files = data?.screens.flatMap(({ evidence }) => storedFilesOf(evidence)) ?? [];
    return files.every(({ hash, kind }) => this.store.read(hash, kind)) ? data : undefined;
  }

  /** Of failures, only a page that the base lacks is sure to fail again. */
  keep(now: Walked, { failure, screens }: Kept): void {
    if (!failure || failure.includes('HTTP 404')) writeJson(this.fileOf(now), { failure, screens });
  }

  private fileOf({ key, stepsHash, screens }: Walked): string {
    const drawnBy = screens[0]?.evidence.renderer;
    const name = shortHash(JSON.stringify([this.conditions, key, stepsHash, drawnBy]));
    return path.join(this.folder, 'bases', `${name}.json`);
  }
}
