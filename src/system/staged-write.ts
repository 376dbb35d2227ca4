import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../core/errors.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { listIfPresent, remove, writeAtomic } from './files.js';
import { isRunning } from './is-running.js';

const STAGING = 'staging';

/**
 * Writes in the state folder and then moves, so that a kill leaves nothing half written where git
 * would pick it up.
 */
export function writeWhole(paths: ProjectPaths, file: string, content: string | Buffer): void {
  const [staged, target] = [
    path.join(paths.state, STAGING, `${process.pid}`),
    path.join(paths.root, file),
  ];
  writeAtomic(staged, content);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.renameSync(staged, target);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    writeAtomic(target, content);
    remove(staged);
  }
}

/** Removes what a killed process left behind. */
export function clearStaging(paths: ProjectPaths): void {
  for (const name of listIfPresent(path.join(paths.state, STAGING)))
    if (!isRunning(Number.parseInt(name, 10))) remove(path.join(paths.state, STAGING, name));
}
