import { throwProblems, UserError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';

interface Ordered {
  id: string;
  dependencies: string[];
  done: boolean;
}

const MOST_PROBLEMS = 20;

/**
 * The open tasks in the order given, except that each comes after those it depends on. `where`
 * names a task's place for errors, and `existsElsewhere` vouches for an id that is not among the
 * tasks.
 */
export function inDependencyOrder<T extends Ordered>(
  tasks: readonly T[],
  where: (task: T) => string,
  existsElsewhere: (id: string) => boolean = () => false,
): T[] {
  const byId = new Map<string, T>();
  const problems: string[] = [];
  for (const task of tasks) {
    const twin = byId.get(task.id);
    if (twin && !(twin.done && task.done))
      problems.push(
        `${where(task)} the id "${task.id}" is already used at ${where(twin)}. Give each task its own.`,
      );
    byId.set(task.id, twin ?? task);
  }
  const open = tasks.filter((task) => !task.done);
  for (const task of open) {
    for (const id of task.dependencies) {
      if (byId.has(id) || problems.length >= MOST_PROBLEMS || existsElsewhere(id)) continue;
      const hint = didYouMean(id, byId.keys()) || ' List ids with commas between them.';
      problems.push(`${where(task)} ${task.id} depends on "${id}", which is not a task.${hint}`);
    }
  }
  throwProblems(problems.slice(0, MOST_PROBLEMS));

  // Depth first, with a stack of our own: a chain may be longer than the call stack is deep.
  const ordered = new Set<T>();
  for (const first of open) {
    const chain = [first];
    const entered = new Set(chain);
    for (let task = chain.at(-1); task; task = chain.at(-1)) {
      const needed = task.dependencies
        .map((id) => byId.get(id))
        .find((it) => it && !it.done && !ordered.has(it));
      if (!needed) {
        ordered.add(task);
        chain.pop();
      } else if (entered.has(needed)) {
        const cycle = [...chain.slice(chain.indexOf(needed)), needed]
          .map(({ id }) => id)
          .join(' → ');
        throw new UserError(
          `${where(needed)} these tasks depend on each other: ${cycle}. Remove one "depends:".`,
        );
      } else {
        chain.push(needed);
        entered.add(needed);
      }
    }
  }
  return [...ordered];
}
