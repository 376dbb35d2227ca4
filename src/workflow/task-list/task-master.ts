// Task Master keeps its tasks in one JSON file, either at the top or under a tag such as "master".
import path from 'node:path';
import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { UserError } from '../../core/errors.js';
import { readJsonIfValid } from '../../system/files.js';
import { blankTask, type ListedTask, linkSubtasks, type TaskFile } from './task.js';

const DEFAULT_TAG = 'master';
const STATES: Record<string, Partial<ListedTask>> = {
  pending: {},
  done: { done: true },
  completed: { done: true },
  'in-progress': { started: true },
  review: { started: true },
  blocked: { notRequired: 'blocked' },
  deferred: { notRequired: 'deferred' },
  cancelled: { notRequired: 'cancelled' },
};

export function isTaskMasterFile(file: string): boolean {
  return /\.json$/i.test(file);
}

function field(node: Node | undefined, name: string): Node | undefined {
  return node && findNodeAtLocation(node, [name]);
}

function textOf(node: Node, name: string): string {
  return String(field(node, name)?.value ?? '').trim();
}

function currentTag(file: string): string {
  const state = readJsonIfValid(path.join(file, '../../state.json')) as
    | { currentTag?: unknown }
    | null
    | undefined;
  return typeof state?.currentTag === 'string' ? state.currentTag : DEFAULT_TAG;
}

/**
 * Each task and subtask of the tag in use. A subtask's id is its task's, a dot, and its own number.
 */
function entriesIn(tree: Node | undefined, file: string) {
  const tag = [currentTag(file), DEFAULT_TAG].find((name) => field(field(tree, name), 'tasks'));
  const list = field(tag ? field(tree, tag) : tree, 'tasks');
  if (list?.type !== 'array') return undefined;
  const entries = (list.children ?? []).flatMap((node) => {
    const parent = textOf(node, 'id');
    const subtasks = (field(node, 'subtasks')?.children ?? []).map((subtask) => {
      const own = textOf(subtask, 'id');
      return { node: subtask, id: own && !own.includes('.') ? `${parent}.${own}` : own, parent };
    });
    return [{ node, id: parent, parent: undefined }, ...subtasks];
  });
  return { tag: tag ?? DEFAULT_TAG, entries };
}

export function parseTaskMaster(
  text: string,
  { file, name }: TaskFile,
  notice: (text: string) => void = () => {},
): ListedTask[] {
  const lineStarts = [...text.matchAll(/^/gm)].map(({ index }) => index);
  const lineAt = (offset: number) => lineStarts.findLastIndex((start) => start <= offset) + 1;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0])
    throw new UserError(
      `${name}:${lineAt(errors[0].offset)} not valid JSON. Check the quotes, commas and brackets here.`,
    );
  const found = entriesIn(tree, file);
  if (!found)
    throw new UserError(
      `${name}: it has no list of "tasks", at the top or under the tag "${currentTag(file)}".`,
    );
  const ids = new Set(found.entries.map(({ id }) => id));
  const tasks = found.entries.flatMap(({ node, id, parent }): ListedTask[] => {
    const line = lineAt(node.offset);
    if (!id) {
      notice(`${name}:${line} this task has no "id", so it was not read. Give it one.`);
      return [];
    }
    const status = textOf(node, 'status').toLowerCase() || 'pending';
    if (!Object.hasOwn(STATES, status))
      notice(`${name}:${line} task ${id} has the unknown status "${status}", and counts as open.`);
    // In a subtask, a bare number is a sibling's where there is such a sibling.
    const dependencies = (field(node, 'dependencies')?.children ?? [])
      .map(({ value }) =>
        parent && ids.has(`${parent}.${value}`) && `${parent}.${value}` !== id
          ? `${parent}.${value}`
          : String(value),
      )
      .filter((other) => other !== parent);
    return [
      {
        ...blankTask({
          id,
          title: textOf(node, 'title') || id,
          done: false,
          source: 'list',
          file,
          line,
        }),
        ...STATES[status],
        scope: found.tag,
        parent,
        dependencies,
        description: [textOf(node, 'description'), textOf(node, 'details')]
          .filter(Boolean)
          .join('\n\n'),
        criteria: [textOf(node, 'testStrategy')].filter(Boolean),
      },
    ];
  });
  linkSubtasks(tasks);
  return tasks;
}

/** The text with the status of the task at this index changed, and all else as it was. */
export function withStatus(text: string, file: string, index: number, status: string): string {
  const node = entriesIn(parseTree(text), file)?.entries.filter(({ id }) => id)[index]?.node;
  if (!node) throw new Error(`${file} has no task at index ${index}`);
  const value = field(node, 'status');
  if (!value)
    return `${text.slice(0, node.offset + 1)} "status": "${status}",${text.slice(node.offset + 1)}`;
  return `${text.slice(0, value.offset)}"${status}"${text.slice(value.offset + value.length)}`;
}
