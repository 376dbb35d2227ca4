import type { Run } from '../../run/run.js';
import type { ListedTask } from '../task-list/task.js';
import type { Check } from './check.js';
import { GATE_TOPIC } from './done-status.js';
import type { Workspace } from './workspace.js';

export type GateTask = Pick<ListedTask, 'id' | 'title' | 'type' | 'criteria'>;

/** One call of `done`, as its checks see it. */
export interface Job {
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
}

/** What every ledger row of a check starts from. Its file and check id make an I follow it from run to run. */
export function rowOf({ task }: Pick<Job, 'task'>, check: Pick<Check, 'name'> & Partial<Check>) {
  return {
    topic: GATE_TOPIC,
    scenarioFile: task ? `done ${task.id}` : 'done',
    scenarioTitle: task ? `${task.id}: ${task.title}` : 'The work tree',
    checkId: check.name,
    data: { taskId: task?.id ?? null, stage: check.stage, required: check.required, ...check.data },
  };
}
