import { countEach } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { type Heading, readHeading } from './heading.js';
import { type Block, outline, unwrapped } from './outline.js';
import {
  applyField,
  blankTask,
  isNamed,
  type ListedTask,
  linkSubtasks,
  type TaskFile,
} from './task.js';
import { isOurField, readToolNote } from './tool-notes.js';

/** A bullet that only introduces the criteria under it. */
const CRITERIA_LABEL = /^[*_]*(acceptance criteria|acceptance|criteria)[*_:]*$/i;
/** Kiro points from a task to the requirements that it serves. They are no claim about the work. */
const REFERENCE =
  /^[*_]+(?:requirements?|validates|leverage)[*_]*:|^(?:validates: )?requirements?:? \d[\d., –-]*$/i;
/**
 * A checkbox that is mistyped or has a mark that we do not know, or a spec-kit id with no checkbox.
 */
const NEARLY_A_BOX =
  /^(?:[-*+] ?)?\[(?:[^\]\da-wyzA-WYZ]?|\s+[xX]?\s*|[xX]\s+|\p{Emoji}\ufe0f)\](?![(:[])\s*\S/u;
const ID_WITHOUT_BOX = /^[*_]*(T\d{3})[*_:]* \[(?:P|US\d+)\]/;

interface Entry {
  task: ListedTask;
  heading: Heading;
  depth: number;
}

function entryAt(block: Block, { file, scope }: TaskFile): Entry {
  const [first = '', ...wrapped] = block.text.split('\n');
  const heading = readHeading(first);
  const { id, title, label } = heading;
  const done = block.box === 'ticked';
  const task: ListedTask = {
    ...blankTask({ id, title, done, source: 'list', file, line: block.line }),
    description: wrapped.join('\n'),
    ...(label !== id && { alias: label }),
    ...(scope && { scope }),
    ...(block.box === 'started' && { started: true }),
    ...(block.optional && { notRequired: 'optional' }),
  };
  return { task, heading, depth: block.depth };
}

function addNested({ task, heading }: Entry, block: Block, { name, scope }: TaskFile): void {
  const text = unwrapped(block);
  const isOurs = !scope || isOurField(text);
  // A line with a box of its own is something to be done, whatever its label.
  const note = isOurs || block.box ? undefined : readToolNote(text);
  heading.dependencies.push(...(note?.waitsFor ?? []));
  if (block.kind !== 'bullet' || REFERENCE.test(text) || note)
    task.description += task.description ? `\n${text}` : text;
  else if (
    text &&
    !CRITERIA_LABEL.test(text) &&
    !(isOurs && applyField(task, text, `${name}:${block.line}`))
  )
    task.criteria.push(text);
}

/**
 * Under a task, a checkbox is a criterion, unless its number continues the task's or both have a
 * spec-kit id.
 */
function isSubtask({ heading }: Entry, { heading: outer }: Entry): boolean {
  if (!heading.numbering || heading.numbering !== outer.numbering) return false;
  return heading.numbering === 'spec-kit' || heading.id.startsWith(`${outer.id}.`);
}

/**
 * Numbers that start again under each heading name no one task, so those tasks go by their labels.
 */
function settleIds(entries: Entry[]): void {
  const counts = countEach(entries.map(({ task }) => task.id));
  for (const { task } of entries) {
    if (task.alias && counts.get(task.id) !== 1)
      Object.assign(task, { id: task.alias, alias: undefined });
  }
}

function link(entries: Entry[], nestedIn: Map<ListedTask, ListedTask>): void {
  const tasks = entries.map(({ task }) => task);
  const byName = new Map(
    tasks.flatMap((task) => [[task.alias ?? task.id, task] as const, [task.id, task] as const]),
  );
  for (const { task, heading } of entries) {
    // A title or a note may also name a task of another list, a package or a version number.
    const inProse = heading.dependencies.filter((id) => byName.has(id) && id !== task.id);
    task.dependencies = [
      ...new Set([...task.dependencies, ...inProse].map((id) => byName.get(id)?.id ?? id)),
    ];
    const byNumber = heading.numbering && /^(.+)\.\w+$/.exec(task.id)?.[1];
    const parent = nestedIn.get(task) ?? (byNumber ? byName.get(byNumber) : undefined);
    if (parent) task.parent = parent.id;
  }
  linkSubtasks(tasks);
}

function noticeOn(block: Block, name: string): string | undefined {
  const looksLikeTask =
    NEARLY_A_BOX.test(block.text) ||
    (block.kind === 'heading' && /^\[[ xX]\] /.test(block.text)) ||
    ID_WITHOUT_BOX.test(block.text);
  if (block.kind === 'code' || block.box || !looksLikeTask) return undefined;
  const remedy = block.text.startsWith('[\u00a0]')
    ? 'Its box holds a no-break space: type a plain one.'
    : 'Start it with "- [ ] ", "- [-] " or "- [x] ".';
  return `${name}:${block.line} looks like a task, but was not read as one. ${remedy}`;
}

/**
 * The tasks of a Markdown list, in the order of the file. `notice` is told of each line that may be
 * a lost task.
 */
export function parseTaskList(
  markdown: string,
  list: TaskFile,
  notice: (text: string) => void = () => {},
): ListedTask[] {
  const entries: Entry[] = [];
  const nestedIn = new Map<ListedTask, ListedTask>();
  let enclosing: Entry[] = [];
  for (const block of outline(markdown, list.name)) {
    // One stray space before a checkbox does not nest it.
    const outer = enclosing.filter(
      ({ depth }) => block.kind !== 'heading' && block.depth > depth + (block.box ? 1 : 0),
    );
    const parent = outer.at(-1);
    const entry = block.box && block.text ? entryAt(block, list) : undefined;
    const warning = noticeOn(block, list.name);
    if (warning) notice(warning);
    if (entry && (!parent || isSubtask(entry, parent))) {
      if (parent) nestedIn.set(entry.task, parent.task);
      entries.push(entry);
      outer.push(entry);
    } else if (parent) addNested(parent, block, list);
    if (block.kind !== 'code') enclosing = outer;
  }
  settleIds(entries);
  link(entries, nestedIn);
  return entries.map(({ task }) => task);
}

/** The one task with this id. */
export function taskWithId(
  tasks: readonly ListedTask[],
  id: string,
  name: string,
): ListedTask | undefined {
  const exact = tasks.filter((task) => task.id === id);
  const [task, twin] = exact.length > 0 ? exact : tasks.filter((task) => isNamed(task, id));
  if (task && twin)
    throw new UserError(
      `${name}:${twin.line} the id "${id}" is already used on line ${task.line}. Give each task its own.`,
    );
  return task;
}
