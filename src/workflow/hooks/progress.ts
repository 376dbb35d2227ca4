import path from 'node:path';
import { loadSettings, type Settings } from '../../config/settings.js';
import type { CodeState } from '../../core/code-state.js';
import type { Row } from '../../core/entries.js';
import { type Question, whoAnswers } from '../../core/question.js';
import type { History } from '../../ledger/history/history.js';
import { loadHistory } from '../../ledger/load.js';
import { readJsonIfValid } from '../../system/files.js';
import { liveHolder } from '../../system/lock.js';
import { CLOSING_ID, type DoneStatus, doneStatus, GATE_TOPIC } from '../gates/done-status.js';
import { readTaskList } from '../task-list/lists.js';
import type { ListedTask } from '../task-list/task.js';
import { taskUnderWay } from '../task-list/under-way.js';
import { codeAt } from './code-at.js';
import { allConversations, type Work } from './conversation.js';
import type { HookCall } from './hook-call.js';
import { nextTask, projectTasks, type Tasks, tasksOr } from './open-tasks.js';

/** All that compliance is judged from. */
export interface ProjectState {
  settings: Settings;
  history: History;
  code: CodeState;
}

type OpenQuestion = Pick<Question, 'id' | 'kind' | 'checkId' | 'description' | 'rules'>;

/** How far a piece of work has come. */
export interface Progress {
  /** The task that `done` must be given. */
  taskId: string | null;
  standing: DoneStatus;
  /** What a loop has left. A box that was ticked without `done` still counts. */
  openTasks: ListedTask[];
  /**
   * When answers are all that is missing, and none of them is the agent's to give: their questions.
   */
  forPerson: OpenQuestion[];
  /** How often `done` has run for this work. */
  attempts: number;
  problem?: string;
}

export function gatherEvidence({ place, env }: HookCall, code = codeAt(place)): ProjectState {
  return {
    settings: loadSettings({ cwd: place.projectDir, env }),
    history: loadHistory(place.projectDir),
    code,
  };
}

const taskOf = (row: Row | undefined) =>
  row?.topic === 'gate' || row?.topic === 'critique' ? (row.data.taskId ?? undefined) : undefined;

const isHalt = (question: OpenQuestion) =>
  question.kind === 'critique' && whoAnswers(question) === 'person';

function questionsForPerson(
  { settings, history }: ProjectState,
  standing: DoneStatus,
  taskId: string | null,
): OpenQuestion[] {
  // A self-critique is the agent's own job until it halts. From then on, no edit helps before a
  // person has answered.
  const halts = history
    .openQuestions()
    .flatMap((row) => (row.open && isHalt(row.open) && taskOf(row) === taskId ? row.open : []));
  if (halts.length > 0 && standing.state !== 'passed') return halts;
  // A run in the background holds the folder until its question is answered, so the agent could not
  // start another.
  const live =
    liveHolder(settings.paths.lock) &&
    (readJsonIfValid(settings.paths.pending) as OpenQuestion | undefined);
  const deferred =
    standing.state === 'waiting' ? standing.open.flatMap((row) => row.open ?? []) : [];
  const questions = live?.id ? [live] : deferred;
  return questions.some((question) => whoAnswers(question) === 'agent') ? [] : questions;
}

function openInList(
  { place }: HookCall,
  list: Work['list'],
  completed: ReadonlySet<string | undefined>,
): Tasks {
  if (!list) return { tasks: [] };
  const isOpen = ({ id, done, notRequired }: ListedTask) =>
    (!done && !notRequired) || (list.open.includes(id) && !completed.has(id));
  return tasksOr(() =>
    readTaskList(place.projectDir, path.resolve(place.projectDir, list.file)).filter(isOpen),
  );
}

/** The tasks that may be under way, the surest first. */
function candidates(
  { place, event }: HookCall,
  work: Work | null,
  closings: readonly Row[],
): string[] {
  const others = allConversations(place).filter(
    (other) => other.sessionId !== event.sessionId && !other.settled,
  );
  const tried = closings.findLast(
    (row) => taskOf(row) && !others.some((other) => other.work?.taskId === taskOf(row)),
  );
  const unfinished = tried?.verdict === 'auto:pass' ? undefined : taskOf(tried);
  return [work?.taskId, unfinished, taskUnderWay(place.projectDir)?.taskId].flatMap(
    (id) => id ?? [],
  );
}

/**
 * With no `work`, as for a commit in DIRECT mode, only a task that `tasks run` has begun is under
 * way.
 */
export function progressOf(call: HookCall, evidence: ProjectState, work: Work | null): Progress {
  const { history, code } = evidence;
  const sinceStart = (row: Row) => work !== null && Date.parse(row.ts) >= work.startedAt;
  const closings = history
    .rowsOf(GATE_TOPIC)
    .filter((row) => row.checkId === CLOSING_ID && sinceStart(row));
  const accepted = history
    .rowsOf('task')
    .filter((row) => row.data?.action === 'continue' && sinceStart(row));
  const completed = new Set([
    ...closings.filter((row) => row.verdict === 'auto:pass').map(taskOf),
    ...accepted.map((row) => row.checkId),
  ]);
  const { tasks: openTasks, problem } = openInList(call, work?.list ?? null, completed);
  const ids = candidates(call, work, closings);
  // An id that no task has any longer would be a command that can only fail.
  const possible =
    openTasks.length > 0 || ids.length === 0
      ? openTasks
      : projectTasks(call.place.projectDir).tasks;
  const underWay =
    ids.find((id) => possible.some((task) => task.id === id)) ?? nextTask(openTasks)?.id;
  // Once the named task is complete, the agent may have gone on to another.
  const movedOnTo =
    underWay && completed.has(underWay) && openTasks.length === 0
      ? taskOf(closings.at(-1))
      : undefined;
  const taskId = call.env.CABINET_VERIFY_TASK_ID || (movedOnTo ?? underWay ?? null);
  const standing = doneStatus(history, code.fingerprint, taskId);
  return {
    taskId,
    standing,
    openTasks,
    forPerson: questionsForPerson(evidence, standing, taskId),
    attempts: closings.length,
    problem,
  };
}

/**
 * For a commit the latest `done` on this code decides, whatever its task: a loop commits each task
 * as it goes.
 */
export function progressToCommit(
  call: HookCall,
  evidence: ProjectState,
  work: Work | null,
): Progress {
  const standing = doneStatus(evidence.history, evidence.code.fingerprint);
  if (!standing.row) return { ...progressOf(call, evidence, work), openTasks: [] };
  const taskId = taskOf(standing.row) ?? null;
  return {
    taskId,
    standing,
    openTasks: [],
    forPerson: questionsForPerson(evidence, standing, taskId),
    attempts: 0,
  };
}
