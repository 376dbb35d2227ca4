import { countEach } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { setBox } from '../task-list/edit.js';
import { findStoryFile, findTask, withStory } from '../task-list/find.js';
import { readTaskList } from '../task-list/lists.js';
import { blankTask, isNamed, type ListedTask } from '../task-list/task.js';
import type { Progress } from './checkpoint.js';
import { inDependencyOrder } from './order.js';
import type { Task } from './types.js';

/**
 * A task that a program handed in need not be in the list. It then has no box, and its `line` is 0.
 */
const hasBox = (task: ListedTask) => task.line > 0;

export function publicTask(
  { id, title, description, dependencies }: ListedTask,
  status: Task['status'],
): Task {
  return { id, title, description, dependencies, status, createdAt: new Date() };
}

export interface Plan {
  all: ListedTask[];
  /** In the order in which they will run. */
  runnable: ListedTask[];
  /** Open tasks that cannot run in this pass, each with the dependency that holds it up. */
  blocked: Map<string, string>;
}

/**
 * The tasks of one list. The file is read afresh each time, so later tasks can be edited while one
 * is reviewed.
 */
export class Agenda {
  readonly name: string;

  constructor(
    private readonly projectDir: string,
    readonly file: string,
    /** Only these are run. */
    private readonly given?: readonly Task[],
  ) {
    this.name = portablePath(projectDir, file);
  }

  pathFrom(folder: string): string {
    return portablePath(folder, this.file);
  }

  private listed(): ListedTask[] {
    return readTaskList(this.projectDir, this.file);
  }

  /** The lines that look like tasks, and were not read as such. */
  notices(): string[] {
    const notices: string[] = [];
    readTaskList(this.projectDir, this.file, (text) => notices.push(text));
    return notices;
  }

  hasCompletedSubtasks(id: string): boolean {
    return this.listed().some((task) => task.parent === id && task.done);
  }

  /** With what its story adds. */
  find(id: string): ListedTask {
    const task = this.tasks([]).find((task) => isNamed(task, id));
    if (!task)
      throw new UserError(`${this.name} no longer has the task "${id}". Put its line back.`);
    return withStory(this.projectDir, task);
  }

  plan({
    completedTasks,
    failedTasks,
    skippedTasks,
  }: Pick<Progress, `${'completed' | 'failed' | 'skipped'}Tasks`>): Plan {
    const all = this.tasks(completedTasks);
    const outside = this.given ? this.listed() : [];
    const elsewhere = (id: string) =>
      outside.find((task) => task.id === id) ??
      (findStoryFile(this.projectDir, id) ? findTask(this.projectDir, id) : undefined);
    const where = (task: ListedTask) =>
      hasBox(task) ? `${this.name}:${task.line}` : `task "${task.id}":`;
    const open = inDependencyOrder(all, where, (id) => elsewhere(id) !== undefined);

    const known = new Set(all.map((task) => task.id));
    const setAside = new Set([...failedTasks, ...skippedTasks]);
    const isSetAside = ({ id, alias = id, notRequired }: ListedTask) =>
      setAside.has(id) || setAside.has(alias) || (notRequired && !this.given);
    const willBeDone = new Set(all.filter((task) => task.done).map((task) => task.id));
    const plan: Plan = { all, runnable: [], blocked: new Map() };
    for (const task of open.filter((task) => !isSetAside(task))) {
      const missing = task.dependencies.find((id) =>
        known.has(id) ? !willBeDone.has(id) : !elsewhere(id)?.done,
      );
      if (missing !== undefined) plan.blocked.set(task.id, missing);
      else {
        plan.runnable.push(task);
        willBeDone.add(task.id);
      }
    }
    return plan;
  }

  /** A task whose line has gone has no box to tick. */
  tick(id: string): void {
    if (this.listed().some((task) => isNamed(task, id))) setBox({ file: this.file, id }, true);
  }

  /** Whether each box is ticked. Nothing, while the list cannot be read. */
  boxes(): [id: string, ticked: boolean][] {
    try {
      const tasks = this.listed();
      const counts = countEach(tasks.map(({ id }) => id));
      return tasks.filter(({ id }) => counts.get(id) === 1).map(({ id, done }) => [id, done]);
    } catch {
      return [];
    }
  }

  /** Puts boxes back as they were, and gives the ids of those that had changed. */
  resetBoxes(earlier: readonly [string, boolean][]): string[] {
    const now = new Map(this.boxes());
    const changed = earlier.filter(([id, ticked]) => now.get(id) === !ticked);
    for (const [id, ticked] of changed) setBox({ file: this.file, id }, ticked);
    return changed.map(([id]) => id);
  }

  private tasks(completed: readonly string[]): ListedTask[] {
    const listed = this.listed();
    if (!this.given) return listed;
    return this.given.map(({ id, title, description = '', dependencies = [], status }) => {
      const task =
        listed.find((task) => isNamed(task, id)) ??
        blankTask({
          id,
          title,
          done: completed.includes(id),
          source: 'list',
          file: this.file,
          line: 0,
        });
      return {
        ...task,
        id,
        title,
        description,
        dependencies,
        done: task.done || status === 'completed',
      };
    });
  }
}
