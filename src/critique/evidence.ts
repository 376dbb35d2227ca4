import path from 'node:path';
import { readGateConfig } from '../config/gate-config.js';
import type { Run } from '../coordinator/run.js';
import { type Redact, redactor } from '../core/redact.js';
import { locateSecrets } from '../scan/secrets.js';
import type { Changes } from '../system/changes.js';
import { writeAtomic } from '../system/files.js';
import { editsOf, type Observation, observe } from './observations.js';

/** What a critique's questions show. It holds no secret. */
export interface Evidence {
  /** The commit or tree that the change is compared with. */
  base: string;
  files: string[];
  diff: string;
  diffPath: string;
  observations: Observation[];
}

/** Shorter parts of a secret that spans lines are punctuation. */
const SHORTEST_PART = 6;

/** Hides the secrets of both sides, since a diff also shows the line that a fix removes. */
async function secretsHider(changes: Changes): Promise<Redact> {
  const secrets: string[] = [];
  for (const file of changes.files) {
    for (const text of [changes.before(file), changes.after(file)]) {
      if (!text || text.includes('\0')) continue;
      for (const { start, end } of await locateSecrets(file.path, text))
        secrets.push(...text.slice(start, end).split('\n'));
    }
  }
  return redactor(secrets.map((part) => part.trim()).filter((part) => part.length >= SHORTEST_PART));
}

export async function gatherEvidence(run: Run, changes: Changes): Promise<Evidence> {
  const { paths } = run.settings;
  const hide = await secretsHider(changes);
  const diff = run.redact(hide(changes.diff()));
  const diffPath = path.join(
    paths.reports,
    'critique',
    `${changes.base.slice(0, 8)}-${run.ledger.code.fingerprint.slice(0, 8)}.diff`,
  );
  writeAtomic(diffPath, diff);
  const found = await observe(editsOf(changes), readGateConfig(paths.root).security);
  const observations = found.map(({ category, text }) => ({ category, text: run.redact(hide(text)) }));
  return { base: changes.base, files: changes.files.map((file) => file.path), diff, diffPath, observations };
}
