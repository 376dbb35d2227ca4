import { readGateConfig } from '../../config/gate-config.js';
import type { Run } from '../../run/run.js';
import type { Changes } from '../../system/changes.js';
import { writeDiff } from './diff.js';
import { editsOf, type Observation, observe } from './observations.js';
import { type Hashes, type Kind, kindsIn } from './reach.js';

/** What a critique's questions show. It holds no secret. */
export interface ChangeUnderReview {
  /** The commit or tree that the change is compared with. */
  base: string;
  files: string[];
  /** The kind of each of those files. */
  kinds: Kind[];
  diff: string;
  diffPath: string;
  observations: Observation[];
  hashes: Hashes;
}

export async function gatherChange(
  run: Run,
  changes: Changes,
  hashes: Hashes,
): Promise<ChangeUnderReview> {
  const { paths } = run.settings;
  const { diff, diffPath, hide } = await writeDiff(run, changes, 'critique');
  const files = changes.files.map((file) => file.path);
  const kindOf = kindsIn(changes.root, paths.root);
  const hasWalkthrough = changes.present.some((file) => kindOf(file.path) === 'walkthroughs');
  const found = (await observe(editsOf(changes), readGateConfig(paths.root).security)).filter(
    ({ category }) => !(hasWalkthrough && category === 'testing'),
  );
  const observations = found.map(({ category, text }) => ({
    category,
    text: run.redact(hide(text)),
  }));
  return {
    base: changes.base,
    files,
    kinds: files.map(kindOf),
    diff,
    diffPath,
    observations,
    hashes,
  };
}
