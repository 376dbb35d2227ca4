import type { History } from '../../ledger/history/history.js';
import { loadHistory } from '../../ledger/load.js';
import type { ListedTask } from '../task-list/task.js';
import { Agenda } from './agenda.js';
import { type Current, newProgress, type Progress, readProgress } from './checkpoint.js';
import { readMode } from './mode.js';
import { type TaskEvent, taskEvents } from './records.js';
import type { Task } from './types.js';

export interface TaskProgress {
  id: string;
  title: string;
  status: Task['status'] | 'blocked';
  remark?: string;
  /** The task that it is a subtask of. */
  parent?: string;
  dependencies?: string[];
  optional?: boolean;
}

const PHASES: Record<Current['phase'], string> = {
  starting: 'about to run',
  running: 'begun, not finished',
  checking: 'being checked',
  review: 'awaits review',
  completing: 'accepted, not yet ticked',
  undoing: 'being undone',
  restarting: 'being undone',
};

type Decision = TaskEvent & { event: 'decided' };

function howAccepted(decision: Decision | undefined): string | undefined {
  if (decision?.action !== 'continue') return undefined;
  const { by, relayed, notes } = decision.row;
  const judge = by === 'agent' ? 'accepted by an agent' : by === 'auto' && 'not reviewed';
  return (
    [judge, relayed && 'relayed by an agent', decision.override && `override: ${notes}`]
      .filter(Boolean)
      .join('; ') || undefined
  );
}

/**
 * Where each task stands. Once a pass has ended, the ledger says which open tasks had failed or
 * were skipped.
 */
export function progressOfTasks(
  agenda: Agenda,
  history: History,
  progress: Progress | undefined,
): TaskProgress[] {
  const decisions = new Map<string, Decision>();
  for (const event of taskEvents(history)) {
    if (event.event === 'decided' && event.row.scenarioFile === agenda.name)
      decisions.set(event.row.checkId, event);
  }
  const decided = (action: string) =>
    [...decisions].flatMap(([id, decision]) => (decision.action === action ? id : []));
  const pass = progress ?? {
    ...newProgress(agenda.name),
    failedTasks: decided('rollback'),
    skippedTasks: decided('skip'),
  };
  const { all, blocked } = agenda.plan(pass);
  const progressOf = ({ id, title, done, started, notRequired }: ListedTask): TaskProgress => {
    const decision = decisions.get(id);
    if (pass.current?.taskId === id)
      return { id, title, status: 'in_progress', remark: PHASES[pass.current.phase] };
    if (done) return { id, title, status: 'completed', remark: howAccepted(decision) };
    if (pass.failedTasks.includes(id))
      return { id, title, status: 'failed', remark: decision && `snapshot ${decision.snapshot}` };
    if (pass.skippedTasks.includes(id))
      return { id, title, status: 'skipped', remark: 'its changes were kept' };
    if (started) return { id, title, status: 'in_progress', remark: notRequired };
    if (notRequired)
      return {
        id,
        title,
        status:
          notRequired === 'optional'
            ? 'pending'
            : notRequired === 'blocked'
              ? 'blocked'
              : 'skipped',
        remark: notRequired,
      };
    if (blocked.has(id))
      return { id, title, status: 'blocked', remark: `needs ${blocked.get(id)}` };
    return { id, title, status: 'pending' };
  };
  return all.map((task) => ({
    ...progressOf(task),
    parent: task.parent,
    dependencies: task.dependencies.length > 0 ? task.dependencies : undefined,
    optional: task.notRequired === 'optional' || undefined,
  }));
}

export function listStatus(projectDir: string, file: string) {
  const agenda = new Agenda(projectDir, file);
  const saved = readProgress(projectDir);
  const progress = saved?.tasksFile === agenda.name ? saved : undefined;
  return {
    file: agenda.name,
    mode: readMode(projectDir),
    /** Where the next run takes up an unfinished pass. */
    resumesAt: progress?.current?.taskId ?? progress?.pendingTasks[0] ?? null,
    tasks: progressOfTasks(agenda, loadHistory(projectDir), progress),
    notices: agenda.notices(),
  };
}

export type ListStatus = ReturnType<typeof listStatus>;
