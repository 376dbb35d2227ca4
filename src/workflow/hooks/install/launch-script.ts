import path from 'node:path';
import { shellWord } from '../../../core/text.js';
import { launcherPath } from '../command-line.js';
import type { Place } from '../locate.js';

/**
 * Shell statements that set `$cv` to our launcher, with no path of this machine where the
 * repository has it installed. It is looked for in `firstGuess`, then in the current work tree,
 * then in the main one: a new worktree has no node_modules.
 */
export function findLauncher(place: Place, firstGuess: string): string[] {
  const launcher = launcherPath(place);
  const word = shellWord(launcher);
  if (path.isAbsolute(launcher)) return [`cv=${word}`];
  const fallbacks = ['$(git rev-parse --show-toplevel)', '$(git rev-parse --git-common-dir)/..'];
  return [
    `bin=${word}`,
    `cv="${firstGuess}/$bin"`,
    ...(place.inGit ? fallbacks.map((folder) => `[ -f "$cv" ] || cv="${folder}/$bin"`) : []),
  ];
}
