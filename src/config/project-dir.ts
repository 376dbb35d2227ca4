import fs from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE, selfAndAncestors } from '../core/project-paths.js';
import { workTreeOf } from '../system/work-tree.js';

export const hasConfig = (folder: string) => fs.existsSync(path.join(folder, CONFIG_FILE));

/** The nearest folder at or above `cwd` that holds the config file; without one, `cwd`. */
export function findProjectDir(cwd: string): string {
  const start = fs.realpathSync.native(cwd);
  return selfAndAncestors(start).find(hasConfig) ?? start;
}

/** The root of the git work tree, found without starting git. Outside git, the project folder. */
export function workTreeRoot(projectDir: string): string {
  return workTreeOf(projectDir) ?? projectDir;
}
