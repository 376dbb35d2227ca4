import { UserError } from '../../core/errors.js';

/** A task as its file gives it. */
export interface ListedTask {
  id: string;
  /** Another name for a numbered task: the text before its colon, or its whole line. */
  alias?: string;
  /** The feature or tag that it belongs to, where each has its own list and ids start again. */
  scope?: string;
  title: string;
  description: string;
  /** Picks the quality gates. */
  type: string;
  dependencies: string[];
  /** The shell line that carries the task out. */
  run?: string;
  criteria: string[];
  done: boolean;
  /** Its list marks it as in progress. */
  started?: boolean;
  /**
   * Why no loop runs or demands it, such as `optional` or `cancelled`. `done` can still complete
   * it.
   */
  notRequired?: string;
  /** The id of the task that it is a subtask of. */
  parent?: string;
  /** A checkbox line of a task list, or a story file of its own. */
  source: 'list' | 'story';
  /** Absolute. */
  file: string;
  line: number;
}

/** A file, and what messages call it. */
export interface TaskFile {
  file: string;
  name: string;
  scope?: string;
}

export function isNamed(task: ListedTask, id: string): boolean {
  return task.id === id || task.alias === id || keyOf(task) === id;
}

/**
 * Names a task among those of all lists, as in `002-cart/T001`. The ledger keeps each task's
 * verdicts under it.
 */
export function keyOf({ id, scope }: Pick<ListedTask, 'id' | 'scope'>): string {
  return scope ? `${scope}/${id}` : id;
}

/** Open, and not optional or set aside. */
export function isDue(task: ListedTask): boolean {
  return !task.done && !task.notRequired;
}

/** A subtask waits for what its task waits for, and a task waits for its required subtasks. */
export function linkSubtasks(tasks: readonly ListedTask[]): void {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const pairs = tasks.flatMap((task) => {
    const parent = task.parent === undefined ? undefined : byId.get(task.parent);
    return parent && parent !== task ? [{ task, parent }] : [];
  });
  const required = pairs.filter(({ task }) => !task.notRequired);
  for (const { task, parent } of pairs) {
    const inherited = parent.dependencies.filter((id) => byId.get(id)?.parent !== parent.id);
    task.dependencies = [...new Set([...inherited, ...task.dependencies])];
    if (parent.notRequired) task.notRequired ??= parent.notRequired;
  }
  // A subtask that says it comes after its task cannot also come before it.
  for (const { task, parent } of required) {
    if (!task.dependencies.includes(parent.id) && !parent.dependencies.includes(task.id))
      parent.dependencies.push(task.id);
  }
}

export function blankTask(
  fields: Pick<ListedTask, 'id' | 'title' | 'done' | 'source' | 'file' | 'line'>,
): ListedTask {
  return { ...fields, description: '', type: 'feature', dependencies: [], criteria: [] };
}

/** Drops the bold, italic or code marks around a name. */
export function unmarked(text: string): string {
  const trimmed = text.trim();
  const mark = ['**', '__', '~~', '`', '*', '_'].find(
    (mark) =>
      trimmed.length > mark.length * 2 && trimmed.startsWith(mark) && trimmed.endsWith(mark),
  );
  return mark ? trimmed.slice(mark.length, -mark.length).trim() : trimmed;
}

/**
 * Splits `Label: value`, also when it is written `**Label:** value`, `**Label**: value` or all in
 * bold.
 */
export function splitLabel(text: string): { label: string; value: string } | undefined {
  const plain = text.replace(/^(\*\*|__)(.+?)\1/, '$2');
  // A colon inside a sentence, as in a URL or a time, ends no label.
  const colon =
    /[:：](?:\s|$)/.exec(plain)?.index ?? /^[^\s:：]+(?=[:：](?!\/\/))/.exec(plain)?.[0].length;
  if (!colon) return undefined;
  return { label: unmarked(plain.slice(0, colon)), value: plain.slice(colon + 1).trim() };
}

function withoutCodeMarks(command: string): string {
  const marks = /^`+/.exec(command)?.[0];
  if (!marks || !command.endsWith(marks)) return command;
  const inner = command.slice(marks.length, -marks.length);
  return inner.includes(marks) ? command : inner.trim();
}

/** Applies a `type:`, `depends:` or `run:` line to the task. False for any other text. */
export function applyField(task: ListedTask, text: string, where: string): boolean {
  const { label = '', value = '' } = splitLabel(text) ?? {};
  const key = label.toLowerCase();
  if (key === 'type') {
    if (!value)
      throw new UserError(
        `${where} "type:" names no type. Write one, such as bugfix, or remove the line.`,
      );
    task.type = unmarked(value).toLowerCase();
  } else if (key === 'run') {
    const command = withoutCodeMarks(value);
    if (!command)
      throw new UserError(
        `${where} "run:" has no command. Write it on the same line, or remove the line.`,
      );
    if (task.run)
      throw new UserError(`${where} a second "run:" for one task. Join the two commands with &&.`);
    task.run = command;
  } else if (['depends', 'depends on', 'dependencies'].includes(key)) {
    const ids = value.replace(/^\[(.*)\]$/, '$1').split(',');
    task.dependencies.push(...ids.map(unmarked).filter((id) => !/^(none|-|)$/i.test(id)));
  } else return false;
  return true;
}
