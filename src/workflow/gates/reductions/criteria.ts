import path from 'node:path';
import { isUserError } from '../../../core/errors.js';
import { portablePath } from '../../../core/project-paths.js';
import type { Changes } from '../../../system/changes.js';
import { parseList, taskFile } from '../../task-list/lists.js';
import { parseStory } from '../../task-list/parse-story.js';
import { isDue, type ListedTask } from '../../task-list/task.js';
import { pathsToCreate } from '../../task-list/title-paths.js';
import { type GateContext, rowOf } from '../context.js';
import { readCriterion } from '../criteria/wording.js';
import { CLOSING_ID, GATE_TOPIC } from '../done-status.js';
import { pairUp, type Reduction } from './reduction.js';

const LIST = /(^|\/)(tasks\.md|\.taskmaster\/tasks\/tasks\.json)$/;
const STORY = /(^|\/)\.workflow\/changes\/.*\.md$/;

type Demands = Pick<ListedTask, 'title' | 'type' | 'criteria'>;

const plain = (text: string) => text.toLowerCase().replace(/[*`"'.]|\s+/g, '');

/**
 * The same claim in other words, or one that only adds to it, is no loss. Words added before it
 * could negate it.
 */
function isKept(criterion: string, now: readonly string[]): boolean {
  const claim = readCriterion(criterion);
  const claims = (text: string) => {
    const read = readCriterion(text);
    return (read.kind === 'all' ? read.parts : [read]).map((part) => JSON.stringify(part));
  };
  if ('why' in claim) return now.some((text) => plain(text).startsWith(plain(criterion)));
  return claims(criterion).every((part) => now.flatMap(claims).includes(part));
}

function losses(file: string, id: string, before: Demands, after: Demands): Reduction[] {
  const added = after.criteria
    .filter((text) => !before.criteria.includes(text))
    .map((text) => `+ ${text}`);
  const lost = before.criteria.filter((text) => !isKept(text, after.criteria));
  const dropsPath = pathsToCreate(before.title).some(
    (file) => !pathsToCreate(after.title).includes(file),
  );
  return [
    ...lost.map((text) => ({
      file,
      summary: `A criterion of ${id} was removed or reworded`,
      diff: [`- ${text}`, ...added],
    })),
    ...(dropsPath
      ? [
          {
            file,
            summary: `The title of ${id} no longer names its file`,
            diff: [`- ${before.title}`, `+ ${after.title}`],
          },
        ]
      : []),
    ...(before.type === after.type
      ? []
      : [
          {
            file,
            summary: `${id} has another type, and so other gates`,
            diff: [`- type: ${before.type}`, `+ type: ${after.type}`],
          },
        ]),
  ];
}

function tasksIn(root: string, name: string, text: string | undefined): ListedTask[] {
  const file = taskFile(root, name);
  try {
    if (text === undefined) return [];
    return STORY.test(name) ? [parseStory(text, file)] : parseList(text, file);
  } catch (error) {
    if (isUserError(error)) return [];
    throw error;
  }
}

/**
 * The open tasks that this one no longer waits for, as when a subtask is made optional or is
 * cancelled.
 */
function droppedDependencies(task: GateContext['task'], changes: Changes): Reduction[] {
  const file = task && portablePath(changes.root, task.file);
  if (!file || file.startsWith('../')) return [];
  // A new status alone does not put the list among the changed files.
  const texts = [changes.textAtBase(file), changes.after({ path: file, type: 'modified' })];
  const [before = [], after = []] = texts.map((text) => tasksIn(changes.root, file, text));
  const [old, now] = [before, after].map((tasks) => tasks.find(({ id }) => id === task.id));
  const isDropped = ({ id, done }: ListedTask) =>
    !done && old?.dependencies.includes(id) && !now?.dependencies.includes(id);
  return after.filter(isDropped).map(({ id, title }) => ({
    file,
    summary: `${task.id} no longer waits for ${id}, which is not complete`,
    diff: [`- ${id} ${title}`],
  }));
}

/** The criteria and open tasks that have gone from the task files. */
export function criteriaReductions(
  { task }: Pick<GateContext, 'task'>,
  changes: Changes,
): Reduction[] {
  const { root } = changes;
  const isTaskFile = (name: string) =>
    LIST.test(name) || STORY.test(name) || path.join(root, name) === task?.file;
  const files = changes.files.filter(
    (file) => isTaskFile(file.movedFrom ?? file.path) || isTaskFile(file.path),
  );
  const before = files.flatMap((file) =>
    tasksIn(root, file.movedFrom ?? file.path, changes.before(file)),
  );
  const after = files.flatMap((file) => tasksIn(root, file.path, changes.after(file)));
  const pairs = pairUp(
    before,
    after,
    [
      ({ id, title }) => `${id}\n${title}`,
      ({ title }) => title,
      ({ file, id }) => `${file}\n${id}`,
    ],
    ({ title }) => title,
  );
  const lost = before.flatMap((old) => {
    const now = pairs.get(old);
    const file = portablePath(root, (now ?? old).file);
    if (now) return losses(file, now.id, old, now);
    if (!isDue(old) || (old.source === 'story' && old.criteria.length === 0)) return [];
    return {
      file,
      summary: `The open task ${old.id} was removed`,
      diff: [old.title, ...old.criteria].map((line) => `- ${line}`),
    };
  });
  return [...lost, ...droppedDependencies(task, changes)];
}

/**
 * A task file may be newer than the base, or ignored by git. The ledger still knows what `done`
 * last demanded.
 */
export function reductionsSinceLastTry(context: GateContext): Reduction[] {
  const { task, run, workspace } = context;
  if (!task) return [];
  const { scenarioFile } = rowOf(context, { name: CLOSING_ID });
  const closings = run.history
    .rowsOf(GATE_TOPIC)
    .filter((row) => row.checkId === CLOSING_ID && row.scenarioFile === scenarioFile);
  // Ids come round again, so what was demanded before the last pass may have been another task's.
  const tries = closings.slice(closings.findLastIndex((row) => row.verdict === 'auto:pass') + 1);
  const now = {
    title: run.redact(task.title),
    type: task.type,
    criteria: task.criteria.map(run.redact),
  };
  return tries.flatMap(({ data }) =>
    data.task ? losses(portablePath(workspace.root, task.file), task.id, data.task, now) : [],
  );
}
