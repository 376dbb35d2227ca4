// Finds a git work tree on the disk, without starting git.
import fs from 'node:fs';
import path from 'node:path';
import { selfAndAncestors } from '../core/project-paths.js';

export const isWorkTreeRoot = (folder: string) => fs.existsSync(path.join(folder, '.git'));

/** Resolves the links in as much of a path as exists. */
export function realPath(file: string): string {
  const existing = selfAndAncestors(path.resolve(file)).find(fs.existsSync) ?? file;
  return path.join(fs.realpathSync.native(existing), path.relative(existing, file));
}

export function workTreeOf(folder: string): string | undefined {
  return selfAndAncestors(realPath(folder)).find(isWorkTreeRoot);
}
