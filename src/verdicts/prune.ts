import path from 'node:path';
import { deferredQuestion, type Row } from '../core/entries.js';
import { storedFileNamed, storedFilesOf } from '../core/evidence.js';
import { type ProjectPaths, portablePath } from '../core/project-paths.js';
import { withPaths } from '../core/question.js';
import type { History } from '../ledger/history/history.js';
import { redrawnFolder } from '../ledger/redrawn-cache.js';
import { listIfPresent, statIfPresent } from '../system/files.js';
import { readCodeState } from '../system/fingerprint.js';
import { hasOwnName } from '../system/own-files.js';
import { baselinesAmong, verdictsByPlace } from './baselines.js';

export interface Prunable {
  file: string;
  bytes: number;
}

/**
 * The names of the files that a row points to. Names suffice, and hold when the project has moved.
 */
function namesIn(row: Row): string[] {
  const paths = row.screenshotPath ? [row.screenshotPath] : [];
  const question = deferredQuestion(row);
  if (question) {
    withPaths(question, (file) => {
      paths.push(file);
      return file;
    });
  }
  return [
    ...paths.map((file) => path.win32.basename(file)),
    ...storedFilesOf(row.evidence).map(({ hash, kind }) => `${hash}.${kind}`),
  ];
}

/** The rows whose files must stay: baselines, standing issues and open questions. */
export function rowsInUse(history: History, code: string): Row[] {
  const standing = history.verdicts
    .allChecks()
    .flatMap((check) => [
      ...verdictsByPlace(check).flatMap((verdicts) => baselinesAmong(history, verdicts, code)),
      ...check.from02.values(),
      ...[...check.issues.values()].filter((row) => !history.verdicts.isReplaced(row.id)),
    ]);
  return [...standing, ...history.openQuestions()];
}

/**
 * Traces, downloads and pictures last used before `before`, less those that a standing verdict or
 * an open question needs.
 */
export function prunable(paths: ProjectPaths, history: History, before: number): Prunable[] {
  const { fingerprint } = readCodeState(paths.root);
  const needed = new Set(rowsInUse(history, fingerprint).flatMap(namesIn));
  const redrawn = redrawnFolder(paths);
  return [paths.screenshots, paths.traces, paths.downloads, redrawn].flatMap((folder) =>
    listIfPresent(folder, { recursive: true }).flatMap((name) => {
      const file = path.join(folder, name);
      const stats = statIfPresent(file);
      const isOurs =
        folder === paths.screenshots
          ? storedFileNamed(name)
          : folder === redrawn || hasOwnName(portablePath(paths.root, file));
      return isOurs && stats?.isFile() && stats.mtimeMs < before && !needed.has(path.basename(file))
        ? { file, bytes: stats.size }
        : [];
    }),
  );
}
