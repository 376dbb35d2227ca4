import path from 'node:path';
import { UserError } from '../../core/errors.js';
import { portablePath } from '../../core/project-paths.js';
import { didYouMean } from '../../core/suggest.js';
import { listIfPresent, readUserText, statIfPresent } from '../../system/files.js';
import { repositoryRoot } from '../../system/git.js';
import { parseTaskList, taskWithId } from './parse-list.js';
import { parseStory } from './parse-story.js';
import type { ListedTask, TaskFile } from './task.js';
import { taskUnderWay } from './under-way.js';

const LIST_NAME = 'tasks.md';
const STORIES = '.workflow/changes';

const isFile = (file: string) => statIfPresent(file)?.isFile() === true;

function named(projectDir: string, file: string): TaskFile {
  return { file: path.resolve(projectDir, file), name: portablePath(projectDir, file) };
}

/** The project folder, and the repository's root where that is another folder. */
function homes(projectDir: string): string[] {
  return [...new Set([projectDir, repositoryRoot(projectDir) ?? projectDir])];
}

/** The list that `tasks run` is working on, if any, and then each tasks.md. Absolute paths of files that exist. */
export function taskListFiles(projectDir: string): string[] {
  const inUse = taskUnderWay(projectDir)?.file;
  const usual = homes(projectDir).map((folder) => path.join(folder, LIST_NAME));
  return [...new Set([...(inUse ? [inUse] : []), ...usual])].filter(isFile);
}

export function readTaskList(projectDir: string, file: string): ListedTask[] {
  const list = named(projectDir, file);
  return parseTaskList(readUserText(list.file, list.name), list);
}

function readStory(projectDir: string, file: string): ListedTask {
  const story = named(projectDir, file);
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
export function withStory(projectDir: string, task: ListedTask, stories = storyFiles(projectDir)): ListedTask {
  const file = storyAmong(stories, task.id, projectDir);
  if (!file) return task;
  const story = readStory(projectDir, file);
  const criteria = [...new Set([...task.criteria, ...story.criteria])];
  return { ...task, criteria, description: task.description || story.description };
}

/** The task with this id, from a task list or else a story. An unknown id is a user's error. */
export function findTask(projectDir: string, id: string): ListedTask {
  const known: string[] = [];
  const stories = storyFiles(projectDir);
  const lists = taskListFiles(projectDir);
  for (const file of lists) {
    const tasks = readTaskList(projectDir, file);
    const task = taskWithId(tasks, id, portablePath(projectDir, file));
    if (task) return withStory(projectDir, task, stories);
    for (const other of tasks) known.push(other.id);
  }
  const story = storyAmong(stories, id, projectDir);
  if (story) return readStory(projectDir, story);
  const hint = didYouMean(id, [...known, ...stories.map((file) => path.basename(file, '.md'))]);
  const searched = lists.map((file) => portablePath(projectDir, file)).join(', ') || LIST_NAME;
  throw new UserError(
    `No task "${id}" in ${searched} or under ${STORIES}/.${hint || ` Add a line "- [ ] ${id}: Title" to ${LIST_NAME}.`}`,
  );
}

/** Every task, open or `done`: those of the lists, then the stories that have criteria and are in no list. */
export function allTasks(projectDir: string): ListedTask[] {
  const stories = storyFiles(projectDir);
  const listed = taskListFiles(projectDir).flatMap((file) => readTaskList(projectDir, file));
  const ids = new Set(listed.map((task) => task.id));
  const unlisted = stories.filter((file) => !ids.has(path.basename(file, '.md')));
  return [
    ...listed.map((task) => withStory(projectDir, task, stories)),
    ...unlisted.map((file) => readStory(projectDir, file)).filter((story) => story.criteria.length > 0),
  ];
}
