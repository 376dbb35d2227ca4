import { isUserError } from '../../core/errors.js';
import type { CheckResult } from '../gates/check.js';
import { checkCompletion, prepareJob } from '../gates/completion.js';
import type { GateContext } from '../gates/context.js';
import type { ListedTask } from '../task-list/task.js';
import type { AttemptProblem } from './checkpoint.js';
import { execute } from './execute.js';
import type { Pass } from './pass.js';
import { taskEvents } from './records.js';
import type { Work } from './snapshot/snapshot.js';

export interface Checked {
  results: CheckResult[];
  findings: AttemptProblem[];
  passed: boolean;
}

export const NOT_CHECKED: Checked = { results: [], findings: [], passed: false };

/** Refuses a misspelt gate or task type before any task runs. */
export function checkGateSetup({ run }: Pass, tasks: readonly ListedTask[]): void {
  for (const type of new Set(tasks.map((task) => task.type))) prepareJob(run, { type });
}

function findingsOf({ name, label = name, status, detail, output }: CheckResult): AttemptProblem[] {
  if (status !== 'fail' && status !== 'warn') return [];
  return [
    {
      source: name,
      message: `${label}: ${detail}`,
      severity: status === 'fail' ? 'error' : 'warning',
      output,
    },
  ];
}

/**
 * Gates judge this task's changes alone. What it left when it was once skipped is older than its
 * snapshot, and counts too.
 */
function baseFor({ run }: Pass, task: ListedTask, work: Work): string | undefined {
  const wasSkipped = taskEvents(run.history).some(
    (event) =>
      event.event === 'decided' && event.action === 'skip' && event.row.checkId === task.id,
  );
  return (wasSkipped ? undefined : work.base) ?? work.before.head ?? undefined;
}

/** Hands a completed task that no longer holds back to the loop's command. */
function repairWith({ run, execute: how, cwd, timeoutMs }: Pass): GateContext['repair'] {
  if (!how) return undefined;
  return async (task, message) => {
    const errors = [{ message, severity: 'error' as const }];
    const revision = `This task was complete, and no longer holds. Make it hold again. ${message.split('\n')[0]}`;
    const context = { attempt: 1, revision, revisions: [revision], errors };
    const { findings } = await execute(how, { run, task, cwd, timeoutMs, context });
    return findings[0]?.message ?? "the loop's command ran";
  };
}

/**
 * Runs the task's criteria and gates. Settings that the task has broken are a finding, so that it
 * can still be undone.
 */
export async function checkTask(pass: Pass, task: ListedTask, work: Work): Promise<Checked> {
  const { run, skipCritique } = pass;
  try {
    const { results, passed } = await checkCompletion(
      prepareJob(run, {
        task,
        skipCritique,
        base: baseFor(pass, task, work),
        repair: repairWith(pass),
      }),
    );
    return { results, passed, findings: results.flatMap(findingsOf) };
  } catch (error) {
    if (!isUserError(error)) throw error;
    return { ...NOT_CHECKED, findings: [setupFailure(run.redact(error.message))] };
  }
}

export const setupFailure = (message: string): AttemptProblem => ({
  source: 'setup',
  message,
  severity: 'error',
});
