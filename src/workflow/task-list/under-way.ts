import path from 'node:path';
import { projectPaths } from '../../core/project-paths.js';
import { readJsonIfValid } from '../../system/files.js';

export function checkpointFile(projectDir: string): string {
  return path.join(projectPaths(projectDir).state, 'tasks', 'checkpoint.json');
}

/**
 * The list that `tasks run` is working on or was stopped in, and the task that it has begun and not
 * settled. One small file is read and nothing heavy is loaded, so a hook can call this.
 */
export function taskUnderWay(
  projectDir: string,
): { file: string; taskId: string | null } | undefined {
  const saved = readJsonIfValid(checkpointFile(projectDir)) as
    | { tasksFile?: unknown; current?: { taskId?: unknown } | null }
    | null
    | undefined;
  if (typeof saved?.tasksFile !== 'string') return undefined;
  const taskId = saved.current?.taskId;
  return {
    file: path.resolve(projectDir, saved.tasksFile),
    taskId: typeof taskId === 'string' ? taskId : null,
  };
}
