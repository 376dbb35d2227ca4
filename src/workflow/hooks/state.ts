import fs from 'node:fs';
import path from 'node:path';
import { projectPaths } from '../../core/project-paths.js';
import { writeJson } from '../../system/files.js';

export function stateFolder(projectDir: string): string {
  return path.join(projectPaths(projectDir).state, 'hooks');
}

/** The folder ignores itself, so that `git add -A` never commits a conversation. */
export function writeState(projectDir: string, name: string, value: unknown): void {
  const folder = stateFolder(projectDir);
  writeJson(path.join(folder, name), value);
  const ignore = path.join(folder, '.gitignore');
  if (!fs.existsSync(ignore)) fs.writeFileSync(ignore, '*\n');
}
