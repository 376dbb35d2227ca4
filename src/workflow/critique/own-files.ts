import fs from 'node:fs';
import path from 'node:path';
import { repositoryRoot, untrackedFiles } from '../../system/git.js';
import { registerOwnFile } from '../../system/own-files.js';

/**
 * Keeps a file of questions or answers out of the fingerprint, where saving it would void the very
 * answers that it holds. It goes by the file's identity, since the shell gives no name for where it
 * sends output.
 */
export function keepOutOfCode(projectDir: string, file: string | number): void {
  const stats =
    typeof file === 'number'
      ? fs.fstatSync(file, { bigint: true })
      : fs.statSync(file, { bigint: true });
  const root = stats.isFile() ? repositoryRoot(projectDir) : undefined;
  if (!root) return;
  for (const untracked of untrackedFiles(root)) {
    const candidate = fs.lstatSync(path.join(root, untracked), {
      bigint: true,
      throwIfNoEntry: false,
    });
    if (candidate?.ino === stats.ino && candidate.dev === stats.dev)
      registerOwnFile(projectDir, path.join(root, untracked));
  }
}
