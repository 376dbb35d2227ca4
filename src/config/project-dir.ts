import fs from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE } from '../core/project-paths.js';

/** The nearest folder at or above `cwd` that holds the config file; without one, `cwd`. */
export function findProjectDir(cwd: string): string {
  const start = fs.realpathSync.native(cwd);
  for (let folder = start; ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, CONFIG_FILE))) return folder;
    if (folder === path.dirname(folder)) return start;
  }
}
