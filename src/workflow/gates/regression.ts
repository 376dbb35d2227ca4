import { shortHash } from '../../core/hash.js';
import { plural } from '../../core/text.js';
import { allTasks } from '../task-list/find.js';
import { keyOf, type ListedTask } from '../task-list/task.js';
import { type Check, fail, fullText, type GateResult, pass, skip } from './check.js';
import type { GateContext, GateTask } from './context.js';
import { claimOf, verifyCriterion } from './criteria/verify.js';
import type { Workspace } from './workspace.js';

/** The same seed picks the same tasks, in the order of their list. */
export function sampleOf<T extends { id: string; scope?: string }>(
  tasks: readonly T[],
  size: number,
  seed: number,
): T[] {
  const lots = new Map(tasks.map((task) => [task, shortHash(`${seed} ${keyOf(task)}`)]));
  const drawn = new Set([...lots.values()].sort().slice(0, size));
  return tasks.filter((task) => drawn.has(lots.get(task) ?? ''));
}

/**
 * Nobody is asked again about a task that was accepted, so only what a program can check counts.
 */
async function reverify(workspace: Workspace, task: GateTask): Promise<GateResult> {
  const faults: string[] = [];
  let held = 0;
  for (const criterion of task.criteria.filter((text) => !('why' in claimOf(workspace, text)))) {
    const finding = await verifyCriterion(workspace, criterion, {
      unattended: true,
      isRegression: true,
    });
    if (finding.status === 'fail') faults.push(`${criterion}: ${fullText(finding)}`);
    else if (finding.status === 'pass') held++;
  }
  if (faults.length > 0)
    return fail(
      `${plural(faults.length, 'criterion no longer holds', 'criteria no longer hold')}`,
      faults.join('\n'),
    );
  const left = task.criteria.length - held;
  const rest = left > 0 ? `; ${left} not checked, as only a judge can` : '';
  return (held > 0 ? pass : skip)(
    plural(held, 'criterion still holds', 'criteria still hold') + rest,
  );
}

const NO_FIX =
  ' Nothing was run to fix it: mend it, or set regressionTesting.fixCommand, or use `tasks run --exec`.';

function checkOf({ workspace, repair }: GateContext, task: ListedTask, seed: number | null): Check {
  const { onFailure, fixCommand } = workspace.config.regressionTesting;
  let remark = '';
  const run = async (): Promise<GateResult> => {
    let finding = await reverify(workspace, task);
    if (finding.status === 'fail' && onFailure === 'fix') {
      const failure = fullText(finding);
      const env = { CABINET_VERIFY_REGRESSED_TASK: task.id };
      const how = fixCommand ? { line: fixCommand, env } : repair && (() => repair(task, failure));
      if (!how) return { ...finding, detail: `${finding.detail}.${NO_FIX}` };
      const fixed = await workspace.fix(`regression ${keyOf(task)}`, how);
      if (fixed) {
        remark = ` (after the fix: ${fixed.detail})`;
        if (!fixed.changedCode) workspace.forgetFailures();
        finding = await reverify(workspace, task);
      }
    }
    return { ...finding, detail: finding.detail + remark };
  };
  const data = { regressedTaskId: task.id, seed };
  return {
    stage: 'regression',
    name: 'regression',
    label: `${task.id}: ${task.title}`,
    required: onFailure !== 'warn',
    data,
    run,
  };
}

/**
 * Stage 3: completed tasks other than the one being checked. `heading` says how they were picked.
 */
export function regressionChecks(
  context: GateContext,
  { all = false } = {},
): { checks: Check[]; heading: string } {
  const { workspace, seed } = context;
  const { sampleSize } = workspace.config.regressionTesting;
  const checkable = allTasks(workspace.projectDir).filter(
    (task) =>
      task.done &&
      keyOf(task) !== (context.task && keyOf(context.task)) &&
      task.criteria.some((text) => !('why' in claimOf(workspace, text))),
  );
  const sample = all ? checkable : sampleOf(checkable, sampleSize, seed);
  const tasks = plural(checkable.length, 'completed task');
  return {
    checks: sample.map((task) => checkOf(context, task, all ? null : seed)),
    heading: all ? tasks : `${sample.length} of ${tasks}, seed ${seed}`,
  };
}
