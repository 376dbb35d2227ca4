import type { Run } from '../../run/run.js';
import type { AnswersFile } from '../critique/batch.js';
import { keyOf, type ListedTask } from '../task-list/task.js';
import type { Check } from './check.js';
import { GATE_TOPIC, REDUCTIONS_ID } from './done-status.js';
import type { Workspace } from './workspace.js';

export type GateTask = Pick<ListedTask, 'id' | 'title' | 'type' | 'criteria' | 'scope' | 'file'>;

/** One call of `done`, as its checks see it. */
export interface GateContext {
  run: Run;
  workspace: Workspace;
  /** Absent when the work tree is checked by itself. */
  task?: GateTask;
  /** Picks the quality gates. */
  type: string;
  /** Picks the regression sample. */
  seed: number;
  /** What the work is compared with, where that is not `gates.base`. */
  base?: string;
  skipCritique?: boolean;
  /** Answers to the self-critique, for either phase. */
  answers?: { file: AnswersFile; name: string };
  /** The open tasks that this one waits for. */
  waitsFor?: GateTask[];
  /** Has a completed task that no longer holds carried out again, and says how that went. */
  repair?(task: ListedTask, failure: string): Promise<string>;
}

/** Whether the settings want this check's answer from the person directly. */
export function refusesRelayed({ run }: Pick<GateContext, 'run'>, name: string): boolean {
  const listed: readonly string[] = run.settings.config.workflow.refuseRelayed;
  return listed.includes(name.startsWith('criterion-') ? 'criteria' : name);
}

/**
 * What every ledger row of a check starts from. Its file and check id make an I follow it from run
 * to run.
 */
export function rowOf(
  { task }: Pick<GateContext, 'task'>,
  check: Pick<Check, 'name'> & Partial<Check>,
) {
  return {
    topic: GATE_TOPIC,
    scenarioFile: task ? `done ${keyOf(task)}` : 'done',
    scenarioTitle: task ? `${task.id}: ${task.title}` : 'The work tree',
    checkId: check.name,
    // A context of its own, so that this question can be withdrawn without the task's others.
    ...(check.name === REDUCTIONS_ID && { context: REDUCTIONS_ID }),
    data: { taskId: task?.id ?? null, stage: check.stage, required: check.required, ...check.data },
  };
}
