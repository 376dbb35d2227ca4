import fs from 'node:fs';
import path from 'node:path';
import { findProjectDir } from '../../config/project-dir.js';
import { throwProblems, UserError } from '../../core/errors.js';
import { portablePath, projectPaths } from '../../core/project-paths.js';
import { plural } from '../../core/text.js';
import { requireRepository } from '../../system/changes.js';
import { readIfPresent, writeJson } from '../../system/files.js';
import { ownFileTest } from '../../system/own-files.js';
import { Terminal } from '../../system/terminal.js';
import { type RollbackReport, undoWork } from '../../workflow/tasks/rollback.js';
import { Scanner } from '../../workflow/tasks/snapshot/scanner.js';
import { newSnapshotName } from '../../workflow/tasks/snapshot/store.js';
import type { FileChange, TaskResult } from '../../workflow/tasks/types.js';
import { showRollback } from '../../workflow/tasks/views.js';
import { WorkTracker } from '../../workflow/tasks/work-tracker.js';

function undoSnapshot({
  projectRoot,
  name,
  commit,
}: NonNullable<TaskResult['snapshot']>): RollbackReport {
  const tracker = WorkTracker.load(
    new Scanner(requireRepository(projectRoot), projectRoot),
    name,
    commit,
  );
  if (!tracker) throw new UserError(`git no longer has the snapshot ${name}. Nothing was changed.`);
  return undoWork(tracker);
}

/**
 * For a result that a program put together itself. Every change is checked before any is undone.
 */
function undoByContent(root: string, changes: readonly FileChange[]): RollbackReport {
  const projectDir = findProjectDir(root);
  const isOwn = ownFileTest(projectDir, projectDir);
  const files = changes.map((change) => {
    const file = path.resolve(root, change.path);
    return { ...change, file, now: readIfPresent(file) };
  });
  throwProblems(
    files.flatMap(({ path: name, file, type, beforeContent, afterContent, now }) => {
      if (isOwn(portablePath(projectDir, file)))
        return `${name} is one of cabinet-verify's own files. Nothing was undone.`;
      if (type !== 'created' && beforeContent === undefined)
        return `${name} has no beforeContent. Nothing was undone.`;
      const isAsLeft =
        type !== 'deleted' && (afterContent === undefined || now?.toString() === afterContent);
      if (!now || isAsLeft || now.toString() === beforeContent) return [];
      return `Refused to overwrite ${name}, which was edited after the task ended. Nothing was undone.`;
    }),
  );
  const copy = path.join(
    projectPaths(projectDir).state,
    'tasks',
    `${newSnapshotName('undone')}.json`,
  );
  const undone = files.map(({ file, now }) => ({ file, base64: now?.toString('base64') ?? null }));
  writeJson(copy, undone, { durable: true });
  for (const { file, type, beforeContent = '' } of files.toReversed()) {
    if (type === 'created') fs.rmSync(file, { force: true });
    else {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, beforeContent);
    }
  }
  const summary = [
    `Undid the changes to ${plural(files.length, 'file')}. What they held is in ${copy}`,
  ];
  return { summary, refusals: [], warnings: [] };
}

export class RollbackManager {
  /** `root` is what the paths of a result without a snapshot are relative to. */
  constructor(private readonly root = process.cwd()) {}

  /**
   * Undoes a task's changes, and says on stderr how to get them back. Rejects if any file had to be
   * left as it is.
   */
  async rollback(result: TaskResult): Promise<void> {
    const report = result.snapshot
      ? undoSnapshot(result.snapshot)
      : undoByContent(this.root, result.changes);
    showRollback(new Terminal(process.stderr, process.env), { ...report, refusals: [] });
    throwProblems(report.refusals);
  }
}
