import { portablePath } from '../../core/project-paths.js';
import { readTaskList, taskListFiles } from '../task-list/find.js';
import type { Work } from './conversation.js';
import type { HookCall } from './hook-call.js';
import { projectTasks, taskNamedIn, tasksOr } from './open-tasks.js';

/** Of the lists that `done` can tick, the first with open tasks. */
function listOf(projectDir: string): Work['list'] {
  const lists = taskListFiles(projectDir).map((file) => ({
    file: portablePath(projectDir, file),
    open: tasksOr(() => readTaskList(projectDir, file)).tasks.flatMap(({ id, done }) => (done ? [] : id)),
  }));
  return lists.find(({ open }) => open.length > 0) ?? lists[0] ?? null;
}

/** `earlier` is work that this conversation left unverified: its changes are part of the new work. */
export function startWork(
  call: HookCall,
  {
    mode,
    fingerprint,
    earlier,
    continues,
  }: Pick<Work, 'mode' | 'fingerprint'> & { earlier: Work | null; continues: boolean },
): { work: Work; problem?: string } {
  const { event, place, env } = call;
  const { tasks, problem } = projectTasks(place.projectDir);
  const same = continues ? earlier : null;
  const work = {
    mode,
    startedAt: same?.startedAt ?? Date.now(),
    fingerprint: earlier?.fingerprint ?? fingerprint,
    taskId: env.CABINET_VERIFY_TASK_ID || (taskNamedIn(event.prompt ?? '', tasks)?.id ?? same?.taskId ?? null),
    // Under `tasks run`, only the reviewer ticks a box.
    list: mode === 'LOOP' && !env.CABINET_VERIFY_TASK_ID ? listOf(place.projectDir) : null,
  };
  return { work, problem };
}
