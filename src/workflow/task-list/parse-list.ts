import { UserError } from '../../core/errors.js';
import { type Block, outline, unwrapped } from './outline.js';
import { applyField, blankTask, type ListedTask, splitLabel, type TaskFile, unmarked } from './task.js';

/** A bullet that only introduces the criteria under it. */
const CRITERIA_LABEL = /^[*_]*(acceptance criteria|acceptance|criteria)[*_:]*$/i;

function taskAt(block: Block, file: string): ListedTask {
  const [first = '', ...wrapped] = block.text.split('\n');
  const { label: id = unmarked(first), value = '' } = splitLabel(first) ?? {};
  const task = blankTask({
    id,
    title: value || id,
    done: block.box === 'ticked',
    source: 'list',
    file,
    line: block.line,
  });
  return { ...task, description: wrapped.join('\n') };
}

function addNested(task: ListedTask, block: Block, name: string): void {
  const text = unwrapped(block);
  if (block.kind !== 'bullet') task.description += task.description ? `\n${text}` : text;
  else if (text && !CRITERIA_LABEL.test(text) && !applyField(task, text, `${name}:${block.line}`))
    task.criteria.push(text);
}

/** The tasks of a task list, in the order of the file. */
export function parseTaskList(markdown: string, { file, name }: TaskFile): ListedTask[] {
  const tasks: ListedTask[] = [];
  let parent: { task: ListedTask; depth: number } | undefined;
  for (const block of outline(markdown, name)) {
    // One stray space before a checkbox does not nest it.
    const isNested = parent && block.kind !== 'heading' && block.depth > parent.depth + (block.box ? 1 : 0);
    if (parent && isNested) addNested(parent.task, block, name);
    else if (block.box && block.text) {
      parent = { task: taskAt(block, file), depth: block.depth };
      tasks.push(parent.task);
    } else if (block.kind !== 'code') parent = undefined;
  }
  return tasks;
}

/** The one task with this id. */
export function taskWithId(tasks: readonly ListedTask[], id: string, name: string): ListedTask | undefined {
  const [task, twin] = tasks.filter((task) => task.id === id);
  if (task && twin)
    throw new UserError(
      `${name}:${twin.line} the id "${id}" is already used on line ${task.line}. Give each task its own.`,
    );
  return task;
}
