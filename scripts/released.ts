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
  // Its own `prepare` script would also work out types, which takes most of the time.
  const steps = [
    'tar -xf source.tar',
    'npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error',
    'npx --no-install tsc --noCheck --declaration false',
    ...['build:page', 'build:in-page'].map((script) => `npm run -s --if-present ${script}`),
  ];
  sh(steps.join(' && '), folder, trialEnv({}));
  folders.set(commit, folder);
  return folder;
}
