import fs from 'node:fs';
import path from 'node:path';
import { portablePath } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import { listIfPresent, remove } from '../../system/files.js';
import type { DefineCommand } from '../context.js';
import { wholeNumber } from '../options.js';

const DAY_MS = 24 * 60 * 60 * 1000;

export const define: DefineCommand = (command, context) => {
  command
    .description('remove old traces, downloads and pictures; never a verdict, or a picture that one needs')
    .option('--days <N>', 'keep whatever was used in the last N days', wholeNumber(0), 14)
    .option('--dry-run', 'only list what would go')
    .action(async ({ days, dryRun }: { days: number; dryRun?: boolean }) => {
      const [{ withFolderLocked }, { prunable }] = await Promise.all([
        import('../with-run.js'),
        import('../../coordinator/prune.js'),
      ]);
      // The lock keeps a run from losing the picture of a question that has no row yet.
      await withFolderLocked(context, ({ settings: { paths }, history }) => {
        const files = prunable(paths, history, Date.now() - days * DAY_MS);
        for (const { file } of files) {
          if (dryRun) context.stdout.text(portablePath(paths.root, file));
          else remove(file);
          const folder = path.dirname(file);
          if (path.dirname(folder) === paths.downloads && listIfPresent(folder).length === 0) fs.rmdirSync(folder);
        }
        const megabytes = (files.reduce((sum, { bytes }) => sum + bytes, 0) / 1024 ** 2).toFixed(1);
        context.stdout.line(
          `${dryRun ? 'Would remove' : 'Removed'} ${plural(files.length, 'file')} (${megabytes} MB) not used in the last ${plural(days, 'day')}.`,
        );
      });
    });
};
