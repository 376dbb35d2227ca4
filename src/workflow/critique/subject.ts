import path from 'node:path';
import type { Settings } from '../../config/settings.js';
import { portablePath } from '../../core/project-paths.js';
import type { History } from '../../ledger/history/history.js';
import { statIfPresent } from '../../system/files.js';
import { readUserText } from '../../system/user-text.js';
import { keyOf, type ListedTask } from '../task-list/task.js';
import { BUILT_IN_CHECKLIST } from './built-in.js';
import { parseChecklist } from './checklist.js';
import type { Subject } from './phases.js';
import { rowsOfTask } from './rows.js';

/**
 * The checklist is the one given, else the configured one, else the one that the task's critique
 * last used.
 */
export function subjectOf(
  { paths, config }: Settings,
  history: History,
  task: Pick<ListedTask, 'id' | 'scope'>,
  checklistFile?: string,
): Subject {
  const named = { taskId: task.id, key: keyOf(task) };
  const last = rowsOfTask(history, named).at(-1)?.data.file;
  const remembered =
    typeof last === 'string' && statIfPresent(path.resolve(paths.root, last)) ? last : undefined;
  const file = checklistFile ?? config.critique.checklist ?? remembered;
  if (!file) return { ...named, checklist: BUILT_IN_CHECKLIST };
  const name = portablePath(paths.root, file);
  return {
    ...named,
    checklist: parseChecklist(readUserText(path.resolve(paths.root, file), name), name),
  };
}
