import { explain } from '../../core/errors.js';
import { escapeRegExp } from '../../core/text.js';
import { allTasks } from '../task-list/find.js';
import { isDue, type ListedTask } from '../task-list/task.js';

export interface Tasks {
  tasks: ListedTask[];
  /** Why they could not be read. */
  problem?: string;
}

/**
 * A task file that cannot be read must not switch the other rules off, so it gives no tasks and a
 * problem to show.
 */
export function tasksOr(read: () => ListedTask[]): Tasks {
  try {
    return { tasks: read() };
  } catch (error) {
    const why = explain(error);
    if (!why) throw error;
    return { tasks: [], problem: `cabinet-verify cannot read the tasks. ${why}` };
  }
}

export function projectTasks(projectDir: string): Tasks {
  const notices: string[] = [];
  const read = tasksOr(() => allTasks(projectDir, (text) => notices.push(text)));
  const more = notices.length > 1 ? ` (and ${notices.length - 1} more)` : '';
  return {
    ...read,
    problem: read.problem ?? (notices[0] && `cabinet-verify: ${notices[0]}${more}`),
  };
}

/** The first of the open tasks that waits for none of the others. */
export function nextTask(open: readonly ListedTask[]): ListedTask | undefined {
  const due = open.filter((task) => !task.notRequired);
  const waits = (task: ListedTask) =>
    open.some(({ id, file }) => file === task.file && task.dependencies.includes(id));
  return due.find((task) => !waits(task)) ?? due[0];
}

/**
 * Where a text names a task, or -1. An id that could be an ordinary word or number must be
 * unmistakable.
 */
function placeOfId(text: string, id: string): number {
  const literal = escapeRegExp(id);
  const isDistinct = /\p{L}/u.test(id) && /[\d_-]/.test(id);
  const name = isDistinct ? literal : `(?:task|story) #?${literal}`;
  return text.search(
    new RegExp(`(?<![\\p{L}\\p{N}_-])${name}(?![\\p{L}\\p{N}_]|[.-]\\p{N}|-\\p{L})`, 'iu'),
  );
}

/** The open task that a request names first. "The next task" names one too. */
export function taskNamedIn(request: string, tasks: readonly ListedTask[]): ListedTask | undefined {
  const named = tasks
    .filter((task) => !task.done)
    .map((task) => ({ task, at: placeOfId(request, task.id) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.task;
  return (
    named ??
    (/\bnext (?:open |pending )?task\b/i.test(request) ? nextTask(tasks.filter(isDue)) : undefined)
  );
}

export function titleOf({ id, title }: ListedTask): string {
  return title && title !== id ? `${id} (${title})` : id;
}
