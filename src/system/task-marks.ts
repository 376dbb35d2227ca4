// What in a task file only says how far the tasks have come. None of it is code.
import { decodeText } from '../core/encoding.js';

/** Ends every line that the product adds to a task file. */
export const OWN_LINE_MARK = '<!-- cabinet-verify -->';

const TASK_MASTER_FILE = /(^|\/)\.taskmaster\/tasks\/tasks\.json$/;
const TASK_FIELDS = ['id', 'title', 'description', 'details', 'testStrategy', 'dependencies'];

/**
 * Task Master's own state, and the copy of each task that it writes again whenever a status
 * changes.
 */
export function isTaskToolState(file: string): boolean {
  return /(^|\/)\.taskmaster\/(state\.json|tasks\/task_[^/]*\.(txt|md))$/.test(file);
}

/** Any Markdown file can be a task file, and Task Master has one of its own. */
export function mayHoldMarks(file: string): boolean {
  return /\.(md|markdown)$/i.test(file) || TASK_MASTER_FILE.test(file);
}

type Task = Record<string, unknown> & { subtasks?: Task[] };

function demandsOf(task: Task): unknown[] {
  return [
    ...TASK_FIELDS.map((field) => String(task[field] ?? '')),
    (task.subtasks ?? []).map(demandsOf),
  ];
}

/**
 * To set one status, Task Master rewrites its whole file: the layout, times, counts, and numbers as
 * text.
 */
function taskMasterDemands(text: string): string {
  try {
    const content = JSON.parse(text);
    const tags: Record<string, { tasks?: Task[] }> = Array.isArray(content.tasks)
      ? { master: content }
      : content;
    const lists = Object.entries(tags).flatMap(([tag, { tasks }]) =>
      tasks ? [[tag, tasks.map(demandsOf)]] : [],
    );
    return JSON.stringify(lists.sort());
  } catch {
    // Our reader also takes comments and trailing commas, which Task Master never writes.
    return text.replace(/\s*"status"\s*:\s*"[\w-]*",?/g, '');
  }
}

/** A file's text less its ticks, statuses and our notes. */
export function withoutOurMarks(file: string, bytes: Buffer): string {
  const text = decodeText(bytes);
  if (TASK_MASTER_FILE.test(file)) return taskMasterDemands(text);
  const mark = /(^|\/)tasks\.md$/.test(file) ? '[xX~-]' : '[xX]';
  const box = new RegExp(String.raw`^([\s>]*(?:[-*+]|\d+[.)])\s+)\[${mark}\]`);
  return text
    .split('\n')
    .filter((line) => !line.trimEnd().endsWith(OWN_LINE_MARK))
    .map((line) => line.replace(box, '$1[ ]'))
    .join('\n')
    .trimEnd();
}
