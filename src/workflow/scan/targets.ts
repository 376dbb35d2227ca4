import path from 'node:path';
import { globSync } from 'tinyglobby';
import { decodeText } from '../../core/encoding.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { portablePath } from '../../core/project-paths.js';
import { lstatIfPresent, readHead, statIfPresent } from '../../system/files.js';
import { repositoryRoot, unignoredFiles } from '../../system/git.js';
import { ownFileTest } from '../../system/own-files.js';
import type { ScanFile } from './scan.js';

function onDisk(root: string, file: string): ScanFile {
  const read = () => {
    const stats = lstatIfPresent(file);
    // Enough to tell that a file is over the limit, however it is encoded.
    return stats?.isFile()
      ? decodeText(readHead(file, Math.min(stats.size, LIMITS.inputFileBytes * 4)))
      : undefined;
  };
  return { path: portablePath(root, file), read };
}

/**
 * What git would commit from the folder. Where git has nothing, as in node_modules, all but its own
 * dependencies.
 */
function filesUnder(folder: string): string[] {
  const known = repositoryRoot(folder) ? unignoredFiles(folder) : [];
  const files =
    known.length > 0
      ? known
      : globSync('**', {
          cwd: folder,
          dot: true,
          followSymbolicLinks: false,
          ignore: ['**/node_modules', '**/.git'],
        });
  return files.map((file) => path.join(folder, file));
}

/** The files at or under the given absolute paths, less the product's own output. */
export function filesToScan(
  root: string,
  projectDir: string,
  targets: readonly string[],
): ScanFile[] {
  const files = targets.flatMap((target) => {
    const stats = statIfPresent(target);
    if (!stats)
      throw new UserError(`${portablePath(root, target)}: no such file or folder. Check the path.`);
    return stats.isDirectory() ? filesUnder(target) : [target];
  });
  const isOwn = ownFileTest(root, projectDir);
  return [...new Set(files)].map((file) => onDisk(root, file)).filter((file) => !isOwn(file.path));
}
