import { UserError } from '../../core/errors.js';
import type { Tally } from '../../run/outcome.js';
import { clearProgress } from './checkpoint.js';
import { checkGateSetup } from './checks.js';
import type { Pass } from './pass.js';
import { type Halt, Turn } from './turn.js';
import type { TaskResult } from './types.js';

/** Notes in the checkpoint what is left, and gives it. */
function replan({ agenda, progress }: Pass) {
  const plan = agenda.plan(progress);
  progress.completedTasks = plan.all.flatMap(({ id, done }) => (done ? id : []));
  progress.pendingTasks = plan.runnable.map(({ id }) => id);
  return plan;
}

/** Finds what would stop the pass later, before any task runs. */
export function validate(pass: Pass): void {
  const { all, runnable } = pass.agenda.plan(pass.progress);
  if (all.length === 0)
    throw new UserError(
      `${pass.agenda.name} has no tasks. A task is a line such as "- [ ] TASK-1: Add a login form".`,
    );
  checkGateSetup(pass, runnable);
}

/** Takes the tasks in turn until none is left or the pass halts. */
export async function workThrough(
  pass: Pass,
  results: TaskResult[],
): Promise<{ tally: Tally; halt?: Halt }> {
  const { run, progress } = pass;
  const { c } = run.terminal;
  const announce = (text: string) => {
    run.terminal.line();
    run.terminal.text(run.redact(text), { lead: '▶ ', paint: c.bold, paintLead: c.cyan });
  };
  const take = async (turn: Turn) => {
    await turn.take();
    results.push(turn.result());
    return turn.halt;
  };

  let halt: Halt | undefined;
  if (progress.current) {
    announce(`Resuming ${progress.current.taskId}: ${progress.current.title}`);
    halt = await take(Turn.resume(pass, progress.current));
  }
  while (!halt && !run.stopped.aborted) {
    const { all, runnable, blocked } = replan(pass);
    const [task] = runnable;
    if (!task) {
      clearProgress(run.settings.paths.root);
      const stillOpen = (ids: string[]) =>
        all.filter(({ id, done }) => !done && ids.includes(id)).length;
      const unfinished = stillOpen(progress.skippedTasks) + blocked.size;
      return {
        tally: {
          failures: stillOpen(progress.failedTasks),
          unfinished,
          finished: progress.completedTasks.length,
        },
      };
    }
    validate(pass);
    announce(task.id === task.title ? task.id : `${task.id}: ${task.title}`);
    halt = await take(Turn.begin(pass, task));
  }
  // The pass is not over. Tasks that have failed in it decide the outcome of the run that ends it.
  return {
    halt,
    tally: {
      failures: halt?.isFailure ? 1 : 0,
      unfinished: 1,
      finished: progress.completedTasks.length,
    },
  };
}
