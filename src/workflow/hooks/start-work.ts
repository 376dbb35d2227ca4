import { portablePath } from '../../core/project-paths.js';
import { findLists, readTaskList } from '../task-list/lists.js';
import { isDue } from '../task-list/task.js';
import type { Work } from './conversation.js';
import type { Classification } from './detect/classify.js';
import { normalise } from './detect/prose.js';
import type { HookCall } from './hook-call.js';
import { projectTasks, taskNamedIn, tasksOr } from './open-tasks.js';

const ABOUT_THE_LIST =
  /\b(?:tasks|backlog|to-?dos|(?:the|task|to-?do) list|(?:each|every|next) task|spec|plan|stories|speckit)\b/;
/** Words that give a loop no subject of its own. */
const FILLER =
  /\b(?:please|just|now|ok|okay|yes|and|so|then|on|go|ahead|until|it|it's|is|are|you|you're|all|everything|done|finished|finish|complete|completed|work|working|keep|going|don't|stop|the|rest|with|thanks|good|great)\b|[^\p{L}\p{N}]/gu;

/** "Keep going" alone can only mean the list. After an order of its own, it means that order. */
function meansTheList(prompt: string, { trigger }: Classification, earlier: Work | null): boolean {
  const text = normalise(prompt);
  if (ABOUT_THE_LIST.test(text)) return true;
  const isBare = text.replace(normalise(trigger ?? ''), '').replace(FILLER, '') === '';
  return earlier ? earlier.list !== null || (isBare && earlier.taskId !== null) : isBare;
}

/**
 * Of the lists that `done` can tick, the first with open tasks: that of the named task, if there is
 * one.
 */
function listOf(projectDir: string, named: string | undefined): Work['list'] {
  const { preferred, others } = findLists(projectDir);
  const lists = [...new Set([...(named ? [named] : []), ...preferred, ...others])].map((file) => ({
    file: portablePath(projectDir, file),
    open: tasksOr(() => readTaskList(projectDir, file)).tasks.flatMap((task) =>
      isDue(task) ? task.id : [],
    ),
  }));
  return lists.find(({ open }) => open.length > 0) ?? lists[0] ?? null;
}

/**
 * `earlier` is work that this conversation left unverified: its changes are part of the new work.
 */
export function startWork(
  call: HookCall,
  {
    mode,
    fingerprint,
    earlier,
    continues,
    request,
  }: Pick<Work, 'mode' | 'fingerprint'> & {
    earlier: Work | null;
    continues: boolean;
    request: Classification;
  },
): { work: Work; problem?: string } {
  const { event, place, env } = call;
  const { tasks, problem } = projectTasks(place.projectDir);
  const same = continues ? earlier : null;
  const prompt = event.prompt ?? '';
  const named = taskNamedIn(prompt, tasks);
  // Under `tasks run`, only the reviewer ticks a box.
  const hasList =
    mode === 'LOOP' &&
    !env.CABINET_VERIFY_TASK_ID &&
    (named || meansTheList(prompt, request, same));
  const work = {
    mode,
    startedAt: same?.startedAt ?? Date.now(),
    fingerprint: earlier?.fingerprint ?? fingerprint,
    taskId: env.CABINET_VERIFY_TASK_ID || (named?.id ?? same?.taskId ?? null),
    list: hasList
      ? listOf(place.projectDir, named?.source === 'list' ? named.file : undefined)
      : null,
  };
  return { work, problem };
}
