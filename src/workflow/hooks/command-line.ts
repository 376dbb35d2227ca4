import fs from 'node:fs';
import path from 'node:path';
import { isInside, portablePath, selfAndAncestors } from '../../core/project-paths.js';
import { shellWord } from '../../core/text.js';
import { PACKAGE_ROOT } from '../../system/package-info.js';
import { realPath } from '../../system/work-tree.js';
import type { Place } from './locate.js';

const BIN = 'bin/cabinet-verify.js';

/** The project folder as committed files name it. */
export function projectName({ root, projectDir }: Place): string {
  return portablePath(root, projectDir) || '.';
}

/**
 * Our launcher: relative to the work tree's root where the repository has it installed, else
 * absolute.
 */
export function launcherPath({ projectDir, root, mainRoot }: Place): string {
  const installed = selfAndAncestors(projectDir)
    .filter((folder) => isInside(root, folder))
    .map((folder) => portablePath(root, path.join(folder, 'node_modules/cabinet-verify', BIN)))
    .find((file) => [root, mainRoot ?? root].some((tree) => fs.existsSync(path.join(tree, file))));
  const own = path.join(PACKAGE_ROOT, BIN);
  return (
    installed ?? (isInside(root, own) ? portablePath(root, own) : own.replaceAll(path.sep, '/'))
  );
}

/** What starts the command from the project folder. It never fetches from a registry. */
function programOf({ projectDir }: Place): string {
  const hasBin = (folder: string) =>
    fs.existsSync(path.join(folder, 'node_modules/.bin/cabinet-verify'));
  if (selfAndAncestors(projectDir).some(hasBin)) return 'npx --no-install cabinet-verify';
  const own = path.join(PACKAGE_ROOT, BIN);
  return `node ${shellWord(isInside(projectDir, own) ? portablePath(projectDir, own) : own.replaceAll(path.sep, '/'))}`;
}

/** A line that the agent can paste in `cwd`, and that leaves it there. */
export function commandLine(place: Place, cwd: string, args: readonly string[]): string {
  const line = [programOf(place), ...args.map(shellWord)].join(' ');
  const folder = portablePath(realPath(cwd), place.projectDir);
  return folder ? `(cd ${shellWord(folder)} && ${line})` : line;
}
