import { readGateConfig } from '../../config/gate-config.js';
import type { Run } from '../../run/run.js';
import type { Changes } from '../../system/changes.js';
import { writeDiff } from './diff.js';
import { editsOf, type Observation, observe } from './observations.js';
import type { Hashes } from './reach.js';

/** What a critique's questions show. It holds no secret. */
export interface ChangeUnderReview {
  /** The commit or tree that the change is compared with. */
  base: string;
  files: string[];
  diff: string;
  diffPath: string;
  observations: Observation[];
  hashes: Hashes;
}

export async function gatherChange(run: Run, changes: Changes, hashes: Hashes): Promise<ChangeUnderReview> {
  const { paths } = run.settings;
  const { diff, diffPath, hide } = await writeDiff(run, changes, 'critique');
  const found = await observe(editsOf(changes), readGateConfig(paths.root).security);
  const observations = found.map(({ category, text }) => ({ category, text: run.redact(hide(text)) }));
  return { base: changes.base, files: changes.files.map((file) => file.path), diff, diffPath, observations, hashes };
}
