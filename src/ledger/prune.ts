import path from 'node:path';
import type { Row } from '../core/entries.js';
import { storedFileNamed, storedFilesOf } from '../core/evidence.js';
import type { ProjectPaths } from '../core/project-paths.js';
import { withPaths } from '../core/question.js';
import { listIfPresent, statIfPresent } from '../system/files.js';
import type { History } from './history.js';

export interface Prunable {
  file: string;
  bytes: number;
}

/** The names of the files that a row points to. Names suffice, and hold when the project has moved. */
function namesIn(row: Row): string[] {
  const paths = row.screenshotPath ? [row.screenshotPath] : [];
  if (row.open) {
    withPaths(row.open, (file) => {
      paths.push(file);
      return file;
    });
  }
  return [
    ...paths.map((file) => path.win32.basename(file)),
    ...storedFilesOf(row.evidence).map(({ hash, kind }) => `${hash}.${kind}`),
  ];
}

/** Traces, downloads and pictures last used before `before`, less those that a standing verdict or an open question needs. */
export function prunable(paths: ProjectPaths, history: History, before: number): Prunable[] {
  const standing = [...history.allChecks()].flatMap(({ verdicts, issues, legacy }) => [
    ...verdicts.values(),
    ...legacy.values(),
    ...[...issues.values()].filter((row) => !history.replaced.has(row.id)),
  ]);
  const needed = new Set([...standing, ...history.openQuestions()].flatMap(namesIn));
  return [paths.screenshots, paths.traces, paths.downloads].flatMap((folder) =>
    listIfPresent(folder, { recursive: true }).flatMap((name) => {
      const file = path.join(folder, name);
      const stats = statIfPresent(file);
      const isOurs = folder === paths.screenshots ? storedFileNamed(name) : name.startsWith('run-');
      return isOurs && stats?.isFile() && stats.mtimeMs < before && !needed.has(path.basename(file))
        ? { file, bytes: stats.size }
        : [];
    }),
  );
}
