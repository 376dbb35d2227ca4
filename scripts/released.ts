import path from 'node:path';
import { REPO, scratchFolder, sh, trialEnv } from './trial.js';

/** The commit that today's code must stay compatible with, and that benchmarks compare it to. */
export const RELEASED = 'ea36e02';

let folder: string | undefined;

/** The folder in which that commit is built from history. It is removed when the script ends. */
export function releasedBuild(): string {
  if (folder) return folder;
  folder = scratchFolder();
  sh(`git archive -o "${path.join(folder, 'source.tar')}" ${RELEASED}`, REPO);
  sh('tar -xf source.tar && npm ci --prefer-offline --no-audit --no-fund --loglevel=error', folder, trialEnv({}));
  return folder;
}
