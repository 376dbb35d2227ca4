import path from 'node:path';
import { type Redact, redactor } from '../../core/redact.js';
import type { Run } from '../../run/run.js';
import type { Changes } from '../../system/changes.js';
import { writeAtomic } from '../../system/files.js';
import { locateSecrets } from '../scan/secrets.js';

/** Shorter parts of a secret that spans lines are punctuation. */
const SHORTEST_PART = 6;

/** Hides the secrets of both sides, since a diff also shows the line that a fix removes. */
export async function secretsHider(changes: Changes): Promise<Redact> {
  const secrets: string[] = [];
  for (const file of changes.files) {
    for (const text of [changes.before(file), changes.after(file)]) {
      if (!text || text.includes('\0')) continue;
      for (const { start, end } of await locateSecrets(file.path, text))
        secrets.push(...text.slice(start, end).split('\n'));
    }
  }
  return redactor(
    secrets.map((part) => part.trim()).filter((part) => part.length >= SHORTEST_PART),
  );
}

/**
 * Writes the diff for a judge to open, in a folder of reports/. `hide` takes the same secrets out
 * of other text.
 */
export async function writeDiff(run: Run, changes: Changes, folder: string) {
  const hide = await secretsHider(changes);
  const diff = run.redact(hide(changes.diff()));
  const name = `${changes.base.slice(0, 8)}-${run.ledger.code.fingerprint.slice(0, 8)}.diff`;
  const diffPath = path.join(run.settings.paths.reports, folder, name);
  writeAtomic(diffPath, diff);
  return { diff, diffPath, hide };
}
