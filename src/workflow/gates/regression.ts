import { UserError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { plural } from '../../core/text.js';
import { allTasks } from '../task-list/find.js';
import { type Check, fail, fullText, type GateResult, pass, skip } from './check.js';
import { claimOf, verifyCriterion } from './criteria/verify.js';
import type { GateTask, Job } from './job.js';
import type { Workspace } from './workspace.js';

/** The same seed picks the same tasks, in the order of their list. */
export function sampleOf<T extends { id: string }>(tasks: readonly T[], size: number, seed: number): T[] {
  const lots = new Map(tasks.map((task) => [task, shortHash(`${seed} ${task.id}`)]));
  const drawn = new Set([...lots.values()].sort().slice(0, size));
  return tasks.filter((task) => drawn.has(lots.get(task) ?? ''));
}

/** Nobody is asked again about a task that was accepted, so only what a program can check counts. */
async function reverify(workspace: Workspace, task: GateTask): Promise<GateResult> {
  const faults: string[] = [];
  let held = 0;
  for (const criterion of task.criteria.filter((text) => !('why' in claimOf(workspace, text)))) {
    const finding = await verifyCriterion(workspace, criterion);
    if (finding.status === 'fail') faults.push(`${criterion}: ${fullText(finding)}`);
    else if (finding.status === 'pass') held++;
  }
  if (faults.length > 0)
    return fail(`${plural(faults.length, 'criterion no longer holds', 'criteria no longer hold')}`, faults.join('\n'));
  const left = task.criteria.length - held;
  const rest = left > 0 ? `; ${left} not checked, as only a judge can` : '';
  return (held > 0 ? pass : skip)(plural(held, 'criterion still holds', 'criteria still hold') + rest);
}

function checkOf({ workspace }: Job, task: GateTask, seed: number | null): Check {
  const { onFailure, fixCommand } = workspace.config.regressionTesting;
  let remark = '';
  const run = async (): Promise<GateResult> => {
    let finding = await reverify(workspace, task);
    if (finding.status === 'fail' && onFailure === 'fix' && fixCommand) {
      const env = { CABINET_VERIFY_REGRESSED_TASK: task.id };
      const fixed = await workspace.fix(`regression ${task.id}`, { line: fixCommand, env });
      if (fixed) {
        remark = ` (after the fix: ${fixed.finding.detail})`;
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

export function checkFixCommand({ config }: Workspace): void {
  const { enabled, onFailure, fixCommand } = config.regressionTesting;
  if (enabled && onFailure === 'fix' && !fixCommand)
    throw new UserError(
      'regressionTesting.onFailure is "fix", but there is no regressionTesting.fixCommand. Set one, or use "warn" or "block".',
    );
}

/** Stage 3: completed tasks other than the job's own. `heading` says how they were picked. */
export function regressionChecks(job: Job, { all = false } = {}): { checks: Check[]; heading: string } {
  const { workspace, seed } = job;
  const { sampleSize } = workspace.config.regressionTesting;
  const checkable = allTasks(workspace.projectDir).filter(
    (task) =>
      task.done && task.id !== job.task?.id && task.criteria.some((text) => !('why' in claimOf(workspace, text))),
  );
  const sample = all ? checkable : sampleOf(checkable, sampleSize, seed);
  const tasks = plural(checkable.length, 'completed task');
  return {
    checks: sample.map((task) => checkOf(job, task, all ? null : seed)),
    heading: all ? tasks : `${sample.length} of ${tasks}, seed ${seed}`,
  };
}
