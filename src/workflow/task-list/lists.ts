// Where task lists are kept, and which of them is in use.
import path from 'node:path';
import { isUserError, UserError } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { listIfPresent, statIfPresent } from '../../system/files.js';
import { repositoryRoot, tryGit } from '../../system/git.js';
import { readUserText } from '../../system/user-text.js';
import { parseTaskList } from './parse-list.js';
import { isDue, type ListedTask, type TaskFile } from './task.js';
import { isTaskMasterFile, parseTaskMaster } from './task-master.js';
import { taskUnderWay } from './under-way.js';

export const LIST_NAME = 'tasks.md';
/** spec-kit, Kiro and OpenSpec each keep one folder in these for each feature. */
const FEATURE_FOLDERS = ['specs', '.kiro/specs', 'openspec/changes'];
const TASK_MASTER_FILE = '.taskmaster/tasks/tasks.json';

export type Notice = (text: string) => void;

export const isFile = (file: string) => statIfPresent(file)?.isFile() === true;

/** The project folder, and the repository's root where that is another folder. */
export function homes(projectDir: string): string[] {
  return [...new Set([projectDir, repositoryRoot(projectDir) ?? projectDir])];
}

/** The name of the feature whose folder holds this list. */
function featureOf(file: string): string | undefined {
  const folder = path.dirname(file);
  const above = path.dirname(folder).replaceAll(path.sep, '/');
  return FEATURE_FOLDERS.some((known) => above.endsWith(`/${known}`))
    ? path.basename(folder)
    : undefined;
}

export function taskFile(projectDir: string, relative: string): TaskFile {
  const file = path.resolve(projectDir, relative);
  return { file, name: portablePath(projectDir, file), scope: featureOf(file) };
}

/**
 * The absolute paths of all lists. `preferred` are those that the user has picked: the one that
 * `tasks run` is working on, each tasks.md of our own, and that of the feature after which the git
 * branch is named.
 */
export function findLists(projectDir: string): { preferred: string[]; others: string[] } {
  const folders = homes(projectDir);
  const ofTools = folders
    .flatMap((home) => [
      ...FEATURE_FOLDERS.map((name) => path.join(home, name)).flatMap((folder) =>
        listIfPresent(folder).map((feature) => path.join(folder, feature, LIST_NAME)),
      ),
      path.join(home, TASK_MASTER_FILE),
    ])
    .filter(isFile);
  const branch =
    ofTools.length > 1 && tryGit(projectDir, ['branch', '--show-current'])?.split('/').at(-1);
  const preferred = [
    taskUnderWay(projectDir)?.file ?? [],
    folders.map((folder) => path.join(folder, LIST_NAME)),
    ofTools.filter((file) => branch && featureOf(file) === branch),
  ].flat();
  return {
    preferred: [...new Set(preferred)].filter(isFile),
    others: ofTools.filter((file) => !preferred.includes(file)),
  };
}

export function parseList(text: string, list: TaskFile, notice?: Notice): ListedTask[] {
  return (isTaskMasterFile(list.file) ? parseTaskMaster : parseTaskList)(text, list, notice);
}

export function readTaskList(projectDir: string, file: string, notice?: Notice): ListedTask[] {
  const list = taskFile(projectDir, file);
  return parseList(readUserText(list.file, list.name), list, notice);
}

/**
 * A fault in a list that nobody picked is only a notice, so that an old feature's file cannot stop
 * today's work.
 */
export function readOtherList(projectDir: string, file: string, notice?: Notice): ListedTask[] {
  try {
    return readTaskList(projectDir, file, notice);
  } catch (error) {
    if (!isUserError(error)) throw error;
    notice?.(error.message);
    return [];
  }
}

/** The list for a command that was given none. */
export function defaultList(projectDir: string): string {
  const { preferred, others } = findLists(projectDir);
  const hasWork = (file: string) => readOtherList(projectDir, file).some(isDue);
  if (preferred[0]) return preferred[0];
  const open = others.filter(hasWork);
  if (open.length < 2) return open[0] ?? others.at(-1) ?? path.join(projectDir, LIST_NAME);
  const names = open.map((file) => `\n  ${portablePath(projectDir, file)}`).join('');
  throw new UserError(`Several task lists have open tasks. Name one after the command:${names}`);
}
