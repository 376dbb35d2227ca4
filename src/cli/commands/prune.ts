import fs from 'node:fs';
import path from 'node:path';
import { isDiskFull } from '../../core/errors.js';
import { type ProjectPaths, portablePath } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import { listIfPresent, remove } from '../../system/files.js';
import { liveHolder } from '../../system/lock.js';
import { loadCurrentHistory } from '../../verdicts/moves.js';
import { type Prunable, prunable } from '../../verdicts/prune.js';
import type { Context, DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';
import { withFolderLocked } from '../with-run.js';

const DAY_MS = 24 * 60 * 60 * 1000;

interface PruneOptions {
  days: number;
  dryRun?: boolean;
}

function removeAll(
  { stdout }: Context,
  paths: ProjectPaths,
  files: Prunable[],
  { days, dryRun }: PruneOptions,
): void {
  for (const { file } of files) {
    if (dryRun) stdout.text(portablePath(paths.root, file));
    else remove(file);
    const folder = path.dirname(file);
    if (path.dirname(folder) === paths.downloads && listIfPresent(folder).length === 0)
      fs.rmdirSync(folder);
  }
  const megabytes = (files.reduce((sum, { bytes }) => sum + bytes, 0) / 1024 ** 2).toFixed(1);
  stdout.line(
    `${dryRun ? 'Would remove' : 'Removed'} ${plural(files.length, 'file')} (${megabytes} MB) not used in the last ${plural(days, 'day')}.`,
  );
}

export const define: DefineCommand = (command, context) => {
  command
    .option('--days <N>', 'keep whatever was used in the last N days', wholeNumber(0), 14)
    .option('--dry-run', 'only list what would go')
    .action(async (options: PruneOptions) => {
      const { paths } = await context.settings();
      const prune = () => {
        const files = prunable(
          paths,
          loadCurrentHistory(paths.root),
          Date.now() - options.days * DAY_MS,
        );
        removeAll(context, paths, files, options);
      };
      try {
        // The lock keeps a run from losing the picture of a question that has no row yet.
        await withFolderLocked(context, prune);
      } catch (error) {
        // A full disk has no room for our lock, and so none for a new run's. This is the way out of
        // it.
        if (!isDiskFull(error) || liveHolder(paths.lock)) throw error;
        prune();
      }
    });
};
