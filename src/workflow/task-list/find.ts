import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { didYouMean } from '../../core/suggest.js';
import { listSome } from '../../core/text.js';
import { listIfPresent } from '../../system/files.js';
import { readUserText } from '../../system/user-text.js';
import {
  findLists,
  homes,
  isFile,
  LIST_NAME,
  type Notice,
  readOtherList,
  readTaskList,
  taskFile,
} from './lists.js';
import { taskWithId } from './parse-list.js';
import { parseStory } from './parse-story.js';
import { keyOf, type ListedTask } from './task.js';

const STORIES = '.workflow/changes';

function readStory(projectDir: string, file: string): ListedTask {
  const story = taskFile(projectDir, file);
  return parseStory(readUserText(story.file, story.name), story);
}

function storyFiles(projectDir: string): string[] {
  return homes(projectDir).flatMap((home) =>
    listIfPresent(path.join(home, STORIES), { recursive: true })
      .filter((file) => file.endsWith('.md'))
      .map((file) => path.join(home, STORIES, file))
      .filter(isFile),
  );
}

function storyAmong(files: string[], id: string, projectDir: string): string | undefined {
  const [file, twin] = files.filter((file) => path.basename(file, '.md') === id);
  if (file && twin) {
    const both = [file, twin].map((file) => portablePath(projectDir, file)).join(' and ');
    throw new UserError(`${both} are both the story of "${id}". Rename one.`);
  }
  return file;
}

/** The absolute path of the task's story, if it has one. */
export function findStoryFile(projectDir: string, id: string): string | undefined {
  return storyAmong(storyFiles(projectDir), id, projectDir);
}

/** A listed task that also has a story must meet the criteria of both. */
export function withStory(
  projectDir: string,
  task: ListedTask,
  stories = storyFiles(projectDir),
): ListedTask {
  const file = storyAmong(stories, task.id, projectDir);
  if (!file) return task;
  const story = readStory(projectDir, file);
  const criteria = [...new Set([...task.criteria, ...story.criteria])];
  return { ...task, criteria, description: task.description || story.description };
}

function listsOf(projectDir: string, notice?: Notice) {
  const { preferred, others } = findLists(projectDir);
  return [...preferred, ...others].map((file) => {
    const isPreferred = preferred.includes(file);
    const read = () => (isPreferred ? readTaskList : readOtherList)(projectDir, file, notice);
    return { name: portablePath(projectDir, file), isPreferred, read };
  });
}

/** Of several features that each have the id, the one where it is still open. */
function onlyOpenAmong(matches: ListedTask[], id: string): ListedTask | undefined {
  const open = matches.filter(({ done }) => !done);
  const [task, twin] = open.length > 0 ? open : matches;
  if (!twin) return task;
  const names = (open.length > 0 ? open : matches).map(keyOf).join(', ');
  throw new UserError(
    `Several task lists have a task "${id}". Give one of these ids instead: ${names}.`,
  );
}

/** The task with this id, from a task list or else a story. An unknown id is a user's error. */
export function findTask(projectDir: string, id: string): ListedTask {
  const known: string[] = [];
  const notices: string[] = [];
  const matches: ListedTask[] = [];
  const stories = storyFiles(projectDir);
  const lists = listsOf(projectDir, (text) => notices.push(text));
  for (const { name, isPreferred, read } of lists) {
    const tasks = read();
    const task = taskWithId(tasks, id, name);
    if (task && isPreferred) return withStory(projectDir, task, stories);
    if (task) matches.push(task);
    for (const other of tasks) known.push(other.id);
  }
  const listed = onlyOpenAmong(matches, id);
  if (listed) return withStory(projectDir, listed, stories);
  const story = storyAmong(stories, id, projectDir);
  if (story) return readStory(projectDir, story);
  const hint = didYouMean(id, [...known, ...stories.map((file) => path.basename(file, '.md'))]);
  const searched = listSome(lists.map(({ name }) => name)) || LIST_NAME;
  const problem = `No task "${id}" in ${searched} or under ${STORIES}/.${hint || ` Add a line "- [ ] ${id}: Title" to ${LIST_NAME}.`}`;
  throw new UserError([problem, ...notices].join('\n'));
}

/**
 * Every task, open or `done`: those of the lists, then the stories that have criteria and are in no
 * list.
 */
export function allTasks(projectDir: string, notice?: Notice): ListedTask[] {
  const stories = storyFiles(projectDir);
  const listed = listsOf(projectDir, notice).flatMap(({ read }) => read());
  const ids = new Set(listed.map((task) => task.id));
  const unlisted = stories.filter((file) => !ids.has(path.basename(file, '.md')));
  return [
    ...listed.map((task) => withStory(projectDir, task, stories)),
    ...unlisted
      .map((file) => readStory(projectDir, file))
      .filter((story) => story.criteria.length > 0),
  ];
}

/** The open tasks of its own list that a task waits for, its subtasks among them. */
export function openDependencies(
  projectDir: string,
  task: ListedTask,
  notice?: Notice,
): ListedTask[] {
  if (task.source !== 'list') return [];
  return readTaskList(projectDir, task.file, notice).filter(
    ({ id, done }) => !done && task.dependencies.includes(id),
  );
}
