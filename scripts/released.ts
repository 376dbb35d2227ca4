import path from 'node:path';
import { REPO, scratchFolder, sh, trialEnv } from './trial.js';

/** The first release of format 1, which benchmarks compare today's code to. */
export const RELEASED = 'ea36e02';
/** The latest release. */
export const LATEST = '3f97389';

const folders = new Map<string, string>();

/** The folder in which a commit is built from history. It is removed when the script ends. */
export function releasedBuild(commit = RELEASED): string {
  const built = folders.get(commit);
  if (built) return built;
  const folder = scratchFolder();
  sh(`git archive -o "${path.join(folder, 'source.tar')}" ${commit}`, REPO);
  sh(
    'tar -xf source.tar && npm ci --prefer-offline --no-audit --no-fund --loglevel=error',
    folder,
    trialEnv({}),
  );
  folders.set(commit, folder);
  return folder;
}
